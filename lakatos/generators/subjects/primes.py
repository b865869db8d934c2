"""Inequalities for the prime-counting function, at the elementary symmetric polynomials of numbers from 2."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from lakatos.domains.registry import World, builtin
from lakatos.generators.sample import Sample
from lakatos.generators.space import Random, Space
from lakatos.generators.subjects.points import distinct, frame_of, pieces, sorted_tuples, spread_tuples
from lakatos.generators.subjects.symmetric import elementary, variables_of
from lakatos.language import operators as ops
from lakatos.language.parser import parse_term
from lakatos.language.sorts import NAT
from lakatos.language.terms import Term, Var
from lakatos.verifiers.instances import ground_calls

_ARGUMENTS = ("n", "2*n", "3*n", "n^2", "n + sqrt(n)", "sqrt(n)", "primepi(n)")
_COMPANIONS = ("n", "n/log(n)", "sqrt(n)", "log(n)")
_BOXES = {1: (800, 60_000), 2: (36, 500), 3: (14, 90), 4: (9, 36), 5: (7, 22), 6: (6, 16)}
"""By the number of variables, the side of the box that is data, and of the one that is a trial."""
_STRIPS = {1: 2, 2: 24, 3: 8, 4: 4, 5: 3, 6: 3}
"""How far the other variables go while the largest runs to 3,000."""


def whole_points(
    variables: tuple[Var, ...], terms: Sequence[Term]
) -> tuple[Callable[[Random], Iterator[Sample]], Callable[[Random], Iterator[Sample]]]:
    """Every small tuple, and then huge ones: an estimate of primepi is enough to see a statement fail at 10^13."""
    length = len(variables)
    small, large = _BOXES[length]
    digits = 120 / max(length, 2)

    def data(rng: Random) -> Iterator[Sample]:
        spread = [spread_tuples(length, count, size, rng) for count, size in ((700, 3), (200, 8), (300, digits))]
        yield Sample.measured(frame_of(variables, distinct(sorted_tuples(length, 2, small), *spread)), terms)

    def trials(rng: Random) -> Iterator[Sample]:
        boxes = [sorted_tuples(length, 2, large), sorted_tuples(length, 2, _STRIPS[length], 3000)]
        spread = [
            spread_tuples(length, count, size, rng) for count, size in ((30_000, 3.5), (20_000, 7), (10_000, digits))
        ]
        return (Sample.measured(frame, terms) for frame in pieces(variables, *boxes, *spread))

    return data, trials


def _space(world: World, length: int, degree: int) -> Space:
    variables, primepi, log = variables_of(length, NAT), builtin("primepi"), builtin("log")
    if length == 1:
        quantities = [primepi(parse_term(text, world, variables)) for text in _ARGUMENTS]
        quantities += [parse_term(text, world, variables) for text in _COMPANIONS]
    else:
        sums = elementary(variables)
        quantities = [*map(primepi, sums), *elementary([primepi(v) for v in variables]), sums[0], sums[-1]]
        quantities += [primepi(primepi(sums[-1])), log(sums[-1])] if length == 2 else []
    targets = tuple(call for call in ground_calls(quantities) if call.op == "primepi")
    hypotheses = tuple(ops.compare(variable, ">=", ops.number(2)) for variable in variables)
    data, trials = whole_points(variables, targets)
    quota = 8 if length <= 2 else 5
    return Space(
        world, variables, hypotheses, tuple(quantities), data, trials, ("oracle",), targets, degree=degree, quota=quota
    )


def spaces(world: World, degree: int) -> list[Space]:
    return [_space(world, length, max(degree - 1, 1)) for length in range(1, degree + 1)]
