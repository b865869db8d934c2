"""A user's `def`.

A plain one is an abbreviation, and is expanded before anything reasons about it. A recursive one stays a function.
"""

from __future__ import annotations

from functools import cached_property
from itertools import count
from weakref import WeakValueDictionary

from lakatos.language.operators import MOD, ONE, TRUE, ZERO, all_of, any_of, compare, negation, number
from lakatos.language.printer import quoted, show
from lakatos.language.sorts import BOOL, INT, NAT, NUMBER_SORTS, REAL, Sort
from lakatos.language.terms import App, Symbol, Term, Var, per_term, rebuilt, replace_symbol, substitute

MAX_EXPANDED_SIZE = 200_000
_positions = count()
_ITSELF = Symbol("", REAL)
_shared: WeakValueDictionary[object, Definition] = WeakValueDictionary()


class TooLarge(Exception):
    """Expanding the definitions would pass the limit on a statement's size."""


class Definition(Symbol):
    body: Term
    decreasing: Var | None = None
    """For a recursive definition, the parameter that falls. It is an integer, at least `base` if there is one."""
    base: int | None = None

    def __init__(self, name: str, variables: tuple[Var, ...], result: Sort):
        super().__init__(name, result)
        self.op, self.variables, self.position = "def", variables, next(_positions)
        self._sorts: dict[tuple[Sort, ...], Sort] = {}

    def define(self, body: Term) -> None:
        self.body, self.result = body, body.sort
        self.opaque = self in _mentioned(body)

    def shared(self, *before: Definition) -> Definition:
        """One object for every reading of the same definition, so that a lemma about it matches a later goal.

        Its `position` is later than that of each of the definitions which must come `before` it.
        """
        return _shared.setdefault((self.name, self.variables, replace_symbol(self.body, self, _ITSELF), before), self)

    @cached_property
    def expanded_body(self) -> Term:
        return expand(self.body)

    def unfolded(self, args: tuple[Term, ...]) -> Term:
        return substitute(self.expanded_body, dict(zip(self.variables, args)))

    @cached_property
    def condition(self) -> Term | None:
        if self.decreasing is None:
            return None
        least = TRUE if self.base is None else compare(self.decreasing, ">=", number(self.base))
        return all_of(compare(MOD(self.decreasing, ONE), "=", ZERO), least)

    @property
    def whole_parameter(self) -> Var:
        """The decreasing parameter, with the sort that its values have."""
        assert self.decreasing is not None
        return Var.of(self.decreasing.name, NAT if self.base is not None and self.base >= 0 else INT)

    def sort_at(self, args: tuple[Term, ...]) -> Sort:
        assert isinstance(self.result, Sort)
        if self.decreasing is None or not self.result.is_number:
            return self.result
        whole = self.whole_parameter.sort
        sorts = tuple(whole if v is self.decreasing else arg.sort for v, arg in zip(self.variables, args))
        return self._sorts.get(sorts) or self._least_sort(sorts)

    def _least_sort(self, sorts: tuple[Sort, ...]) -> Sort:
        """The narrowest sort that the body keeps to, by induction on the recursion."""
        placeholder = Symbol(self.name, REAL)

        def assuming(guess: Sort) -> Symbol:
            def result(*args: Term) -> Sort:
                kept = (v is self.decreasing or a.sort.within(s) for v, a, s in zip(self.variables, args, sorts))
                return guess if all(kept) else REAL

            return Symbol(self.name, result)

        narrowed = {v: Var.of(v.name, sort) for v, sort in zip(self.variables, sorts)}
        body = substitute(replace_symbol(self.expanded_body, self, placeholder), narrowed)
        self._sorts[sorts] = next(
            guess for guess in NUMBER_SORTS if replace_symbol(body, placeholder, assuming(guess)).sort.within(guess)
        )
        return self._sorts[sorts]

    @cached_property
    def text(self) -> str:
        parameters = ", ".join(show(v) if v.sort is REAL else f"{v} in {v.sort}" for v in self.variables)
        return f"def {quoted(self.name)}{f'({parameters})' if parameters else ''} = {show(self.body)}"


@per_term
def _mentioned(term: Term) -> frozenset[Definition]:
    own = frozenset([term.symbol] if isinstance(term, App) and isinstance(term.symbol, Definition) else [])
    return own.union(*map(_mentioned, term.parts))


def definitions_in(term: Term) -> list[Definition]:
    """The definitions that the term rests on, directly or not, in the order in which they were made."""
    if not _abbreviates(term):
        return []
    found, pending = set(_mentioned(term)), list(_mentioned(term))
    while pending:
        new = _mentioned(pending.pop().body) - found
        found |= new
        pending += new
    return sorted(found, key=lambda definition: definition.position)


@per_term
def _abbreviates(term: Term) -> bool:
    if isinstance(term, App) and (term.op == "def" or (term.op == "if" and term.sort is BOOL)):
        return True
    return any(map(_abbreviates, term.parts))


def expand(term: Term) -> Term:
    """The term without abbreviations: no plain definitions, and no `if` between formulas."""
    return _expanded(term) if _abbreviates(term) else term


@per_term
def _expanded(term: Term) -> Term:
    term = rebuilt(term, expand)
    if isinstance(term, App) and isinstance(term.symbol, Definition) and not term.symbol.opaque:
        term = term.symbol.unfolded(term.parts)
    elif isinstance(term, App) and term.op == "if" and term.sort is BOOL:
        condition, chosen, otherwise = term.parts
        term = any_of(all_of(condition, chosen), all_of(negation(condition), otherwise))
    if term.size > MAX_EXPANDED_SIZE:
        raise TooLarge
    return term
