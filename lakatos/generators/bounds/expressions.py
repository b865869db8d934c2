"""Short expressions in some quantities, shortest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from lakatos.domains.registry import builtin
from lakatos.language.operators import ADD, DIV, MUL, NEG, ONE, SUB, ZERO, number, power
from lakatos.language.terms import Rational, Term

Slopes = tuple[Rational, ...]
_MANY: Slopes = (
    1,
    Fraction(1, 2),
    2,
    Fraction(1, 3),
    Fraction(2, 3),
    3,
    Fraction(3, 2),
    Fraction(1, 4),
    Fraction(3, 4),
)
_SOME, _FEW, _PLAIN = _MANY[:5], _MANY[:2], _MANY[:1]
_MOST_IN_TRIPLES = 13


def expressions(quantities: Sequence[Term]) -> Iterator[tuple[Term, Slopes]]:
    """Each with the multiples of it that are worth trying. The first quantities get the most attention."""
    sqrt, log, two = builtin("sqrt"), builtin("log"), number(2)
    yield ZERO, _PLAIN
    for x in quantities:
        yield from ((x, _MANY), (NEG(x), _PLAIN), (sqrt(x), _MANY[:3]), (power(x, 2), _FEW), (log(x), _MANY[:3]))
    for count, y in enumerate(quantities):
        for x in quantities[:count]:
            yield from ((ADD(x, y), _SOME), (SUB(x, y), _SOME), (SUB(y, x), _SOME), (MUL(x, y), _FEW))
            yield from ((DIV(x, y), _MANY[:3]), (DIV(y, x), _MANY[:3]))
            yield from ((DIV(x, ADD(y, ONE)), _MANY[:3]), (DIV(y, ADD(x, ONE)), _MANY[:3]))
    for x, y in combinations(quantities, 2):
        yield from ((builtin("min")(x, y), _PLAIN), (builtin("max")(x, y), _PLAIN), (sqrt(MUL(x, y)), _PLAIN))
    for x, y in permutations(quantities, 2):
        doubled = (SUB(MUL(two, x), y), SUB(x, MUL(two, y)), ADD(MUL(two, x), y))
        yield from ((term, (*_FEW, Fraction(1, 3))) for term in doubled)
        shifted = (DIV(SUB(x, ONE), y), MUL(SUB(x, ONE), y), DIV(MUL(x, y), ADD(y, ONE)), SUB(x, sqrt(y)))
        yield from ((term, _PLAIN) for term in shifted)
    few = quantities[:_MOST_IN_TRIPLES]
    for (x, y), z in ((pair, z) for pair in combinations(few, 2) for z in few if z not in pair):
        yield from ((SUB(ADD(x, y), z), _FEW), (SUB(SUB(z, x), y), _FEW), (DIV(ADD(x, y), z), _PLAIN))
        yield from ((DIV(MUL(x, y), z), _PLAIN), (SUB(MUL(x, y), z), _PLAIN), (SUB(z, MUL(x, y)), _PLAIN))
    for x, y, z in combinations(few, 3):
        yield ADD(ADD(x, y), z), (*_FEW, Fraction(1, 3))
    for x, y, z in permutations(few, 3):
        ratio, difference = DIV(y, z), SUB(x, y)
        terms = (SUB(x, ratio), ADD(x, ratio), DIV(difference, z), DIV(difference, ADD(z, ONE)))
        yield from ((term, _PLAIN) for term in terms)
