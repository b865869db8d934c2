"""Removes a constraint, by making the inequality homogeneous with it or by solving it for a variable."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lakatos.arithmetic.polynomials import Polynomial, Ring, times
from lakatos.kernel.context import Rejected
from lakatos.language import operators as ops
from lakatos.language.terms import Term
from lakatos.provers.draft import Draft, Tactic
from lakatos.provers.inequalities.charts import prove_in_chart, ratio_chart
from lakatos.provers.inequalities.squaring import by_conjugate
from lakatos.provers.inequalities.targets import Prover, Target, factored
from lakatos.provers.samples import sign_of_polynomial


def _by_degree(ring: Ring, polynomial: Polynomial) -> dict[int, Polynomial]:
    parts: dict[int, dict[object, object]] = {}
    for monomial, c in polynomial.terms():
        parts.setdefault(int(sum(monomial)), {})[monomial] = c
    return {degree: ring.context.from_dict(parts[degree]) for degree in sorted(parts)}


def _weighted(layers: dict[int, Polynomial], top: Polynomial, bottom: Polynomial) -> Polynomial:
    """The sum of layers[j]*(top/bottom)^j, times a power of bottom."""
    most = max(layers)
    return sum(times(layer, top**j * bottom ** (most - j)) for j, layer in layers.items())


def _balance(draft: Draft, ring: Ring, constraint: Term) -> tuple[Polynomial, Polynomial, int] | None:
    """For a constraint between two positive forms: the higher, the lower, and the gap between their degrees."""
    parts = _by_degree(ring, ring.fraction(constraint)[0])
    if len(parts) == 2:
        (low, lower), (high, higher) = parts.items()
        for sign in (1, -1):
            if draft.signs(factored(ring, -sign * lower)) == {1}:
                return sign * higher, -sign * lower, high - low
    return None


def _classes(ring: Ring, term: Term, gap: int) -> list[dict[int, Polynomial]]:
    """The term's forms, grouped by degree modulo the gap. Each is keyed by how many gaps it is below the top one."""
    parts = _by_degree(ring, ring.fraction(term)[0])
    groups = [[d for d in parts if d % gap == r] for r in sorted({degree % gap for degree in parts})]
    return [{(max(group) - degree) // gap: parts[degree] for degree in group} for group in groups]


def _in_one_class(
    draft: Draft, target: Target, ring: Ring, gap: int, prove: Prover, again: Prover
) -> dict[int, Polynomial] | None:
    """The target's one group of forms. If it has two, it is multiplied by its conjugate and handed to `again`.

    That is not factored first, which would only undo it.
    """
    classes = _classes(ring, target.term, gap)
    if len(classes) == 2 and gap in (2, 3):
        first, second = (ring.term(sum(layers.values())) for layers in classes)
        by_conjugate(draft, target, first, second, gap, prove, again)
    return classes[0] if len(classes) == 1 else None


def _with_equation(draft: Draft, target: Target, ring: Ring, zero: Term, prove: Prover) -> None:
    if not (balance := _balance(draft, ring, zero)):
        return
    higher, lower, gap = balance

    def homogeneous(term: Term) -> Term:
        layers, *others = _classes(ring, term, gap)
        if len(layers) == 1 or others:
            return term
        new = ring.term(_weighted(layers, higher, lower))
        draft.identity(new, ops.MUL(term, factored(ring, lower ** max(layers) * ring.fraction(term)[1])), modulo=zero)
        return new

    if _in_one_class(draft, target, ring, gap, prove, partial(_with_equation, ring=ring, zero=zero, prove=prove)):
        others = tuple(homogeneous(term) if ring.polynomial(term) else term for term in target.nonnegative)
        prove(draft, replace(target.without(zero).about(homogeneous(target.term)), nonnegative=others))


def _solving(draft: Draft, ring: Ring, target: Target, zero: Term, atom: Term, prove: Prover) -> None:
    rest, lead = ring.in_powers_of(ring.fraction(zero)[0], atom)
    rest, lead = (-rest, lead) if sign_of_polynomial(draft.samples, ring, lead) != -1 else (rest, -lead)
    positive = target.about(ring.term(lead), is_strict=True)
    draft.need(positive.aim, lambda inner: prove(inner, positive.without(zero)))

    def solved(term: Term) -> Term:
        top, bottom = ring.fraction(term)
        layers = dict(enumerate(ring.in_powers_of(top, atom)))
        if len(layers) == 1 or not bottom.is_one():
            return term
        new = ring.term(_weighted(layers, rest, lead))
        draft.identity(new, ops.MUL(term, ops.power(positive.term, max(layers))), modulo=zero)
        return new

    others = target.without(zero)
    reduced = Target(
        solved(target.term), target.is_strict, tuple(map(solved, others.nonnegative)), tuple(map(solved, others.zero))
    )
    if len(ring.fraction(zero)[0]) == 2 and len(free := Ring([reduced.term]).atoms) > 1 and not lead.is_constant():
        smaller = Ring(atom for atom in ring.atoms if atom in free)
        if smaller.polynomial(reduced.term) and draft.attempt(
            lambda inner: prove_in_chart(inner, smaller, reduced, ratio_chart(smaller), False), 0.4
        ):
            return
    prove(draft, reduced)


def _with_inequality(draft: Draft, target: Target, ring: Ring, constraint: Term, prove: Prover) -> None:
    """The inequality on the constraint's boundary, plus a multiple of the constraint."""
    polynomial, form = ring.fraction(target.term)[0], ring.fraction(constraint)[0]
    if not (balance := _balance(draft, ring, constraint)):
        return
    higher, lower, gap = balance
    again = partial(_with_inequality, ring=ring, constraint=constraint, prove=prove)
    if len(layers := _in_one_class(draft, target, ring, gap, prove, again) or {}) < 2:
        return
    rest = replace(target, nonnegative=tuple(other for other in target.nonnegative if other is not constraint))
    boundary, most = _weighted(layers, higher, lower), max(layers)
    for pivot in range(most + 1):
        scale = higher**pivot * lower ** (most - pivot)
        multiple = (polynomial * scale - boundary) / form
        if all(sign_of_polynomial(draft.samples, ring, p) in (0, 1) for p in (boundary, multiple)):
            pieces = rest.about(ring.term(boundary)), target.about(ring.term(multiple), is_strict=False)
            for piece in pieces:
                draft.need(piece.aim, partial(prove, target=piece))
            bottom = factored(ring, ring.fraction(constraint)[1])
            draft.identity(
                target.term,
                ops.DIV(
                    ops.ADD(pieces[0].term, ops.product([pieces[1].term, constraint, bottom])), factored(ring, scale)
                ),
            )
            return
    raise Rejected("the boundary does not decide it")


def ways_to_remove_a_constraint(ring: Ring, target: Target, prove: Prover) -> Iterator[Tactic]:
    for zero in target.zero:
        yield partial(_with_equation, ring=ring, target=target, zero=zero, prove=prove)
    for zero in target.zero:
        top = ring.fraction(zero)[0]
        linear = [atom for atom, degree in zip(ring.atoms, top.degrees()) if degree == 1]
        for atom in linear[::-1][:2]:
            yield partial(_solving, ring=ring, target=target, zero=zero, atom=atom, prove=prove)
    for constraint in target.nonnegative:
        if len(ring.used(ring.fraction(constraint)[0])) > 1:
            yield partial(_with_inequality, ring=ring, target=target, constraint=constraint, prove=prove)
