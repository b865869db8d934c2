"""Coordinates in which the region of the hypotheses lies within the positive orthant, and the proof in one of them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq_mat

from lakatos.arithmetic.polynomials import Polynomial, Ring, coefficients, to_fmpq, to_fraction
from lakatos.kernel.canonical import expanded
from lakatos.kernel.context import Rejected
from lakatos.language import operators as ops
from lakatos.language.sorts import REAL
from lakatos.language.terms import Term, Var, substitute
from lakatos.provers.draft import Draft
from lakatos.provers.inequalities.cones import Subdivision, is_plausible
from lakatos.provers.inequalities.targets import Target, factored

_MOST_LINEAR_CHARTS = 3


class Chart(NamedTuple):
    values: Sequence[Term]
    """What each coordinate stands for. None of them is negative."""
    images: Sequence[Term]
    """Each atom, in the coordinates."""


def coordinates(count: int) -> list[Var]:
    return [Var.of(f"x{i + 1}", REAL) for i in range(count)]


def _linear_forms(draft: Draft, ring: Ring, target: Target) -> list[Polynomial]:
    """Polynomials of degree 1 that are not negative: the hypotheses', then the atoms' own bounds."""
    forms = [
        p for term in target.nonnegative if set(Ring([term]).atoms) <= {*ring.atoms} and (p := ring.polynomial(term))
    ]
    forms = [form for form in forms if form.total_degree() == 1 and len(ring.used(form)) > 1]
    for atom, unknown in ring.unknowns.items():
        low, high, *_ = draft.context.ranges.of(atom)
        low, high = (
            end if isinstance(end, float) or end.denominator < 1000 else rounding(end)
            for end, rounding in ((low, math.floor), (high, math.ceil))
        )
        forms += [] if isinstance(low, float) else [unknown - to_fmpq(low)]
        forms += [] if isinstance(high, float) else [to_fmpq(high) - unknown]
    return forms


def _linear_charts(draft: Draft, ring: Ring, target: Target) -> list[Chart]:
    forms, count = _linear_forms(draft, ring, target), len(ring.atoms)
    units = [tuple(int(i == j) for i in range(count)) for j in range(count)]
    found: list[tuple[int, int, Chart]] = []
    for chosen in itertools.islice(itertools.combinations(forms, count), 200):
        matrix = fmpq_mat([[form[unit] for unit in units] for form in chosen])
        if matrix.det() == 0:
            continue
        inverse, offsets = matrix.inv(), [form[(0,) * count] for form in chosen]
        images = [
            sum((inverse[i, j] * (x - offsets[j]) for j, x in enumerate(ring.context.gens())), ring.constant(0))
            for i in range(count)
        ]
        unmet = sum(any(c < 0 for c in form.compose(*images).coeffs()) for form in forms)
        local = Ring(coordinates(count))
        found.append(
            (unmet, len(found), Chart([ring.term(form) for form in chosen], [local.term(image) for image in images]))
        )
    return [chart for *_, chart in sorted(found)[:_MOST_LINEAR_CHARTS]]


def charts(draft: Draft, ring: Ring, target: Target) -> Iterator[Chart]:
    linear = _linear_charts(draft, ring, target)
    yield from linear[:1]
    ranges = [draft.context.ranges.of(atom) for atom in ring.atoms]
    boxed = [i for i, found in enumerate(ranges) if found.is_bounded and found.low < found.high]
    if 0 < len(boxed) <= 4 and all(found.low > -math.inf for found in ranges):
        # A bounded atom is a weighted mean of its two ends.
        names = coordinates(len(ranges) + len(boxed))
        lows = [ops.number(Fraction(found.low).limit_denominator(1000)) for found in ranges]
        values = [expanded(ops.SUB(atom, low)) for atom, low in zip(ring.atoms, lows)]
        images: list[Term] = [ops.ADD(x, low) for x, low in zip(names, lows)]
        for i, y in zip(boxed, names[len(ranges) :]):
            high = ops.number(Fraction(ranges[i].high).limit_denominator(1000))
            values.append(expanded(ops.SUB(high, ring.atoms[i])))
            images[i] = ops.DIV(ops.ADD(ops.MUL(high, names[i]), ops.MUL(lows[i], y)), ops.ADD(names[i], y))
        yield Chart(values, images)
    yield from linear[1:]


def ratio_chart(ring: Ring) -> Chart:
    """a = x1/x2, b = x2/x3 and so on, which keeps the cyclic symmetry of variables whose product is 1."""
    names = coordinates(len(ring.atoms) + 1)
    values = [ops.product(ring.atoms[i:]) for i in range(len(names))]
    return Chart(values, [ops.DIV(x, y) for x, y in itertools.pairwise(names)])


def is_homogeneous(polynomial: Polynomial) -> bool:
    return len({sum(monomial) for monomial in polynomial.monoms()}) < 2


def _unit(polynomials: Sequence[Polynomial]) -> Fraction:
    """A value for the homogenising coordinate at which a likely equality case has all its coordinates equal."""
    for polynomial in polynomials:
        x = polynomial.context().gens()[0]
        diagonal = polynomial.compose(*[x] * polynomial.context().nvars())
        for factor, _ in sorted(diagonal.factor()[1], key=lambda item: -item[1]) if not diagonal.is_zero() else ():
            if (
                factor.total_degree() == 1
                and len(factor) == 2
                and (root := -factor.coeffs()[1] / factor.coeffs()[0]) > 0
            ):
                return to_fraction(root)
    return Fraction(1)


def prove_in_chart(draft: Draft, ring: Ring, target: Target, chart: Chart, is_constrained: bool, lift: int = 0) -> None:
    """`lift` raises the degree, which leaves more room for multiples of the constraints."""
    names = coordinates(len(chart.values))
    local, values = Ring(names), dict(zip(names, chart.values))
    images = [local.fraction(image) for image in chart.images]

    def pulled_back(term: Term) -> Polynomial:
        polynomial = ring.fraction(term)[0]
        if all(bottom.is_one() for _, bottom in images):
            return polynomial.compose(*(top for top, _ in images), ctx=local.context)
        degrees = polynomial.degrees()
        powers = [
            [top**k * bottom ** (int(d) - k) for k in range(int(d) + 1)] for (top, bottom), d in zip(images, degrees)
        ]
        total = sum(
            (math.prod(row[e] for row, e in zip(powers, monomial)) * c for monomial, c in polynomial.terms()),
            local.constant(0),
        )
        return total / total.term_content()

    known = [*target.zero, *target.nonnegative] if is_constrained else []
    constraints = [
        (term, p)
        for term in known
        if (p := pulled_back(term)) != 0 and (term in target.zero or any(c < 0 for c in p.coeffs()))
    ]
    polynomials = [pulled_back(target.term), *(p for _, p in constraints)]
    if is_constrained and not constraints:
        raise Rejected("no constraint is left")
    if not all(map(is_homogeneous, polynomials)):
        unit = _unit(polynomials)
        names = coordinates(len(names) + 1)
        local, values = Ring(names), values | {names[-1]: ops.number(unit)}
        polynomials = [_homogenised(local, p, unit) for p in polynomials]
    lift += max(max(int(p.total_degree()) for p in polynomials) - int(polynomials[0].total_degree()), 0)
    polynomials[0] *= sum(local.context.gens()) ** lift
    if not constraints and not is_plausible(polynomials[0]):
        raise Rejected("it needs the constraints")
    equations = [place for place, (term, _) in enumerate(constraints) if term in target.zero]
    positive = frozenset(i for i, name in enumerate(names) if draft.signs(values[name]) == {1})
    tree = Subdivision(polynomials, equations, positive).tree
    terms = list(map(local.term, polynomials))

    def ratio(term: Term, form: Term) -> Term:
        (a, b), (c, d) = ring.fraction(term), ring.fraction(substitute(form, values))
        common = (a * d).gcd(b * c)
        return factored(ring, a * d / common, b * c / common)

    for (term, _), form in zip(constraints, terms[1:]):
        if -1 in draft.signs(substitute(form, values)):
            draft.identity(substitute(form, values), ops.DIV(term, ratio(term, form)))
    draft.step(
        "difference substitution",
        polynomial=terms[0],
        constraints=terms[1:],
        values={v.name: t for v, t in values.items()},
        tree=tree,
    )
    if not draft.is_closed:
        draft.identity(target.term, ops.MUL(ratio(target.term, terms[0]), substitute(terms[0], values)))


def _homogenised(local: Ring, polynomial: Polynomial, unit: Fraction) -> Polynomial:
    degree = int(polynomial.total_degree())
    terms = {(*m, degree - sum(m)): to_fmpq(c / unit ** (degree - sum(m))) for m, c in coefficients(polynomial).items()}
    return local.context.from_dict(terms)
