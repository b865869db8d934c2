"""The rule for formulas that repeat: if every point of one period is refuted, so is every point."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from lakatos.arithmetic import primes
from lakatos.arithmetic.intervals import Interval
from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import Ring, divisors_in, to_fraction
from lakatos.kernel.context import Context, Rejected
from lakatos.kernel.ranges import Ranges
from lakatos.kernel.rules.boxes import Box, is_refuted_at, points
from lakatos.language.sorts import BOOL
from lakatos.language.terms import App, Term, Var

_LEAD_IN = (0, 1, 2, 4, 8, 16)


class _Periods:
    """Periods in one variable, on a box in which that variable is past its lead-in."""

    def __init__(self, variable: Var, box: Box):
        self.variable, self.ranges = variable, Ranges(box)

    def of(self, term: Term, modulus: int = 0) -> int:
        """A period of the term's residue, or for modulus 0 of its value."""
        if self.variable not in term.free:
            return 1
        if term is self.variable and modulus:
            return modulus
        if not isinstance(term, App):
            raise Rejected(f"{term} is not periodic")
        op, parts = term.op, term.parts
        last = parts[-1].constant
        if op in ("%", "gcd") and isinstance(last, int) and last:
            return self.of(parts[0], abs(last))
        if op == "gcd" and (resultant := _resultant(term)):
            # The gcd divides the resultant, so it depends only on residues modulo that.
            return self._of_all(parts, resultant)
        if modulus and op != "if":
            if op in ("+", "-", "neg", "floor"):
                return self._of_all(parts, modulus)
            if op == "/" and isinstance(last, int) and last:
                return self.of(parts[0], modulus * abs(last))
            if op == "*" and (factor := next((part.constant for part in parts if part.constant), None)):
                return self._of_all(parts, modulus * factor.denominator)
            if all(part.sort.is_whole for part in parts):
                if op == "*" or (op == "^" and isinstance(last, int) and last >= 0):
                    return self._of_all(parts, modulus)
                if op == "^" and self.ranges.of(parts[1]).low >= _least_exponent(parts[0].constant, modulus):
                    return math.lcm(self.of(parts[0], modulus), self.of(parts[1], _order(parts[0].constant, modulus)))
                if op == "fibonacci" and self.ranges.of(parts[0]).low >= 0:
                    return self.of(parts[0], _pisano(modulus))
        if op == "^" and parts[0].constant == -1 and parts[1].sort.is_whole:
            return self.of(parts[1], 2)
        return math.lcm(*(self.of(part, modulus if op == "if" and part.sort is not BOOL else 0) for part in parts))

    def _of_all(self, terms: Sequence[Term], modulus: int) -> int:
        return math.lcm(*(self.of(term, modulus) for term in terms))


def _resultant(gcd: App) -> int:
    """Of two integer polynomials in one atom; 0 for anything else."""
    ring = Ring(gcd.parts)
    if (
        len(gcd.parts) != 2
        or len(ring.atoms) != 1
        or not all(p.sort.is_whole and not divisors_in(p) for p in (*gcd.parts, *ring.atoms))
    ):
        return 0
    f, g = (ring.fraction(part)[0] for part in gcd.parts)
    if any(c.q != 1 for c in (*f.coeffs(), *g.coeffs())):
        return 0
    if f.is_constant() or g.is_constant():
        return abs(int(to_fraction((f if f.is_constant() else g).leading_coefficient())))
    return abs(int(to_fraction(f.resultant(g, 0).leading_coefficient())))


def _least_exponent(base: object, modulus: int) -> int:
    """From this exponent on, the powers of the base repeat."""
    counts = (count for p, count in primes.factorisation(modulus) if not (isinstance(base, int) and base % p))
    return max(counts, default=0)


def _order(base: object, modulus: int) -> int:
    totient = math.lcm(*(p ** (count - 1) * (p - 1) for p, count in primes.factorisation(modulus)))
    if not isinstance(base, int):
        return totient
    start = _least_exponent(base, modulus)
    return next(d for d in primes.divisors(totient) if pow(base, start + d, modulus) == pow(base, start, modulus))


def _pisano(modulus: int) -> int:
    a, b, length = 1 % modulus, 1 % modulus, 1
    while (a, b) != (0, 1 % modulus):
        check_time()
        a, b, length = b, (a + b) % modulus, length + 1
    return length


def one_period(context: Context, formulas: Sequence[Term]) -> Box:
    """A finite box such that the formulas, anywhere, have the truth values that they have at some point of it."""
    variables = sorted({variable for formula in formulas for variable in formula.free}, key=str)
    if not all(variable.sort.is_whole for variable in variables):
        raise Rejected("only integers have residues")
    whole: Box = {variable: Interval(context.ranges.of(variable).low) for variable in variables}
    found: Box = {}
    for variable in variables:
        low = whole[variable].low
        for lead in _LEAD_IN if low > -math.inf else (0,):
            periods = _Periods(variable, whole | {variable: Interval(low + lead)})
            try:
                period = math.lcm(*map(periods.of, formulas))
            except Rejected:
                continue
            start = low if low > -math.inf else 0
            found[variable] = Interval(start, start + lead + period - 1)
            break
        else:
            raise Rejected(f"the formulas are not periodic in {variable}")
    return found


def residues(context: Context, step: dict[str, Any]) -> None:
    """Each of the `formulas` is known, and they are never all true."""
    formulas = [context.read(text) for text in step["formulas"]]
    if not all(formula in context.clauses or context.decide(formula) for formula in formulas):
        raise Rejected("a formula is not known")
    if not all(is_refuted_at(formulas, point) for point in points(one_period(context, formulas))):
        raise Rejected("some residues are not refuted")
    context.is_closed = True
