"""An interval for each term of a canonical formula, and the formulas that those intervals decide."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from lakatos.arithmetic import elementary, intervals
from lakatos.arithmetic.intervals import EVERYTHING, NONNEGATIVE, POSITIVE, Interval, enclosing, hull, image, point
from lakatos.arithmetic.limits import check_time
from lakatos.domains.declarations import Function
from lakatos.domains.estimates import ESTIMATES
from lakatos.kernel.canonical import canonical
from lakatos.kernel.classical import plain, summand
from lakatos.kernel.evaluation import evaluate
from lakatos.language import operators as ops
from lakatos.language.definedness import requirement
from lakatos.language.sorts import NAT
from lakatos.language.terms import QUANTIFIERS, App, Bind, Term, Var, per_term, substitute

ALLOWED_SIGNS = {relation: frozenset(s for s in (-1, 0, 1) if test(s, 0)) for relation, test in ops.COMPARE.items()}


class Ranges:
    """`known` gives intervals for some terms; the rest follow from the terms' structure."""

    def __init__(self, known: Mapping[Term, Interval]):
        self.known = known
        self._found: dict[Term, Interval] = {}

    def of(self, term: Term) -> Interval:
        if term.constant is not None:
            return point(term.constant)
        if term not in self._found:
            check_time()
            found = self._structural(term)
            for limit in (self.known.get(term), NONNEGATIVE if term.sort is NAT else None):
                found = found.meet(limit) if limit else found
            self._found[term] = found.whole() if term.sort.is_whole else found
        return self._found[term]

    def gap(self, left: Term, right: Term) -> Interval:
        return self.of(left).plus(self.of(right).negated()) if right is not ops.ZERO else self.of(left)

    def decide(self, formula: Term) -> bool | None:
        match formula:
            case App(op, (left, right)) if op in ALLOWED_SIGNS:
                signs = self.gap(left, right).signs
                return False if signs.isdisjoint(ALLOWED_SIGNS[op]) else signs <= ALLOWED_SIGNS[op] or None
            case App("and" | "or" | "true" | "false" as op, parts):
                decisive, verdicts = op in ("or", "false"), set()
                for part in parts:
                    verdicts.add(self.decide(part))
                    if decisive in verdicts:
                        return decisive
                return None if None in verdicts else not decisive
            case App("not", (inner,)):
                return None if (verdict := self.decide(inner)) is None else not verdict
            case Bind(kind, _, _, body) if kind in QUANTIFIERS:
                verdict = self._inside(formula).decide(body)
                return verdict if verdict == (kind == "forall") else None
        return None

    def _inside(self, term: Bind) -> Ranges:
        known = {other: found for other, found in self.known.items() if other.free.isdisjoint(term.variables)}
        if isinstance(term.domain, App) and term.domain.op == "..":
            low, high = map(self.of, term.domain.parts)
            known[term.variables[0]] = Interval(low.low, max(high.high, low.low))
        return Ranges(known)

    def _structural(self, term: Term) -> Interval:
        match term:
            case Var():
                return EVERYTHING
            case Bind("sum" | "prod" as kind):
                inside = self._inside(term).of(summand(term))
                if inside.low < 0:
                    return EVERYTHING
                if kind == "sum" or 0 in inside.signs:
                    return NONNEGATIVE
                return Interval(1) if inside.low >= 1 else POSITIVE
            case App("if", (condition, *branches)):
                verdict = self.decide(condition)
                return hull(map(self.of, branches)) if verdict is None else self.of(branches[not verdict])
            case App(op, args) if op in (*ops.ARITHMETIC, "%"):
                return _arithmetic(op, *map(self.of, args), exponent=args[-1])
            case App() if isinstance(term.symbol, Function):
                return self._call(term)
        return EVERYTHING

    def _call(self, term: App) -> Interval:
        if not all(part.sort.is_number for part in (term, *term.parts)):
            return EVERYTHING
        args, (general, variables) = [self.of(arg) for arg in term.parts], _general(term)

        def exact(*values: intervals.End) -> Any:
            return evaluate(general, dict(zip(variables, values)))

        if all(arg.low == arg.high for arg in args):
            return enclosing(exact, *(arg.low for arg in args))
        return ESTIMATES[term.op].over(exact, args[0]) if self.has_estimate(term) else EVERYTHING

    def has_estimate(self, call: App) -> bool:
        """Whether something is known of the function's size, and its argument stays where that applies."""
        return call.op in ESTIMATES and bool(self.decide(_in_domain(call)))


@per_term
def _general(call: Term) -> tuple[Term, list[Var]]:
    """The same function of variables, and those."""
    assert isinstance(call, App)
    variables = [Var.of(str(i), arg.sort) for i, arg in enumerate(call.parts)]
    return call.symbol(*variables), variables


@per_term
def _in_domain(call: Term) -> Term:
    # The call's own requirement supposes that its arguments are defined, which here they need not be.
    general, variables = _general(call)
    return canonical(plain(substitute(requirement(general), dict(zip(variables, call.parts)))))


def _quotient(a: Interval, b: Interval) -> Interval:
    found = a.times(b.inverse())
    return hull([found, point(0)]) if 0 in b.signs else found


def _arithmetic(op: str, a: Interval, b: Interval = EVERYTHING, *, exponent: Term) -> Interval:
    if op in ("+", "-", "neg"):
        return a.negated() if op == "neg" else a.plus(b if op == "+" else b.negated())
    if op in "*/":
        return a.times(b) if op == "*" else _quotient(a, b)
    if op == "%":
        if a.signs == {0} or (b.signs == {1} and a.low >= 0 and a.high < b.low):
            return a
        return Interval(0, b.high, high_open=True) if b.signs == {1} else EVERYTHING
    return _power(a, b, exponent)


def _power(a: Interval, b: Interval, exponent: Term) -> Interval:
    if isinstance(n := exponent.constant, int):
        return a.power(n) if n >= 0 else _quotient(point(1), a.power(-n))
    if n is not None and n > 0:
        if a.high <= 0:
            return point(0)
        found = image(lambda x: elementary.power(x, n), a.meet(NONNEGATIVE), strictly=a.low >= 0)
        return found.meet(POSITIVE if a.signs == {1} else NONNEGATIVE)
    if a == point(-1):
        return Interval(-1, 1, nonzero=exponent.sort.is_whole)
    if a.signs != {1}:
        return NONNEGATIVE if a.low >= 0 else EVERYTHING
    return hull(_corner_of_power(x, y) for x in (a.low, a.high) for y in (b.low, b.high)).meet(POSITIVE)


def _corner_of_power(x: intervals.End, y: intervals.End) -> Interval:
    """x^y is monotone in each of a positive x and y, so its extremes lie at corners, or at their limits."""
    if x == 1 or y == 0:
        return point(1)
    found = enclosing(elementary.power, x, y) if x else EVERYTHING
    if found != EVERYTHING:
        return found
    is_limit = x == 0 or isinstance(x, float) or isinstance(y, float)
    if (x > 1) == (y > 0):
        return point(math.inf) if is_limit else Interval(1)
    return point(0) if is_limit else Interval(0, 1)
