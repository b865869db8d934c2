"""For each target, the bounds and equations that say most where the standing ones say least."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.domains.registry import builtin
from lakatos.generators.bounds import enumeration, fitting
from lakatos.generators.bounds.constants import completed
from lakatos.generators.chance import is_surprising
from lakatos.generators.classes import classes_of
from lakatos.generators.sample import Sample
from lakatos.generators.space import Brief, Candidate, Generator, Space
from lakatos.generators.wording import Weighted, op_of
from lakatos.language.terms import App, Term, subterms
from lakatos.verifiers.numeric.vectorised import Array

_SIGNS = (1, -1)
_STUDIED, _SCREENED, _BINDING, _REGRESSED = 4000, 200, 200, 1000
"""How many points each step looks at. Only a constant is fitted on all of them."""
_PER_BOUND, _PER_PROGRAMME = 70, 400
"""How many of the candidates allowed go to each bound that is yielded, and to each linear programme."""


class _Study:
    """One round's view of the data, shared by the targets."""

    def __init__(self, brief: Brief):
        self.brief, self.space, self.rng = brief, brief.space, brief.rng
        self.classes = classes_of(self.space, brief.data)
        self.rows = self.some(np.flatnonzero(self.classes[0].members), _STUDIED, keep_last=True)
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
            (self.points, self.brief.data) if self.classes[0].members.sum() > 2 * _STUDIED else (self.brief.data,)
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
        wanted: Array = (1 - near) * (1 + near[::-1]) * np.isfinite(self.points(target))
        return wanted

    def related(self, target: Term) -> list[Term]:
        """The other quantities, those that move with the target first."""
        others = [q for q in self.space.quantities if target not in subterms(q) and _varies(self.points(q))]
        ranks = {q: np.argsort(np.argsort(self.points(q), kind="stable")) for q in (target, *others)}
        ordered = sorted(others, key=lambda q: -round(abs(np.corrcoef(ranks[target], ranks[q])[0, 1]), 1))
        # The first quantity is the size of the object, which most bounds need.
        return sorted(ordered, key=lambda q: q is not self.space.quantities[0])


def _varies(values: Array) -> bool:
    known = values[np.isfinite(values)]
    return len(known) > 2 and bool(known.min() < known.max())


