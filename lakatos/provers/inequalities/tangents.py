"""Bounds a sum of roots by Hölder's inequality (Cauchy-Schwarz, for square roots), or each root by a tangent line.

The weights are guessed from a family of simple ones, and kept if the bound that they give holds at the samples.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import Ring, as_root, atoms_of
from lakatos.kernel.canonical import canonical, expanded
from lakatos.kernel.context import Rejected
from lakatos.kernel.rules.algebra import replaced
from lakatos.language import operators as ops
from lakatos.language.operators import DIV, MUL, ONE, SUB, ZERO, compare, number, power, summands
from lakatos.language.sorts import REAL
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Term, Var, substitute
from lakatos.provers.draft import Draft, Tactic
from lakatos.provers.inequalities.squaring import reduced
from lakatos.provers.inequalities.targets import Prover, Target, factored
from lakatos.provers.samples import TOLERANCE, sign_of_term
from lakatos.verifiers.numeric.vectorised import Frame

_MOST_TRIED = 3


class _Root(NamedTuple):
    """A term that is not negative, and whose power of this degree has no root in it."""

    term: Term
    degree: int
    raised: Term


def _total(terms: Sequence[Term]) -> Term:
    return ops.combination((1, term) for term in terms)


def variable_roots(term: Term) -> list[Term]:
    return [atom for atom in atoms_of([term]) if as_root(atom) and atom.free]


def _as_pure(draft: Draft, term: Term, degree: int) -> _Root | None:
    raised = reduced(draft, power(term, degree))
    ring = Ring([raised])
    return None if any(map(as_root, ring.atoms)) else _Root(term, degree, factored(ring, *ring.fraction(raised)))


def _spread(x: Term, v: Term, degree: int) -> Term:
    """x^k - k*x*v^(k-1) + (k-1)*v^k, as a square times a sum with positive coefficients."""
    rest = ops.combination(
        (j + 1, ops.product([power(x, e) for e in [degree - 2 - j] if e] + [power(v, j)] * (j > 0)))
        for j in range(degree - 1)
    )
    return ops.product([power(SUB(x, v), 2), rest])


def _hoelder(xs: Sequence[Term], ws: Sequence[Term], degree: int, is_upper: bool) -> Term:
    """A bound on (sum of xs)^degree that holds for any positive weights."""
    if is_upper:
        return MUL(_total([DIV(x, power(w, degree - 1)) for x, w in zip(xs, ws)]), power(_total(ws), degree - 1))
    return DIV(power(_total(ws), degree + 1), _total([DIV(power(w, degree + 1), x) for x, w in zip(xs, ws)]))


def _hoelder_lemma(draft: Draft, count: int, degree: int, is_upper: bool) -> str | None:
    xs, ws = ([Var.of(f"{stem}{i + 1}", REAL) for i in range(count)] for stem in "xw")
    t, s, w = Var.of("t", REAL), _total(xs), _total(ws)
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
            inner.identity(SUB(bound, power(s, degree)), _total(gaps))
        else:
            gaps = [DIV(_spread(v, x, degree + 1), power(x, degree)) for x, v in zip(xs, shares)]
            inner.identity(SUB(bound, power(s, degree)), ops.NEG(DIV(MUL(bound, _total(gaps)), s)))
        cofactor = _total(
            [ops.product([power(s, j)] * (j > 0) + [power(t, e) for e in [degree - 1 - j] if e]) for j in range(degree)]
        )
        inner.identity(powers, MUL(SUB(s, t), cofactor))
        inner.identity(SUB(bound, power(t, degree)), ops.ADD(SUB(bound, power(s, degree)), powers))

    return draft.lemma(goal, prove)


def _relabellings(draft: Draft, terms: Sequence[Term]) -> list[dict[Var, Term]] | None:
    """For each term, a permutation of the variables that turns the first into it; cyclic ones are preferred."""
    variables = list(draft.samples.columns)
    probe = Frame({v: np.array([1.3, 0.4]) + 0.17 * i * (1 + i / 7) for i, v in enumerate(variables)}, 2)
    orders = [variables[i:] + variables[:i] for i in range(len(variables))]
    orders += list(map(list, itertools.permutations(variables))) if len(variables) <= 4 else []
    maps: list[dict[Var, Term]] = [dict(zip(variables, order)) for order in orders]
    found = [
        next((m for m in maps if np.allclose(probe(substitute(terms[0], m)), probe(term), rtol=1e-9)), None)
        for term in terms
    ]
    return None if None in found else [m for m in found if m is not None]


def _shapes(draft: Draft, root: _Root) -> list[tuple[int, Term]]:
    """Positive terms that might be roughly proportional to the root, each with its cost: a measure of its degree."""
    ring = Ring([root.raised])
    top, bottom = ring.fraction(root.raised)
    options: list[list[tuple[int, Term]]] = []
    for factor, count in [*top.factor()[1], *((f, -c) for f, c in bottom.factor()[1])]:
        term, share = ring.term(factor), Fraction(int(count), root.degree)
        exponents = {0, math.floor(share), math.ceil(share), int(count)} if draft.signs(term) == {1} else {0}
        options.append(
            [
                (abs(e) * int(factor.total_degree()) * (1 + (len(factor) > 1)), power(term, e) if e else ONE)
                for e in sorted(exponents)
            ]
        )
    products = [
        (sum(cost for cost, _ in chosen), ops.product(term for _, term in chosen))
        for chosen in itertools.islice(itertools.product(*options), 200)
    ]
    atoms: list[Term] = [v for v in draft.samples.columns if -1 not in draft.signs(v)][:4]
    forms = [(0, ONE)]
    for basis, cost in (
        ([*atoms, ONE], 2),
        (
            [_total([power(a, 2) for a in group]) for group in (atoms[:1], atoms[1:2], atoms[2:])]
            + [_total([MUL(a, b) for a, b in itertools.combinations(atoms, 2)])],
            4,
        ),
    ):
        for weights in itertools.product(range(4 if len(basis) < 5 and cost == 2 else 3), repeat=len(basis)):
            form = expanded(ops.combination(zip(weights, basis)))
            if math.gcd(*weights) == 1 and form.free and draft.signs(form) == {1}:
                price = cost - (sum(map(bool, weights)) == 1)
                forms += [(price, form), (price, power(form, -1))] + [(2 * price, power(form, 2))] * (cost == 2)
    shapes = ((a + b, ops.product([product, form])) for a, product in products for b, form in forms)
    return sorted(shapes, key=lambda shape: shape[0])


def _by_hoelder(
    draft: Draft,
    target: Target,
    roots: Sequence[_Root],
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
        draft.need(compare(other, ">", ZERO), lambda inner: inner.identity(target.term, SUB(_total(terms), other)))
    if name := _hoelder_lemma(draft, len(roots), degree, is_upper):
        draft.step("use", fact=name, values=[*terms, *weights, other])
        sides = [
            (power(other, degree), _hoelder(xs, weights, degree, is_upper))
            for xs in ([r.raised for r in roots], [power(t, degree) for t in terms])
        ]
        simpler, known = (SUB(*pair) if is_upper else SUB(*pair[::-1]) for pair in sides)
        draft.identity(simpler, known)
        prove(draft, target.about(simpler))


def _hoelder_tactics(draft: Draft, target: Target, prove: Prover) -> Iterator[Tactic]:
    parts = [
        (
            sign * (sign_of_term(draft.samples, term) or 0),
            term if sign_of_term(draft.samples, term) == 1 else ops.NEG(term),
            sign,
            term,
        )
        for sign, term in _distributed(target.term)
    ]
    for side in (-1, 1):
        chosen = [part for part in parts if part[0] == side and variable_roots(part[1])]
        degree = math.lcm(*((as_root(atom) or (atom, 1))[1] for part in chosen for atom in atoms_of([part[1]])))
        roots = (
            [root for part in chosen if (root := _as_pure(draft, canonical(part[1]), degree))]
            if 1 < degree <= 4
            else []
        )
        if len(roots) < max(len(chosen), 2) or target.is_strict:
            continue
        other = ops.combination(
            (-side * sign, term) for *head, sign, term in parts if (*head, sign, term) not in chosen
        )
        maps = _relabellings(draft, [root.term for root in roots])
        families = (
            ([substitute(shape, m) for m in maps] for _, shape in _shapes(draft, roots[0]))
            if maps
            else iter([[ONE] * len(roots)])
        )
        samples = draft.samples
        raised, limit = np.array([samples(root.raised) for root in roots]), samples(other) ** degree
        found = 0
        for weights in _holding(samples, families, raised, limit, degree, side < 0):
            yield partial(
                _by_hoelder, target=target, roots=roots, weights=weights, other=other, is_upper=side < 0, prove=prove
            )
            if (found := found + 1) == _MOST_TRIED:
                break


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


def _newton(root: _Root, guess: Term, rounds: int, is_upper: bool) -> Term:
    """After a round of Newton's method a positive guess is above the root, and the radicand over its power is below."""
    k = root.degree
    for _ in range(rounds):
        guess = DIV(ops.ADD(ops.scaled(k - 1, guess), DIV(root.raised, power(guess, k - 1))), number(k))
    return guess if is_upper or not rounds else DIV(root.raised, power(guess, k - 1))


