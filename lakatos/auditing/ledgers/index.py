"""A ledger's index by status, from which `status` counts and selects, against the evidence that it is derived from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lakatos.auditing.claims import Audited, Outcome

Listed = tuple[str | None, str | None, str | None]
"""A key, a name and a status."""
_REMEDY = "the SQL `DELETE FROM summary_marks` has the index rebuilt"


def with_index_checked(claims: Sequence[Audited], index: Iterable[Listed]) -> list[Audited]:
    """A claim fails if the index says of it what the ledger's own evidence does not."""
    checked, places = list(claims), defaultdict[tuple[str | None, str | None], list[int]](list)
    for place, claim in enumerate(claims):
        places[claim.extra["key"], claim.name].append(place)
    for key, name, status in index:
        if not (wordings := places[key, name]):
            why = f"it counts a statement that is not in the ledger; {_REMEDY}"
            extra = {"key": "", "statement": ""}
            checked.append(Audited("the index by status", str(status), "missing", Outcome.FAILS, why, extra=extra))
        elif all(claims[place].claimed != status for place in wordings):
            claim, said = claims[wordings[0]], f"lists it as {status}" if status else "leaves it out"
            why = f"the index by status {said}, but the ledger's evidence makes it {claim.claimed}; {_REMEDY}"
            checked[wordings[0]] = replace(claim, claimed=str(status or claim.claimed), outcome=Outcome.FAILS, why=why)
    return checked
