"""Simple conditions that keep clear of some points."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from lakatos.generators.bounds.constants import simplest_between
from lakatos.generators.sample import Sample
from lakatos.generators.wording import weighted_sum
from lakatos.language import operators as ops
from lakatos.language.terms import Term
from lakatos.verifiers.numeric.vectorised import Array


def thresholds(quantities: Sequence[Term], data: Sample, against: Array) -> Iterator[Term]:
    """For each quantity, the widest ranges at its two ends that hold none of the points `against`."""
    for quantity, sign in itertools.product(quantities, (1, -1)):
        values = sign * data(quantity)
        edge = float(np.fmax.reduce(values[against], initial=-np.inf))
        if not math.isfinite(edge) or not len(beyond := values[(values > edge) & np.isfinite(values)]):
            continue
        first = float(beyond.min())
        if data.is_whole(quantity):
            constant, is_strict = simplest_between(first, first), False
        else:
            constant = simplest_between(edge, first)
            is_strict = constant <= edge
        op = (">" if sign > 0 else "<") + ("" if is_strict else "=")
        yield ops.compare(quantity, op, weighted_sum([(sign * constant, ops.ONE)]))
