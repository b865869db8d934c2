"""Takes an inequality apart (cases, denominators, factors, roots, constraints) down to one of the basic methods."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lakatos.arithmetic.polynomials import Polynomial, Ring, as_root, atoms_of, divisors_in, to_fraction
from lakatos.kernel.context import Rejected
from lakatos.kernel.rules.algebra import real_roots
from lakatos.language import operators as ops
from lakatos.language.terms import Term
from lakatos.provers.draft import Draft, Tactic, by_identity, by_solver
from lakatos.provers.inequalities.cases import refute_with
from lakatos.provers.inequalities.charts import charts, prove_in_chart
from lakatos.provers.inequalities.hoelder import hoelder_tactics
from lakatos.provers.inequalities.homogenising import ways_to_remove_a_constraint
from lakatos.provers.inequalities.means import by_means
from lakatos.provers.inequalities.roots import variable_roots
from lakatos.provers.inequalities.squares import by_squares
from lakatos.provers.inequalities.squaring import without_root
from lakatos.provers.inequalities.symmetric import by_pqr
from lakatos.provers.inequalities.tangents import tangent_tactics
from lakatos.provers.inequalities.targets import Target, factored
from lakatos.provers.samples import is_negative_somewhere, sign_of_polynomial, sign_of_term

_MOST_SIGN_CASES = 3


def _sign(draft: Draft, ring: Ring, target: Target, factor: Polynomial, is_strict: bool) -> int | None:
    """The sign that a factor can be shown to keep, if any."""
    term = ring.term(factor)
    known = draft.signs(term)
    guess = 1 if -1 not in known else -1 if 1 not in known else sign_of_polynomial(draft.samples, ring, factor)
    if not guess:
        return None
    piece = target.about(ring.term(factor * guess), is_strict)
    if is_strict and len(draft.signs(piece.term)) > 1:
        # A factor of a divisor is not zero, which is easier to see than that it is positive.
        for divisor in divisors_in(target.term):
            quotient, remainder = divmod(ring.fraction(divisor)[0], factor)
            if remainder.is_zero() and 0 in draft.signs(piece.term):
                cofactor = factored(ring, quotient, ring.fraction(divisor)[1])
                draft.have(ops.compare(term, "!=", ops.ZERO), by_identity(divisor, ops.MUL(term, cofactor)))
        piece = piece.about(piece.term, 0 in draft.signs(piece.term))
    return guess if draft.have(piece.aim, partial(prove, target=piece), 0.4) else None


def _by_factors(draft: Draft, target: Target) -> bool:
    """Sets aside the denominator and the factors of known sign. False if there is nothing to set aside."""
    ring = Ring([target.term], under_roots=True)
    top, bottom = ring.fraction(target.term)
    top, more = ring.reduced(top, real_roots(draft.context, ring))
    if top.is_zero():
        draft.identity(target.term, ops.ZERO)
        return True
    common = top.gcd(bottom * more)
    (content, above), (divisor, below) = (top / common).factor(), (bottom * more / common).factor()
    is_bare = not (below or divisors_in(target.term)) and top == ring.fraction(target.term)[0]
    if is_bare and [count for _, count in above] == [1]:
        return False
    # The largest odd factor is kept, and so is any other whose sign cannot be shown.
    odd = [factor for factor, count in above if count % 2]
    largest = max(odd, key=lambda factor: (factor.total_degree(), len(factor)), default=None)
    main, aside = ring.constant(1 if content / divisor > 0 else -1), list[Term]()
    for factor, count in [*above, *((factor, -count) for factor, count in below)]:
        is_strict = count < 0 or target.is_strict
        needs_sign = factor is not largest and (count % 2 or is_strict)
        sign = _sign(draft, ring, target, factor, is_strict) if needs_sign else None
        if count % 2:
            main *= sign or factor
        if exponent := int(count - (count % 2 and not sign)):
            aside.append(ops.power(ring.term(factor * (sign or 1)), exponent))
    core = target.about(ring.term(main))
    if draft.have(core.aim, partial(_prove_polynomial, target=core)):
        draft.identity(target.term, ops.product([ops.number(abs(to_fraction(content / divisor))), *aside, core.term]))
    return True


def _cleared(draft: Draft, ring: Ring, terms: tuple[Term, ...]) -> Iterator[Term]:
    """The constraints as polynomials, where their denominators have an evident sign."""
    for term in terms:
        top, bottom = ring.fraction(term)
        signs = draft.signs(denominator := factored(ring, bottom))
        if not divisors_in(term):
            yield term
        elif len(signs) == 1 and not top.is_constant():
            draft.identity(new := ring.term(top * min(signs)), ops.MUL(term, ops.scaled(min(signs), denominator)))
            yield new


def _prove_polynomial(draft: Draft, target: Target) -> None:
    if draft.is_closed or sign_of_term(draft.samples, target.term) == -1:
        return
    if roots := [atom for atom in atoms_of([target.term]) if as_root(atom)]:
        inner_first = sorted(roots, key=lambda root: (not root.free, -root.depth))
        if draft.first_of(
            (
                partial(without_root, target=target, root=root, prove=prove)
                for root in inner_first[:2]
                if len(roots) <= 3
            ),
            0.8,
        ):
            return
    target = target.relevant()
    target = replace(
        target, nonnegative=tuple(term for term in target.nonnegative if not any(map(as_root, atoms_of([term]))))
    )
    ring = Ring(sorted(atoms_of([target.term, *target.nonnegative, *target.zero]), key=str))
    if not ring.atoms or len(ring.atoms) > 12:
        return
    target = replace(
        target,
        nonnegative=tuple(_cleared(draft, ring, target.nonnegative)),
        zero=tuple(_cleared(draft, ring, target.zero)),
    )
    ranges = [draft.context.ranges.of(atom) for atom in ring.atoms]
    constraints = [found for term in target.nonnegative if (found := ring.polynomial(term))]
    if target.zero or not is_negative_somewhere(ranges, ring.fraction(target.term)[0], constraints):
        draft.first_of(_methods(draft, ring, target), 0.4)


def _methods(draft: Draft, ring: Ring, target: Target) -> Iterator[Tactic]:
    own = Ring(sorted(atoms_of([target.term]), key=str))
    unbounded = [atom for atom in own.atoms if draft.context.ranges.of(atom)[:2] == (-float("inf"), float("inf"))]
    squares = [partial(by_squares, ring=ring, target=target, lift=lift) for lift in (0, 1)]
    yield by_identity(target.term, own.term(own.fraction(target.term)[0]))
    yield partial(by_means, target=target)
    for chart in charts(draft, own, target) if own.atoms else ():
        yield partial(prove_in_chart, ring=own, target=target, chart=chart, is_constrained=False)
    yield from ways_to_remove_a_constraint(ring, target, prove)
    for chart, lift in ((chart, lift) for lift in (0, 1) for chart in list(charts(draft, ring, target))[:1]):
        yield partial(prove_in_chart, ring=ring, target=target, chart=chart, is_constrained=True, lift=lift)
    yield squares[0]
    if target.zero and len(ring.atoms) == 3 and not draft.effort.in_pqr:
        yield partial(by_pqr, ring=ring, target=target, prove=prove, finish=_in_pqr)
    if 0 < len(unbounded) <= _MOST_SIGN_CASES:
        yield partial(
            Draft.by_cases, case=ops.compare(unbounded[0], "<", ops.ZERO), tactic=partial(prove, target=target)
        )
    yield squares[1]
    if len(ring.atoms) == 3 and not draft.effort.in_pqr:
        yield partial(by_pqr, ring=ring, target=target, prove=prove, finish=by_solver, is_sharp=True)


def _in_pqr(draft: Draft) -> None:
    draft.effort.in_pqr = True
    try:
        refute(draft)
    finally:
        draft.effort.in_pqr = False


def _ways_to_bound_roots(draft: Draft, target: Target) -> Iterator[Tactic]:
    if not (draft.samples.size and target.term.free <= draft.samples.columns.keys()):
        raise Rejected("there are no samples to choose weights by")
    for pair in itertools.zip_longest(hoelder_tactics(draft, target, prove), tangent_tactics(draft, target, prove)):
        yield from filter(None, pair)


def prove(draft: Draft, target: Target) -> None:
    """Shows that the target's term is not negative, or that it is positive."""
    if draft.is_closed or sign_of_term(draft.samples, target.term) == -1:
        return
    if not draft.context.ranges.is_regular(target.term):
        for divisor in divisors_in(target.term):
            sign = sign_of_term(draft.samples, divisor) or 1
            piece = target.about(ops.scaled(sign, divisor), True)
            if 0 in draft.signs(divisor):
                draft.need(piece.aim, partial(prove, target=piece))
    roots, exactly = variable_roots(target.term), partial(_prove_rational, target=target)
    # Squaring loses nothing, but with three roots or more it seldom ends, so bounds on them come first.
    if len(roots) <= 2:
        draft.attempt(exactly, (1, 0.7, 0.4)[len(roots)])
    if roots:
        draft.first_of(_ways_to_bound_roots(draft, target), 0.6)
    if len(roots) > 2:
        draft.attempt(exactly)


def _prove_rational(draft: Draft, target: Target) -> None:
    if not _by_factors(draft, target):
        _prove_polynomial(draft, target)


def refute(draft: Draft) -> None:
    refute_with(draft, prove)
