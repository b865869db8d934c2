"""The names that a statement may use."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from lakatos.language.sorts import Sort
from lakatos.language.terms import Symbol, Term

TEXT = Sort("Text")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    symbols: Mapping[str, Symbol]
    sorts: Mapping[str, Sort]
    overloads: Mapping[str, tuple[Symbol, ...]] = field(default_factory=dict)
    """What else a name may stand for, under its loose spelling: a column, or the function that a column would hide."""

    def meanings(self, name: str) -> list[Symbol]:
        found = [self.symbols[name]] if name in self.symbols else []
        if self.overloads:
            alike = self.overloads.get(loosely(name), ())
            exact = [symbol for symbol in alike if symbol.name == name]
            columns = [symbol for symbol in alike if symbol.op == "column"]
            found += exact + (columns if len(columns) == 1 and not self._is_hidden(columns[0]) else [])
        return found

    def _is_hidden(self, column: Symbol) -> bool:
        """A column is printed under its own name, so no other spelling may reach one whose name a `def` has taken."""
        holder = self.symbols.get(column.name, column)
        return holder is not column and takes(holder, column.variables[0].sort)

    def meaning(self, name: str, argument: Sort | None) -> Symbol | None:
        """The symbol that takes this first argument, or none at all; failing that, any that has the name."""
        found = self.meanings(name)
        if len(found) > 1:
            return next((symbol for symbol in found if takes(symbol, argument)), found[0])
        return found[0] if found else None

    def text(self, value: str) -> Term | None:
        """The term for a piece of text in double quotes, if this vocabulary has such terms."""
        return None


def takes(symbol: Symbol, argument: Sort | None) -> bool:
    if not symbol.variables or argument is None:
        return not symbol.variables and argument is None
    first = symbol.variables[0].sort
    return first == argument or (first.is_number and argument.is_number)


def loosely(name: str) -> str:
    """One spelling for names that differ only in letter case and in what stands between their words."""
    return re.sub(r"[\s_-]+", "", name).casefold()


def suggestion(name: str, known: Iterable[str]) -> str:
    by_lower_case = {other.lower(): other for other in known}
    nearest = difflib.get_close_matches(name[:100].lower(), by_lower_case, n=1, cutoff=0.5)
    return f"; did you mean '{by_lower_case[nearest[0]]}'?" if nearest else ""
