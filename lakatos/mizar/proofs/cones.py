"""A difference substitution: a case for each comparison in its tree, and in each case a sum of evident terms."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from lakatos.arithmetic.polynomials import Polynomial, Ring, coefficients, to_fmpq
from lakatos.kernel.rules.algebra import split_cone
from lakatos.language import operators as ops
from lakatos.language.terms import Term
from lakatos.mizar.proofs.context import Context
from lakatos.mizar.proofs.rewriting import normal
from lakatos.mizar.proofs.steps import Step
from lakatos.provers.assistants import leaf_summands


class Cones:
    """`terms` are a polynomial and its constraints, in the ring's atoms, which stand for `values`."""

    def __init__(self, ring: Ring, terms: Sequence[Term], values: Sequence[Term]):
        self._values = values
        self._polynomials = [ring.fraction(term)[0] for term in terms]
        self.target, *self._constraints = (self._at(polynomial, values) for polynomial in self._polynomials)

    def _at(self, polynomial: Polynomial, values: Sequence[Term]) -> Term:
        weighted = []
        for powers, c in coefficients(polynomial).items():
            factors = (ops.power(value, e) for value, e in zip(values, powers) if e and value is not ops.ONE)
            weighted.append((c, ops.product(factors)))
        return ops.combination(weighted)

    def refute(self, context: Context, tree: Any) -> Step | None:
        """From a context that denies the sign of `target`."""
        return self._covered(context, tree, self._polynomials, list(self._values))

    def _covered(self, context: Context, tree: Any, polynomials: list[Polynomial], values: list[Term]) -> Step | None:
        if not isinstance(tree, dict):
            total = context.signs.by_parts(self._leaf(tree, polynomials, values))
            if len(total.signs) < 3:
                context.learn(
                    context.signs.moved(total, self.target, *context.signs.algebra().equal(total.term, self.target))
                )
            return context.glance()
        i, j, ratio = int(tree["split"][0]), int(tree["split"][1]), Fraction(tree["split"][2])

        def side(inner: Context, subtree: Any, values: list[Term], i: int, j: int, ratio: Fraction) -> Step | None:
            excess = normal(ops.SUB(values[i], ops.scaled(ratio, values[j])))
            cone = [split_cone(polynomial, i, j, ratio) for polynomial in polynomials]
            return self._covered(inner, subtree, cone, [*values[:i], excess, *values[i + 1 :]])

        below = ops.RELATIONS["<"](normal(ops.SUB(values[i], ops.scaled(ratio, values[j]))), ops.ZERO)
        if not (step := context.shown(below, lambda inner: side(inner, tree["above"], values, i, j, ratio))):
            return None
        context.assume(below, step)
        if context.closed or "below" in tree:
            return context.closed or side(context, tree["below"], values, j, i, 1 / ratio)
        swapped = [values[j if k == i else i if k == j else k] for k in range(len(values))]
        return side(context, tree["above"], swapped, i, j, ratio)

    def _leaf(self, taken: Any, polynomials: list[Polynomial], values: list[Term]) -> Term:
        context, parts = polynomials[0].context(), []
        for coefficient, exponents, factor in leaf_summands(polynomials, taken):
            part = self._at(context.term(to_fmpq(coefficient), exponents), values)
            if isinstance(factor, list):
                first, second = (self._at(context.term(1, powers), values) for powers in factor[:2])
                part = ops.MUL(part, ops.power(ops.SUB(first, ops.scaled(Fraction(factor[2]), second)), 2))
            elif factor is not None:
                part = ops.MUL(part, self._constraints[factor])
            parts.append(part)
        return ops.combination((1, part) for part in parts)
