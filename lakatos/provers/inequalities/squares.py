"""Sums of squares with multipliers. Each square must vanish at the equality cases, so its basis is chosen to."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq

from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import Monomial, Polynomial, Ring, to_fmpq, to_fraction
from lakatos.language import operators as ops
from lakatos.provers.draft import Draft, by_identity
from lakatos.provers.inequalities import charts
from lakatos.provers.inequalities.cones import monomials
from lakatos.provers.inequalities.semidefinite import MAX_BASIS, MAX_UNKNOWNS, Block, decompose, restricted
from lakatos.provers.inequalities.targets import Target


def _half_support(polynomial: Polynomial, candidates: list[Monomial]) -> list[Monomial]:
    """Drops each monomial whose square could only stand alone, and is not in the polynomial."""
    present = {tuple(map(int, m)) for m in polynomial.monoms()}
    limits = [int(degree) // 2 for degree in polynomial.degrees()]
    kept = [m for m in candidates if all(e <= limit for e, limit in zip(m, limits))]
    while True:
        check_time()
        mixed = present | {tuple(map(sum, zip(u, v))) for u, v in itertools.combinations(kept, 2)}
        fewer = [m for m in kept if tuple(2 * e for e in m) in mixed]
        if len(fewer) == len(kept):
            return kept
        kept = fewer


def _zeros(
    polynomial: Polynomial, nonnegative: Sequence[Polynomial], zero: Sequence[Polynomial]
) -> list[tuple[Any, ...]]:
    count = polynomial.context().nvars()
    values = [0, 1, -1, 2, -2, fmpq(1, 2), fmpq(1, 3), 3, fmpq(-1, 2), fmpq(1, 4)][: max(int(3000 ** (1 / count)), 2)]
    grid = itertools.islice(itertools.product(values, repeat=count), 3000)
    return [
        z
        for z in grid
        if polynomial(*z) == 0 and all(p(*z) >= 0 for p in nonnegative) and all(p(*z) == 0 for p in zero)
    ]


def by_squares(draft: Draft, ring: Ring, target: Target, lift: int) -> None:
    """`lift` multiplies by a positive polynomial of that many times degree 2, or allows that much cancellation."""
    count, polynomial = len(ring.atoms), ring.fraction(target.term)[0]
    nonnegative = [
        t
        for t in dict.fromkeys([*target.nonnegative, *(a for a in ring.atoms if -1 not in draft.signs(a))])
        if ring.polynomial(t)
    ]
    zero = [term for term in target.zero if ring.polynomial(term)]
    known = [[ring.fraction(term)[0] for term in terms] for terms in (nonnegative, zero)]
    is_homogeneous = all(map(charts.is_homogeneous, (polynomial, *known[0], *known[1])))
    norm = ops.combination([*((1, ops.power(atom, 2)) for atom in ring.atoms), (not is_homogeneous, ops.ONE)])
    multiplier = ops.power(norm, lift) if lift and not zero else ops.ONE
    polynomial *= ring.fraction(multiplier)[0]
    degree = int(polynomial.total_degree()) + 2 * lift * bool(zero)
    degree += degree % 2 * (not is_homogeneous)

    def of_degree(most: int) -> list[Monomial]:
        found = (m for d in ([most] if is_homogeneous else range(most + 1)) for m in monomials(count, d))
        return list(itertools.islice(found, MAX_UNKNOWNS + 1))

    zeros, blocks = _zeros(polynomial, *known), []
    factors = [
        ops.product(chosen)
        for size in range(4 if len(nonnegative) < 4 else 3)
        for chosen in itertools.combinations(nonnegative, size)
    ]
    for factor in factors[:40]:
        weight = ring.fraction(factor)[0]
        room = degree - int(weight.total_degree())
        if room >= 0 and not (is_homogeneous and room % 2):
            basis = of_degree(room // 2) if nonnegative or zero else _half_support(polynomial, of_degree(room // 2))
            block = Block(factor, [ring.context.term(1, m) for m in basis[: 4 * MAX_BASIS]])
            blocks.append(restricted(block, [[p(*z) for p in block.basis] for z in zeros if weight(*z) > 0]))
    ideal = [
        (term, ring.context.term(1, m))
        for term, p in zip(zero, known[1])
        for m in of_degree(degree - int(p.total_degree()))
    ]
    margin = Fraction(0)
    if target.is_strict and not zeros and not is_homogeneous:
        margin = min(abs(to_fraction(c)) for c in polynomial.coeffs()) / 1000
    squares = decompose(ring, polynomial - to_fmpq(margin), blocks, ideal)
    squares = ops.ADD(squares, ops.number(margin)) if margin else squares
    if 0 in draft.signs(multiplier):
        # The norm is zero only at the origin, where a form is zero too.
        def at_origin(inner: Draft) -> None:
            for atom in ring.atoms:
                others = ops.combination((1, ops.power(other, 2)) for other in ring.atoms if other is not atom)
                inner.need(
                    ops.compare(atom, "=", ops.ZERO),
                    by_identity(norm, ops.ADD(ops.power(atom, 2), others)),
                )
            inner.identity(target.term, ops.ZERO, where=[(atom, ops.ZERO) for atom in ring.atoms])

        draft.need(ops.compare(norm, ">", ops.ZERO), at_origin)
    draft.identity(target.term, squares if multiplier is ops.ONE else ops.DIV(squares, multiplier))
