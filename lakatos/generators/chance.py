"""Whether a pattern in a table could be luck.

The surprise of a statement is minus the logarithm of the chance that it would hold on every row if its target's column
were shuffled. Longer statements are more numerous, so they have to be more surprising.
"""

from __future__ import annotations

import numpy as np

from lakatos.generators.sample import Sample
from lakatos.generators.space import Candidate, Space
from lakatos.language.terms import App, Term, subterms
from lakatos.verifiers.numeric.vectorised import Array

_BASE, _PER_UNIT_OF_LENGTH = 4.0, 3.5
_LEAST_BREAKS = 10


def needed_surprise(length: float) -> float:
    return _BASE + _PER_UNIT_OF_LENGTH * length


def _chances(op: str, column: Array, bound: Array, width: Array) -> Array:
    """For each bound, the share of the column that would satisfy it."""
    ordered, count = np.sort(column), len(column)
    below, up_to = ordered.searchsorted(bound - width, "left"), ordered.searchsorted(bound + width, "right")
    if op != "=":
        shares: Array = (up_to if op == "<=" else count - below) / count
        return shares
    # A row always matches itself, so the rest is estimated from how finely the column is measured.
    spacing = np.maximum(2 * width, float(np.all(ordered == np.rint(ordered))))
    spread = ordered[-1 - count // 4] - ordered[count // 4]
    matches: Array = (up_to - below - 1) / count + np.minimum(spacing / max(spread, 1e-300), 1 / count)
    return matches


def is_surprising(space: Space, data: Sample, candidate: Candidate) -> bool:
    """For a statement `target <= bound`, `target >= bound` or `target = bound`."""
    assert isinstance(candidate.conclusion, App)
    target, bound = candidate.conclusion.parts
    rows = data.where(*candidate.hypotheses) & np.isfinite(data(target)) & np.isfinite(data(bound))
    if not rows.any():
        return False
    # A constant bound is news only against the rows outside the hypotheses.
    column = data(target)[rows if bound.free else np.isfinite(data(target))]
    width = (data.uncertainty(target) + data.uncertainty(bound))[rows]
    chances = _chances(candidate.conclusion.op, column, data(bound)[rows], width)
    surprise = -float(np.log(np.clip(chances, 1e-9, 1)).sum())
    if not surprise >= needed_surprise(candidate.complexity(space)):
        return False
    return len(_columns(space, data, bound)) < 2 or every_column_matters(
        space, data.rows(np.flatnonzero(rows)), candidate.conclusion
    )


def _columns(space: Space, data: Sample, term: Term) -> list[Term]:
    return [part for part in subterms(term) if part in data.known and part in space.quantities]


def every_column_matters(space: Space, cases: Sample, conclusion: Term) -> bool:
    return all(_matters(cases, column, conclusion) for column in _columns(space, cases, conclusion))


def _matters(cases: Sample, quantity: Term, conclusion: Term) -> bool:
    """Whether shuffling this one column breaks the statement. A true law says nothing of columns that play no part."""
    shuffled = cases.changed({quantity: np.random.default_rng(0).permutation(cases(quantity))})
    return bool(shuffled.fails((), conclusion).sum() >= min(_LEAST_BREAKS, cases.size / 5))
