"""Identities. Mizar multiplies out polynomials by itself; divisors and known equations take steps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq_mpoly_ctx

from lakatos.arithmetic.polynomials import Polynomial, Ring, atoms_of, coefficients, to_fraction
from lakatos.kernel.canonical import ring_of
from lakatos.language import operators as ops
from lakatos.language.terms import App, Term, per_term
from lakatos.mizar.notation import QUOTIENT
from lakatos.mizar.proofs.steps import Block, Reason, Step
from lakatos.provers.assistants import Stuck

EQUALS = ops.RELATIONS["="]
Vector = Mapping[Term, Fraction]
"""A polynomial's coefficient for each monomial."""


@per_term
def vector(term: Term) -> Vector:
    ring = ring_of(term)
    return {ring.monomial(exponents): c for exponents, c in coefficients(ring.fraction(term)[0]).items()}


def polynomial(weights: Vector) -> Term:
    return ops.combination((c, monomial) for monomial, c in weights.items())


def _has_divisor(term: Term) -> bool:
    return any(isinstance(atom, App) and atom.symbol is QUOTIENT for atom in atoms_of([term]))


def _factors(term: Term) -> Counter[Term]:
    match term:
        case App("*", (left, right)):
            return _factors(left) + _factors(right)
        case App("^", (base, exponent)) if isinstance(exponent.constant, int):
            return Counter({factor: count * exponent.constant for factor, count in _factors(base).items()})
    return Counter([term if term.constant is not None else polynomial(vector(term))])


def _product(factors: Counter[Term]) -> Term:
    return ops.product(ops.power(factor, count) for factor, count in factors.items())


def _times(*factors: Term) -> Term:
    return ops.product(factors)


class _Cleared(NamedTuple):
    """`term` times the product of `divisors` is `top`, which has no quotient."""

    term: Term
    top: Term
    divisors: Counter[Term]
    reasons: tuple[Reason, ...] = ()

    @property
    def left(self) -> Term:
        return _times(self.term, _product(self.divisors))


