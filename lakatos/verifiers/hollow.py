"""Statements that are never false for a reason that says nothing about them.

`exists k in Nat: prime(k) = 4` is undefined at k = 0, so it cannot be false. A proof of that alone would make it
`conditional`, on a condition that nothing meets.
"""

from __future__ import annotations

from itertools import islice, product

from lakatos.arithmetic.limits import within
from lakatos.kernel.evaluation import truth
from lakatos.kernel.obligations import world_of
from lakatos.language.definedness import conditions
from lakatos.language.statements import Statement
from lakatos.language.terms import QUANTIFIERS, Bind, Term, subterms

_NUMBERS = (1, 2, 5)
_MOST_POINTS = 81
_SECONDS, _BITS = 1, 2**12


def quantifies_over_undefined(statement: Statement) -> bool:
    """Whether an inner quantifier reaches an undefined term at each of a few points. It only ever withholds a proof."""

    def is_never_met(condition: Term) -> bool:
        free, domains = sorted(condition.free, key=str), world_of(statement).domains
        values = (_NUMBERS if v.sort.is_number else domains[v.sort.name].small(len(_NUMBERS)) for v in free)
        return all(
            truth(condition, dict(zip(free, point))) is False for point in islice(product(*values), _MOST_POINTS)
        )

    quantified = (part for part in subterms(statement.goal.body) if isinstance(part, Bind) and part.kind in QUANTIFIERS)
    with within(_SECONDS, _BITS):
        return any(
            isinstance(condition, Bind) and condition.body.free & {*part.variables} and is_never_met(condition)
            for part in quantified
            for condition in conditions(part)
        )
