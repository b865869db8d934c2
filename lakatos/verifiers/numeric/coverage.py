"""How far a search has come. The ledger keeps only its note, so the next search reads that back."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from lakatos.verifiers.numeric.sampling import Axis, extent

_TESTED = re.compile(r"no counterexample in ([\d,]+) cases")
_RANGE = re.compile(r" in (-?\d+)\.\.(-?\d+)")


def note(axes: Sequence[Axis], tested: int, covered: int) -> str:
    """The `covered` simplest points are among those tested."""
    words = f"no counterexample in {tested:,} cases"
    # Far from zero, floats pass over most integers.
    if covered and axes and all(a.variable.sort.is_whole and a.low < 2**52 and a.high > -(2**52) for a in axes):
        return f"{words}, among them every {extent(axes, covered)}"
    if len(axes) == 1 and (domain := axes[0].domain) and (objects := domain.extent(covered)):
        return f"{words}, from {objects}" if domain.size else f"{words}, among them {objects}"
    return words


def reached(axes: Sequence[Axis], notes: Sequence[str]) -> tuple[int, int]:
    """`covered` and `tested` from the furthest note. One about another wording's box is passed over."""
    found = [(0, 0)]
    for earlier in notes:
        if (counted := _TESTED.match(earlier)) and len(ranges := _RANGE.findall(earlier)) == len(axes):
            tested = int(counted[1].replace(",", ""))
            covered = math.prod(int(high) - int(low) + 1 for low, high in ranges)
            if 0 < covered < 2**53 and note(axes, tested, covered) == earlier:
                found.append((covered, tested))
    return max(found)
