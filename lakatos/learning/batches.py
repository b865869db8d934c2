"""Sequences of tokens, gathered into padded batches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Tokens = Sequence[int] | NDArray[np.integer[Any]]


class Batch(NamedTuple):
    """`tokens` is [rows, length]. The loss counts the tokens where `counted` is true, or all; never a row's first."""

    tokens: NDArray[np.integer[Any]]
    counted: NDArray[np.bool_] | None = None


def padded(sequences: Sequence[Tokens], given: Sequence[int] | None = None) -> Batch:
    """One batch, in which neither the padding nor the first `given[i]` tokens of sequence i count."""
    lengths = np.array([len(sequence) for sequence in sequences])
    places = np.arange(lengths.max())
    inside = places < lengths[:, None]
    tokens = np.zeros(inside.shape, np.int64)
    tokens[inside] = np.concatenate(sequences)
    return Batch(tokens, inside if given is None else inside & (places >= np.array(given)[:, None]))


def by_length(lengths: Sequence[int], size: int, order: NDArray[np.intp] | None = None) -> list[list[int]]:
    """The indices in groups of like length, each of about `size` tokens with its padding. `order` breaks ties."""
    groups: list[list[int]] = [[]]
    for index in sorted(range(len(lengths)) if order is None else order.tolist(), key=lengths.__getitem__):
        if groups[-1] and (len(groups[-1]) + 1) * lengths[index] > size:
            groups.append([])
        groups[-1].append(index)
    return groups if groups[0] else []


def epoch(
    sequences: Sequence[Tokens], size: int, random: np.random.Generator, given: Sequence[int] | None = None
) -> Iterator[Batch]:
    """Every sequence once, in shuffled batches of about `size` tokens."""
    groups = by_length([len(sequence) for sequence in sequences], size, random.permutation(len(sequences)))
    for number in random.permutation(len(groups)):
        group = groups[number]
        yield padded([sequences[i] for i in group], None if given is None else [given[i] for i in group])
