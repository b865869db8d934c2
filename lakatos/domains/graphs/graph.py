"""A graph, its graph6 form, and the operations that make one graph from another."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence

from lakatos.domains.graphs.algorithms.bits import Rows, members
from lakatos.domains.graphs.algorithms.structure import component, everything

MAX_ORDER = 1000
_HEADER = ">>graph6<<"


class Graph(bytes):
    """The rows of the adjacency matrix, each in whole 64-bit words, so that a batch is packed by joining its graphs."""

    __slots__ = ()

    @staticmethod
    def of(rows: Rows) -> Graph:
        if len(rows) <= 64:
            return Graph(array("Q", rows))
        width = 8 * -(-len(rows) // 64)
        return Graph(b"".join(row.to_bytes(width, "little") for row in rows))

    @staticmethod
    def from_edges(order: int, edges: Iterable[tuple[int, int]]) -> Graph:
        """Loops and repeated edges are passed over."""
        rows = [0] * order
        for u, v in edges:
            if u != v:
                rows[u] |= 1 << v
                rows[v] |= 1 << u
        return Graph.of(rows)

    @property
    def order(self) -> int:
        words = len(self) // 8
        return words // (math.isqrt((words - 1) // 64) + 1)

    @property
    def rows(self) -> list[int]:
        width = len(self) // self.order
        if width == 8:
            return memoryview(self).cast("Q").tolist()
        return [int.from_bytes(self[start : start + width], "little") for start in range(0, len(self), width)]

    @property
    def edges(self) -> list[tuple[int, int]]:
        return [(u, v) for u, row in enumerate(self.rows) for v in members(row >> u << u)]

    def induced(self, vertices: Sequence[int]) -> Graph:
        rows, place = self.rows, {v: i for i, v in enumerate(vertices)}
        return Graph.of([sum(1 << place[u] for u in members(rows[v]) if u in place) for v in vertices])

    def without(self, v: int) -> Graph:
        below = (1 << v) - 1
        return Graph.of([row & below | row >> 1 & ~below for u, row in enumerate(self.rows) if u != v])

    def toggled(self, *pairs: tuple[int, int]) -> Graph:
        """With an edge added between each pair of distinct vertices that had none, and deleted between the others."""
        rows = self.rows
        for u, v in pairs:
            rows[u] ^= 1 << v
            rows[v] ^= 1 << u
        return Graph.of(rows)

    def with_vertex(self, around: int) -> Graph:
        rows = self.rows
        return Graph.of([*(row | (around >> u & 1) << len(rows) for u, row in enumerate(rows)), around])

    def components(self) -> Iterator[Graph]:
        rows = self.rows
        left = whole = everything(rows)
        while left:
            found = component(rows, left)
            left ^= found
            yield self if found == whole else self.induced(list(members(found)))

    def complement(self) -> Graph:
        rows = self.rows
        return Graph.of([everything(rows) ^ row ^ 1 << v for v, row in enumerate(rows)])

    def line_graph(self) -> Graph:
        """Of a graph that has an edge."""
        edges, touching = self.edges, [0] * self.order
        for i, (u, v) in enumerate(edges):
            touching[u] |= 1 << i
            touching[v] |= 1 << i
        return Graph.of([touching[u] ^ touching[v] for u, v in edges])

    def graph6(self) -> str:
        rows, n = self.rows, self.order
        bits = f"{n:06b}" if n < 63 else f"111111{n:018b}"
        bits += "".join(f"{rows[v] & ((1 << v) - 1):0{v}b}"[::-1] for v in range(1, n))
        return "".join(chr(63 + int(bits[i : i + 6].ljust(6, "0"), 2)) for i in range(0, len(bits), 6))

    @staticmethod
    def from_graph6(text: str) -> Graph:
        """Raises `ValueError`, with the reason, if the text is not a graph with at least one vertex."""
        text = text.strip().removeprefix(_HEADER)
        if text.startswith((":", ";", "&", ">>")):
            raise ValueError("this is sparse6 or digraph6; convert it to graph6, as `copyg -g` does")
        if stray := next((character for character in text if not "?" <= character <= "~"), None):
            raise ValueError(f"graph6 has no character {stray!r}")
        head = 4 if text[:1] == "~" else 1
        n = sum((ord(character) - 63) << 6 * i for i, character in enumerate(reversed(text[head > 1 : head])))
        if not 1 <= n <= MAX_ORDER:
            raise ValueError(f"a graph must have from 1 to {MAX_ORDER:,} vertices")
        if len(text) != (length := head + -(-n * (n - 1) // 12)):
            raise ValueError(f"graph6 for {n} vertices has {length} characters, and this has {len(text)}")
        bits = "".join([f"{ord(character) - 63:06b}" for character in text[head:]])
        rows = [0] + [int(bits[v * (v - 1) // 2 : v * (v + 1) // 2][::-1], 2) for v in range(1, n)]
        for v in range(n):
            for u in members(rows[v] & ((1 << v) - 1)):
                rows[u] |= 1 << v
        return Graph.of(rows)

    def __repr__(self) -> str:
        return f"Graph.from_graph6({self.graph6()!r})"

    __str__ = graph6
