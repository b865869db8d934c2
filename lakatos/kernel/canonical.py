"""One spelling for the atoms of two-valued formulas, so that `2^(n + 1)` is `2*2^n`, and `f(b*a)` is `f(a*b)`."""

from __future__ import annotations

import math
from fractions import Fraction

from lakatos.arithmetic import primes
from lakatos.arithmetic.limits import OutOfTime, Undecided, Undefined, citations, within
from lakatos.arithmetic.polynomials import Ring, as_root, atoms_of, coefficients, divisors_in, is_arithmetic
from lakatos.arithmetic.reals import Real
from lakatos.kernel.evaluation import evaluate
from lakatos.language import operators as ops
from lakatos.language.definedness import is_nonnegative
from lakatos.language.sorts import BOOL
from lakatos.language.terms import QUANTIFIERS, App, Bind, Rational, Term, fresh, per_term, rebuilt, substitute

_EVALUATED_BITS = 2**14
_LARGEST_SPLIT_BASE = 10**6
_LARGEST_ATOM = 10**6


def ring_of(*terms: Term) -> Ring:
    """A ring whose order of atoms does not depend on how the terms were written."""
    atoms = atoms_of(terms)
    # Each nested `abs` or `max` doubles the text of the `if` that it unfolds to.
    if any(atom.size > _LARGEST_ATOM for atom in atoms):
        raise Undecided("a term is too large to write out")
    return Ring(sorted(atoms, key=str))


@per_term
def expanded(term: Term) -> Term:
    """A polynomial, multiplied out. Anything else stays as it is."""
    if not term.sort.is_number or divisors_in(term):
        return term
    ring = ring_of(term)
    return ring.term(ring.fraction(term)[0])


@per_term
def canonical(term: Term) -> Term:
    """The same value. Connectives become `and` and `or`, with negations on atoms."""
    if term.constant is not None or not term.parts:
        return term
    if term.sort is BOOL and (formula := _connectives(term)):
        return formula
    if isinstance(term, Bind):
        term = _renamed(term)
    term = rebuilt(term, canonical)
    if is_arithmetic(term) or (isinstance(term, App) and term.op in ops.COMPARE):
        return term
    # Multiplying out would hide why a radicand such as (a - b)^2 is not negative.
    is_evident = (root := as_root(term)) and is_nonnegative(root[0]) and not is_nonnegative(expanded(root[0]))
    if isinstance(term, App) and term.op != "if" and not is_evident:
        term = rebuilt(term, expanded)
    if not term.free and (value := _value(term)):
        return value
    match term:
        case App("^", (base, exponent)) if isinstance(exponent.constant, Fraction):
            return ops.power(ops.power(base, Fraction(1, exponent.constant.denominator)), exponent.constant.numerator)
        case App("^", (base, exponent)) if base.constant and exponent.constant is None:
            return _split_power(base.constant, exponent) or term
    return term


def _connectives(formula: Term) -> Term | None:
    match formula:
        case App("and" | "or" as op, parts):
            return (ops.all_of if op == "and" else ops.any_of)(*map(canonical, parts))
        case App("->", (premise, conclusion)):
            return canonical(ops.any_of(ops.NOT(premise), conclusion))
        case App("<->", (left, right)):
            return canonical(ops.all_of(ops.IMPLIES(left, right), ops.IMPLIES(right, left)))
        case App("not", (inner,)):
            return negated(canonical(inner))
    return None


def negated(formula: Term) -> Term:
    """The negation of a canonical formula, itself canonical."""
    match formula:
        case App("and" | "or" as op, parts):
            return (ops.any_of if op == "and" else ops.all_of)(*map(negated, parts))
        case Bind(kind, variables, domain, body):
            return Bind.of(QUANTIFIERS[kind == "forall"], variables, domain, negated(body))
    return ops.negation(formula)


def _renamed(term: Bind) -> Bind:
    taken = {variable.name for variable in term.free}
    names = {old: fresh("k", old.sort, taken) for old in term.variables}
    guard = term.guard and substitute(term.guard, names)
    return Bind.of(term.kind, tuple(names.values()), term.domain, substitute(term.body, names), guard)


def _value(term: Term) -> Term | None:
    """Of a closed term, if it needs no citation: the canonical form outlives the proof that would name one."""
    if not (term.sort.is_number or term.sort is BOOL):
        return None
    try:
        with within(math.inf, _EVALUATED_BITS), citations() as cited:
            value = evaluate(term)
    except OutOfTime:
        raise
    except (Undefined, Undecided):
        return None
    if cited or isinstance(value, Real):
        return None
    return (ops.TRUE if value else ops.FALSE) if term.sort is BOOL else ops.number(value)


def _split_power(base: Rational, exponent: Term) -> Term | None:
    """A constant to a polynomial's power, as a product of powers of primes."""
    ring = ring_of(exponent)
    if divisors_in(exponent) or max(abs(base.numerator), base.denominator) > _LARGEST_SPLIT_BASE:
        return None
    terms = coefficients(ring.fraction(exponent)[0])
    if any(c.denominator > 1 or abs(c) > 20 for c in terms.values()) or (base < 0 and not exponent.sort.is_whole):
        return None
    factors = [(-1, 1)] * (base < 0) + [*primes.factorisation(abs(base.numerator))]
    factors += [(p, -count) for p, count in primes.factorisation(base.denominator)]
    powers = []
    for monomial, c in terms.items():
        for p, count in factors:
            raised = ops.POW(ops.number(p), ring.monomial(monomial)) if any(monomial) else ops.number(p)
            powers.append(ops.power(raised, count * c % 2 if p == -1 else count * c))
    return ops.product(powers)
