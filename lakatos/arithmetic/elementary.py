"""Powers, exp, log, sin, cos and roots of polynomials on exact reals, with their exact special values."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from flint import arb, fmpz, fmpz_poly

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undecided, Undefined
from lakatos.arithmetic.reals import Height, Number, Real, atom, divide, integer_power, root, sign

PI = atom("pi", (), arb.pi)
EULER_GAMMA = atom("euler_gamma", (), arb.const_euler)
_MAX_ROOT = 1000
_MAX_POLYNOMIAL_DEGREE = 200
# cos(q*pi) = sqrt(value)/2 for these q in the first quadrant.
_COSINES = {Fraction(0): 4, Fraction(1, 6): 3, Fraction(1, 4): 2, Fraction(1, 3): 1, Fraction(1, 2): 0}


def power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, Real):
        if (side := sign(base)) < 0:
            return integer_power(base, reals.whole(exponent))
        if side == 0:
            return integer_power(0, sign(exponent))
    elif exponent.denominator == 1:
        return integer_power(base, exponent.numerator)
    elif exponent.denominator <= _MAX_ROOT or sign(base) <= 0:
        return integer_power(root(base, exponent.denominator), exponent.numerator)
    return exp(exponent * log(base))


def cbrt(x: Number) -> Number:
    return root(x, 3) if sign(x) >= 0 else -root(-x, 3)


def exp(x: Number) -> Number:
    if not isinstance(x, Real):
        return atom("exp", (x,), arb.exp) if x else 1
    if not x.offset and all(part.op == "log" and c.denominator <= _MAX_ROOT for part, c in x.terms.items()):
        result: Number = 1
        for part, coefficient in x.terms.items():
            result = result * power(part.operands[0], coefficient)
        return result
    return atom("exp", (x,), arb.exp)


def log(x: Number) -> Number:
    if sign(x) <= 0:
        raise Undefined
    if not isinstance(x, Real):
        return _log_of_integer(x.numerator) - _log_of_integer(x.denominator)
    if found := x.only("exp"):
        return found[0].operands[0] + log(found[1])
    return atom("log", (x,), arb.log)


def _log_of_integer(n: int) -> Number:
    """Split over small primes, so that log(6) - log(2) - log(3) cancels."""
    factors = fmpz(n).factor(trial_limit=200) if n.bit_length() <= 256 else [(n, 1)]
    return reals.total(atom("log", (int(factor),), arb.log) * int(count) for factor, count in factors)


def cos(x: Number) -> Number:
    turns = 0 if x == 0 else found[1] if isinstance(x, Real) and (found := x.only("pi")) else None
    if turns is not None:
        folded = abs(Fraction(turns + 1) % 2 - 1)
        if (square := _COSINES.get(min(folded, 1 - folded))) is not None:
            return divide(root(square, 2), 2 if 2 * folded <= 1 else -2)
    return atom("cos", (x,), arb.cos)


def sin(x: Number) -> Number:
    return cos(PI * Fraction(1, 2) - x)


def polynomial_root(index: int, *coefficients: int) -> Number:
    """The `index`th smallest distinct real root, from 1, of the polynomial with these coefficients, highest first."""
    if len(coefficients) > _MAX_POLYNOMIAL_DEGREE:
        raise Undecided(f"a polynomial's degree passes the limit of {_MAX_POLYNOMIAL_DEGREE}")
    polynomial = fmpz_poly(list(reversed(coefficients)))

    def real_roots() -> list[Any]:
        # The roots are isolated, and the real ones have an imaginary part of exactly zero.
        found = [z.real for z, _ in polynomial.complex_roots() if z.imag.is_zero()]
        return sorted(found, key=lambda x: x.mid())

    if polynomial.degree() < 1 or not 1 <= index <= len(real_roots()):
        raise Undefined
    key, size = (index, *coefficients), max(map(abs, coefficients)).bit_length()
    height = Height(size + 1, size, frozenset([(key, polynomial.degree())]))
    return atom(key, (), lambda: real_roots()[index - 1], height)
