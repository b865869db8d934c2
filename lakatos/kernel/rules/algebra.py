"""Rules about polynomials."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import Polynomial, Ring, as_root, divisors_in, to_fmpq, to_fraction
from lakatos.kernel.canonical import canonical
from lakatos.kernel.classical import plain
from lakatos.kernel.context import Context, Rejected
from lakatos.kernel.ranges import ALLOWED_SIGNS
from lakatos.language import operators as ops
from lakatos.language.sorts import RAT, REAL
from lakatos.language.terms import App, Term, Var, rebuilt, substitute


def replaced(term: Term, old: Term, new: Term) -> Term:
    """Replaces a variable everywhere, or another subterm wherever it stands outside a binder."""
    if isinstance(old, Var):
        return plain(substitute(term, {old: new}))
    if term is old:
        return new
    may_hold_it = isinstance(term, App) and old.free <= term.free
    return rebuilt(term, lambda part: replaced(part, old, new)) if may_hold_it else term


def real_roots(context: Context, ring: Ring) -> list[Term]:
    """The ring's roots whose power is known to be their radicand."""
    roots = ((atom, root[0]) for atom in ring.atoms if (root := as_root(atom)) and context.ranges.is_regular(root[0]))
    return [
        atom
        for atom, radicand in roots
        if (isinstance(atom, App) and atom.op == "cbrt") or -1 not in context.signs(radicand)
    ]


def identity(context: Context, step: dict[str, Any]) -> None:
    """`left` equals `right` by algebra, so it has the sign that `right` evidently has.

    Before they are compared, the equalities in `where` are applied. They may differ by a multiple of `modulo`.
    """
    left, right = context.read(step["left"]), context.read(step["right"])
    difference, zeros = ops.SUB(left, right), [context.read(step["modulo"])] if "modulo" in step else []
    for old, new in (map(context.read, pair) for pair in step.get("where", ())):
        if context.ranges.gap(old, new).signs - {0}:
            raise Rejected(f"{old} is not known to equal {new}")
        difference = canonical(replaced(difference, old, new))
    if not all(map(context.ranges.is_regular, (difference, *zeros))):
        raise Rejected("an identity divides by what may be zero")
    if any(context.signs(zero) - {0} for zero in zeros):
        raise Rejected("an identity neglects what may not be zero")
    ring = Ring([difference, *zeros], under_roots=True)
    rest = ring.reduced(ring.fraction(difference)[0], real_roots(context, ring))[0]
    for zero in zeros:
        divisor = ring.fraction(zero)[0]
        rest = rest if divisor.is_zero() else divmod(rest, divisor)[1]
    if not rest.is_zero():
        raise Rejected("the sides of an identity differ")
    signs = context.signs(right)
    context.is_closed |= not signs
    for relation in (relation for relation, allowed in ALLOWED_SIGNS.items() if allowed == signs):
        context.assume(ops.compare(left, relation, ops.ZERO))


def split_cone(polynomial: Polynomial, i: int, j: int, ratio: Fraction) -> Polynomial:
    """The polynomial where x_i >= ratio*x_j, with x_i now standing for the excess."""
    unknowns = list(polynomial.context().gens())
    unknowns[i] = unknowns[i] + unknowns[j] * to_fmpq(ratio)
    return polynomial.compose(*unknowns)


def swapped(polynomial: Polynomial, i: int, j: int) -> Polynomial:
    unknowns = list(polynomial.context().gens())
    unknowns[i], unknowns[j] = unknowns[j], unknowns[i]
    return polynomial.compose(*unknowns)


def difference_substitution(context: Context, step: dict[str, Any]) -> None:
    """A polynomial is not negative at values that are not, by comparing its variables until no coefficient is negative.

    A node of the tree is {"split": [i, j, ratio], "above": ..., "below": ...}; `below` may be left out by symmetry.
    A leaf lists what to take away first, as [factor, coefficient, exponents]. The factor is the place of one of the
    `constraints`, or [u, v, r] for the square of x^u - r*x^v.
    """
    variables = [Var.of(name, REAL) for name in step["values"]]
    values = {variable: context.read(step["values"][variable.name]) for variable in variables}
    terms = [context.statement.term(text, tuple(variables)) for text in (step["polynomial"], *step["constraints"])]
    ring = Ring([*variables, *terms])
    polynomials = [ring.polynomial(term) for term in terms]
    signs = [context.signs(canonical(substitute(term, values))) for term in (*variables, *terms[1:])]
    if (
        ring.atoms != variables
        or any(p is None for p in polynomials)
        or any(map(divisors_in, terms))
        or any(-1 in found for found in signs)
    ):
        raise Rejected("a difference substitution needs polynomials, and values and constraints that are not negative")
    positive = frozenset(i for i in range(len(variables)) if 0 not in signs[i])
    is_strict = _covers(step["tree"], polynomials, signs[len(variables) :], positive)
    context.assume(ops.compare(substitute(terms[0], values), ">" if is_strict else ">=", ops.ZERO))


