"""For each target, the bounds and equations that say most where the standing ones say least."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain

import numpy as np

from lakatos.generators.bounds import enumeration, fitting
from lakatos.generators.bounds.laws import laws
from lakatos.generators.bounds.study import SIGNS, Study, varies
from lakatos.generators.space import Brief, Candidate, Generator, Space
from lakatos.generators.wording import op_of
from lakatos.language.terms import Term, subterms
from lakatos.verifiers.numeric.vectorised import Array

_SCREENED, _BINDING, _PROGRAMMED = 200, 200, 500
"""How many points each step looks at. Only a constant is fitted on all of them."""
_PER_BOUND, _PER_PROGRAMME = 70, 400
"""How many of the candidates allowed go to each bound that is yielded, and to each linear programme."""


def _enumerated(study: Study, target: Term, count: int) -> Iterator[Candidate]:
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
    kept = max(count // _PER_BOUND // 4 if space.is_table else count * (1 + study.brief.round) // _PER_BOUND, 8)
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
        yield from study.bound(place, target, shortlist[index].parts, SIGNS[side])


def _best(study: Study, shapes: Sequence[enumeration.Shape], scores: enumeration.Scores, count: int) -> Array:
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


def _programmed(study: Study, target: Term, count: int) -> Iterator[Candidate]:
    """Linear programmes over random sets of quantities, for the slopes that enumeration does not try."""
    others = study.related(target)
    wants = study.wants(target, enumeration.unit_of(study.points(target), study.is_whole(target)))
    places = study.rng.integers(
        -len(study.classes) // 2, len(study.classes), count * bool(others) // (3 if study.space.is_table else 1)
    ).clip(0)
    for place in sorted(places.tolist()):
        size, side = min(int(study.rng.integers(2, 4)), len(others)), int(study.rng.integers(2))
        terms = [others[index] for index in np.sort(study.rng.choice(len(others), size, replace=False))]
        rows = study.some(np.flatnonzero(study.members[place]), _PROGRAMMED, keep_last=True)
        found = fitting.tightest(study.points.rows(rows), target, terms, SIGNS[side], wants[side, rows])
        parts = [(Fraction(c).limit_denominator(6), t) for c, t in zip(() if found is None else found, terms)]
        if any(c for c, _ in parts):
            yield from study.bound(place, target, parts, SIGNS[side])


def _numeric_targets(space: Space) -> list[Term]:
    return [target for target in space.targets if target.sort.is_number]


def _solved_by(space: Space, candidate: Candidate) -> list[Term]:
    """The targets that an equation gives everywhere, so that no bound on them could add anything."""
    if op_of(candidate.conclusion) != "=" or not set(candidate.hypotheses) <= set(space.hypotheses):
        return []
    return [term for term in subterms(candidate.conclusion.parts[0]) if term in space.targets]


def _run(brief: Brief) -> Iterator[Candidate]:
    if not brief.data.where(*brief.space.hypotheses).any():
        return
    study = Study(brief)
    targets = [target for target in _numeric_targets(brief.space) if varies(study.points(target))]
    # On a table the longest shapes add little but coincidences, so even a lone target leaves them to large budgets.
    share = max(brief.count // max(len(targets), 4 if brief.space.is_table else 1), 1)
    hopeless: set[Term] = brief.memory.setdefault("hopeless", set())
    solved = {target for found in brief.standing for target in _solved_by(brief.space, found)}
    simple = [place for place, c in enumerate(study.classes) if len(c.hypotheses) <= len(brief.space.hypotheses) + 1]
    for place in simple if brief.round == 0 else ():
        for found in laws(study, place, [target for target in targets if target not in solved]):
            solved.update(_solved_by(brief.space, found))
            yield found
    for target in (target for target in targets if target not in solved and target not in hopeless):
        bounds = 0
        for found in chain(_enumerated(study, target, share), _programmed(study, target, share // _PER_PROGRAMME)):
            bounds += 1
            yield found
        if not bounds and brief.space.is_scarce:
            hopeless.add(target)


BOUNDS = Generator("bounds", _run, lambda space: bool(_numeric_targets(space)), pace=4000)