class Algebra:
    """`nonzero` gives the reasons why a term is not zero, or raises `Stuck`. Each of `zeros` says that a term is."""

    def __init__(self, block: Block, nonzero: Callable[[Term], Step], zeros: Sequence[tuple[Term, Step]]):
        self.block, self._nonzero, self._zeros = block, nonzero, zeros
        self._done: dict[Term, _Cleared] = {}

    def equal(self, left: Term, right: Term) -> tuple[Reason, ...]:
        """The reasons with which Mizar sees that two terms are equal. Raises `Stuck`."""
        difference = ops.SUB(left, right)
        if not vector(difference):
            return ()
        cleared = self._cleared(difference)
        vanishes = self._vanishes(cleared.top)
        if cleared.divisors:
            product = self._chain(cleared.left, (cleared.top, cleared.reasons), (ops.ZERO, vanishes))
            vanishes = (product, self._nonzero(_product(cleared.divisors)), "XCMPLX_1:6")
            vanishes = (self.block.have(EQUALS(difference, ops.ZERO), *vanishes),)
        else:
            vanishes = (self._chain(difference, (cleared.top, cleared.reasons), (ops.ZERO, vanishes)),)
        return (self.block.have(EQUALS(left, right), *vanishes, "XCMPLX_1:15"),)

    def multiplied(self, term: Term) -> tuple[Term, Term, tuple[Reason, ...]]:
        """The term times its divisors, the same with no quotient, and why they are equal."""
        cleared = self._cleared(term)
        return cleared.left, cleared.top, cleared.reasons

    def ratio(self, term: Term, other: Term) -> Fraction | None:
        """The number by which `other` would have to be multiplied to be `term`."""
        first, second = self._cleared(term), self._cleared(other)
        tops = [_times(a.top, _product(b.divisors - a.divisors)) for a, b in ((first, second), (second, first))]
        ring, zeros = self._ring(*tops)
        a, b = (_divided(ring, ring.fraction(top)[0], zeros)[0] for top in tops)
        if a.is_zero() or b.is_zero():
            return None
        scale = a.leading_coefficient() / b.leading_coefficient()
        return to_fraction(scale) if a == b * scale else None

    def _chain(self, start: Term, *links: tuple[Term, tuple[Reason, ...]]) -> Step:
        kept = [link for link, before in zip(links, [start, *(term for term, _ in links)]) if link[0] is not before]
        (first, reasons), *rest = kept or links
        return self.block.add(Step(EQUALS(start, first), reasons, links=rest))

    def _cleared(self, term: Term) -> _Cleared:
        if term not in self._done:
            self._done[term] = self._clear(term) if _has_divisor(term) else _Cleared(term, term, Counter())
        return self._done[term]

    def _clear(self, term: Term) -> _Cleared:
        assert isinstance(term, App)
        if term.op == "quotient":
            return self._clear_quotient(term)
        parts = list(map(self._cleared, term.parts))
        first, last = parts[0].divisors, parts[-1].divisors
        if term.op in ("+", "-"):
            divisors = first | last
            rests = [_product(divisors - part.divisors) for part in parts]
        else:
            times = term.parts[1].constant if term.op == "^" else 1
            assert isinstance(times, int)
            divisors = first + last if term.op == "*" else Counter({f: count * times for f, count in first.items()})
            rests = [ops.ONE] * len(parts)
        regrouped = term.symbol(*(_times(part.left, rest) for part, rest in zip(parts, rests)))
        top = term.symbol(*(_times(part.top, rest) for part, rest in zip(parts, rests)))
        reasons = tuple(reason for part in parts for reason in part.reasons)
        step = self._chain(_times(term, _product(divisors)), (regrouped, ()), (top, reasons))
        return _Cleared(term, top, divisors, (step,))

    def _clear_quotient(self, term: App) -> _Cleared:
        above, below = map(self._cleared, term.parts)
        undone = self.block.have(
            EQUALS(ops.MUL(term, below.term), above.term), self._nonzero(below.term), "XCMPLX_1:87"
        )
        divisors = _factors(below.top) + above.divisors
        start, upper, lower = _times(term, _product(divisors)), _product(above.divisors), _product(below.divisors)
        if upper is lower is ops.ONE:
            step = self._chain(start, (ops.MUL(term, below.term), ()), (above.top, (undone,)))
            return _Cleared(term, above.top, divisors, (step,))
        step = self._chain(
            start,
            (_times(term, below.top, upper), ()),
            (_times(term, below.left, upper), below.reasons),
            (_times(ops.MUL(term, below.term), upper, lower), ()),
            (_times(above.term, upper, lower), (undone,)),
            (_times(above.left, lower), ()),
            (_times(above.top, lower), above.reasons),
        )
        return _Cleared(term, _times(above.top, lower), divisors, (step,))

    def _ring(self, *tops: Term) -> tuple[Ring, list[tuple[_Cleared, Step]]]:
        zeros = []
        for term, step in self._zeros:
            try:
                zeros.append((self._cleared(term), step))
            except Stuck:
                continue
        # The deepest atoms come first, so that division takes out the square of a root, not its radicand.
        atoms = atoms_of([*tops, *(zero.top for zero, _ in zeros)])
        return Ring(sorted(atoms, key=lambda atom: -atom.depth)), zeros

    def _vanishes(self, top: Term) -> tuple[Reason, ...]:
        ring, zeros = self._ring(top)
        value = ring.fraction(top)[0]
        if value.is_zero():
            return ()
        for order in (zeros, zeros[::-1], *([zero] for zero in zeros)):
            rest, multiples = _divided(ring, value, order)
            if rest.is_zero():
                used = [(ring.term(m), zero, step) for m, (zero, step) in zip(multiples, order) if not m.is_zero()]
                break
        else:
            raise Stuck
        spread = ops.combination((1, ops.MUL(multiple, zero.top)) for multiple, zero, _ in used)
        zeroed = ops.combination((1, ops.MUL(multiple, ops.ZERO)) for multiple, _, _ in used)
        reasons = tuple(self._cleared_zero(zero, step) for _, zero, step in used)
        return (self._chain(top, (spread, ()), (zeroed, reasons), (ops.ZERO, ())),)

    def _cleared_zero(self, zero: _Cleared, step: Step) -> Step:
        if zero.top is zero.term:
            return step
        nothing = ops.MUL(ops.ZERO, _product(zero.divisors))
        return self._chain(zero.top, (zero.left, zero.reasons), (nothing, (step,)), (ops.ZERO, ()))


def _divided(ring: Ring, value: Polynomial, zeros: Sequence[tuple[_Cleared, Step]]) -> tuple[Polynomial, list[Any]]:
    """The remainder and the quotients, in lexicographic order."""
    ordered = fmpq_mpoly_ctx.get(ring.context.names(), "lex")
    rest, multiples = ordered.from_dict(value.to_dict()), []
    for zero, _ in zeros:
        divisor = ordered.from_dict(ring.fraction(zero.top)[0].to_dict())
        multiple, rest = (divisor, rest) if divisor.is_zero() else divmod(rest, divisor)
        multiples.append(multiple)
    return rest, multiples
