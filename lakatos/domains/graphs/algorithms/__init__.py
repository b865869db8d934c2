"""Invariants on bitsets. A graph is its `rows`: bit u of `rows[v]` says that u and v are adjacent.

The kernel runs these functions as they stand, on Python's unbounded integers. `jit` compiles the same text for
machine words, so it keeps to what numba can read: integers, tuples, lists and sets, and no recursion.
"""
