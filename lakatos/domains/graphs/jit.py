"""Compiles the bitset algorithms with numba, for graphs whose rows fit a machine word.

`serve` runs in a process of its own, and fills the disk cache with each algorithm that is named on a line of its input.
"""

from __future__ import annotations

import fcntl
import inspect
import os
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba import extending, types
from numba.core import cgutils, event, imputils

from lakatos.domains.graphs.algorithms import bits, domination, forcing, independence, matching, planarity, structure
from lakatos.language.normal_form import digest

_MODULES = (structure, matching, planarity, independence, domination, forcing)
ALGORITHMS = {
    name: function
    for module in _MODULES
    for name, function in vars(module).items()
    if inspect.isfunction(function) and function.__module__ == module.__name__
}
_SIGNATURE = types.void(types.Array(types.int64, 1, "C", readonly=True), *[types.int64[::1]] * 3)


def _instruction(function: Callable[..., Any], result: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    extending.type_callable(function)(lambda _: lambda vertices: result)
    extending.lower_builtin(function, types.Integer)(lambda context, builder, _, args: emit(context, builder, args[0]))


def _trailing_zeros(builder: Any, word: Any) -> Any:
    return builder.cttz(word, cgutils.false_bit)


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    """`for v in members(...)` becomes a loop over one word on the stack."""


def _next_member(context: Any, builder: Any, _: Any, args: Any, result: Any) -> None:
    word = builder.load(args[0])
    result.set_valid(cgutils.is_not_null(builder, word))
    result.yield_(_trailing_zeros(builder, word))
    builder.store(builder.and_(word, builder.sub(word, word.type(1))), args[0])


def _exhausted(steps, order):  # type: ignore[no-untyped-def]
    # Past 20 vertices, a search that does not end early seldom ends at all.
    return lambda steps, order: steps > (400_000 if order <= 20 else 6_000)


extending.register_model(_Members)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, cgutils.intp_t.as_pointer())
)
extending.lower_builtin("iternext", _Members)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next_member))
_instruction(bits.members, _Members("members", types.int64), lambda _, b, word: cgutils.alloca_once_value(b, word))
_instruction(bits.count, types.int64, lambda _, builder, word: builder.ctpop(word))
_instruction(bits.lowest, types.int64, lambda _, builder, word: _trailing_zeros(builder, word))
extending.overload(bits.exhausted)(_exhausted)
for _function in ALGORITHMS.values():
    extending.register_jitable(_function)


class _NotCached(Exception):
    pass


class _RefuseToCompile(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        raise _NotCached

    def on_end(self, _: Any) -> None:
        pass


@cache
def _dispatcher(name: str) -> Any:
    algorithm = ALGORITHMS[name]
    # numba keys its cache on this file and on the closure, which therefore holds a digest of the other files.
    version = int(digest("".join(Path(inspect.getfile(module)).read_text("utf-8") for module in _MODULES))[:8], 16) + 1

    def kernel(words: Any, starts: Any, orders: Any, values: Any) -> None:
        for i in range(len(values) if version else 0):
            values[i] = algorithm(words[starts[i] : starts[i] + orders[i]])

    kernel.__qualname__ = name
    try:
        return numba.njit(kernel, cache=True, nogil=True)
    except RuntimeError:  # There is no folder that the cache can be written to.
        return numba.njit(kernel, nogil=True)


def load(name: str, compile_here: bool) -> Callable[..., None] | None:
    """The kernel, which fills `values` for the graphs at `starts` in `words`. None if it is not compiled yet."""
    try:
        with nullcontext() if compile_here else event.install_listener("numba:compile", _RefuseToCompile()):
            kernel: Callable[..., None] = _dispatcher(name).compile(_SIGNATURE)
    except _NotCached:
        return None
    return kernel


def serve() -> None:
    """Compiles what is asked for, in turn with any other such process, and stops as soon as its parent has gone."""
    wanted: queue.Queue[str] = queue.Queue()

    def listen() -> None:
        for line in sys.stdin:
            wanted.put(line.strip())
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while name := wanted.get():
        with open(__file__, "rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            load(name, compile_here=True)
