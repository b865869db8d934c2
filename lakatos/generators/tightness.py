"""Where a statement is tight, in words."""

from __future__ import annotations

import numpy as np

from lakatos.generators.sample import Sample
from lakatos.generators.space import Candidate, Space
from lakatos.generators.wording import op_of
from lakatos.language import operators as ops
from lakatos.language.terms import Term
from lakatos.verifiers.numeric.vectorised import Array

_LISTED, _WIDTH = 3, 50
_DEGENERATE = 18
_LEAST_CLASS = 8


def point_text(space: Space, data: Sample, row: int) -> str:
    point = data.exact_point(row)
    values = [
        str(point[v] if v.sort.is_number else space.world.domains[v.sort.name].write(point[v])) for v in space.variables
    ]
    return values[0] if len(values) == 1 else f"({', '.join(values)})"


def _listed(space: Space, data: Sample, rows: Array) -> str:
    if not space.variables[0].sort.is_number and not space.is_table:
        # The very smallest objects, and such as disconnected graphs, meet almost any bound and so say little.
        telling = rows[(rows >= _DEGENERATE) & data.where(*space.hypotheses)[rows]]
        rows = telling if len(telling) else rows
    names = ", ".join(variable.name for variable in space.variables)
    points = list(dict.fromkeys(point_text(space, data, row) for row in rows[:20]))[:_LISTED]
    while len(points) > 1 and sum(map(len, points)) > _WIDTH:
        points.remove(max(points, key=len))
    if space.is_table:
        return f"line{'s' * (len(points) > 1)} {', '.join(points)}"
    return f"{names if len(space.variables) == 1 else f'({names})'} = {', '.join(points)}"


def _classes(space: Space) -> dict[str, Term]:
    first, *rest = space.variables
    diagonal = {" = ".join(map(str, space.variables)): ops.all_of(*(ops.compare(first, "=", v) for v in rest))}
    return {str(formula): formula for formula in space.properties} | (diagonal if rest else {})


def _are_firsts(space: Space, data: Sample) -> Array:
    """Numbers that are drawn at random repeat, and a point is one case however often it comes."""
    if not all(variable.sort.is_number for variable in space.variables):
        return np.ones(data.size, dtype=bool)
    firsts = np.unique(np.column_stack([data(v) for v in space.variables]), axis=0, return_index=True)[1]
    return np.isin(np.arange(data.size), firsts)


def tightness(space: Space, data: Sample, candidate: Candidate) -> str:
    """Completes the words "it is tight". A strict inequality between integers is tight where the sides differ by 1."""
    conclusion, op = candidate.conclusion, op_of(candidate.conclusion)
    if not ops.is_comparison(conclusion) or op in ("=", "!="):
        return ""
    lesser, greater = (np.abs(data(side)) for side in conclusion.parts)
    gap = data.gap(conclusion) - (op in ("<", ">"))
    cases = data.where(*candidate.hypotheses) & np.isfinite(gap) & _are_firsts(space, data)
    # Past the sieve's limit, values are estimates and floats are coarse: a tie there means nothing.
    cases &= np.all([np.abs(data(v)) < 2**22 for v in space.variables if v.sort.is_number] or [cases], axis=0)
    tight = cases & (gap == 0)
    if not tight.any():
        ratios = np.where(cases & (gap > 0), gap / np.maximum(np.maximum(lesser, greater), 1e-300), np.inf)
        row = int(ratios.argmin())
        return f"to within {ratios[row]:.2%} at {_listed(space, data, np.array([row]))}" if cases.any() else ""
    text, count = f"at {_listed(space, data, np.flatnonzero(tight))}", int(tight.sum())
    if count > _LISTED:
        text = f"in {count:,} of {int(cases.sum()):,} cases, as {text}"
    members = {name: cases & data.where(formula) for name, formula in _classes(space).items()}
    whole = [name for name, mask in members.items() if mask.sum() >= _LEAST_CLASS and tight[mask].all()]
    return f"{text}, and whenever {max(whole, key=lambda name: members[name].sum())}" if whole else text
