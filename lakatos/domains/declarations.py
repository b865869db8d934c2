"""How a function, a known fact and a kind of object are declared."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from lakatos.language.parser import parse_term
from lakatos.language.reader import read_statement
from lakatos.language.sorts import Sort
from lakatos.language.statements import Goal
from lakatos.language.terms import Symbol, Term, Var, substitute
from lakatos.language.vocabulary import Vocabulary

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(eq=False)
class Fact:
    """A statement that is taken as known. With a `source` it is a published theorem, and proofs that use it say so.

    Without one it is part of what its function means, such as that `primepi` never decreases.
    """

    name: str
    text: str
    source: str | None = None
    function: Function = field(init=False, repr=False)
    """The function whose entry lists it."""

    @cached_property
    def goal(self) -> Goal:
        return read_statement(self.text, self.function.vocabulary).goal


class Function(Symbol):
    """One entry gives all that any back end knows about a function.

    `exact` takes and gives exact values, and is called only inside `parameters` and `where`. If `opaque`, it may also
    raise `Undefined`. `vector` does the same on float arrays (object arrays for other sorts), with NaN for a value that
    it cannot give, and is never trusted; without it `exact` is mapped over the arrays. `equals` defines the function
    through simpler ones, for the solvers. `spellings` holds a format string, or a name, for each outside system.
    """

    vocabulary: Vocabulary
    radius: Callable[..., Any] | None = None
    """For a column of decimals, like `vector`: how far the true value may lie from the one that is written."""
    remark = ""
    """What to add when a statement mistakes its sort."""
    _source = ""

    def __init__(
        self,
        name: str,
        parameters: Mapping[str, Sort],
        result: Sort | Callable[..., Sort],
        exact: Callable[..., Any],
        vector: Callable[..., Any] | None = None,
        *,
        where: str | None = None,
        equals: str | None = None,
        facts: Sequence[Fact] = (),
        variadic: bool = False,
        associative: bool = False,
        opaque: bool = False,
        **spellings: str,
    ):
        super().__init__(name, result)
        self.variables = tuple(Var.of(parameter, sort) for parameter, sort in parameters.items())
        self.exact, self.vector, self.facts, self.spellings = exact, vector, facts, spellings
        self.variadic, self.associative, self.opaque = variadic or associative, associative, opaque
        self._where, self._equals = where, equals

    @cached_property
    def condition(self) -> Term | None:
        return parse_term(self._where, self.vocabulary, self.variables) if self._where else None

    @cached_property
    def _meaning(self) -> Term | None:
        return parse_term(self._equals, self.vocabulary, self.variables) if self._equals else None

    def unfolded(self, args: tuple[Term, ...]) -> Term | None:
        """The application in simpler terms. Extra arguments of an associative function are grouped to the left."""
        count = len(self.variables)
        if len(args) > count:
            return self(self(*args[:-1]), args[-1]) if self.associative else None
        return self._meaning and substitute(self._meaning, dict(zip(self.variables, args)))

    def contains(self, args: tuple[Term, ...], item: Term) -> Term | None:
        """For a collection of numbers with a `member` spelling, that `item` is in it."""
        if "member" not in self.spellings:
            return None
        variables = (*self.variables, Var.of("item", item.sort))
        formula = parse_term(self.spellings["member"], self.vocabulary, variables)
        return substitute(formula, dict(zip(variables, (*args, item))))

    def from_source(self, kind: str, digest: str) -> Self:
        """Marks a function as a user's: no back end takes it for a built-in one, and evidence is tied to its source."""
        self.op, self._source = kind, digest
        return self

    @property
    def identity(self) -> str:
        return f"{self.name} of {self._source}" if self._source else self.name

    @property
    def latex(self) -> str | None:
        return self.spellings.get("latex")


class Domain(ABC):
    """A sort of objects, such as graphs: how one is written in a witness, and where to look for one."""

    sort: Sort
    variable = "x"
    """The usual name of a variable of this sort."""
    terms: Sequence[str] = ()
    """Quantities and properties of `variable` worth conjecturing about, beyond the functions of one argument."""
    size: int | None = None
    """How many objects there are to try, if `small` can list them all."""
    batch = 256
    """How many objects it is cheap to evaluate a statement at, once `prepare` has agreed."""

    @abstractmethod
    def read(self, written: Any) -> Any:
        """The object that a witness gives. Raises `Undefined` if it is not of this sort."""

    @abstractmethod
    def write(self, value: Any) -> Any:
        """The object as JSON."""

    @abstractmethod
    def small(self, count: int) -> Sequence[Any]:
        """Up to `count` objects, smallest first, always the same."""

    @abstractmethod
    def random(self, count: int, rng: np.random.Generator) -> Sequence[Any]:
        """Up to `count` objects of many shapes and sizes."""

    def as_term(self, written: Any) -> str | None:
        """A term whose value is the object, if the language has one."""
        return None

    def smaller(self, value: Any) -> Iterable[Any]:
        """Objects to try in place of a counterexample."""
        return ()

    def nearby(self, values: Sequence[Any], rng: np.random.Generator) -> Sequence[Any]:
        """For each object another that differs a little from it, or none at all if the sort has no such notion."""
        return ()

    def narrowed(self, bounds: Callable[[Symbol], tuple[float, float]]) -> Domain:
        """Where to look, given the bounds that a statement's hypotheses put on each function of the object."""
        return self

    def extent(self, count: int) -> str:
        """What the `count` smallest objects include, in words."""
        return ""

    def column(self, values: Sequence[Any]) -> NDArray[Any]:
        """The objects as the array that the `vector` functions take."""
        import numpy as np

        return np.fromiter(values, dtype=object, count=len(values))

    def prepare(self, functions: Sequence[Symbol]) -> bool:
        """Loads the fast versions of these functions if that is worth its time. Whether they are ready."""
        return True

    def kept(self, written: Any) -> Any:
        """JSON that the ledger must keep beside a witness which does not itself hold the object."""
        return None

    def describe(self, value: Any) -> str:
        """The object for a reader, where its witness says little."""
        return ""
