"""Bounds a sum of roots by Hölder's inequality, which for square roots is Cauchy and Schwarz's.

The weights are guessed from a family of simple ones, and kept if the bound that they give holds at the samples.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import as_root, atoms_of
from lakatos.kernel.canonical import canonical
from lakatos.language import operators as ops
from lakatos.language.operators import DIV, MUL, ONE, SUB, ZERO, compare, power, summands
from lakatos.language.sorts import REAL
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Term, Var, substitute
from lakatos.provers.draft import Draft, Tactic, by_identity
from lakatos.provers.inequalities.roots import (
    MOST_TRIED,
    Root,
    as_pure,
    cofactor,
    monomial,
    relabellings,
    shapes,
    total,
    variable_roots,
)
from lakatos.provers.inequalities.targets import Prover, Target
from lakatos.provers.samples import TOLERANCE, sign_of_term
from lakatos.verifiers.numeric.vectorised import Frame

_MAX_DEGREE = 4


def _spread(x: Term, v: Term, degree: int) -> Term:
    """x^k - k*x*v^(k-1) + (k-1)*v^k, as a square times a sum with positive coefficients."""
    rest = ops.combination((j + 1, monomial((x, degree - 2 - j), (v, j))) for j in range(degree - 1))
    return ops.product([power(SUB(x, v), 2), rest])


def _hoelder(xs: Sequence[Term], ws: Sequence[Term], degree: int, is_upper: bool) -> Term:
    """A bound on (sum of xs)^degree that holds for any positive weights."""
    if is_upper:
        return MUL(total([DIV(x, power(w, degree - 1)) for x, w in zip(xs, ws)]), power(total(ws), degree - 1))
    return DIV(power(total(ws), degree + 1), total([DIV(power(w, degree + 1), x) for x, w in zip(xs, ws)]))


def _hoelder_lemma(draft: Draft, count: int, degree: int, is_upper: bool) -> str | None:
    xs, ws = ([Var.of(f"{stem}{i + 1}", REAL) for i in range(count)] for stem in "xw")
    t, s, w = Var.of("t", REAL), total(xs), total(ws)
    bound = _hoelder([power(x, degree) for x in xs], ws, degree, is_upper)
    positive = [compare(x, ">=" if is_upper else ">", ZERO) for x in xs] + [compare(weight, ">", ZERO) for weight in ws]
    powers = SUB(power(s, degree), power(t, degree))
    goal = Goal(
        (*xs, *ws, t),
        (*positive, compare(t, ">=", ZERO), compare(s, ">" if is_upper else "<", t)),
        compare(bound, ">" if is_upper else "<", power(t, degree)),
    )

    def prove(inner: Draft) -> None:
        shares = [DIV(MUL(s, weight), w) for weight in ws]
        if is_upper:
            gaps = [
                MUL(_spread(x, v, degree), power(DIV(w, weight), degree - 1)) for x, v, weight in zip(xs, shares, ws)
            ]
            inner.identity(SUB(bound, power(s, degree)), total(gaps))
        else:
            gaps = [DIV(_spread(v, x, degree + 1), power(x, degree)) for x, v in zip(xs, shares)]
            inner.identity(SUB(bound, power(s, degree)), ops.NEG(DIV(MUL(bound, total(gaps)), s)))
        inner.identity(powers, MUL(SUB(s, t), cofactor(s, t, degree)))
        inner.identity(SUB(bound, power(t, degree)), ops.ADD(SUB(bound, power(s, degree)), powers))

    return draft.lemma(goal, prove)


def _by_hoelder(
    draft: Draft,
    target: Target,
    roots: Sequence[Root],
    weights: Sequence[Term],
    other: Term,
    is_upper: bool,
    prove: Prover,
) -> None:
    degree, terms = roots[0].degree, [root.term for root in roots]
    for piece in [
        *(target.about(term, not is_upper) for term in terms),
        *([target.about(other, False)] if is_upper else []),
    ]:
        draft.need(piece.aim, partial(prove, target=piece))
    if not is_upper:
        for root in roots:
            draft.identity(root.raised, power(root.term, degree))
        draft.need(compare(other, ">", ZERO), by_identity(target.term, SUB(total(terms), other)))
    if name := _hoelder_lemma(draft, len(roots), degree, is_upper):
        draft.step("use", fact=name, values=[*terms, *weights, other])
        sides = [
            (power(other, degree), _hoelder(xs, weights, degree, is_upper))
            for xs in ([r.raised for r in roots], [power(t, degree) for t in terms])
        ]
        simpler, known = (SUB(*pair) if is_upper else SUB(*pair[::-1]) for pair in sides)
        draft.identity(simpler, known)
        prove(draft, target.about(simpler))


def hoelder_tactics(draft: Draft, target: Target, prove: Prover) -> Iterator[Tactic]:
    """The roots that are taken away need an upper bound; those that are added, a lower one."""
    samples = draft.samples
    parts = [(sign, term, sign_of_term(samples, term) or 0) for sign, term in _distributed(target.term)]
    for side in () if target.is_strict else (-1, 1):
        chosen = [(sign, term, own) for sign, term, own in parts if sign * own == side and variable_roots(term)]
        sizes = [canonical(term if own == 1 else ops.NEG(term)) for _, term, own in chosen]
        degree = math.lcm(*(root[1] for atom in atoms_of(sizes) if (root := as_root(atom))))
        roots = [pure for size in sizes if degree <= _MAX_DEGREE and (pure := as_pure(draft, size, degree))]
        if len(roots) < max(len(chosen), 2):
            continue
        other = ops.combination((-side * sign, term) for sign, term, own in parts if (sign, term, own) not in chosen)
        maps = relabellings(draft, sizes)
        guesses = shapes(draft, roots[0]) if maps else [(0, ONE)]
        families = ([substitute(shape, m) for m in maps or [{}] * len(roots)] for _, shape in guesses)
        raised, limit = np.array([samples(root.raised) for root in roots]), samples(other) ** degree
        bounded = partial(_by_hoelder, target=target, roots=roots, other=other, is_upper=side < 0, prove=prove)
        for weights in itertools.islice(_holding(samples, families, raised, limit, degree, side < 0), MOST_TRIED):
            yield partial(bounded, weights=weights)


def _holding(
    samples: Frame, families: Iterator[list[Term]], raised: np.ndarray, limit: np.ndarray, degree: int, is_upper: bool
) -> Iterator[list[Term]]:
    few = samples.take(np.arange(min(samples.size, 48)))
    seen = set()
    for weights in families:
        check_time()
        for frame in (few, samples):
            w, f, t = np.array([frame(weight) for weight in weights]), raised[:, : frame.size], limit[: frame.size]
            with np.errstate(all="ignore"):
                ratio = (
                    (f / w ** (degree - 1)).sum(0) * w.sum(0) ** (degree - 1) / t
                    if is_upper
                    else t * (w ** (degree + 1) / f).sum(0) / w.sum(0) ** (degree + 1)
                )
            if (ratio > 1 + TOLERANCE).any():
                break
        else:
            if (fingerprint := round(float(np.nansum(ratio)), 7)) not in seen:
                seen.add(fingerprint)
                yield weights


def _distributed(term: Term) -> list[tuple[int, Term]]:
    """The summands, with products multiplied out over sums of roots."""
    found = []
    for sign, part in summands(term):
        factors = ops.operands("*", part)
        inner = next((f for f in factors if isinstance(f, App) and f.op in "+-" and len(variable_roots(f)) > 1), None)
        rest = [factor for factor in factors if factor is not inner]
        found += [(sign * s, ops.product([*rest, t])) for s, t in _distributed(inner)] if inner else [(sign, part)]
    return found
