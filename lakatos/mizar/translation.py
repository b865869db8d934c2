"""Our two-valued formulas as terms that Mizar can say.

Mizar's functions are total, so callers pass formulas from `definedness`, whose truth does not depend on values outside
our domains. A sum, a product or a recursive function becomes a sequence, given by the recurrence that only it obeys.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from fractions import Fraction

from lakatos.domains.declarations import Function
from lakatos.domains.registry import builtin_world
from lakatos.kernel.canonical import canonical, expanded
from lakatos.kernel.classical import membership, plain, summand
from lakatos.kernel.rules.algebra import replaced
from lakatos.language import operators as ops
from lakatos.language.definedness import defined, is_opaque
from lakatos.language.definitions import Definition
from lakatos.language.parser import parse_term
from lakatos.language.sorts import BOOL, INT, NAT, Sort
from lakatos.language.terms import App, Bind, Term, Var, fresh, rebuilt, substitute, subterms
from lakatos.mizar.notation import APPLY, MOD, QUOTIENT, RAISE, ROOT, SEQUENCE, SQUARE, TO_POWER, typed
from lakatos.provers.assistants import Unsupported

_MOST_CONDITIONS = 8
_PLACE = Var.of("\n", INT)
"""No user's name has a line break."""


def call(name: str, *args: Term) -> Term:
    return builtin_world().symbols[name](*args)


def quotient(top: Term, bottom: Term) -> Term:
    return ops.DIV(top, bottom) if bottom.constant else QUOTIENT(top, bottom)


def first_case(term: Term) -> App | None:
    return next((part for part in subterms(term) if isinstance(part, App) and part.op == "if"), None)


def without_cases(atom: Term, room: int = _MOST_CONDITIONS) -> Term:
    """An atomic formula with each `if` taken out of its terms."""
    if not (case := first_case(atom)):
        return atom
    if not room:
        raise Unsupported(f"more than {_MOST_CONDITIONS} `if`s in one comparison")
    condition, *branches = case.parts
    chosen, otherwise = (without_cases(replaced(atom, case, branch), room - 1) for branch in branches)
    return ops.AND(ops.IMPLIES(condition, chosen), ops.IMPLIES(ops.negation(condition), otherwise))


@dataclass
class Recurrence:
    """`sequence` is `value` at `index + 1`, and `start` at 0; or with no start, `value` at `index` from `least` on."""

    sequence: Var
    index: Var
    value: Term
    start: Term | None = None
    least: int = 0

    def at(self, index: Term) -> Term:
        """The equation for one index, perhaps with an `if` in it."""
        left = APPLY(self.sequence, ops.ADD(index, ops.ONE) if self.start else index)
        return ops.RELATIONS["="](left, substitute(self.value, {self.index: index}))

    @property
    def formula(self) -> Term:
        guard = ops.compare(self.index, ">=", ops.number(self.least)) if self.least else ops.TRUE
        each = ops.for_all([self.index], ops.implication(guard, without_cases(self.at(self.index))))
        return ops.AND(ops.RELATIONS["="](APPLY(self.sequence, ops.ZERO), self.start), each) if self.start else each


