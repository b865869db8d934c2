"""Proves two terms equal as rational functions, modulo terms that are zero.

Lean is left with an identity of polynomials. Denominators are cleared by the lemmas `frac_…`, whose numerators it
infers and we compute alongside, and the multiples of the zeros are spelled out.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import Polynomial, Ring, atoms_of, times
from lakatos.language import operators as ops
from lakatos.language.terms import App, Term, Var
from lakatos.lean.proofs.forms import content, factored, has_division, written
from lakatos.lean.proofs.script import apply
from lakatos.lean.proofs.signed import Sign
from lakatos.provers.assistants import Stuck

if TYPE_CHECKING:
    from lakatos.lean.proofs.facts import Facts

ALGEBRA = "by ring_identity"
_MOST_DIVISIONS = 300
_MOST_TERMS = 3000


class Zero(NamedTuple):
    term: Term
    proof: str
    atom: Term | None = None
    """What it removes. With none, what is left must be a multiple of it."""


class _Fraction(NamedTuple):
    top: Polynomial
    bottom: Polynomial
    proof: str


def removable(term: Term, preferred: Term) -> Term | None:
    """The atom to remove with a term that is zero."""
    ring = Ring([term])
    degrees = dict(zip(ring.atoms, ring.fraction(term)[0].degrees()))
    liked = atoms_of([preferred])
    atoms = (atom for atom, degree in degrees.items() if degree > 0)
    return min(atoms, key=lambda a: (a not in liked, isinstance(a, Var), degrees[a], -a.size), default=None)


def equality(facts: Facts, left: Term, right: Term, zeros: Sequence[Zero] = ()) -> str:
    if left is right:
        return "rfl"
    zeros = [*facts.relations([left, right, *(zero.term for zero in zeros)]), *zeros]
    return _Identity(facts, Ring([left, right, *(zero.term for zero in zeros)]), zeros).prove(left, right)


class _Identity:
    def __init__(self, facts: Facts, ring: Ring, zeros: Sequence[Zero]):
        self.facts, self.ring, self.zeros = facts, ring, zeros

    def prove(self, left: Term, right: Term) -> str:
        x, y = self.fraction(left), self.fraction(right)
        if not (has_division(left) or has_division(right)):
            return self.vanishing(x.top - y.top)
        for a, b, turn in ((x, y, "{}"), (y, x, "Eq.symm ({})")):
            quotient, rest = divmod(a.bottom, b.bottom)
            if rest.is_zero() and not b.bottom.is_constant():
                n = content(quotient).denominator
                numerators = self.vanishing(a.top * n - times(b.top, quotient * n))
                factor = self.text(quotient * n)
                return turn.format(apply("eq_of_frac_dvd", a.proof, b.proof, str(n), factor, ALGEBRA, numerators))
        return apply("eq_of_frac", x.proof, y.proof, self.vanishing(times(x.top, y.bottom) - times(y.top, x.bottom)))

    def text(self, polynomial: Polynomial) -> str:
        spellings = (written(self.ring, polynomial), factored(self.ring, polynomial))
        return self.facts.text(min(spellings, key=lambda term: term.size))

    def fraction(self, term: Term) -> _Fraction:
        found = self._fraction(term)
        if len(found.top) + len(found.bottom) > _MOST_TERMS:
            raise Stuck
        return found

    def _fraction(self, term: Term) -> _Fraction:
        if not has_division(term):
            return _Fraction(self.ring.fraction(term)[0], self.ring.one, "frac")
        assert isinstance(term, App)
        a, b, first = self.fraction(term.parts[0])
        if term.op == "neg":
            return _Fraction(-a, b, apply("frac_neg", first))
        if term.op == "^":
            return _Fraction(a ** term.parts[1].constant, b ** term.parts[1].constant, apply("frac_pow", first))
        c, d, second = self.fraction(term.parts[1])
        if term.op == "*":
            return _Fraction(times(a, c), times(b, d), apply("frac_mul", first, second))
        if term.op == "/":
            proof = apply("frac_div", first, second, self.facts.divisor(term.parts[1]))
            return _Fraction(times(a, d), times(b, c), proof)
        lemma, sign = ("frac_add", 1) if term.op == "+" else ("frac_sub", -1)
        if (common := b.gcd(d)).is_constant():
            return _Fraction(times(a, d) + times(c, b) * sign, times(b, d), apply(lemma, first, second))
        common = common * content(common).denominator / content(common).numerator
        u, v = b / common, d / common
        proof = apply(f"{lemma}_common", first, second, *map(self.text, (common, u, v)), ALGEBRA, ALGEBRA)
        return _Fraction(times(a, v) + times(c, u) * sign, times(b, v), proof)

    def vanishing(self, rest: Polynomial) -> str:
        """That two polynomials are equal, given their difference."""
        if rest.is_zero():
            return ALGEBRA
        cleared = [self.fraction(zero.term) for zero in self.zeros]
        multiples, multipliers = self._divided(rest, [found.top for found in cleared])
        n = math.lcm(*(content(multiple).denominator for multiple in multiples.values()))
        combined = ""
        for place, multiple in multiples.items():
            zero = self.zeros[place]
            proof = apply("frac_zero", cleared[place].proof, zero.proof) if has_division(zero.term) else zero.proof
            proof = apply("mul_eq_zero_of_right", self.text(multiple * n), proof)
            combined = apply("zero_add_zero", combined, proof) if combined else proof
        proof = apply("eq_of_zero", combined, ALGEBRA)
        if n > 1 or multipliers:
            multiplier = ops.product([ops.number(n), *(factored(self.ring, m) for m in multipliers)])
            return apply("eq_of_mul_eq", self.facts.show(multiplier, Sign.NONZERO), proof)
        return proof

    def _divided(self, rest: Polynomial, zeros: Sequence[Polynomial]) -> tuple[dict[int, Polynomial], list[Polynomial]]:
        """Multiples of the zeros that add up to the polynomial times the multipliers, by pseudo-division."""
        multiples: dict[int, Polynomial] = {}
        multipliers: list[Polynomial] = []
        for _ in range(_MOST_DIVISIONS):
            check_time()
            if rest.is_zero():
                return multiples, multipliers
            place, quotient, multiplier = self._next_division(rest, zeros)
            if not multiplier.is_one():
                multipliers.append(multiplier)
                multiples = {other: times(multiple, multiplier) for other, multiple in multiples.items()}
            rest = times(rest, multiplier) - times(quotient, zeros[place])
            multiples[place] = multiples.get(place, 0) + quotient
        raise Stuck

    def _next_division(self, rest: Polynomial, zeros: Sequence[Polynomial]) -> tuple[int, Polynomial, Polynomial]:
        ring, usable = self.ring, [(place, zero) for place, zero in enumerate(zeros) if not zero.is_zero()]
        for place, zero in usable:
            if (division := divmod(rest, zero))[1].is_zero():
                return place, division[0], ring.one
        for place, zero in usable:
            if (atom := self.zeros[place].atom) is None:
                continue
            ours, theirs = ring.in_powers_of(rest, atom), ring.in_powers_of(zero, atom)
            if len(ours) >= len(theirs) > 1:
                multiplier = theirs[-1] / theirs[-1].gcd(ours[-1])
                multiplier = multiplier / multiplier.leading_coefficient()
                multiplier = multiplier * content(multiplier).denominator
                quotient = ours[-1] * multiplier / theirs[-1] * ring.unknowns[atom] ** (len(ours) - len(theirs))
                return place, quotient, multiplier
        raise Stuck
