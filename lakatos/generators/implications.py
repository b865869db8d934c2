"""Implications between properties: one or two simple conditions that are enough for a property, or rule it out."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.generators.bounds.constants import LARGEST_OUTSIDE_TABLES
from lakatos.generators.chance import needed_surprise
from lakatos.generators.conditions import thresholds
from lakatos.generators.sample import Sample
from lakatos.generators.space import Brief, Candidate, Generator, Space
from lakatos.language import operators as ops
from lakatos.language.sorts import BOOL
from lakatos.language.terms import Term, subterms

_MOST_CONDITIONS = 600
_MOST_POINTS = 6000
_FOR_EACH_CONCLUSION = 25


def _conditions(space: Space, data: Sample) -> list[Term]:
    whole = [quantity for quantity in space.quantities if data.is_whole(quantity)]
    found = [*space.properties, *map(ops.negation, space.properties)]
    found += [ops.compare(x, "=", y) for x, y in itertools.combinations(whole, 2)]
    pairs = itertools.permutations(space.quantities, 2) if space.is_table else ()
    return [*found, *(ops.compare(x, "<", y) for x, y in pairs)][:_MOST_CONDITIONS]


def _sufficient(brief: Brief, data: Sample, conditions: list[Term], conclusion: Term) -> Iterator[Candidate]:
    space, holds, against = brief.space, data.where(conclusion), data.where(ops.negation(conclusion))
    if not holds.any() or not against.any():
        return
    mentioned = set(subterms(conclusion)) & {*space.properties, *space.quantities}
    ranges = [
        found
        for found in thresholds(space.quantities, data, against)
        if space.is_table or found.parts[1].constant in range(LARGEST_OUTSIDE_TABLES + 1)
    ]
    usable = [c for c in (*conditions, *ranges) if mentioned.isdisjoint(subterms(c))]
    if not usable:
        return
    masks = np.array([data.where(condition) for condition in usable], dtype=np.float32)
    # The first of two conditions is a property; (i, i) stands for one alone.
    firsts = [i for i, c in enumerate(usable) if c in space.properties or ops.negation(c) in space.properties]
    is_enough = masks[:, against].sum(axis=1) == 0
    pairs = [(i, i) for i in np.flatnonzero(is_enough)]
    clashes = masks[firsts][:, against] @ masks[:, against].T
    pairs += [(firsts[i], j) for i, j in zip(*np.nonzero(clashes == 0)) if firsts[i] < j]
    pairs = [(i, j) for i, j in pairs if i == j or not (is_enough[i] or is_enough[j])]
    brief.discarded["false on the data"] += len(usable) + clashes.size - len(pairs)
    scored = []
    for i, j in pairs:
        candidate = Candidate((*space.hypotheses, *dict.fromkeys((usable[i], usable[j]))), conclusion)
        surprise = float(masks[i, holds] @ masks[j, holds]) * math.log(1 + against.sum() / holds.sum())
        if surprise >= needed_surprise(length := candidate.complexity(space)):
            scored.append((surprise / length**2, candidate))
    brief.discarded["no better than chance"] += len(pairs) - len(scored)
    brief.discarded["implied or outranked"] += len(scored[_FOR_EACH_CONCLUSION:])
    yield from (candidate for _, candidate in sorted(scored, key=lambda item: -item[0])[:_FOR_EACH_CONCLUSION])


def _run(brief: Brief) -> Iterator[Candidate]:
    space = brief.space
    data = brief.data.rows(np.flatnonzero(brief.data.where(*space.hypotheses))[-_MOST_POINTS:])
    conditions = _conditions(space, data)
    for target in (target for target in space.targets if target.sort is BOOL):
        for conclusion in (target, ops.negation(target)):
            check_time()
            yield from _sufficient(brief, data, conditions, conclusion)


IMPLICATIONS = Generator("implications", _run, lambda space: any(t.sort is BOOL for t in space.targets), pace=1)
