"""Laws with any coefficients, in the few terms that regression finds to explain a target."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.domains.registry import builtin
from lakatos.generators.bounds.constants import completed, simplest_between
from lakatos.generators.bounds.fitting import Dictionary, Fit, regression, tightest
from lakatos.generators.bounds.study import SIGNS, Study, varies
from lakatos.generators.sample import Sample
from lakatos.generators.space import Candidate
from lakatos.generators.wording import Weighted, op_of
from lakatos.language import operators as ops
from lakatos.language.terms import Term, subterms

_POINTS = 1000
_MOST_IN_PRODUCTS, _MOST_IN_DIVISIONS, _MOST_IN_CUBICS = 50, 12, 6


def _monomials(quantities: Sequence[Term], degree: int) -> list[Term]:
    groups = combinations_with_replacement(quantities, degree)
    return [ops.product(ops.power(x, group.count(x)) for x in dict.fromkeys(group)) for group in groups]


def _nonlinear(quantities: Sequence[Term]) -> list[Term]:
    """Beside the polynomials."""
    terms = [term for x in quantities for term in (builtin("sqrt")(x), builtin("log")(x), ops.DIV(ops.ONE, x))]
    terms += [*(ops.power(x, 3) for x in quantities), *(ops.DIV(x, y) for x, y in permutations(quantities, 2))]
    return terms + [builtin(name)(x, y) for x, y in combinations(quantities, 2) for name in ("min", "max")]


def _divisions(whole: Sequence[Term]) -> list[Term]:
    terms = [t for x, y in permutations(whole, 2) for t in (ops.MOD(x, y), builtin("floor")(ops.DIV(x, y)))]
    return terms + [builtin(name)(x, y) for x, y in combinations(whole, 2) for name in ("gcd", "lcm")]


def _power_law(points: Sample, target: Term, logarithms: Sequence[Term]) -> list[Term]:
    """The product of powers that the target is nearly a multiple of, if there is one."""
    kept, exponents, _ = regression(points, builtin("log")(target), logarithms)
    powers = [(Fraction(e).limit_denominator(3), term.parts[0]) for term, e in zip(kept, exponents.tolist())]
    if any(abs(power - exponent) > 0.06 or abs(power) > 6 for (power, _), exponent in zip(powers, exponents)):
        return []
    top, bottom = (ops.product(ops.power(x, sign * e) for e, x in powers if sign * e > 0) for sign in (1, -1))
    return [top if bottom is ops.ONE else ops.DIV(top, bottom)] if top.free or bottom.free else []


def _rounded(coefficient: float, error: float, term: Term) -> Weighted:
    plain = simplest_between(coefficient - error, coefficient + error)
    multiple = simplest_between((coefficient - error) / math.pi, (coefficient + error) / math.pi)
    has_pi = plain.denominator >= 1000 and abs(multiple.numerator) * multiple.denominator <= 12
    return (multiple, ops.MUL(builtin("pi")(), term)) if has_pi else (plain, term)


def _equation(study: Study, points: Sample, left: Term, fit: Fit) -> list[Weighted] | None:
    """The right side with the shortest coefficients that make it exact."""
    for care in (1, 0.1, 0.001):
        parts = list(map(_rounded, fit.coefficients.tolist(), (care * fit.errors).tolist(), fit.terms))
        if (found := completed(study.space, points, (), left, parts, 1)) and op_of(found.conclusion) == "=":
            return parts
        if (fit.errors > 0.02 * np.abs(fit.coefficients)).any():
            break
    return None


def _fits(points: Sample, left: Term, supports: Sequence[Sequence[Term]]) -> list[Fit]:
    fits = (regression(points, left, support) for support in dict.fromkeys(map(tuple, supports)))
    return list({tuple(fit.terms): fit for fit in fits if fit.terms}.values())


def _closer_look(study: Study, points: Sample, target: Term, fits: Sequence[Fit]) -> Iterator[tuple[Term, Fit]]:
    """Fits of higher degree, and of the target's square, reciprocal and logarithm, in the quantities that matter."""
    mentioned = subterms(*(term for fit in sorted(fits, key=lambda fit: len(fit.terms)) for term in fit.terms))
    chosen = [term for term in mentioned if term in study.space.quantities][:_MOST_IN_CUBICS]
    few = [quantity for quantity in study.space.quantities if quantity in chosen]
    polynomials = [term for degree in (1, 2, 3) for term in _monomials(few, degree)]
    ratios = [ops.DIV(top, z) for top in _monomials(few, 2) for z in few if z not in subterms(top)]
    # The logarithms and reciprocals of long integers agree to the last digit of a float, though the integers differ.
    lefts = [target, ops.power(target, 2), ops.DIV(ops.ONE, target), builtin("log")(target)]
    lefts = lefts[: 2 if study.is_whole(target) else None]
    for terms in (polynomials, [*polynomials, *_nonlinear(few), *ratios]) if few else ():
        dictionary = Dictionary(terms, points)
        for left in lefts:
            if np.isfinite(points(left)).sum() == np.isfinite(points(target)).sum():
                supports = list(dictionary.supports(points(left), target))
                yield from ((left, fit) for fit in _fits(points, left, supports[-1:]))


def laws(study: Study, place: int, targets: Sequence[Term]) -> Iterator[Candidate]:
    """In one class: for each target an equation or, failing that and only in a table, bounds in the same terms."""
    points, log = study.points.rows(study.some(np.flatnonzero(study.members[place]), _POINTS)), builtin("log")
    quantities = [quantity for quantity in study.space.quantities if varies(points(quantity))]
    if len(quantities) < 2 or not targets:
        return
    few, whole = quantities[:_MOST_IN_PRODUCTS], [q for q in quantities if study.is_whole(q) and not place]
    rich = [*quantities, *_monomials(few, 2), *_nonlinear(few), *_divisions(whole[:_MOST_IN_DIVISIONS])]
    sums, products = [Dictionary(t, points) for t in (quantities, rich)], Dictionary(list(map(log, quantities)), points)
    for target in (target for target in targets if target in quantities):
        check_time()
        supports = [support for terms in sums for support in terms.supports(points(target), target)]
        supports += [_power_law(points, target, logs) for logs in products.supports(points(log(target)), target)]
        fits = _fits(points, target, supports)
        exact = [(target, parts) for fit in fits if (parts := _equation(study, points, target, fit))]
        for left, fit in _closer_look(study, points, target, fits) if not exact and not place else ():
            exact += [(left, parts)] if (parts := _equation(study, points, left, fit)) else []
        for left, parts in exact:
            yield from study.bound(place, left, parts, 1)
        for fit in fits if study.space.is_table and not exact else ():
            for sign in SIGNS if len(fit.terms) <= (2 if place else 4) else ():
                if (slopes := tightest(points, target, fit.terms, sign, np.ones(points.size))) is not None:
                    parts = list(map(_rounded, slopes.tolist(), (0.02 * np.abs(slopes)).tolist(), fit.terms))
                    yield from study.bound(place, target, parts, sign)
