"""Bounds each root by a tangent line, or by a sharper rational function from Newton's method."""

from __future__ import annotations

import itertools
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
from lakatos.language.terms import Term, substitute
from lakatos.provers.draft import Draft, Tactic
from lakatos.provers.inequalities.roots import MOST_TRIED, Root, as_pure, cofactor, relabellings, shapes, variable_roots
from lakatos.provers.inequalities.targets import Prover, Target, factored
from lakatos.provers.samples import sign_of_term
from lakatos.verifiers.numeric.vectorised import Frame

_MOST_SHAPES = 600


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
        draft.identity(SUB(larger, smaller), DIV(powers.term, cofactor(larger, smaller, k)))
        simpler = canonical(replaced(target.term, root.term, bound))
        ring = Ring([slope := DIV(SUB(target.term, simpler), SUB(larger, smaller))])
        piece = target.about(factored(ring, *ring.fraction(slope)), False)
        draft.need(piece.aim, partial(prove, target=piece))
        draft.identity(simpler, SUB(target.term, MUL(piece.term, SUB(larger, smaller))))
        target = target.about(simpler)
    prove(draft, target)


def _tightest(samples: Frame, term: Term) -> Frame:
    """The sample at which the term is nearest to zero. The first, with all its coordinates equal, is preferred."""
    parts = np.array([sign * samples(part) for sign, part in summands(term)])
    margins = np.nan_to_num(parts.sum(0) / np.abs(parts).sum(0), nan=1)
    return samples.take(np.array([0 if abs(margins[0]) < 1e-9 else margins.argmin()]))


def _bounds(draft: Draft, root: Root, tightest: Frame, is_upper: bool) -> Iterator[Term]:
    """Rational functions that equal the root at the tightest sample, the simplest first."""
    scales = (
        (cost, shape, tightest(root.term)[0] / tightest(shape)[0]) for cost, shape in shapes(draft, root)[:_MOST_SHAPES]
    )
    guesses = [
        (cost, MUL(number(Fraction(scale).limit_denominator(100)), shape))
        for cost, shape, scale in scales
        if np.isfinite(scale)
    ]
    tries = [((cost + 1) * 3**rounds, rounds, guess) for cost, guess in guesses for rounds in range(3)]
    return (_newton(root, guess, rounds, is_upper) for _, rounds, guess in sorted(tries, key=lambda item: item[:2]))


def tangent_tactics(draft: Draft, target: Target, prove: Prover) -> Iterator[Tactic]:
    """Replaces each root of the largest family by a rational bound that is exact where the inequality is tightest."""
    atoms, samples = variable_roots(target.term), draft.samples
    family = max(([b for b in atoms if relabellings(draft, [a, b])] for a in atoms), key=len)
    roots = [root for atom in family if (root := as_pure(draft, atom, (as_root(atom) or (atom, 1))[1]))]
    maps = relabellings(draft, family)
    if not (maps and len(roots) == len(family)):
        return
    tightest, few = _tightest(samples, target.term), samples.take(np.arange(min(samples.size, 48)))
    nudged = replaced(target.term, family[0], MUL(number(Fraction(1001, 1000)), family[0]))
    is_upper = bool(tightest(nudged)[0] < tightest(target.term)[0])

    def suffices(bound: Term) -> bool:
        check_time()
        gap, weaker = SUB(bound, family[0]) if is_upper else SUB(family[0], bound), target.term
        for atom, relabelling in zip(family, maps):
            weaker = replaced(weaker, atom, substitute(bound, relabelling))
        return all(sign_of_term(frame, term) in (0, 1) for frame in (few, samples) for term in (gap, weaker))

    for bound in itertools.islice(filter(suffices, _bounds(draft, roots[0], tightest, is_upper)), MOST_TRIED):
        bounds = [(root, substitute(bound, relabelling), is_upper) for root, relabelling in zip(roots, maps)]
        yield partial(_by_tangents, target=target, bounds=bounds, prove=prove)
