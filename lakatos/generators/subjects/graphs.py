"""Which graphs to conjecture from and to test on."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence

from lakatos.domains.graphs import sampling
from lakatos.domains.graphs.domain import Graphs
from lakatos.domains.graphs.families import named_graphs
from lakatos.domains.graphs.graph import Graph
from lakatos.domains.graphs.sampling import random_graphs
from lakatos.generators.space import Random
from lakatos.generators.subjects.points import in_batches

_UP_TO_SEVEN, _UP_TO_EIGHT = 1252, 13_598
_PIECE = 400
_NARROW = [sampling.regular] * 4 + [sampling.binomial] * 3 + [sampling.line, sampling.chordal, sampling.bipartite]


def _of_narrow_classes(count: int, rng: Random, low: int, high: int) -> list[Graph]:
    """A bound under a hypothesis is tested only on the graphs that meet it, so the rarer classes get more."""
    chance = random.Random(int(rng.integers(2**63)))
    makers = chance.choices(_NARROW, k=count)
    return [sampling.connected(make(chance.randint(low, high), chance), chance) for make in makers]


def data(domain: Graphs, rng: Random) -> Iterator[Sequence[Graph]]:
    yield from in_batches(domain.small(len(domain.given) + _UP_TO_SEVEN), _PIECE)
    yield from (random_graphs(_PIECE, rng, low, high) for low, high in [(8, 12), (11, 16)] * 3 + [(17, 24)])
    yield from (_of_narrow_classes(_PIECE, rng, 8, 16) for _ in range(6))


def trials(domain: Graphs, rng: Random) -> Iterator[Sequence[Graph]]:
    yield from in_batches(named_graphs(8, 24), _PIECE)
    of_eight = in_batches(domain.small(len(domain.given) + _UP_TO_EIGHT)[_UP_TO_SEVEN - _UP_TO_EIGHT :], _PIECE)
    for low, high, count in itertools.cycle([(8, 11, 4), (12, 16, 4), (9, 14, 4), (14, 20, 4), (21, 40, 1)]):
        yield random_graphs(count * _PIECE // 4, rng, low, high)
        yield _of_narrow_classes(count * _PIECE // 4, rng, low, high)
        yield from itertools.islice(of_eight, count == 4)
