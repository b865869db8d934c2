"""Every graph with up to nine vertices, once. Run this module to write the list again.

A graph is stored as the number whose bits are its upper triangle. Candidates are told apart by a hash that isomorphic
graphs share, so none is listed twice; that none is missing shows in the counts, which are OEIS A000088.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lakatos.domains.graphs.graph import Graph

COUNTS = (1, 2, 4, 11, 34, 156, 1044, 12346, 274668)
_FILE = Path(__file__).with_name("small_graphs.npz")
_FORMAT_VERSION = 1
Codes = NDArray[np.int64]


@cache
def graphs_of_order(n: int) -> list[Graph]:
    """Fewest edges first."""
    with np.load(_FILE) as stored:
        assert stored["version"] == _FORMAT_VERSION
        codes = np.cumsum(stored[f"order_{n}"])
    packed = _rows(codes[np.argsort(np.bitwise_count(codes), kind="stable")], n).tobytes()
    return [Graph(packed[start : start + 8 * n]) for start in range(0, len(packed), 8 * n)]


def first_graphs(count: int) -> list[Graph]:
    found: list[Graph] = []
    for n in range(1, len(COUNTS) + 1):
        if len(found) < count:
            found += graphs_of_order(n)[: count - len(found)]
    return found


def _rows(codes: Codes, n: int) -> Codes:
    rows = np.zeros((n, len(codes)), np.int64)
    for v in range(1, n):
        rows[v] = codes >> (v * (v - 1) // 2) & ((1 << v) - 1)
        for u in range(v):
            rows[u] |= (rows[v] >> u & 1) << v
    return rows.T


def _mixed(x: NDArray[np.uint64]) -> NDArray[np.uint64]:
    x = (x + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return (x ^ x >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(3)


def _hashes(codes: Codes, n: int) -> NDArray[np.uint64]:
    """Three rounds of the Weisfeiler-Leman refinement of pairs of vertices, with sums of hashes for its multisets."""
    colours = (_rows(codes, n)[:, :, None] >> np.arange(n) & 1).astype(np.uint64) + 2 * np.eye(n, dtype=np.uint64)
    for _ in range(3):
        colours = _mixed(colours)
        colours += _mixed(colours) @ _mixed(~colours)
    total: NDArray[np.uint64] = _mixed(colours).sum(axis=(1, 2))
    return total


def extended(codes: Codes, n: int) -> Codes:
    """The graphs on n vertices, from those on one fewer: each is some smaller graph plus a vertex of least degree."""
    candidates = (codes | np.arange(2 ** (n - 1))[:, None] << ((n - 1) * (n - 2) // 2)).ravel()
    degrees = np.bitwise_count(_rows(candidates, n))
    candidates = np.sort(candidates[degrees[:, -1] == degrees.min(axis=1)])
    hashes = [_hashes(part, n) for part in np.array_split(candidates, len(candidates) // 4096 + 1)]
    return np.sort(candidates[np.unique(np.concatenate(hashes), return_index=True)[1]])


def _write() -> None:
    lists = [np.zeros(1, np.int64)]
    for n in range(2, len(COUNTS) + 1):
        lists.append(extended(lists[-1], n))
    assert tuple(map(len, lists)) == COUNTS
    steps = {f"order_{n}": np.diff(codes, prepend=0) for n, codes in enumerate(lists, 1)}
    np.savez_compressed(_FILE, allow_pickle=False, version=_FORMAT_VERSION, **steps)


if __name__ == "__main__":
    _write()
