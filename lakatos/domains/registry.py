"""The vocabulary of a run: the built-in functions and sorts, and whatever a table or a plug-in adds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from lakatos.domains import integer_functions, real_functions
from lakatos.domains.declarations import Domain, Fact, Function
from lakatos.language.parser import Vocabulary
from lakatos.language.sorts import NUMBER_SORTS
from lakatos.language.terms import App, Term, subterms


@dataclass(frozen=True, eq=False)
class World(Vocabulary):
    """A vocabulary with the meaning of its sorts and its known facts."""

    domains: Mapping[str, Domain] = field(default_factory=dict)
    facts: Mapping[str, Fact] = field(default_factory=dict)
    context: str = ""
    """The digest under which a ledger keeps what was added to the built-in world; empty if nothing was."""
    recipe: Any = None
    """JSON from which `world_from` builds this world again, in a worker or from a ledger."""

    def extended(
        self, functions: Sequence[Function], domains: Sequence[Domain] = (), context: str = "", recipe: Any = None
    ) -> World:
        facts = [fact for function in functions for fact in function.facts]
        world = World(
            {**self.symbols, **{function.name: function for function in functions}},
            {**self.sorts, **{domain.sort.name: domain.sort for domain in domains}},
            {**self.domains, **{domain.sort.name: domain for domain in domains}},
            {**self.facts, **{fact.name: fact for fact in facts}},
            context,
            recipe,
        )
        for function in functions:
            function.vocabulary = world
            for fact in function.facts:
                fact.function = function
        return world


@cache
def builtin_world() -> World:
    numbers = World({}, {sort.name: sort for sort in NUMBER_SORTS})
    return numbers.extended([*real_functions.FUNCTIONS, *integer_functions.FUNCTIONS])


def world_from(recipe: Any) -> World:
    assert recipe is None
    return builtin_world()


@lru_cache(maxsize=256)
def builtin(name: str) -> Function:
    function = builtin_world().symbols[name]
    assert isinstance(function, Function)
    return function


def facts_about(terms: Iterable[Term]) -> list[Fact]:
    """The known facts of the functions that the terms mention."""
    symbols = dict.fromkeys(part.symbol for part in subterms(*terms) if isinstance(part, App))
    return list(dict.fromkeys(fact for symbol in symbols if isinstance(symbol, Function) for fact in symbol.facts))