def _enumerated(study: _Study, target: Term, count: int) -> Iterator[Candidate]:
    space, points, members, others = study.space, study.points, study.members, study.related(target)
    if not others:
        return
    is_whole = study.is_whole(target)
    unit = enumeration.unit_of(points(target), is_whole)
    wants, everyone = study.wants(target, unit), np.arange(points.size)
    if target not in study.brief.memory:
        some = points.rows(study.some(everyone, _SCREENED))
        study.brief.memory[target] = enumeration.shapes_for(space, others, some, is_whole, count)
    shapes: list[enumeration.Shape] = study.brief.memory[target]
    scouts = [shapes[index] for index in study.some(np.arange(len(shapes) // 4 + 1), len(shapes) // 100 + 20)]
    rows = enumeration.binding_points(scouts, points, target, members, _BINDING)
    rows = np.union1d(rows, study.some(everyone, _SCREENED, keep_last=True))
    screen = points.rows(rows)
    rough = enumeration.scores(space, shapes, screen, target, members[:, rows], wants[:, rows], unit)
    # In a table no bound will be refuted, so few spares are needed.
    kept = max(count // _PER_BOUND // (4 if space.is_table else 1), 8)
    shortlist = [shapes[index] for index in np.unique(_best(study, shapes, rough, 3 * kept)[:, 2])]
    if space.is_table and not study.brief.round:
        # No counterexample will come, so the later rounds need only look again at the shapes that came near.
        near = np.unique(_best(study, shapes, rough, 10 * kept)[:, 2])
        study.brief.memory[target] = [shapes[0], *(shapes[index] for index in near)]
    chosen = np.zeros((0, 3), int)
    if shortlist:
        chosen = _best(
            study, shortlist, enumeration.scores(space, shortlist, points, target, members, wants, unit), kept
        )
    study.brief.discarded["implied or outranked"] += max(len(shapes) - len(chosen), 0)
    for side, place, index in sorted(chosen.tolist(), key=lambda choice: choice[1]):
        yield from study.bound(place, target, shortlist[index].parts, _SIGNS[side])


def _best(study: _Study, shapes: Sequence[enumeration.Shape], scores: enumeration.Scores, count: int) -> Array:
    """Rows (side, class, shape): the leaders of each side and class, more of them where the lead is worth more."""
    lengths, gains = np.array([shape.length for shape in shapes]), scores.gains.copy()
    inside = (study.members[:, None, :] <= study.members[None, :, :]).all(axis=2)
    for small, large in zip(*np.nonzero(inside & ~inside.T)):
        gains[:, small] *= scores.constants[:, small] < scores.constants[:, large]
    gains[:, 0] *= np.array([bool(shape.term.free) for shape in shapes])
    found, priorities = [], []
    for side, place in np.ndindex(gains.shape[:2]):
        merits = gains[side, place] / (lengths + 1.2 + 1.5 * (place > 0)) ** 2
        leaders = np.argsort(-merits, kind="stable")[: 2 * count]
        # Equal gains mean equal bounds, and the shortest of those comes first.
        leaders = leaders[np.sort(np.unique(gains[side, place, leaders].astype(np.float32), return_index=True)[1])]
        leaders = leaders[merits[leaders] > 0]
        found += [(side, place, index) for index in leaders]
        priorities += list(np.sqrt(merits[leaders]) / np.arange(1, len(leaders) + 1))
    return np.array(found, int).reshape(-1, 3)[np.argsort(-np.array(priorities), kind="stable")[:count]]


def _programmed(study: _Study, target: Term, count: int) -> Iterator[Candidate]:
    """Linear programmes over random sets of quantities, for the slopes that enumeration does not try."""
    others = study.related(target)
    wants = study.wants(target, enumeration.unit_of(study.points(target), study.is_whole(target)))
    places = study.rng.integers(
        -len(study.classes) // 2, len(study.classes), count * bool(others) // (3 if study.space.is_table else 1)
    ).clip(0)
    for place in sorted(places.tolist()):
        size, side = min(int(study.rng.integers(2, 4)), len(others)), int(study.rng.integers(2))
        terms = [others[index] for index in np.sort(study.rng.choice(len(others), size, replace=False))]
        rows = study.some(np.flatnonzero(study.members[place]), _REGRESSED // 2, keep_last=True)
        found = fitting.tightest(study.points.rows(rows), target, terms, _SIGNS[side], wants[side, rows])
        parts = [(Fraction(c).limit_denominator(6), t) for c, t in zip(() if found is None else found, terms)]
        if any(c for c, _ in parts):
            yield from study.bound(place, target, parts, _SIGNS[side])


def _regressed(study: _Study, place: int, targets: Sequence[Term]) -> Iterator[Candidate]:
    """Laws with any coefficients, in the terms that explain the target best."""
    points = study.points.rows(study.some(np.flatnonzero(study.members[place]), _REGRESSED))
    quantities, log = [q for q in study.space.quantities if _varies(points(q))], builtin("log")
    if len(quantities) < 2 or not targets:
        return
    sums = [fitting.Dictionary(terms, points) for terms in (quantities, fitting.nonlinear_terms(quantities))]
    products = fitting.Dictionary([log(quantity) for quantity in quantities], points)
    for target in (target for target in targets if target in quantities):
        check_time()
        supports = [support for terms in sums for support in terms.supports(points(target), target)]
        laws = (fitting.power_law(points, target, logs) for logs in products.supports(points(log(target)), target))
        fits = [fitting.regression(points, target, support) for support in (*supports, *([law] for law in laws if law))]
        for terms, coefficients, errors in {tuple(fit[0]): fit for fit in fits if fit[0]}.values():
            yield from _weighed(study, place, points, target, fitting.simplified(terms, coefficients, errors))


def _weighed(study: _Study, place: int, points: Sample, target: Term, fitted: list[Weighted]) -> Iterator[Candidate]:
    """The equation if the fit is exact, and otherwise the bounds in the same terms."""
    found = completed(study.space, points, (), target, fitted, 1)
    if found and op_of(found.conclusion) == "=":
        yield from study.bound(place, target, fitted, 1)
    elif study.space.is_table and (not place or len(fitted) <= 2):
        terms = [term for _, term in fitted]
        for sign in _SIGNS:
            if (slopes := fitting.tightest(points, target, terms, sign, np.ones(points.size))) is not None:
                yield from study.bound(place, target, fitting.simplified(terms, slopes, 0.02 * np.abs(slopes)), sign)


def _numeric_targets(space: Space) -> list[Term]:
    return [target for target in space.targets if target.sort.is_number]


def _run(brief: Brief) -> Iterator[Candidate]:
    if not brief.data.where(*brief.space.hypotheses).any():
        return
    study = _Study(brief)
    targets = [target for target in _numeric_targets(brief.space) if _varies(study.points(target))]
    share = max(brief.count // max(len(targets), 1), 1)
    done: set[Term] = brief.memory.setdefault("done", set())
    simple = [place for place, c in enumerate(study.classes) if len(c.hypotheses) <= len(brief.space.hypotheses) + 1]
    for place in simple if brief.round == 0 else ():
        for found in _regressed(study, place, [target for target in targets if target not in done]):
            if not place and op_of(found.conclusion) == "=":
                done.add(found.conclusion.parts[0])
            yield found
    for target in (target for target in targets if target not in done):
        bounds = 0
        for found in chain(_enumerated(study, target, share), _programmed(study, target, share // _PER_PROGRAMME)):
            bounds += 1
            yield found
        if not bounds and brief.space.is_scarce:
            done.add(target)


BOUNDS = Generator("bounds", _run, lambda space: bool(_numeric_targets(space)), pace=4000)