def _covers(
    tree: Any, polynomials: Sequence[Polynomial], signs: Sequence[frozenset[int]], positive: frozenset[int]
) -> bool:
    """Checks that the first polynomial is not negative where the others are not, and says whether it is positive."""
    check_time()
    if isinstance(tree, dict):
        i, j, ratio = int(tree["split"][0]), int(tree["split"][1]), Fraction(tree["split"][2])
        if ratio <= 0 or i == j or min(i, j) < 0:
            raise Rejected("a split needs two variables and a positive ratio")
        is_strict = _covers(tree["above"], [split_cone(p, i, j, ratio) for p in polynomials], signs, positive - {i})
        if "below" in tree:
            below = [split_cone(p, j, i, 1 / ratio) for p in polynomials]
            return _covers(tree["below"], below, signs, positive | {j}) and is_strict
        if ratio != 1 or (i in positive) != (j in positive) or any(swapped(p, i, j) != p for p in polynomials):
            raise Rejected("a case is left out that is not symmetric to the other")
        return is_strict
    rest, is_strict = polynomials[0], False
    for factor, coefficient, exponents in tree:
        weight, known = Fraction(coefficient), frozenset([0, 1]) if isinstance(factor, list) else signs[factor]
        if (weight < 0 and known != {0}) or not (isinstance(factor, list) or factor >= 0):
            raise Rejected("an inequality is multiplied by a negative number")
        taken = binomial_square(rest, *factor) if isinstance(factor, list) else polynomials[1 + factor]
        rest = rest - taken * rest.context().term(to_fmpq(weight), exponents)
        is_strict |= weight > 0 and known == {1} and _is_over(exponents, positive)
    if any(c < 0 for c in rest.coeffs()):
        raise Rejected("a coefficient is negative")
    return is_strict or any(_is_over(monomial, positive) for monomial in rest.monoms())


def binomial_square(like: Polynomial, u: Sequence[int], v: Sequence[int], ratio: str) -> Polynomial:
    return (like.context().term(1, u) - like.context().term(to_fmpq(Fraction(ratio)), v)) ** 2


def _is_over(exponents: Sequence[int], variables: frozenset[int]) -> bool:
    return all(e == 0 or i in variables for i, e in enumerate(exponents))


def rational_roots(context: Context, step: dict[str, Any]) -> None:
    """A rational `value` at which a polynomial in x is zero is one of its rational roots.

    The coefficients may hold roots of numbers; resultants take those out.
    """
    x, value = Var.of("x", REAL), context.read(step["value"])
    term = canonical(plain(context.statement.term(step["polynomial"], (x,))))
    if not value.sort.within(RAT) or divisors_in(term) or context.signs(canonical(substitute(term, {x: value}))) - {0}:
        raise Rejected("the value is not known to be a rational zero of the polynomial")
    ring = Ring([x, term], under_roots=True)
    polynomial = ring.fraction(term)[0]
    for root in sorted((root for root in real_roots(context, ring) if not root.free), key=lambda root: -root.depth):
        radicand, degree = as_root(root) or (root, 1)
        top, bottom = ring.fraction(radicand)
        polynomial = polynomial.resultant(ring.unknowns[root] ** degree * bottom - top, ring.atoms.index(root))
    if polynomial.is_zero() or set(ring.used(polynomial)) - {x}:
        raise Rejected("not a polynomial in one unknown")
    linear = [ring.in_powers_of(factor, x) for factor, _ in polynomial.factor()[1] if factor.total_degree() == 1]
    roots = [to_fraction((-a / b).leading_coefficient()) for a, b in linear]
    context.assume(ops.any_of(*(ops.compare(value, "=", ops.number(root)) for root in roots)))
