"""Tables of numbers for statements that are symmetric in their variables, so that sorted tuples are enough."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lakatos.generators.space import Random
from lakatos.language.terms import Var
from lakatos.verifiers.numeric.vectorised import Array, Frame

_PIECE = 2**15


def sorted_tuples(length: int, low: int, high: int, last_high: int | None = None) -> Array:
    """Every ascending tuple from `low` to `high`, by its largest entry, which may go on to `last_high`."""
    tuples = np.arange(low, (last_high or high) + 1)[:, None]
    for _ in range(length - 1):
        counts = np.minimum(tuples[:, 0], high) - low + 1
        first = low + np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        tuples = np.column_stack([first, np.repeat(tuples, counts, axis=0)])
    return tuples.astype(float)


def spread_tuples(length: int, count: int, digits: float, rng: Random) -> Array:
    """Whole numbers from 2 with up to so many digits: of one size, of all sizes, and equal or nearly so."""
    sizes = digits * rng.random((count, 1))
    exponents = sizes * np.where(rng.random((count, length)) < 0.5, 1, rng.random((count, length)) ** 2)
    tuples = np.floor(10**exponents * np.where(rng.random((count, 1)) < 0.3, 1, rng.uniform(1, 2, (count, length))))
    tuples = np.sort(np.maximum(tuples + rng.choice([0, 0, 1, 2], tuples.shape), 2), axis=1)
    ordered: Array = tuples[np.argsort(tuples[:, -1], kind="stable")]
    return ordered


def distinct(*tables: Array) -> Array:
    """The tuples of the tables, each where it first comes."""
    tuples = np.concatenate(tables)
    kept: Array = tuples[np.sort(np.unique(tuples, axis=0, return_index=True)[1])]
    return kept


def frame_of(variables: Sequence[Var], tuples: Array) -> Frame:
    return Frame(dict(zip(variables, np.ascontiguousarray(tuples.T))), len(tuples))


def pieces(variables: Sequence[Var], *tables: Array) -> Iterator[Frame]:
    return (frame_of(variables, batch) for tuples in tables for batch in in_batches(tuples, _PIECE))


def in_batches(points: Sequence[Any] | Array, size: int) -> Iterator[Any]:
    return (points[start : start + size] for start in range(0, len(points), size))
