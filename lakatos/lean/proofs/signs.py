"""Finds why a term has a sign. The kernel sees that from intervals; Lean has to be shown a sum of evident parts."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import atoms_of, is_arithmetic, to_fraction
from lakatos.kernel.canonical import ring_of
from lakatos.language import operators as ops
from lakatos.language.terms import App, Term
from lakatos.lean.proofs import signed
from lakatos.lean.proofs.forms import Vector, direction, tidy, vector, written
from lakatos.lean.proofs.script import apply
from lakatos.lean.proofs.signed import Sign, Signed
from lakatos.provers.assistants import Stuck
from lakatos.provers.linear_programs import combination

if TYPE_CHECKING:
    from lakatos.lean.proofs.facts import Facts

_Column = tuple[Vector, Signed]
_ORDERED = (Sign.POSITIVE, Sign.NONNEGATIVE)
_STRENGTH = (Sign.ZERO, *_ORDERED, Sign.NONZERO)
_STRICT = "strict"
_SHORT_FACT, _MOST_SHORT_FACTS = 4, 14
_LONGEST_FACTORED = 40


def _is_final(found: Signed | None) -> bool:
    return found is not None and found.sign in (Sign.POSITIVE, Sign.ZERO)


def stronger(*candidates: Signed | None) -> Signed | None:
    """Of those that agree with the first. What is supposed for a contradiction must not hide what contradicts it."""
    given = list(filter(None, candidates))
    way = next((found.scale > 0 for found in given if found.sign in _ORDERED), None)
    agreeing = (found for found in given if found.sign not in _ORDERED or (found.scale > 0) == way)
    return min(agreeing, key=lambda found: _STRENGTH.index(found.sign), default=None)


class Signs:
    """For one set of facts. Every term that it is given is in normal form."""

    def __init__(self, facts: Facts):
        self.facts = facts
        self._found: dict[tuple[Term, bool], Signed | None] = {}

    def known(self, term: Term) -> list[Signed]:
        scale, key = direction(term)
        return [found.scaled(scale) for found in self.facts.by_direction.get(key, ())]

    def showing(self, term: Term, sign: Sign) -> Signed | None:
        for is_thorough in (False, True):
            for found in (*self.known(term), self.best(term, is_thorough)):
                if found and found.implies(sign):
                    return found
        return None

    def best(self, term: Term, is_thorough: bool = True) -> Signed | None:
        """The most that can be said. Unless it is thorough, it combines no facts that are not about parts."""
        if (term, is_thorough) not in self._found:
            check_time()
            self._found[term, is_thorough] = None  # A question that leads back to itself has no answer.
            self._found[term, is_thorough] = self._search(term, is_thorough)
        return self._found[term, is_thorough]

    def _search(self, term: Term, is_thorough: bool) -> Signed | None:
        if not (coefficients := vector(term)).keys() - {()}:
            return signed.constant(coefficients.get((), 0))
        if not is_arithmetic(term):
            self.facts.meet(term)
        if not is_thorough:
            known, shape = stronger(*self.known(term)), self.by_shape(term, False)
            # A fact makes a shorter proof than a shape that says the same.
            is_same = known and shape and (known.sign, known.scale > 0) == (shape.sign, shape.scale > 0)
            found = known if is_same else stronger(shape, known)
        else:
            found = self.best(term, False)
            searches: list[Callable[[], Signed | None]] = [
                lambda: self.by_shape(term, True),
                lambda: self._by_facts(term, False, found),
            ]
            searches += [
                lambda: None if found and term.size > _LONGEST_FACTORED else self._by_factors(term),
                lambda: found or self._by_facts(term, True, None),
            ]
            for search in searches:
                if not _is_final(found):
                    found = stronger(found, search())
        if found and found.sign is Sign.NONNEGATIVE:
            return self._without_zero(term, found)
        return found

    def afresh(self, term: Term) -> Signed | None:
        """From its parts or its factors, whatever is supposed about the whole."""
        return self.by_shape(term, True) or self._by_factors(term)

    def _without_zero(self, term: Term, weak: Signed) -> Signed:
        way = 1 if weak.scale > 0 else -1
        upright = term if way > 0 else ops.NEG(term)
        for other in self.known(term):
            if other.sign is Sign.NONZERO:
                both = (self.facts.stated(upright, part.scaled(way), part.sign) for part in (weak, other))
                return Signed(Fraction(way), upright, Sign.POSITIVE, apply("pos_of_nonneg_of_ne_zero", *both))
        return weak

    def by_shape(self, term: Term, is_thorough: bool) -> Signed | None:
        match term:
            case App("+" | "-" | "neg"):
                parts = self._summands(term, is_thorough)
                return signed.total(parts) if parts else None
            case App("*", (a, b)):
                return self._power(a, 2, is_thorough) if a is b else self._product(a, b, is_thorough)
            case App("/", (a, b)) if a is not ops.ONE:
                return self._product(a, ops.DIV(ops.ONE, b), is_thorough)
            case App("/", (_, b)):
                return self._reciprocal(b, is_thorough)
            case App("^", (base, exponent)) if is_arithmetic(term) and isinstance(exponent.constant, int):
                return self._power(base, exponent.constant, is_thorough)
        return None

    def _summands(self, term: Term, is_thorough: bool) -> list[Signed] | None:
        """The parts of a sum. A sum among them is taken apart too, unless only a fact gives it a sign."""
        assert isinstance(term, App)
        parts: list[Signed] = []
        for part, way in zip(term.parts, {"+": (1, 1), "-": (1, -1), "neg": (-1,)}[term.op]):
            is_sum = isinstance(part, App) and part.op in ("+", "-", "neg") and part.constant is None
            found = self._summands(part, is_thorough) if is_sum else None
            if part is not ops.ZERO and not (found and signed.is_one_way(found)):
                is_bracketed = part is term.parts[-1]
                whole = stronger(*self.known(part)) if is_sum else None
                if not (whole := whole or (self.best(part, is_thorough) if is_bracketed or not is_sum else None)):
                    return None
                found = [whole]
            parts += [each.scaled(way) for each in found or ()]
        return parts

    def _product(self, a: Term, b: Term, is_thorough: bool) -> Signed | None:
        left, right = self.best(a, is_thorough), self.best(b, is_thorough)
        for zero, other in ((left, b), (right, a)):
            if zero and zero.sign is Sign.ZERO:
                proof = apply("mul_eq_zero_of_right", self.facts.text(other), zero.proof)
                return Signed(zero.scale, ops.MUL(other, zero.term), Sign.ZERO, proof)
        return signed.times(left, right) if left and right else None

    def _reciprocal(self, divisor: Term, is_thorough: bool) -> Signed | None:
        found = self.best(divisor, is_thorough)
        if not found or found.sign not in (Sign.POSITIVE, Sign.NONZERO):
            return None
        if found.term is not ops.ONE:
            self.facts.nonzero.setdefault(found.term, found.weakened(Sign.NONZERO).proof)
        return signed.reciprocal(found)

    def _power(self, base: Term, n: int, is_thorough: bool) -> Signed | None:
        found = self.best(base, is_thorough and (n % 2 == 1 or base.size < 12))
        if found and found.sign is Sign.ZERO:
            return self._product(base, ops.power(base, n - 1), is_thorough)
        if n % 2 or (found and found.sign is not Sign.NONNEGATIVE):
            return found and signed.power(found, n)
        scale, plain = tidy(base)
        square = Signed(scale**2, ops.power(plain, 2), Sign.NONNEGATIVE, apply("sq_nonneg", self.facts.text(plain)))
        return signed.power(square, n // 2)

    def _by_factors(self, term: Term) -> Signed | None:
        ring = ring_of(term)
        top, bottom = ring.fraction(term)
        if len(top) + len(bottom) > _LONGEST_FACTORED:
            return None
        parts = []
        for polynomial in (top, bottom):
            number, factors = polynomial.factor()
            powers = (ops.power(written(ring, factor), n) for factor, n in factors)
            parts.append(ops.product([ops.number(to_fraction(number)), *powers]))
        return self.by_shape(ops.DIV(*parts), True)

    def _by_facts(self, term: Term, with_products: bool, weak: Signed | None) -> Signed | None:
        for atom in atoms_of([term]):
            self.facts.meet(atom)
        parts = [part for _, part in ops.summands(term)]
        evident = [(vector(part), found) for part in parts if (found := self.best(part, False))]
        columns = self.columns(vector(term), evident, with_products)
        is_ordered = weak is not None and weak.sign in _ORDERED
        ways = [1 if weak.scale > 0 else -1] if weak and is_ordered else [1, -1]
        for is_strict, way in itertools.product([True] if is_ordered else [True, False], ways):
            if found := _combined({key: way * c for key, c in vector(term).items()}, columns, is_strict):
                return found.scaled(way)
        return None

    def columns(self, target: Vector, given: Iterable[_Column], with_products: bool) -> list[_Column]:
        """Things that are not negative: the facts, and the monomials that have a sign."""
        facts = [fact for fact in self.facts.usable if fact.signed.sign is not Sign.NONZERO]
        columns = [*given, *((vector(fact.value), fact.signed) for fact in facts)]
        short = [fact for fact in facts if 0 < len(vector(fact.value)) <= _SHORT_FACT][-_MOST_SHORT_FACTS:]
        for a, b in itertools.combinations_with_replacement(short if with_products else (), 2):
            product = ops.MUL(a.value, b.value)
            has_zero = Sign.ZERO in (a.signed.sign, b.signed.sign)
            if found := self._product(a.value, b.value, False) if has_zero else signed.times(a.signed, b.signed):
                columns.append((vector(product), found))
        for key in dict.fromkeys([(), *target, *(key for column, _ in columns for key in column)]):
            if isinstance(key, tuple) and (found := self.best(ops.product(ops.power(*p) for p in key), False)):
                columns.append(({key: Fraction(1)}, found))
        return [
            (column, found) if found.scale > 0 else ({key: -c for key, c in column.items()}, found.scaled(-1))
            for column, found in columns
            if found.sign is not Sign.NONZERO
        ]

    def absurdity(self, with_products: bool) -> Signed:
        """A positive sum that is identically zero."""
        if found := _combined({}, self.columns({}, (), with_products), True):
            return found
        raise Stuck


def _combined(target: Vector, columns: Sequence[_Column], is_strict: bool) -> Signed | None:
    """The target as a sum of columns. A strict sum is scaled so that its positive columns weigh one together."""
    one: Vector = {_STRICT: Fraction(1)}
    marked = [(c | one if is_strict and found.sign is Sign.POSITIVE else c, found) for c, found in columns]
    marked = [(column, found) for column, found in marked if column]
    matrix = [column for column, _ in marked]
    matrix += [{key: -c for key, c in target.items()}] if is_strict and target else []
    zeros = [j for j, (_, found) in enumerate(marked) if found.sign is Sign.ZERO]
    weights = combination(one if is_strict else target, matrix, lambda _: False, zeros)
    scale = weights.pop(len(marked), 0) if weights and is_strict and target else Fraction(1)
    if not weights or not scale:
        return None
    return signed.total([marked[j][1].scaled(weight / scale) for j, weight in weights.items()])
