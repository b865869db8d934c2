"""The vocabulary of a run: the built-in functions and sorts, and whatever a table or a plug-in adds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from lakatos.arithmetic.limits import Undecided, Undefined
from lakatos.domains import counting_functions, integer_functions, points, real_functions, texts
from lakatos.domains.declarations import Domain, Fact, Function
from lakatos.domains.graphs.domain import Graphs
from lakatos.domains.graphs.functions import FUNCTIONS as GRAPH_FUNCTIONS
from lakatos.domains.groups.domain import FUNCTIONS as GROUP_FUNCTIONS
from lakatos.domains.groups.domain import SimpleGroups
from lakatos.language.sorts import NUMBER_SORTS
from lakatos.language.terms import App, Symbol, Term, Var, subterms
from lakatos.language.vocabulary import Vocabulary, loosely, takes

if TYPE_CHECKING:
    from lakatos.domains.sequences import KnownTerms
    from lakatos.domains.sources import Sources
    from lakatos.domains.tables.table import Table

NUMBER_FUNCTIONS = [*real_functions.FUNCTIONS, *integer_functions.FUNCTIONS, *counting_functions.FUNCTIONS]


@dataclass(frozen=True)
class Handover:
    """The private folder from which a worker takes the table and the plug-ins. Nothing read from a ledger is one."""

    folder: str


@dataclass(frozen=True, eq=False)
class World(Vocabulary):
    """A vocabulary with the meaning of its sorts and its known facts."""

    domains: Mapping[str, Domain] = field(default_factory=dict)
    facts: Mapping[str, Fact] = field(default_factory=dict)
    context: str = ""
    """The digest under which a ledger keeps what was added to the built-in world; empty if nothing was."""
    recipe: Any = None
    """JSON for the ledger, from which `world_from` builds a world that reads the same statements and runs no code."""
    sources: Sources | None = None

    def extended(
        self,
        functions: Sequence[Function],
        domains: Sequence[Domain] = (),
        context: str = "",
        recipe: Any = None,
        sources: Sources | None = None,
    ) -> World:
        facts = [fact for function in functions for fact in function.facts]
        overloads = dict(self.overloads)
        for function in functions:
            others: list[Symbol] = [function] if function.op == "column" else []
            hidden, first = self.symbols.get(function.name), function.variables[0].sort if function.variables else None
            if hidden and not takes(hidden, first):
                others.append(hidden)
            if others:
                overloads[loosely(function.name)] = (*others, *overloads.get(loosely(function.name), ()))
        world = World(
            {**self.symbols, **{function.name: function for function in functions}},
            {**self.sorts, **{domain.sort.name: domain.sort for domain in domains}},
            overloads,
            {**self.domains, **{domain.sort.name: domain for domain in domains}},
            {**self.facts, **{fact.name: fact for fact in facts}},
            context,
            recipe,
            sources,
        )
        for function in functions:
            function.vocabulary = world
            for fact in function.facts:
                fact.function = function
        return world

    def text(self, value: str) -> Term:
        return texts.literal(value)

    @property
    def handover(self) -> Handover | None:
        """What a worker needs for `world_from` to build this world in full."""
        return self.sources.handover if self.sources else None

    @property
    def table(self) -> Table | None:
        return self.sources.table if self.sources else None

    @property
    def sequence(self) -> KnownTerms | None:
        return self.sources.sequence if self.sources else None

    @property
    def notes(self) -> Sequence[str]:
        """What a user should know about how the table was read."""
        return self.table.notes if self.table else ()

    def function(self, name: str, sort_name: str) -> Function | None:
        """The function that a name stands for when it is applied to an object of this sort."""
        sort = self.sorts[sort_name]
        found = self.meaning(name, sort)
        return found if isinstance(found, Function) and takes(found, sort) else None

    def invariants(self, sort_name: str) -> list[Function]:
        """The functions from an object of this sort to a number, a truth value or text."""
        known = dict.fromkeys([*self.symbols.values(), *(s for group in self.overloads.values() for s in group)])
        unary = [f for f in known if isinstance(f, Function) and [v.sort.name for v in f.variables] == [sort_name]]
        results = ((f, f(*f.variables).sort) for f in unary)
        return [f for f, result in results if not result.members and result.name not in self.domains]

    def kept(self, variables: Iterable[Var], witness: Mapping[str, Any]) -> Any:
        """JSON to keep with a counterexample, so that it can be checked without the table; None if none is needed."""
        objects = [(self.domains[v.sort.name], witness[v.name]) for v in variables if v.sort.name in self.domains]
        rows = [row for domain, written in objects if (row := domain.kept(written)) is not None]
        return {"rows": rows} if rows else None

    def describe(self, variables: Iterable[Var], witness: Mapping[str, Any]) -> list[str]:
        """A line for each object of a witness that says what it is."""
        lines = []
        for variable in variables:
            with suppress(Undefined, Undecided):
                domain = self.domains.get(variable.sort.name)
                if domain and (words := domain.describe(domain.read(witness[variable.name]))):
                    lines.append(f"  {variable.name}: {words}")
        return lines


@cache
def builtin_world() -> World:
    numbers = World({}, {sort.name: sort for sort in NUMBER_SORTS})
    functions = [*NUMBER_FUNCTIONS, *GRAPH_FUNCTIONS, *GROUP_FUNCTIONS, *points.FUNCTIONS]
    return numbers.extended(functions, [Graphs(), SimpleGroups(), points.PointSets()])


def world_from(recipe: Any, kept: Any = None) -> World:
    """The world of a `Handover`, or of a ledger's recipe, whose table has only the rows that were `kept`."""
    if recipe is None:
        return builtin_world()
    from lakatos.domains import sources

    return sources.received(recipe) if isinstance(recipe, Handover) else sources.recalled(recipe, kept)


@lru_cache(maxsize=256)
def builtin(name: str) -> Function:
    function = builtin_world().symbols[name]
    assert isinstance(function, Function)
    return function


def facts_about(terms: Iterable[Term]) -> list[Fact]:
    """The known facts of the functions that the terms mention."""
    symbols = dict.fromkeys(part.symbol for part in subterms(*terms) if isinstance(part, App))
    return list(dict.fromkeys(fact for symbol in symbols if isinstance(symbol, Function) for fact in symbol.facts))
