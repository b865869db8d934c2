"""One round's view of the data: a part small enough to study, its classes, and where a bound is wanted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.generators.bounds import enumeration
from lakatos.generators.bounds.constants import completed
from lakatos.generators.chance import is_surprising
from lakatos.generators.classes import classes_of
from lakatos.generators.sample import Sample
from lakatos.generators.selection import CLOSING
from lakatos.generators.space import Brief, Candidate
from lakatos.generators.wording import Weighted
from lakatos.language.terms import App, Term, subterms
from lakatos.verifiers.numeric.vectorised import Array

SIGNS = (1, -1)
"""Of an upper bound and of a lower one."""
_POINTS = 4000


class Study:
    def __init__(self, brief: Brief):
        self.brief, self.space, self.rng = brief, brief.space, brief.rng
        self.classes = classes_of(self.space, brief.data)
        self.rows = self.some(np.flatnonzero(self.classes[0].members), _POINTS, keep_last=True)
        self.points = brief.data.rows(self.rows)
        self.members = np.array([found.members[self.rows] for found in self.classes])
        self._latest: dict[Sample, tuple[tuple[Term, ...], Sample]] = {}

    def some(self, rows: Array, count: int, keep_last: bool = False) -> Array:
        """A random part of the rows. The last ones of the data are the counterexamples."""
        if len(rows) <= count:
            return rows
        kept = count // 8 * keep_last
        drawn = self.rng.choice(rows[: len(rows) - kept], count - kept, replace=False)
        return np.concatenate([np.sort(drawn), rows[len(rows) - kept :]])

    def bound(self, place: int, target: Term, parts: Sequence[Weighted], sign: int) -> Iterator[Candidate]:
        """The statement with its constant, if it is worth anything."""
        check_time()
        hypotheses, space = self.classes[place].hypotheses, self.space
        # The whole of a large table is read only for a bound that shows promise on a part.
        for data in (
            (self.points, self.brief.data) if self.classes[0].members.sum() > 2 * _POINTS else (self.brief.data,)
        ):
            found = completed(space, self._cases(data, hypotheses), hypotheses, target, parts, sign)
            if not found or (space.is_scarce and not is_surprising(space, self.points, found)):
                self.brief.discarded["no better than chance" if found else "implied or outranked"] += 1
                return
        yield from [found] if found else ()

    def _cases(self, data: Sample, hypotheses: tuple[Term, ...]) -> Sample:
        # One class at a time, for each is a copy of much of the data.
        if self._latest.get(data, (None,))[0] != hypotheses:
            self._latest[data] = hypotheses, data.rows(np.flatnonzero(data.where(*hypotheses)))
        return self._latest[data][1]

    def is_whole(self, target: Term) -> bool:
        return target.sort.is_whole or (self.space.is_table and self.brief.data.is_whole(target))

    def wants(self, target: Term, unit: float) -> Array:
        """For each side and point, how much a bound is wanted: most where only that side is missing."""
        near = np.zeros((2, self.points.size))
        for candidate in self.brief.standing:
            conclusion = candidate.conclusion
            if isinstance(conclusion, App) and conclusion.parts[:1] == (target,) and conclusion.op in ("<=", ">=", "="):
                reach = enumeration.nearness(np.abs(self.points.gap(conclusion)), unit)
                sides = [conclusion.op != ">=", conclusion.op != "<="]
                near[sides] = np.maximum(near[sides], reach * self.points.where(*candidate.hypotheses))
        wanted: Array = (1 - near) * (1 + CLOSING * near[::-1]) * np.isfinite(self.points(target))
        return wanted

    def related(self, target: Term) -> list[Term]:
        """The other quantities, those that move with the target first."""
        others = [q for q in self.space.quantities if target not in subterms(q) and varies(self.points(q))]
        ranks = {q: np.argsort(np.argsort(self.points(q), kind="stable")) for q in (target, *others)}
        ordered = sorted(others, key=lambda q: -round(abs(np.corrcoef(ranks[target], ranks[q])[0, 1]), 1))
        # The first quantity is the size of the object, which most bounds need.
        return sorted(ordered, key=lambda q: q is not self.space.quantities[0])


def varies(values: Array) -> bool:
    known = values[np.isfinite(values)]
    return len(known) > 2 and bool(known.min() < known.max())
