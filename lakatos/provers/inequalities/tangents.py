"""Bounds each root by a tangent line, or by a sharper rational function from Newton's method."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import Ring, as_root
from lakatos.kernel.canonical import canonical
from lakatos.kernel.rules.algebra import replaced
from lakatos.language import operators as ops
from lakatos.language.operators import DIV, MUL, SUB, number, power, summands
from lakatos.language.sorts import REAL
from lakatos.language.terms import Term, Var, substitute
from lakatos.provers.draft import Draft, Tactic
from lakatos.provers.inequalities.roots import MOST_TRIED, Root, as_pure, relabellings, shapes, total, variable_roots
from lakatos.provers.inequalities.targets import Prover, Target, factored
from lakatos.provers.samples import sign_of_term


def _newton(root: Root, guess: Term, rounds: int, is_upper: bool) -> Term:
    """After a round of Newton's method a positive guess is above the root, and the radicand over its power is below."""
    k = root.degree
    for _ in range(rounds):
        guess = DIV(ops.ADD(ops.scaled(k - 1, guess), DIV(root.raised, power(guess, k - 1))), number(k))
    return guess if is_upper or not rounds else DIV(root.raised, power(guess, k - 1))


def _by_tangents(draft: Draft, target: Target, bounds: Sequence[tuple[Root, Term, bool]], prove: Prover) -> None:
    for root, bound, is_upper in bounds:
        ring = Ring([bound])
        bound, k = canonical(factored(ring, *ring.fraction(bound))), root.degree
        larger, smaller = (bound, root.term) if is_upper else (root.term, bound)
        powers = target.about(
            SUB(power(bound, k), root.raised) if is_upper else SUB(root.raised, power(bound, k)), False
        )
        for piece in (target.about(bound, True), powers):
            draft.need(piece.aim, partial(prove, target=piece))
        cofactor = total(
            [
                ops.product([power(larger, j)] * (j > 0) + [power(smaller, e) for e in [k - 1 - j] if e])
                for j in range(k)
            ]
        )
        draft.identity(SUB(larger, smaller), DIV(powers.term, cofactor))
        simpler = canonical(replaced(target.term, root.term, bound))
        ring = Ring([slope := DIV(SUB(target.term, simpler), SUB(larger, smaller))])
        piece = target.about(factored(ring, *ring.fraction(slope)), False)
        draft.need(piece.aim, partial(prove, target=piece))
        draft.identity(simpler, SUB(target.term, MUL(piece.term, SUB(larger, smaller))))
        target = target.about(simpler)
    prove(draft, target)


def tangent_tactics(draft: Draft, target: Target, prove: Prover) -> Iterator[Tactic]:
    """Replaces each root of the largest family by a rational bound that is exact where the inequality is tightest."""
    atoms, samples = variable_roots(target.term), draft.samples
    families = [[b for b in atoms if relabellings(draft, [a, b])] for a in atoms]
    family = max(families, key=len)
    roots = [root for atom in family if (root := as_pure(draft, atom, (as_root(atom) or (atom, 1))[1]))]
    maps = relabellings(draft, family)
    if len(roots) < len(family) or not maps or not samples.size:
        return
    parts = np.array([sign * samples(part) for sign, part in summands(target.term)])
    tightest = samples.take(
        np.array([0 if abs(parts[:, 0].sum()) < 1e-9 else np.nanargmin(parts.sum(0) / np.abs(parts).sum(0))])
    )
    nudged = replaced(target.term, family[0], MUL(number(Fraction(1001, 1000)), family[0]))
    is_upper, value = bool(tightest(nudged)[0] < tightest(target.term)[0]), float(tightest(family[0])[0])
    holes = [Var.of(f"root {i}", REAL) for i in range(len(roots))]
    outline = target.term
    for atom, hole in zip(family, holes):
        outline = replaced(outline, atom, hole)
    guesses = [
        (cost, MUL(number(Fraction(value / tightest(shape)[0]).limit_denominator(100)), shape))
        for cost, shape in shapes(draft, roots[0])[:600]
        if np.isfinite(value / tightest(shape)[0])
    ]
    few, found = samples.take(np.arange(min(samples.size, 48))), 0
    for _, rounds, guess in sorted(
        ((cost + 1) * 3**rounds, rounds, i) for i, (cost, _) in enumerate(guesses) for rounds in range(3)
    ):
        check_time()
        first = _newton(roots[0], guesses[guess][1], rounds, is_upper)
        gap = SUB(first, family[0]) if is_upper else SUB(family[0], first)
        bounds = [substitute(first, m) for m in maps]
        if all(
            sign_of_term(frame, term) in (0, 1)
            for frame in (few, samples)
            for term in (gap, substitute(outline, dict(zip(holes, bounds))))
        ):
            yield partial(
                _by_tangents, target=target, bounds=[(r, b, is_upper) for r, b in zip(roots, bounds)], prove=prove
            )
            if (found := found + 1) == MOST_TRIED:
                return
