"""The sign of a term: from those of its parts, which Mizar sees at once, or as a combination of known signs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from lakatos.arithmetic.limits import check_time
from lakatos.kernel.ranges import ALLOWED_SIGNS
from lakatos.language import operators as ops
from lakatos.language.sorts import NAT
from lakatos.language.terms import App, Term
from lakatos.mizar.notation import typed
from lakatos.mizar.proofs.algebra import Algebra, Vector, vector
from lakatos.mizar.proofs.steps import Block, Reason, Step
from lakatos.provers.assistants import Stuck
from lakatos.provers.linear_programs import combination

ANY, POSITIVE, NOT_NEGATIVE, ZERO, NOT_ZERO = (frozenset(s) for s in ((-1, 0, 1), (1,), (0, 1), (0,), (-1, 1)))
_RELATIONS = {frozenset(signs): relation for relation, signs in ALLOWED_SIGNS.items()}
_MOST_REASONS = 12
_STRICT = ops.TRUE
"""Stands beside the monomials, for the weight that a combination gives to strict inequalities."""


class Sign(NamedTuple):
    term: Term
    signs: frozenset[int]
    reasons: tuple[Reason, ...] = ()
    """With these Mizar sees the sign, in any step that mentions the term."""

    @property
    def formula(self) -> Term:
        return ops.RELATIONS[_RELATIONS[self.signs]](self.term, ops.ZERO)

    def scaled(self, factor: Fraction | int, term: Term | None = None) -> Sign:
        signs = self.signs if factor > 0 else frozenset(-sign for sign in self.signs)
        return Sign(term or (self.term if factor == 1 else ops.MUL(ops.number(factor), self.term)), signs, self.reasons)


def _added(a: int, b: int) -> frozenset[int]:
    return ANY if a * b < 0 else frozenset([a or b])


def _combined(op: str, left: frozenset[int], right: frozenset[int]) -> frozenset[int]:
    if op in ("+", "-"):
        return frozenset().union(*(_added(a, b if op == "+" else -b) for a in left for b in right))
    return frozenset(a * b for a in left for b in right)


class Signs:
    def __init__(self, block: Block, outer: Signs | None = None):
        self.block = block
        self.known: dict[Term, Sign] = dict(outer.known) if outer else {}
        self._found: dict[Term, Sign] = dict(outer._found) if outer else {}
        self._columns: list[Sign] | None = None

    def learn(self, sign: Sign) -> Sign:
        """What is now known of the term. Its set of signs is empty at a contradiction."""
        sign = self._met(self.known.get(sign.term, Sign(sign.term, ANY)), sign)
        self.known[sign.term] = sign._replace(reasons=(self.stated(sign),)) if sign.signs else sign
        self._found = {term: found for term, found in self._found.items() if len(found.signs) == 1}
        self._columns = None
        return self.known[sign.term]

    def stated(self, sign: Sign) -> Step:
        return self.block.have(sign.formula if sign.signs else ops.FALSE, *sign.reasons)

    def nonzero(self, term: Term) -> Step:
        if 0 in (sign := self.of(term)).signs or not sign.signs:
            raise Stuck
        return self.stated(sign)

    def algebra(self) -> Algebra:
        zeros = [(sign.term, self.stated(sign)) for sign in self.known.values() if sign.signs == ZERO]
        return Algebra(self.block, self.nonzero, zeros)

    def moved(self, sign: Sign, term: Term, *equal: Reason) -> Sign:
        """The sign of an equal term."""
        if term is sign.term:
            return sign
        moved = Sign(term, sign.signs, (self.stated(sign), *equal))
        return moved._replace(reasons=(self.stated(moved),))

    def _met(self, first: Sign, second: Sign) -> Sign:
        if first.signs <= second.signs or second.signs <= first.signs:
            return first if first.signs <= second.signs else second
        both = Sign(first.term, first.signs & second.signs, (self.stated(first), self.stated(second)))
        return both._replace(reasons=(self.stated(both._replace(reasons=(*both.reasons, "XXREAL_0:1"))),))

    def of(self, term: Term) -> Sign:
        if term.constant is not None:
            return Sign(term, frozenset([(term.constant > 0) - (term.constant < 0)]))
        if term not in self._found:
            check_time()
            self._found[term] = sign = self.known.get(term, Sign(term, ANY))
            for method in (self.by_parts, self.by_one_fact, self.by_combination):
                if len(sign.signs) > 1 and (better := self._met(sign, method(term))).signs:
                    self._found[term] = sign = better
        return self._found[term]

    def by_parts(self, term: Term, of: Callable[[Term], Sign] | None = None) -> Sign:
        of = of or self.of
        match term:
            case App("+" | "-" | "*" | "/" | "quotient" as op, (left, right)):
                is_nest = isinstance(left, App) and left.op in (("+", "-") if op in "+-" else ("*",))
                first = self.known.get(left) or self.by_parts(left, of) if is_nest else of(left)
                if left is right and op == "*":
                    return self._square(term, first)
                if op in "+-" and first.signs == ANY:
                    return Sign(term, ANY)
                second = of(right)
                signs = _combined(op, first.signs, second.signs)
                sign = Sign(term, signs, tuple(dict.fromkeys(first.reasons + second.reasons)))
                is_long = len(sign.reasons) > _MOST_REASONS and signs != ANY
                return sign._replace(reasons=(self.stated(sign),)) if is_long else sign
            case App("neg", (inner,)):
                return of(inner).scaled(-1, term)
            case App("^", (base, exponent)) if isinstance(exponent.constant, int):
                return of(base)._replace(term=term) if exponent.constant % 2 else self._square(term, of(base))
            case App("|^", (base, _)) if (own := of(base)).signs and -1 not in own.signs:
                sign = Sign(term, POSITIVE if own.signs == POSITIVE else NOT_NEGATIVE)
                reference = "NEWTON:83" if own.signs == POSITIVE else "POWER:3"
                return sign._replace(reasons=(self.block.have(sign.formula, self.stated(own), reference),))
            case App("factorial"):
                return Sign(term, POSITIVE)
        return Sign(term, NOT_NEGATIVE if typed(term) is NAT else ANY)

    def _square(self, term: Term, base: Sign) -> Sign:
        signs = frozenset(map(abs, base.signs))
        if not {-1, 1} <= base.signs:
            return Sign(term, signs, base.reasons)
        square = self.block.have(Sign(term, NOT_NEGATIVE).formula, "XREAL_1:63")
        return Sign(term, signs, (square, *(base.reasons if signs == POSITIVE else ())))

    def by_one_fact(self, term: Term, but: Sign | None = None) -> Sign:
        """The common case, without a linear program: a multiple of a known term, plus a number."""
        best, target = Sign(term, ANY), vector(term)
        lead = next((monomial for monomial in target if monomial is not ops.ONE), None)
        if lead is None:
            return self.moved(self.of(ops.number(target.get(ops.ONE, 0))), term)
        for fact in list(self.known.values()):
            own = vector(fact.term)
            if fact is not but and own.keys() ^ target.keys() <= {ops.ONE}:
                factor = target[lead] / own[lead]
                if all(c == factor * own[monomial] for monomial, c in target.items() if monomial is not ops.ONE):
                    rest = target.get(ops.ONE, 0) - factor * own.get(ops.ONE, 0)
                    found = self._sum([fact.scaled(factor), *[self.of(ops.number(rest))] * bool(rest)])
                    if not best.signs <= found.signs and best.signs & found.signs:
                        best = self._met(best, self.moved(found, term))
        return best

    def _sum(self, parts: Sequence[Sign]) -> Sign:
        total = parts[0]
        for part in parts[1:]:
            signs = _combined("+", total.signs, part.signs)
            total = Sign(ops.ADD(total.term, part.term), signs, total.reasons + part.reasons)
            if len(total.reasons) > _MOST_REASONS and signs != ANY:
                total = total._replace(reasons=(self.stated(total),))
        return total

    def _monomials(self, vectors: Sequence[Vector]) -> Iterator[Sign]:
        def of_atom(atom: Term) -> Sign:
            return self.by_parts(atom, of_atom) if isinstance(atom, App) and atom.op in "*^" else self.of(atom)

        return map(of_atom, dict.fromkeys(monomial for own in vectors for monomial in own))

    def _usable(self, more: Sequence[Sign], target: Vector) -> list[Sign]:
        """What is known not to be negative, with the monomials that these and the target have."""
        if self._columns is None:
            known = self._columns = list(self.known.values())
            self._columns = [*known, *self._monomials([vector(sign.term) for sign in known])]
        signs = [*self._columns, *more, *self._monomials([target, *(vector(sign.term) for sign in more)])]
        usable = [sign for sign in signs if sign.signs and vector(sign.term)]
        kept = [sign.scaled(side) for sign in usable for side in (1, -1) if -side not in sign.signs]
        return [*{(sign.term, sign.signs): sign for sign in kept}.values(), Sign(ops.ONE, POSITIVE)]

    def by_combination(self, term: Term) -> Sign:
        best, columns = Sign(term, ANY), self._usable((), vector(term))
        for side in (1, -1):
            target = {monomial: side * c for monomial, c in vector(term).items()}
            if (weights := _weights(target, list(map(_column, columns)))) is None:
                continue
            opposite = {monomial: -c for monomial, c in target.items()}
            strictly = _weights({_STRICT: Fraction(1)}, [*(_column(sign, True) for sign in columns), opposite]) or {}
            if scale := strictly.pop(len(columns), 0):
                weights = {place: weight / scale for place, weight in strictly.items()}
            found = self._sum([columns[place].scaled(side * weight) for place, weight in weights.items()])
            if best.signs & found.signs:
                best = self._met(best, self.moved(found, term))
        return best

    def contradiction(self, more: Sequence[Sign] = ()) -> Step | None:
        """From a combination of what is known that is positive and yet zero."""
        columns = self._usable(more, {})
        weights = _weights({_STRICT: Fraction(1)}, [_column(sign, True) for sign in columns])
        if weights is None:
            return None
        least = min(weights.values())
        total = self._sum([columns[place].scaled(weight / least) for place, weight in weights.items()])
        return self.block.have(ops.FALSE, self.stated(total))


def _column(sign: Sign, with_strictness: bool = False) -> Vector:
    is_counted = with_strictness and sign.signs == POSITIVE
    return {**vector(sign.term), _STRICT: Fraction(1)} if is_counted else vector(sign.term)


def _weights(target: Vector, columns: Sequence[Vector]) -> dict[int, Fraction] | None:
    """Positive weights with which the columns add up to the target."""
    places = list(range(len(columns)))
    while True:  # Most problems fall apart here, for want of a column that could cancel some monomial.
        offered = {(monomial, c > 0) for place in places for monomial, c in columns[place].items()}
        if any((monomial, c > 0) not in offered for monomial, c in target.items()):
            return None
        offered |= {(monomial, c < 0) for monomial, c in target.items()}
        kept = [place for place in places if all((m, c < 0) in offered for m, c in columns[place].items())]
        if kept == places:
            break
        places = kept
    try:
        weights = combination(target, [columns[place] for place in places], lambda _: False)
    except OverflowError:
        return None
    return {places[place]: weight for place, weight in weights.items()} if weights else None
