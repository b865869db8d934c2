"""What the writers of theorems and proofs for Lean and for Mizar have in common."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from lakatos.arithmetic.limits import Undecided, Undefined
from lakatos.arithmetic.polynomials import Monomial, Polynomial, coefficients, to_fmpq
from lakatos.errors import InputError
from lakatos.kernel.evidence import Claim
from lakatos.kernel.obligations import truth_claim
from lakatos.kernel.rules.algebra import binomial_square
from lakatos.kernel.status import Status, Verdict
from lakatos.language import operators as ops
from lakatos.language.definedness import fails, holds, is_total
from lakatos.language.sorts import REAL
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import App, Term, Var, subterms


class Unsupported(Exception):
    """We have no words for this in the assistant's language."""


class Stuck(Exception):
    """This way leads to no proof."""


_MALFORMED = (LookupError, TypeError, ValueError, ArithmeticError, AttributeError, InputError)
NO_PROOF = (Stuck, Unsupported, Undecided, Undefined, RecursionError, *_MALFORMED)
"""What following a certificate may raise. It comes from a ledger, which may be anybody's."""


def claim_of(goal: Goal, verdict: Verdict) -> Claim:
    """For a statement with no verdict, that it is true."""
    if verdict.status is Status.FALSIFIED:
        return Claim.FALSE
    if verdict.status is Status.VACUOUS:
        return Claim.NOWHERE_DEFINED if verdict.only_where_defined else Claim.NO_CASE
    return truth_claim(goal) if verdict.only_where_defined else Claim.TRUE


def true(formula: Term) -> Term:
    """`holds`, in the formula's own words where it is always defined."""
    return formula if is_total(formula) else holds(formula)


def not_false(formula: Term) -> Term:
    return formula if is_total(formula) else ops.negation(fails(formula))


def moduli_in(formulas: Iterable[Term]) -> list[int]:
    divisors = (part.parts[1].constant for part in subterms(*formulas) if isinstance(part, App) and part.op == "%")
    return sorted({abs(divisor) for divisor in divisors if isinstance(divisor, int)} - {0, 1})


def substitution_terms(statement: Statement, step: Mapping[str, Any]) -> tuple[list[Var], list[Term]]:
    """The variables of a difference substitution, and in them its polynomial and then its constraints."""
    variables = [Var.of(name, REAL) for name in step["values"]]
    return variables, [statement.term(text, tuple(variables)) for text in (step["polynomial"], *step["constraints"])]


class Summand(NamedTuple):
    coefficient: Fraction
    exponents: Monomial
    factor: Any = None
    """What the monomial multiplies: the number of a constraint, the arguments of `binomial_square`, or nothing."""


def leaf_summands(polynomials: Sequence[Polynomial], leaf: Iterable[Any]) -> list[Summand]:
    """The first polynomial as the sum that a leaf of a difference substitution makes of it."""
    rest, taken = polynomials[0], [Summand(Fraction(c), tuple(powers), factor) for factor, c, powers in leaf]
    for coefficient, exponents, factor in taken:
        multiplied = binomial_square(rest, *factor) if isinstance(factor, list) else polynomials[1 + factor]
        rest = rest - multiplied * rest.context().term(to_fmpq(coefficient), exponents)
    return [*taken, *(Summand(c, exponents) for exponents, c in coefficients(rest).items())]
