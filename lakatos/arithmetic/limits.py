"""The two ways in which a computation gives no value, and the limits on its size and time."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

MAX_BITS = 2**22


class Undefined(Exception):
    """The term has no value at this point."""


class Undecided(Exception):
    """The term may have a value, but it is out of reach. This is never evidence."""


class OutOfTime(Undecided):
    """The time allowed has run out."""


class _Allowance(threading.local):
    deadline = math.inf
    bits = MAX_BITS
    cited: set[str] | None = None


_allowance = _Allowance()


@contextmanager
def within(seconds: float, bits: int = MAX_BITS) -> Iterator[None]:
    """Limits the enclosed work's time and the size of its numbers, inside any enclosing limits."""
    outer = _allowance.deadline, _allowance.bits
    _allowance.deadline, _allowance.bits = min(outer[0], time.monotonic() + seconds), min(outer[1], bits)
    try:
        yield
    finally:
        _allowance.deadline, _allowance.bits = outer


def time_left() -> float:
    return _allowance.deadline - time.monotonic()


def check_time() -> None:
    if time.monotonic() > _allowance.deadline:
        raise OutOfTime("out of time")


def fits(bits: float) -> bool:
    return bits <= _allowance.bits


def check_size(bits: float) -> None:
    if not fits(bits):
        raise Undecided(f"a number passes the limit of {_allowance.bits:,} bits")


@contextmanager
def citations() -> Iterator[set[str]]:
    """Collects the published results that the enclosed computation relies on. Outside it, none may be used."""
    outer, cited = _allowance.cited, set[str]()
    _allowance.cited = cited
    try:
        yield cited
    finally:
        _allowance.cited = outer


def cited_so_far() -> set[str] | None:
    """The set that the innermost `citations` is filling."""
    return _allowance.cited


def cite(name: str) -> None:
    if _allowance.cited is None:
        raise Undecided("it is known only from published bounds")
    _allowance.cited.add(name)
