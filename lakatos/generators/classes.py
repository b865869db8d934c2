"""The hypotheses worth conjecturing under, each with the points that meet it."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from lakatos.generators.sample import Sample
from lakatos.generators.space import Space
from lakatos.language import operators as ops
from lakatos.language.terms import Term
from lakatos.verifiers.numeric.vectorised import Array

_MOST = 32
_LEAST_IN_TABLE, _LEAST_IN_SAMPLE = 5, 40


class Class(NamedTuple):
    hypotheses: tuple[Term, ...]
    members: Array


def classes_of(space: Space, data: Sample) -> list[Class]:
    """The whole space first, then each property. A table also has negations and pairs, as it has no unseen cases."""
    extras: list[tuple[Term, ...]] = [(), *((formula,) for formula in space.properties)]
    if space.is_table:
        extras += [(ops.negation(formula),) for formula in space.properties]
        extras += itertools.islice(itertools.combinations(space.properties, 2), 4 * _MOST)
    least = _LEAST_IN_TABLE if space.is_table else _LEAST_IN_SAMPLE
    whole = data.where(*space.hypotheses)
    found: dict[bytes, Class] = {}
    for extra in extras:
        members = data.where(*space.hypotheses, *extra)
        if len(found) < _MOST and (not extra or (members.sum() >= least and (whole & ~members).sum() >= least / 2)):
            found.setdefault(members.tobytes(), Class((*space.hypotheses, *extra), members))
    return list(found.values())
