"""Rewrites terms into polynomials over the simplest atoms: `x|^(n + 1)` into `x|^n*x`, and `3!` into 6."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction

from lakatos.arithmetic import primes
from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import MAX_DEGREE
from lakatos.domains.declarations import Function
from lakatos.kernel.rules.algebra import replaced
from lakatos.language import operators as ops
from lakatos.language.sorts import BOOL, NAT
from lakatos.language.terms import App, Term, Var, rebuilt
from lakatos.mizar.notation import DIV, MOD, QUOTIENT, RAISE, SQUARE, TO_POWER, typed
from lakatos.mizar.proofs.algebra import EQUALS, polynomial, vector
from lakatos.mizar.proofs.steps import Block, Reason, Step
from lakatos.mizar.translation import Recurrence, call, first_case, quotient
from lakatos.provers.assistants import Stuck

Rewritten = tuple[Term, tuple[Reason, ...]]
Rule = tuple[Term, Term, *tuple[Reason, ...]]
"""A term that Mizar sees to be the atom, its value, and why."""
BY_CASES = {"abs": "ABSVALUE:def 1", "min": "XXREAL_0:def 9", "max": "XXREAL_0:def 10"}
_MOST_UNFOLDED = 120
_LARGEST_EXPONENT = 2000
_LARGEST_SPLIT_BASE = 10**6


def normal(term: Term) -> Term:
    return polynomial(vector(term))


def _offset(term: Term) -> Fraction:
    return vector(term).get(ops.ONE, Fraction(0))


def _less(term: Term, amount: int) -> Term:
    return normal(ops.SUB(term, ops.number(amount)))


def meaning(atom: App) -> Term:
    """The equation that defines one of `BY_CASES`."""
    assert isinstance(atom.symbol, Function)
    return EQUALS(atom, atom.symbol.unfolded(atom.parts) or atom)


class Rewriter:
    """`evident` gives a step that shows a condition, if one is at hand."""

    def __init__(
        self,
        block: Block,
        values: Mapping[Var, tuple[Term, Step]],
        recurrences: Mapping[Term, tuple[Recurrence, Step]],
        evident: Callable[[Term], Step | None],
    ):
        self.block, self.values, self.recurrences, self._evident = block, values, recurrences, evident
        self.done: dict[Term, Rewritten] = {}
        self.spellings: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Rewritten:
        if term.constant is not None:
            return ops.number(term.constant), ()
        if term not in self.done:
            check_time()
            self.done[term] = self._rewritten(term)
        return self.done[term]

    def _rewritten(self, term: Term) -> Rewritten:
        if isinstance(term, Var):
            return self._onward(term, self.values[term][0], self.values[term][1]) if term in self.values else (term, ())
        if not isinstance(term, App) or term.op == "if":
            raise Stuck
        rewritten = list(map(self, term.parts))
        parts = [part for part, _ in rewritten]
        reasons = tuple(dict.fromkeys(reason for _, own in rewritten for reason in own))
        if term.op in (*ops.ARITHMETIC, "^2", "quotient"):
            whole = self._spelled(_arithmetic(term, parts))
            return whole, (self.block.have(EQUALS(term, whole), *reasons),) if len(reasons) > 12 else reasons
        is_root = term.op in ("sqrt", "-root")  # Multiplying out would hide why a radicand is not negative.
        atom = term.symbol(*(p if not p.sort.is_number or (is_root and p.free) else normal(p) for p in parts))
        if term.sort is BOOL:
            return atom, reasons
        atom = self._spelled(atom)
        assert isinstance(atom, App)
        if (rule := self._rule(atom)) is None:
            return atom, (self.block.have(EQUALS(term, atom), *reasons),) if reasons else ()
        return self._onward(term, rule[1], self.block.have(EQUALS(*rule[:2]), *rule[2:]), *reasons)

    def _spelled(self, term: Term) -> Term:
        """A quotient or a root as it was first written."""
        if isinstance(term, App) and term.op in ("quotient", "sqrt", "-root"):
            return self.spellings.setdefault(rebuilt(term, normal), term)
        return term

    def _onward(self, term: Term, value: Term, *reasons: Reason) -> Rewritten:
        final, more = self(value)
        return final, (self.block.have(EQUALS(term, final), *reasons, *more),)

    def _rule(self, atom: App) -> Rule | None:
        last = atom.parts[-1] if atom.parts else ops.ZERO
        is_small = typed(last) is NAT and _offset(last) <= _MOST_UNFOLDED
        match atom:
            case App("|^", (base, exponent)):
                return _power(atom, base, exponent)
            case App("to_power", (base, exponent)) if typed(exponent) is NAT:
                return atom, RAISE(base, exponent), "POWER:41"
            case App("to_power", (base, exponent)) if (base.constant or 0) > 0 > (exponent.constant or 0):
                opposite = normal(ops.NEG(exponent))
                return TO_POWER(base, ops.NEG(opposite)), QUOTIENT(ops.ONE, TO_POWER(base, opposite)), "POWER:28"
            case App("factorial") if is_small and _offset(last):
                before = _less(last, 1)
                return (
                    call("factorial", ops.ADD(before, ops.ONE)),
                    ops.MUL(call("factorial", before), last),
                    "NEWTON:15",
                )
            case App("factorial") if last is ops.ZERO:
                return atom, ops.ONE, "NEWTON:12"
            case App("fibonacci") if is_small and _offset(last) > 1:
                next_one = ops.ADD(before := _less(last, 2), ops.ONE)
                value = ops.ADD(call("fibonacci", before), call("fibonacci", next_one))
                return call("fibonacci", ops.ADD(next_one, ops.ONE)), value, "PRE_FF:1"
            case App("fibonacci") if last.constant in (0, 1):
                return atom, last, "PRE_FF:1"
            case App("binomial", (top, bottom)):
                return _binomial(atom, top, bottom)
            case App("mod", (dividend, modulus)) if isinstance(modulus.constant, int) and modulus.constant > 0:
                return _remainder(atom, dividend, modulus.constant)
            case App("mod", (a, b)) if b.constant:
                return atom, ops.SUB(a, ops.MUL(DIV(a, b), b)), "INT_1:def 10"
            case App("div", (a, b)) if (b.constant or 0) < 0:
                return atom, call("floor", ops.DIV(a, b)), "INT_1:def 9"
            case App("gcd", (a, b)) if typed(a) is typed(b) is NAT:
                return _euclid(a, b) or _euclid(b, a)
            case App("floor" | "ceil" as op) if last.constant is not None or typed(last).is_whole:
                rounded = last if last.constant is None else ops.number(getattr(math, op)(last.constant))
                return self._rounded(atom, last, rounded)
            case App("sqrt") if last.constant is not None:
                return _square_root(last.constant)
            case App(op) if op in BY_CASES:
                return self._chosen(meaning(atom), BY_CASES[op])
            case App(".", (sequence, _)) if is_small:
                return self._unfolded(atom, *self.recurrences[sequence])
        return None

    def _rounded(self, atom: App, inner: Term, value: Term) -> Rule:
        if atom.op == "floor":
            near = self.block.have(ops.RELATIONS["<"](ops.SUB(inner, ops.ONE), value), "XREAL_1:44")
        else:
            near = self.block.have(ops.RELATIONS["<"](value, ops.ADD(inner, ops.ONE)), "XREAL_1:29")
        return atom, value, near, "INT_1:def 6" if atom.op == "floor" else "INT_1:def 7"

    def _unfolded(self, atom: App, recurrence: Recurrence, given: Step) -> Rule | None:
        index = atom.parts[1]
        if recurrence.start:
            if index is ops.ZERO:
                return atom, recurrence.start, given
            return self._chosen(recurrence.at(_less(index, 1)), given) if _offset(index) else None
        guard = self._evident(ops.RELATIONS[">="](index, ops.number(recurrence.least)))
        if guard is None or not (index is ops.ZERO or _offset(index)):
            return None
        return self._chosen(recurrence.at(index), given, *[guard] * bool(recurrence.least))

    def _chosen(self, equation: Term, *reasons: Reason) -> Rule | None:
        """The equation with the branch of each `if` that applies, if that is known."""
        while case := first_case(equation):
            condition, *branches = case.parts
            for branch, wanted in zip(branches, (condition, ops.negation(condition))):
                if step := self._evident(wanted):
                    equation, reasons = replaced(equation, case, branch), (*reasons, step)
                    break
            else:
                return None
        return equation.parts[0], equation.parts[1], *reasons


def _arithmetic(term: App, parts: list[Term]) -> Term:
    if term.op == "quotient":
        bottom = normal(parts[1])
        whole = quotient(parts[0], bottom if bottom.constant is not None else parts[1])
    elif term.op == "^2" or (term.op == "*" and parts[0] is parts[1]):
        whole = ops.power(parts[0], 2)
    else:
        whole = term.symbol(*parts)
    return whole if whole.constant is None else ops.number(whole.constant)


def _power(atom: Term, base: Term, exponent: Term) -> Rule | None:
    weights = vector(exponent)
    if (count := exponent.constant) is not None:
        if count < 2:
            return atom, base if count else ops.ONE, "NEWTON:5" if count else "NEWTON:4"
        if count > (MAX_DEGREE if base.constant is None else _LARGEST_EXPONENT):
            return None
        if count == 2:
            return atom, ops.power(base, 2), "NEWTON:81"
        first = ops.number(count - 1 if count % 2 else count // 2)
        if count % 2:
            return RAISE(base, ops.ADD(first, ops.ONE)), ops.MUL(RAISE(base, first), base), "NEWTON:6"
    elif len(weights) > 1:
        first = polynomial(dict([next(iter(weights.items()))]))
    elif (scale := next(iter(weights.values()))) > 1:
        unit, times = next(iter(weights)), ops.number(scale)
        return RAISE(base, ops.MUL(unit, times)), RAISE(RAISE(base, unit), times), "NEWTON:9"
    elif (
        isinstance(value := base.constant, int) and 1 < abs(value) <= _LARGEST_SPLIT_BASE and not primes.is_prime(value)
    ):
        factor = -1 if value < 0 else primes.factorisation(value)[0][0]
        a, b = ops.number(factor), ops.number(value // factor)
        return RAISE(ops.MUL(a, b), exponent), ops.MUL(RAISE(a, exponent), RAISE(b, exponent)), "NEWTON:7"
    else:
        return (atom, ops.ONE, "NEWTON:10") if base is ops.ONE else None
    second = normal(ops.SUB(exponent, first))
    return RAISE(base, ops.ADD(first, second)), ops.MUL(RAISE(base, first), RAISE(base, second)), "NEWTON:8"


def _binomial(atom: Term, top: Term, bottom: Term) -> Rule | None:
    if bottom in (ops.ZERO, top):
        return atom, ops.ONE, "NEWTON:19" if bottom is ops.ZERO else "NEWTON:21"
    if top.constant is not None and bottom.constant is not None and top.constant < bottom.constant:
        return atom, ops.ZERO, "NEWTON:def 3"
    if not (0 < _offset(top) <= 30 and _offset(bottom) > 0):
        return None
    n, k = _less(top, 1), _less(bottom, 1)
    value = ops.ADD(call("binomial", n, ops.ADD(k, ops.ONE)), call("binomial", n, k))
    return call("binomial", ops.ADD(n, ops.ONE), ops.ADD(k, ops.ONE)), value, "NEWTON:22"


def _remainder(atom: Term, dividend: Term, modulus: int) -> Rule | None:
    weights, n = vector(dividend), ops.number(modulus)
    rest = polynomial({monomial: c % modulus for monomial, c in weights.items()})
    multiple = polynomial({monomial: Fraction(c // modulus) for monomial, c in weights.items()})
    if multiple is not ops.ZERO:
        return MOD(ops.ADD(rest, ops.MUL(n, multiple)), n), MOD(rest, n), "NAT_D:61"
    return (atom, rest, "NAT_D:63") if rest.constant is not None else None


def _euclid(a: Term, b: Term) -> Rule | None:
    if b in (ops.ZERO, ops.ONE):
        return call("gcd", a, b), a if b is ops.ZERO else b, "NEWTON:52" if b is ops.ZERO else "NEWTON:51"
    times = ops.number(min(vector(a).get(monomial, 0) // c for monomial, c in vector(b).items()))
    rest = normal(ops.SUB(a, ops.MUL(b, times)))
    if times is ops.ZERO:
        return None
    return call("gcd", ops.ADD(rest, ops.MUL(b, times)), b), call("gcd", rest, b), "EULER_1:8"


def _square_root(radicand: Fraction | int) -> Rule | None:
    root = Fraction(math.isqrt(abs(radicand.numerator)), math.isqrt(radicand.denominator))
    value = ops.number(root)
    return (call("sqrt", SQUARE(value)), value, "SQUARE_1:22") if root**2 == radicand else None
