"""Terms and formulas.

Terms are immutable and shared: building the same term twice gives the same object, so `is` compares them and a
batch of statements stores, and evaluates, each common subterm once.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from lakatos.language.sorts import BOOL, INT, NAT, RAT, Sort

MAX_DEPTH = 1000
MAX_DIGITS = 100_000
# Every walk over a term is recursive, at a few frames a level; witnesses can be longer than Python prints by default.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 12 * MAX_DEPTH))
if sys.get_int_max_str_digits():
    sys.set_int_max_str_digits(max(sys.get_int_max_str_digits(), 20 * MAX_DIGITS))

Rational = int | Fraction
_T = TypeVar("_T")
_shared: WeakValueDictionary[object, Any] = WeakValueDictionary()


class Symbol:
    """An operator or a function, as far as the language needs to know it."""

    variables: tuple[Var, ...] = ()
    """The parameters. An argument of a wider number sort is allowed, and is undefined outside the parameter's."""
    variadic = False
    opaque = False
    """True if it can be undefined at places that `condition` does not describe."""

    def __init__(
        self, name: str, result: Sort | Callable[..., Sort], fold: Callable[..., Rational | None] | None = None
    ):
        self.name = name
        self.op = name
        """What back ends match on: the name of a built-in symbol, or a word for the kind of any other."""
        self.result = result
        self.fold = fold

    def __call__(self, *args: Term) -> Term:
        return App.of(self, args)

    def sort_at(self, args: tuple[Term, ...]) -> Sort:
        return self.result if isinstance(self.result, Sort) else self.result(*args)

    @property
    def condition(self) -> Term | None:
        """Where it is defined, as a formula in `variables`."""
        return None

    @property
    def identity(self) -> str:
        """Text that changes whenever its meaning does."""
        return self.name

    @property
    def latex(self) -> str | None:
        """A format string over the typeset arguments."""
        return None


class Term:
    __slots__ = ("__weakref__", "constant", "depth", "free", "memo", "parts", "size", "sort")

    sort: Sort
    parts: tuple[Term, ...]
    free: frozenset[Var]
    size: int
    depth: int
    constant: Rational | None
    """The value, if the term is plain arithmetic on numerals."""
    memo: dict[object, Any]

    def _fill(self, sort: Sort, parts: tuple[Term, ...], constant: Rational | None = None) -> None:
        size, depth, free = 1, 0, _NO_VARIABLES
        for part in parts:
            size += part.size
            if part.depth > depth:
                depth = part.depth
            if not part.free <= free:
                free = free | part.free if free else part.free
        if constant is not None:
            if constant.denominator == 1:
                constant = constant.numerator
                sort = NAT if constant >= 0 else INT
            else:
                sort = RAT
        self.sort, self.parts, self.constant, self.memo = sort, parts, constant, {}
        self.size, self.depth, self.free = size, depth + 1, free

    def __repr__(self) -> str:
        from lakatos.language.printer import show

        return show(self)


_NO_VARIABLES: frozenset[Var] = frozenset()


class Num(Term):
    """A numeral: a whole number or a decimal, never negative."""

    __slots__ = ("value",)
    __match_args__ = ("value",)
    value: Rational

    @staticmethod
    def of(value: Rational) -> Num:
        term: Num | None = _shared.get(value)
        if term is None:
            term = Num()
            term._fill(RAT, (), value)
            term.value = value.numerator if value.denominator == 1 else value
            _shared[value] = term
        return term


class Var(Term):
    __slots__ = ("name",)
    __match_args__ = ("name",)
    name: str

    @staticmethod
    def of(name: str, sort: Sort) -> Var:
        key = (name, sort.name)
        term: Var | None = _shared.get(key)
        if term is None:
            term = Var()
            term._fill(sort, ())
            term.name, term.free = name, frozenset([term])
            _shared[key] = term
        return term


class App(Term):
    """An operator or a function applied to arguments."""

    __slots__ = ("op", "symbol")
    __match_args__ = ("op", "parts")
    symbol: Symbol
    op: str

    @staticmethod
    def of(symbol: Symbol, args: tuple[Term, ...]) -> App:
        key = (symbol, args)
        term: App | None = _shared.get(key)
        if term is None:
            term = App()
            constant = None
            if symbol.fold and args[0].constant is not None and args[-1].constant is not None:
                constant = symbol.fold(*[arg.constant for arg in args])
            term._fill(symbol.sort_at(args), args, constant)
            term.symbol, term.op = symbol, symbol.op
            _shared[key] = term
        return term