def _by_tangents(draft: Draft, target: Target, bounds: Sequence[tuple[_Root, Term, bool]], prove: Prover) -> None:
    for root, bound, is_upper in bounds:
        ring = Ring([bound])
        bound, k = canonical(factored(ring, *ring.fraction(bound))), root.degree
        larger, smaller = (bound, root.term) if is_upper else (root.term, bound)
        powers = target.about(
            SUB(power(bound, k), root.raised) if is_upper else SUB(root.raised, power(bound, k)), False
        )
        for piece in (target.about(bound, True), powers):
            draft.need(piece.aim, partial(prove, target=piece))
        cofactor = _total(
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


def _tangent_tactics(draft: Draft, target: Target, prove: Prover) -> Iterator[Tactic]:
    """Each root of the largest family is replaced by a rational bound that is exact where the inequality is tightest."""
    atoms, samples = variable_roots(target.term), draft.samples
    families = [[b for b in atoms if _relabellings(draft, [a, b])] for a in atoms]
    family = max(families, key=len)
    roots = [root for atom in family if (root := _as_pure(draft, atom, (as_root(atom) or (atom, 1))[1]))]
    maps = _relabellings(draft, family)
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
        for cost, shape in _shapes(draft, roots[0])[:600]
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
            if (found := found + 1) == _MOST_TRIED:
                return


def ways_to_bound_roots(draft: Draft, target: Target, prove: Prover) -> Iterator[Tactic]:
    if not (draft.samples.size and target.term.free <= draft.samples.columns.keys()):
        raise Rejected("there are no samples to choose weights by")
    for pair in itertools.zip_longest(_hoelder_tactics(draft, target, prove), _tangent_tactics(draft, target, prove)):
        yield from filter(None, pair)
