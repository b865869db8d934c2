"""The pqr method: a symmetric inequality in three variables, in terms of their elementary symmetric polynomials."""

from __future__ import annotations

from functools import partial

from lakatos.arithmetic.polynomials import Polynomial, Ring
from lakatos.kernel.context import Rejected
from lakatos.kernel.rules.algebra import swapped
from lakatos.language import operators as ops
from lakatos.language.sorts import REAL
from lakatos.language.statements import Goal
from lakatos.language.terms import Term, Var, substitute
from lakatos.provers.draft import Draft, Tactic
from lakatos.provers.inequalities.targets import Prover, Target

_NAMES = tuple(Var.of(name, REAL) for name in "pqr")
_ORDINARY = ("p^2 - 3*q", "q^2 - 3*p*r", "p*q - 9*r", "p^3 - 27*r", "q^3 - 27*r^2", "p^3 - 4*p*q + 9*r")
"""Maclaurin's inequalities and Schur's."""
_DISCRIMINANT = "p^2*q^2 - 4*q^3 - 4*p^3*r + 18*p*q*r - 27*r^2"


def _in_elementary(ring: Ring, polynomial: Polynomial, elementary: list[Polynomial]) -> Term:
    """Gauss's reduction: take away the product of elementary polynomials that has the same leading term."""
    local = Ring(_NAMES)
    result = local.constant(0)
    while not polynomial.is_zero():
        (a, b, c), lead = polynomial.monoms()[0], polynomial.leading_coefficient()
        term = local.context.term(lead, (a - b, b - c, c))
        result, polynomial = result + term, polynomial - term.compose(*elementary, ctx=ring.context)
    return local.term(result)


def by_pqr(draft: Draft, ring: Ring, target: Target, prove: Prover, finish: Tactic, is_sharp: bool = False) -> None:
    """`finish` proves the lemma about p, q and r. With `is_sharp` it is told exactly which values they can take."""

    def is_symmetric(term: Term) -> bool:
        top = ring.fraction(term)[0]
        return bool(swapped(top, 0, 1) == top == swapped(top, 1, 2) and ring.fraction(term)[1].is_one())

    if any(-1 in draft.signs(atom) for atom in ring.atoms) or not is_symmetric(target.term):
        raise Rejected("it is not symmetric in three variables that are not negative")
    a, b, c = ring.context.gens()
    elementary = [a + b + c, a * b + b * c + c * a, a * b * c]
    values = dict(zip(_NAMES, map(ring.term, elementary)))

    def restated(term: Term, relation: str) -> Term:
        return ops.compare(_in_elementary(ring, ring.fraction(term)[0], elementary), relation, ops.ZERO)

    known = [draft.context.statement.term(text, _NAMES) for text in ((_DISCRIMINANT,) if is_sharp else _ORDINARY)]
    hypotheses = [ops.compare(name, ">" if draft.signs(values[name]) == {1} else ">=", ops.ZERO) for name in _NAMES]
    hypotheses += [restated(term, "=") for term in target.zero if is_symmetric(term)]
    hypotheses += [restated(term, ">=") for term in target.nonnegative if is_symmetric(term)]
    hypotheses += [ops.compare(term, ">=", ops.ZERO) for term in known]
    if name := draft.lemma(
        Goal(_NAMES, tuple(hypotheses), restated(target.term, ">" if target.is_strict else ">=")), finish
    ):
        for term in known:
            piece = Target(ring.term(ring.fraction(substitute(term, values))[0]))
            draft.need(piece.aim, partial(prove, target=piece))
        draft.step("use", fact=name, values=list(values.values()))