class Bind(Term):
    """`forall`, `exists`, `sum`, `prod`, `min` or `max` over a finite domain, or a quantifier over a whole sort.

    The domain lies outside the scope of the variables. Only the four that give numbers have a guard.
    """

    __slots__ = ("body", "domain", "guard", "kind", "variables")
    __match_args__ = ("kind", "variables", "domain", "body")
    kind: str
    variables: tuple[Var, ...]
    domain: Term | None
    body: Term
    guard: Term | None

    @staticmethod
    def of(kind: str, variables: tuple[Var, ...], domain: Term | None, body: Term, guard: Term | None = None) -> Bind:
        key = (kind, variables, domain, body, guard)
        term: Bind | None = _shared.get(key)
        if term is None:
            term = Bind()
            term._fill(BOOL if kind in QUANTIFIERS else body.sort, tuple(p for p in (domain, body, guard) if p))
            inner = (body.free | guard.free if guard else body.free).difference(variables)
            term.free = inner | domain.free if domain else inner
            term.kind, term.variables, term.domain, term.body, term.guard = key
            _shared[key] = term
        return term


QUANTIFIERS = ("forall", "exists")
AGGREGATES = ("sum", "prod", "min", "max")


def per_term(function: Callable[[Term], _T]) -> Callable[[Term], _T]:
    """Remembers a function's result for as long as the term lives."""

    @wraps(function)
    def remembered(term: Term) -> _T:
        result: _T = term.memo.get(function, remembered)
        if result is remembered:
            result = term.memo[function] = function(term)
        return result

    return remembered


def stand_in(name: str, sort: Sort) -> Var:
    """A variable that no statement can mention: even a name in backticks holds no line break."""
    return Var.of(f"{name}\n", sort)


def is_stand_in(variable: Var) -> bool:
    return variable.name.endswith("\n")


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, parents first, left to right."""
    seen: set[Term] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            yield term
            pending.extend(reversed(term.parts))


def rebuilt(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with `change` applied to each direct part. It must not bring in a variable that the term binds."""
    if isinstance(term, App):
        return App.of(term.symbol, tuple([change(arg) for arg in term.parts]))
    if isinstance(term, Bind):
        domain, guard = term.domain and change(term.domain), term.guard and change(term.guard)
        return Bind.of(term.kind, term.variables, domain, change(term.body), guard)
    return term


def replace_symbol(term: Term, old: Symbol, new: Symbol) -> Term:
    term = rebuilt(term, lambda part: replace_symbol(part, old, new))
    return new(*term.parts) if isinstance(term, App) and term.symbol is old else term


def fresh(stem: str, sort: Sort, taken: set[str]) -> Var:
    """A variable named after `stem` whose name is not yet taken; it takes the name."""
    name, count = stem, 0
    while name in taken:
        count += 1
        name = f"{stem}_{count}"
    taken.add(name)
    return Var.of(name, sort)


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Replaces free variables, renaming bound ones that would capture a name."""
    done: dict[Term, Term] = {variable: value for variable, value in values.items()}  # noqa: C416

    def walk(part: Term) -> Term:
        if part.free.isdisjoint(values):
            return part
        if part not in done:
            done[part] = under(part) if isinstance(part, Bind) else rebuilt(part, walk)
        return done[part]

    def under(bind: Bind) -> Term:
        inner = {v: values[v] for v in bind.free if v in values and v not in bind.variables}
        incoming = {v.name for value in inner.values() for v in value.free}
        taken = incoming | {v.name for v in (*bind.free, *bind.variables)}
        renamed = tuple(fresh(v.name, v.sort, taken) if v.name in incoming else v for v in bind.variables)
        inner |= {old: new for old, new in zip(bind.variables, renamed) if old is not new}
        guard = bind.guard and substitute(bind.guard, inner)
        return Bind.of(bind.kind, renamed, bind.domain and walk(bind.domain), substitute(bind.body, inner), guard)

    return walk(term)
