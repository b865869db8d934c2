"""What a statement in some variables says at once about fewer or more.

From `f(a + b) <= f(a) + f(b)` follow `f(2*n) <= 2*f(n)` and `f(a + b + c) <= f(a) + f(b) + f(c)`.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from lakatos.generators.sample import Sample
from lakatos.generators.space import Candidate, Space
from lakatos.language import operators as ops
from lakatos.language.terms import App, Term, Var, rebuilt, substitute

_MOST_INSTANCES = 300
_COMPARED_POINTS = 64


class _Unmeasured(Exception):
    """The instance calls a function at an argument of which the space says nothing."""


def instances(candidate: Candidate, variables: tuple[Var, ...], space: Space, data: Sample) -> Iterator[Term]:
    """The candidate at the arguments that occur in `space`, with each call spelled as that space spells it."""
    calls = [target for target in space.targets if isinstance(target, App) and len(target.parts) == 1]
    points = data.rows(np.arange(min(data.size, _COMPARED_POINTS)))
    spellings = {(call.symbol, points(call.parts[0]).tobytes()): call for call in calls}
    symbols = {call.symbol for call in calls}

    def respelled(term: Term) -> Term:
        if not (isinstance(term, App) and term.symbol in symbols and term.free):
            return rebuilt(term, respelled)
        if (key := (term.symbol, points(term.parts[0]).tobytes())) not in spellings:
            raise _Unmeasured
        return spellings[key]

    arguments = dict.fromkeys([*space.variables, ops.number(2), *(call.parts[0] for call in calls)])
    fitting = ([term for term in arguments if term.sort.within(variable.sort)] for variable in variables)
    for values in itertools.islice(itertools.product(*fitting), _MOST_INSTANCES if calls else 0):
        try:
            yield respelled(substitute(candidate.formula, dict(zip(variables, values))))
        except _Unmeasured:
            continue


def iterations(candidate: Candidate, variables: tuple[Var, ...], space: Space) -> Iterator[Term]:
    """A bound on a call at two variables, applied again for each further variable of `space`."""
    relation = candidate.conclusion
    if len(variables) != 2 or not (isinstance(relation, App) and ops.is_comparison(relation)):
        return
    (a, b), (first, *rest) = variables, space.variables
    for order in (1, -1):
        call, bound = relation.parts[::order]
        if not (isinstance(call, App) and len(call.parts) == 1):
            continue
        argument: Term = first
        reached = call.symbol(first)
        for variable in rest:
            reached = _replaced(bound, {call.symbol(a): reached, a: argument, b: variable})
            argument = substitute(call.parts[0], {a: argument, b: variable})
        if (whole := call.symbol(argument)) in space.targets:
            yield relation.symbol(*(whole, reached)[::order])


def _replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    return values[term] if term in values else rebuilt(term, lambda part: _replaced(part, values))
