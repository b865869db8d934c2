"""Short proofs by a linear program: a combination of squares of binomials (AM-GM, Muirhead) and Schur's inequality."""

from __future__ import annotations

import itertools
from functools import partial

from lakatos.arithmetic.polynomials import Polynomial, Ring, coefficients
from lakatos.kernel.context import Rejected
from lakatos.language import operators as ops
from lakatos.language.terms import Term
from lakatos.provers.draft import Draft
from lakatos.provers.inequalities.charts import Chart, coordinates, prove_in_chart
from lakatos.provers.inequalities.cones import monomials
from lakatos.provers.inequalities.targets import Target
from lakatos.provers.linear_programs import combination

_MAX_MONOMIALS = 130
_MAX_SHOWN = 24


def _schur(atoms: list[Term], exponent: int) -> Term:
    turns = (atoms[i:] + atoms[:i] for i in range(3))
    return ops.combination(
        (1, ops.product([ops.power(a, exponent), ops.SUB(a, b), ops.SUB(a, c)])) for a, b, c in turns
    )


def by_means(draft: Draft, target: Target) -> None:
    ring = Ring([target.term])
    polynomial, count = ring.fraction(target.term)[0], len(ring.atoms)
    degree, signed = int(polynomial.total_degree()), [i for i, atom in enumerate(ring.atoms) if -1 in draft.signs(atom)]
    degrees = range(min(int(sum(m)) for m in polynomial.monoms()), degree + 1)
    every = list(itertools.islice((m for d in degrees for m in monomials(count, d)), _MAX_MONOMIALS + 1))
    if len(every) > _MAX_MONOMIALS:
        raise Rejected("too many monomials")

    def is_nonnegative(monomial: tuple[int, ...]) -> bool:
        return all(monomial[i] % 2 == 0 for i in signed)

    pieces: list[tuple[Term, Term, Term | None]] = []
    for u, v in itertools.combinations(filter(is_nonnegative, every), 2):
        if all((a - b) % 2 == 0 for a, b in zip(u, v)):
            common = tuple(map(min, u, v))
            left, right = (ring.monomial(tuple((a - b) // 2 for a, b in zip(m, common))) for m in (u, v))
            pieces += [
                (ring.monomial(common), ops.power(sign(left, right), 2), None)
                for sign in (ops.SUB, ops.ADD)[: 1 + bool(signed)]
            ]
    for exponent in range(1, degree - 1) if count == 3 and not signed else ():
        schur = _schur(ring.atoms, exponent)
        pieces += [(ring.monomial(m), schur, schur) for d in degrees for m in monomials(3, d - exponent - 2)]
    columns: list[Polynomial] = [ring.fraction(factor)[0] * ring.fraction(square)[0] for factor, square, _ in pieces]
    weights = (
        combination(coefficients(polynomial), list(map(coefficients, columns)), is_nonnegative) if pieces else None
    )
    if weights is None or len(weights) > _MAX_SHOWN:
        raise Rejected("no short combination")
    for schur in dict.fromkeys(filter(None, (pieces[j][2] for j in weights))):
        piece, chart = Target(schur), Chart(ring.atoms, coordinates(3))
        draft.need(piece.aim, partial(prove_in_chart, ring=ring, target=piece, chart=chart, is_constrained=False))
    rest = polynomial - sum(columns[j] * ring.constant(weight) for j, weight in weights.items())
    parts = [(weight, ops.product(pieces[j][:2])) for j, weight in weights.items()]
    draft.identity(
        target.term, ops.combination([*parts, *((c, ring.monomial(m)) for m, c in coefficients(rest).items())])
    )