class Translation:
    """A sequence may depend on `variables`, and on no others."""

    def __init__(self, variables: Collection[Var]):
        self.recurrences: dict[Hashable, Recurrence] = {}
        self.is_closed = False
        """Once the theorem is stated, its proof can have no new sequence."""
        self._variables, self._taken = set(variables), {variable.name for variable in variables}

    def formula(self, formula: Term) -> Term:
        match formula:
            case App("defined", (inner,)):
                if is_opaque(inner):
                    raise Unsupported("a function that may be undefined")
                return self.formula(defined(inner))
            case App(op) if op in ops.CONNECTIVES:
                return rebuilt(formula, self.formula)
            case Bind(kind, variables, domain, body):
                inside = membership(variables, domain) if domain else ops.TRUE
                if inside is None or not variables[0].sort.is_number:
                    raise Unsupported(f"the sort {variables[0].sort}" if inside else str(domain))
                outer, self._variables = self._variables, self._variables - set(variables)
                if domain and not domain.free.isdisjoint(variables):
                    names = {old: fresh(old.name, old.sort, {v.name for v in formula.free}) for old in variables}
                    inner = self.formula(Bind.of(kind, tuple(names.values()), domain, substitute(body, names)))
                else:
                    joined = (ops.implication if kind == "forall" else ops.all_of)(inside, body)
                    inner = Bind.of(kind, variables, None, self.formula(joined))
                self._variables = outer
                return inner
            case App(op) if op in ops.COMPARE:
                return without_cases(rebuilt(formula, self.term))
        return without_cases(self.term(formula))

    def term(self, term: Term) -> Term:
        match term:
            case Var() if not term.sort.is_number:
                raise Unsupported(f"the sort {term.sort}")
            case App("+" | "-" | "*" | "neg"):
                return rebuilt(term, self.term)
            case App("/", parts):
                return quotient(*map(self.term, parts))
            case App("%", parts):
                a, b = map(self.term, parts)
                is_whole = typed(a).is_whole and typed(b).is_whole
                return MOD(a, b) if is_whole else ops.SUB(a, ops.MUL(b, call("floor", quotient(a, b))))
            case App("^", (base, exponent)):
                return self._power(self.term(base), exponent)
            case App("if", (condition, chosen, otherwise)):
                return ops.IF(self.formula(condition), self.term(chosen), self.term(otherwise))
            case App(_, args) if isinstance(term.symbol, Definition):
                return APPLY(self._recursion(term.symbol, term), self.term(args[0]))
            case App():
                return self._application(term)
            case Bind():
                written_out = plain(term)
                return self._aggregate(term) if _is_like(written_out, term) else self.term(written_out)
        return term

    def _power(self, base: Term, exponent: Term) -> Term:
        value = exponent.constant
        if value is not None and value < 0:
            return quotient(ops.ONE, self._power(base, ops.number(-value)))
        if isinstance(value, Fraction):
            root = call("sqrt", base) if value.denominator == 2 else ROOT(ops.number(value.denominator), base)
            return self._power(root, ops.number(value.numerator)) if value.numerator > 1 else root
        if value == 2 and not typed(base).is_whole:
            return SQUARE(base)
        raised = self.term(exponent)
        return (RAISE if typed(raised) is NAT else TO_POWER)(base, raised)

    def _application(self, term: App) -> Term:
        symbol = term.symbol
        if isinstance(symbol, Function) and builtin_world().symbols.get(symbol.name) is symbol:
            if meaning := symbol.spellings.get("mizar_as"):
                body = parse_term(meaning, symbol.vocabulary, symbol.variables)
                return self.term(substitute(body, dict(zip(symbol.variables, term.parts))))
            if "mizar" in symbol.spellings and len(term.parts) > len(symbol.variables):
                return self.term(symbol(symbol(*term.parts[:-1]), term.parts[-1]))
            if "mizar" in symbol.spellings:
                return symbol(*(_fitted(self.term(arg), v.sort) for arg, v in zip(term.parts, symbol.variables)))
        raise Unsupported(f"the function {symbol.name}")

    def _new_sequence(self, stem: str) -> tuple[Var, Var]:
        if self.is_closed:
            raise Unsupported("a sum that the statement does not have")
        return fresh(stem, SEQUENCE, self._taken), fresh("k", NAT, set(self._taken))

    def _recursion(self, symbol: Definition, term: Term) -> Var:
        if symbol not in self.recurrences:
            if len(symbol.variables) > 1 or symbol.whole_parameter.sort is not NAT or term.sort is BOOL:
                raise Unsupported(f"{symbol.name}, which is not a sequence of numbers")
            if is_opaque(term):
                raise Unsupported("a function that may be undefined")
            sequence, index = self._new_sequence(symbol.name)
            self.recurrences[symbol] = found = Recurrence(sequence, index, ops.ZERO, least=symbol.base or 0)
            outer, self._variables = self._variables, set()
            found.value, self._variables = self.term(symbol.unfolded((index,))), outer
        return self.recurrences[symbol].sequence

    def _aggregate(self, term: Bind) -> Term:
        if term.kind not in ("sum", "prod") or not (isinstance(term.domain, App) and term.domain.op == ".."):
            raise Unsupported(f"a {term.kind} over {term.domain}")
        low, high = term.domain.parts
        low, high = (
            (low if low.sort.is_whole else call("ceil", low)),
            (high if high.sort.is_whole else call("floor", high)),
        )
        each = substitute(summand(term), {term.variables[0]: _PLACE})
        if not (each.free | low.free) - {_PLACE} <= self._variables:
            raise Unsupported(f"a {term.kind} whose terms depend on an inner variable")
        key = term.kind, canonical(low), canonical(plain(each))
        if key not in self.recurrences:
            sequence, index = self._new_sequence("S" if term.kind == "sum" else "P")
            each = self.term(substitute(each, {_PLACE: expanded(ops.ADD(index, low))}))
            combine, start = (ops.ADD, ops.ZERO) if term.kind == "sum" else (ops.MUL, ops.ONE)
            self.recurrences[key] = Recurrence(sequence, index, combine(APPLY(sequence, index), each), start)
        length = self.term(expanded(ops.ADD(ops.SUB(high, low), ops.ONE)))
        return APPLY(self.recurrences[key].sequence, length if typed(length) is NAT else call("max", length, ops.ZERO))


def _is_like(written_out: Term, term: Bind) -> bool:
    return isinstance(written_out, Bind) and written_out.variables == term.variables and written_out.kind == term.kind


def _fitted(term: Term, sort: Sort) -> Term:
    """The same number wherever it lies in the sort, with a type that says so."""
    if not sort.is_whole or typed(term).within(sort):
        return term
    whole = term if typed(term).is_whole else call("floor", term)
    return call("abs", whole) if sort is NAT else whole
