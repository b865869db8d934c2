"""Runs a recursive definition. It remembers its values, and keeps a stack of its own for deep calls."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import MAX_BITS, Undecided, Undefined, check_size, check_time, cited_so_far
from lakatos.arithmetic.reals import Real

_MAX_CALL_DEPTH = 40
_MAX_REMEMBERED_CALLS = 500_000


class _NeededFirst(BaseException):
    """A recursion has gone deep, and asks for this call's value before it goes on."""


class Recursion:
    """A function that calls itself through `body`."""

    def __init__(self, body: Callable[[tuple[Any, ...]], Any]):
        self.body, self.depth, self.bits = body, 0, 0
        self.known: dict[tuple[Any, ...], Any] = {}
        self.cited: set[str] | None = None

    def __call__(self, *values: Any) -> Any:
        if self.depth:
            return self._value(values)
        # A value that rests on published bounds serves only the computation that has cited them.
        is_stale = self.cited and self.cited is not cited_so_far()
        if is_stale or len(self.known) > _MAX_REMEMBERED_CALLS or self.bits > 100 * MAX_BITS:
            self.known, self.bits = {}, 0
        self.cited = cited_so_far()
        pending = [values]
        while True:
            try:
                value = self._value(pending[-1])
            except _NeededFirst as need:
                pending.append(need.args)
                if len(pending) * _MAX_CALL_DEPTH > _MAX_REMEMBERED_CALLS:
                    raise Undecided(f"a recursion goes more than {_MAX_REMEMBERED_CALLS:,} calls deep") from None
                continue
            except Undefined:
                if len(pending) == 1:
                    raise
            pending.pop()
            if not pending:
                return value

    def _value(self, values: tuple[Any, ...]) -> Any:
        key = tuple(value.key() if isinstance(value, Real) else value for value in values)
        if key not in self.known:
            if self.depth >= _MAX_CALL_DEPTH:
                raise _NeededFirst(*values)
            check_time()
            self.depth += 1
            try:
                value = self.body(values)
                self.known[key] = value
                self.bits += reals.bits(value)
                check_size(self.bits / 1000)
            except Undefined:
                self.known[key] = Undefined
            finally:
                self.depth -= 1
        if self.known[key] is Undefined:
            raise Undefined
        return self.known[key]
