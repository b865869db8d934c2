"""Isolates a root and raises both sides to its degree."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from lakatos.arithmetic.polynomials import Ring, as_root
from lakatos.kernel.context import Rejected
from lakatos.kernel.rules.algebra import real_roots
from lakatos.language import operators as ops
from lakatos.language.operators import ADD, MUL, SUB, number, power
from lakatos.language.terms import Term
from lakatos.provers.draft import Draft, by_identity
from lakatos.provers.inequalities.targets import Prover, Target, factored
from lakatos.provers.samples import sign_of_term


def reduced(draft: Draft, term: Term) -> Term:
    """The term as one fraction, without powers of its roots."""
    ring = Ring([term], under_roots=True)
    roots = real_roots(draft.context, ring)
    (a, b), (c, d) = (ring.reduced(part, roots) for part in ring.fraction(term))
    common = (a * d).gcd(b * c)
    top, bottom = a * d / common, b * c / common
    return ring.term(top / bottom) if bottom.is_constant() else ops.DIV(ring.term(top), factored(ring, bottom))


def by_conjugate(
    draft: Draft, target: Target, first: Term, second: Term, degree: int, prove: Prover, finish: Prover
) -> None:
    """The target is first + second, whose squares or cubes are simpler. `finish` proves the simpler one."""
    total = target.term
    if degree == 3:
        larger = ADD(power(first, 3), power(second, 3))
        cofactor = ops.DIV(ADD(power(total, 2), MUL(number(3), power(SUB(first, second), 2))), number(4))
    else:
        signs = [sign_of_term(draft.samples, part) for part in (first, second)]
        if 1 not in signs:
            raise Rejected("neither part is always positive")
        first, second = (first, second) if signs[0] == 1 else (second, first)
        positive = target.about(first)
        draft.need(positive.aim, partial(prove, target=positive))
        if -1 not in signs:
            if signs == [1, 1] and draft.have((other := target.about(second, False)).aim, partial(prove, target=other)):
                draft.identity(total, ADD(positive.term, other.term))
                return
            # Where the second part is not negative there is nothing to show.
            draft.need(ops.compare(second, "<=", ops.ZERO), by_identity(total, ADD(positive.term, second)))
            target = replace(target, nonnegative=(*target.nonnegative, ops.NEG(second)))
        larger, cofactor = SUB(power(first, 2), power(second, 2)), SUB(MUL(number(2), positive.term), total)
    simpler = target.about(reduced(draft, larger))
    draft.identity(simpler.term, MUL(total, cofactor))
    finish(draft, simpler)


def without_root(draft: Draft, target: Target, root: Term, prove: Prover) -> None:
    """For a polynomial target in which the root has, after reduction, a single power."""
    ring = Ring([target.term])
    layers = ring.in_powers_of(ring.fraction(target.term)[0], root)
    powers = [j for j, layer in enumerate(layers) if j and not layer.is_zero()]
    degree = (as_root(root) or (root, 1))[1]
    if len(powers) != 1 or not (degree in (3, 9) or degree % 2 == 0):
        raise Rejected("the root cannot be isolated")
    second = MUL(factored(ring, layers[powers[0]]), power(root, powers[0]))
    by_conjugate(draft, target, ring.term(layers[0]), second, 2 if degree % 2 == 0 else 3, prove, prove)
