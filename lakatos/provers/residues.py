"""Residues and periodicity, and equations that have no rational solution."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from lakatos.arithmetic.polynomials import Ring, as_root, coefficients, divisors_in
from lakatos.arithmetic.primes import factorisation
from lakatos.kernel.context import Rejected
from lakatos.kernel.rules.boxes import count
from lakatos.kernel.rules.periods import one_period
from lakatos.language import operators as ops
from lakatos.language.sorts import INT, RAT, REAL
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Num, Term, Var, substitute, subterms
from lakatos.provers.draft import Draft, Tactic
from lakatos.provers.inequalities.strategy import refute

_MODULI = (2, 3, 4, 5, 8, 9, 7, 16, 11, 13, 25, 27, 17, 19, 32, 23, 29, 31, 37, 41, 43, 49, 61, 63, 64, 73, 81, 91, 97)
_MAX_POINTS = 3 * 10**6


def _points(draft: Draft, formulas: list[Term]) -> float:
    try:
        return count(one_period(draft.context, formulas))
    except Rejected:
        return math.inf


def _periodic(draft: Draft) -> list[Term]:
    formulas = [*draft.context.clauses, *draft.context.literals][::-1]
    return [formula for formula in formulas if formula.free and _points(draft, [formula]) < math.inf]


def _equations(draft: Draft) -> list[Term]:
    return [ops.SUB(*f.parts) for f in draft.context.literals if isinstance(f, App) and f.op == "=" and f.free]


def _by_periods(draft: Draft, modulus: int = 0, most: int = _MAX_POINTS) -> None:
    """With a modulus, the equations are first weakened to congruences."""
    congruences = [
        ops.compare(ops.MOD(side, ops.number(modulus)), "=", ops.ZERO) for side in _equations(draft) if modulus
    ]
    congruences = [formula for formula in congruences if _points(draft, [formula]) < math.inf]
    formulas = [*congruences, *_periodic(draft)]
    if formulas and (congruences or not modulus) and _points(draft, formulas) <= most:
        draft.step("residues", formulas=formulas)


def _by_rational_roots(draft: Draft, equation: Term) -> None:
    """For an equation in one rational unknown, or a homogeneous one in two, through their ratio."""
    ring, x = Ring([equation]), Var.of("x", REAL)
    unknowns = [atom for atom in ring.atoms if atom.free]
    if (
        divisors_in(equation)
        or not all(isinstance(u, Var) and u.sort.within(RAT) for u in unknowns)
        or not all(as_root(a) or a.free for a in ring.atoms)
    ):
        return
    first, *others = (unknown for unknown in unknowns if isinstance(unknown, Var))
    if not others:
        draft.step("rational roots", value=first, polynomial=substitute(equation, {first: x}))
    degrees = {sum(e for atom, e in zip(ring.atoms, m) if atom.free) for m in coefficients(ring.fraction(equation)[0])}
    for top, bottom in ((first, *others), (*others, first)) if len(others) == len(degrees) == 1 else ():
        if 0 not in draft.signs(bottom):
            polynomial, ratio = substitute(equation, {top: x, bottom: ops.ONE}), ops.DIV(top, bottom)
            draft.identity(substitute(polynomial, {x: ratio}), ops.DIV(equation, ops.power(bottom, min(degrees))))
            draft.step("rational roots", value=ratio, polynomial=polynomial)


def _by_factoring(draft: Draft, term: App) -> None:
    """A polynomial that factors is not prime, and is divisible by each of its factors."""
    ring = Ring(term.parts)
    top = ring.fraction(term.parts[0])[0]
    if top.is_constant() or any(map(divisors_in, term.parts)):
        return
    divisor = ring.fraction(term.parts[1])[0] if term.op == "%" else top.factor()[1][0][0]
    if divisor.is_zero():
        return
    quotient, rest = divmod(top, divisor)
    factors = [ring.term(quotient), ring.term(divisor)]
    if rest.is_zero():
        for factor in factors if term.op == "isprime" else ():
            draft.need(ops.compare(factor, ">=", ops.number(2)), refute)
        draft.step("use", fact="multiple" if term.op == "%" else "composite", values=factors)


def _by_prime_powers(draft: Draft, remainder: App, modulus: int) -> None:
    for p, k in factorisation(modulus):
        draft.need(ops.compare(ops.MOD(remainder.parts[0], ops.number(p**k)), "=", ops.ZERO), by_residues)
    n = Var.of("n", INT)
    parts = tuple(ops.compare(ops.MOD(n, ops.number(p**k)), "=", ops.ZERO) for p, k in factorisation(modulus))
    if name := draft.lemma(Goal((n,), parts, ops.compare(ops.MOD(n, ops.number(modulus)), "=", ops.ZERO)), _by_periods):
        draft.step("use", fact=name, values=remainder.parts[:1])


def _with_primes(draft: Draft, primes: list[App]) -> None:
    for prime in primes:
        draft.step("use", fact="prime_residues", values=prime.parts)
    _by_periods(draft)


def _tactics(draft: Draft) -> Iterator[Tactic]:
    yield _by_periods
    if primes := [
        f for f in draft.context.literals if isinstance(f, App) and f.op == "isprime" and f.parts[0].sort.is_whole
    ]:
        yield partial(_with_primes, primes=primes)
    for part in subterms(draft.supposed):
        if (
            isinstance(part, App)
            and part.op in ("%", "isprime")
            and part.parts[-1].free
            and part.free <= draft.supposed.free
        ):
            yield partial(_by_factoring, term=part)
    match draft.supposed:
        case App("!=", (App("%", (_, Num(int(modulus)))) as remainder, Num(0))) if (
            1 < modulus < 10**5 and len(factorisation(modulus)) > 1
        ):
            yield partial(_by_prime_powers, remainder=remainder, modulus=modulus)
    for equation in _equations(draft):
        yield partial(_by_rational_roots, equation=equation)
    for most in (3000, 300_000) if _equations(draft) else ():
        yield from (partial(_by_periods, modulus=modulus, most=most) for modulus in _MODULI)


def by_residues(draft: Draft) -> None:
    draft.first_of(_tactics(draft), 1)
