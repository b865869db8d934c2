"""Calls into a plug-in. A call stops at the deadline, its errors name their line, and its answers are checked."""

from __future__ import annotations

import json
import numbers
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from fractions import Fraction
from itertools import islice
from random import Random
from types import FrameType
from typing import Any

import numpy as np

from lakatos.arithmetic.limits import OutOfTime, Undecided, Undefined, check_time, time_left
from lakatos.arithmetic.reals import Real
from lakatos.domains.declarations import Domain
from lakatos.domains.plugins import declaring
from lakatos.errors import InputError
from lakatos.language.sorts import BOOL, INT, NAT, RAT, REAL, Sort

NOT_LOADED = "its plug-in is not loaded; name the file with --plugin"
_MOST_SMALL = 2**18


class _Interrupted(BaseException):
    """Not an `Exception`, so that a plug-in's own handlers let it through."""


def _interrupt(_: int, frame: FrameType | None) -> None:
    # A finaliser would swallow the exception. The timer repeats, so the next tick serves.
    if not (frame and (frame.f_code.co_name == "__del__" or frame.f_globals.get("__name__") == "weakref")):
        raise _Interrupted


@contextmanager
def _until_deadline() -> Iterator[None]:
    check_time()
    if time_left() > 10**6 or threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGVTALRM, _interrupt)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, max(time_left(), 0.001), 0.05)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def guarded(file: str, doing: Callable[[], str], call: Callable[..., Any], *args: Any) -> Any:
    try:
        with redirect_stdout(sys.stderr), _until_deadline():
            return call(*args)
    except _Interrupted:
        raise OutOfTime("out of time") from None
    except (Undefined, Undecided):
        raise
    except (RecursionError, MemoryError, OverflowError):
        raise Undecided("a plug-in's value is out of reach") from None
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        raise InputError(
            f"{doing()} raised {type(error).__name__}: {error}", file, lines[-1] if lines else None
        ) from None


def _as_member(value: Any, sort: Sort) -> Any:
    """The value in the kernel's own types, or None if it is not of the sort."""
    if sort is BOOL:
        return bool(value) if isinstance(value, bool | np.bool_) else None
    if isinstance(value, Real):
        return value if sort is REAL else None
    if not isinstance(value, numbers.Rational):
        return None
    exact = Fraction(int(value.numerator), int(value.denominator))
    least = RAT if exact.denominator > 1 else INT if exact < 0 else NAT
    return None if not least.within(sort) else exact if least is RAT else exact.numerator


def checked(file: str, exact: Callable[..., Any], result: Sort, is_partial: bool) -> Callable[..., Any]:
    """Solvers rely on a function's declaration, so a value that contradicts it stops the run."""
    line = getattr(getattr(exact, "__wrapped__", exact), "__code__", checked.__code__).co_firstlineno

    def call(*args: Any) -> Any:
        def doing() -> str:
            return f"{exact.__name__}({', '.join(str(arg)[:60] for arg in args)})"

        try:
            value = guarded(file, doing, exact, *args)
        except Undefined:
            if is_partial:
                raise
            raise InputError(f"{doing()} is undefined; declare it with where=... or partial=True", file, line) from None
        if (member := _as_member(value, result)) is None:
            advice = "; floats are not exact, so use int or Fraction" * isinstance(value, float | np.floating)
            raise InputError(f"{doing()} gave {repr(value)[:60]}, which is not in {result}{advice}", file, line)
        return member

    return call


def not_loaded(*_: Any) -> Any:
    raise Undecided(NOT_LOADED)


class PluginDomain(Domain):
    """Without its `own`, the sort has a name and no objects."""

    def __init__(self, name: str, file: str = "", own: declaring.Domain | None = None):
        self.sort, self.file, self.own = Sort(name), file, own
        self._listed: list[Any] = []
        self._is_complete = own is None
        if own:
            self.variable, self.terms = own.variable, own.terms

    def _ask(self, method: str, work: Callable[[declaring.Domain], Any]) -> Any:
        if self.own is None:
            raise Undecided(NOT_LOADED)
        return guarded(self.file, lambda: f"{self.sort}.{method}", work, self.own)

    def read(self, written: Any) -> Any:
        try:
            value = self._ask("read", lambda own: own.read(written))
            if self._ask("contains", lambda own: own.contains(value)):
                return value
        except InputError:
            pass
        raise Undefined

    def write(self, value: Any) -> Any:
        return self._ask("write", lambda own: json.loads(json.dumps(own.write(value))))

    def small(self, count: int) -> Sequence[Any]:
        if len(self._listed) < (wanted := min(count, _MOST_SMALL)) and not self._is_complete:
            self._listed = self._ask("small", lambda own: list(islice(own.small(), wanted)))
            self._is_complete = len(self._listed) < wanted
            self._listed = self._listed or sorted(self.random(64, np.random.default_rng(0)), key=lambda x: len(repr(x)))
        return self._listed[:count]

    def random(self, count: int, rng: np.random.Generator) -> Sequence[Any]:
        chance = Random(int(rng.integers(2**63)))
        found: list[Any] = self._ask("random", lambda own: [own.random(chance) for _ in range(count)])
        return found

    def smaller(self, value: Any) -> Sequence[Any]:
        found: list[Any] = self._ask("smaller", lambda own: [*filter(own.contains, islice(own.smaller(value), 1000))])
        return found

    def try_out(self) -> None:
        """Finds a mistake now that would otherwise lose counterexamples without a word."""
        for value in [*self.small(4), *self.random(4, np.random.default_rng(0))]:
            self._ask("objects must be hashable, and hash", lambda _: hash(value))  # noqa: B023
            if not self._ask("contains", lambda own: own.contains(value)):  # noqa: B023
                raise InputError(f"{self.sort}.contains rejects the sort's own object {repr(value)[:80]}", self.file)
            written = self.write(value)
            if self._ask("read", lambda own: own.read(written)) != value:  # noqa: B023
                raise InputError(f"{self.sort}.read does not undo write at {repr(value)[:80]}", self.file)
