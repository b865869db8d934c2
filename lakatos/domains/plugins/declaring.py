"""What a plug-in uses to declare its functions and its sorts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar, overload

_F = TypeVar("_F", bound=Callable[..., Any])


class Declared(NamedTuple):
    where: str | None
    partial: bool
    vector: Callable[..., Any] | None


@overload
def function(exact: _F, /) -> _F: ...
@overload
def function(
    *, where: str | None = None, partial: bool = False, vector: Callable[..., Any] | None = None
) -> Callable[[_F], _F]: ...
def function(
    exact: _F | None = None,
    /,
    *,
    where: str | None = None,
    partial: bool = False,
    vector: Callable[..., Any] | None = None,
) -> Any:
    """Adds a function to the language, under its own name and with the sorts of its annotations.

    It is defined `where` this formula in its parameters holds. If `partial`, it may also raise `Undefined`. `vector`
    does the same job on numpy arrays of floats; it only speeds up the search, and is never trusted.
    """

    def declare(declared: _F) -> _F:
        vars(declared)["lakatos"] = Declared(where, partial, vector)
        return declared

    return declare(exact) if exact else declare


class Domain(ABC):
    """A subclass is a new sort, under the name of the class. Its objects are hashable values, such as tuples."""

    variable = "x"
    """The name that conjectures give to a variable of this sort."""
    terms: Sequence[str] = ()
    """Terms in `variable` to conjecture about, beyond the functions of one argument."""

    @abstractmethod
    def random(self, rng: Random) -> Hashable:
        """One object. Vary the size."""

    @abstractmethod
    def contains(self, value: Any) -> bool:
        """Whether a value is an object of this sort. Every witness must pass."""

    def small(self) -> Iterable[Hashable]:
        """The simplest objects, in order. It may go on for ever."""
        return ()

    def smaller(self, value: Any) -> Iterable[Hashable]:
        """Simpler objects to try in place of a counterexample."""
        return ()

    def write(self, value: Any) -> Any:
        """The object as JSON, for a witness."""
        return value

    def read(self, written: Any) -> Hashable:
        """The inverse of `write`."""
        return tuple(map(self.read, written)) if isinstance(written, list | tuple) else written
