"""The space around a statement: its variables and hypotheses, its own terms, and terms like them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lakatos.domains.registry import World
from lakatos.errors import LakatosError
from lakatos.generators.sample import Sample
from lakatos.generators.space import Random, Space
from lakatos.generators.subjects import objects
from lakatos.generators.subjects.symmetric import elementary
from lakatos.generators.wording import weighted_parts, weighted_sum
from lakatos.language import operators as ops
from lakatos.language.normal_form import normal_form
from lakatos.language.statements import Goal
from lakatos.language.terms import Bind, Term, subterms
from lakatos.verifiers.instances import ground_calls
from lakatos.verifiers.numeric import sampling

_MOST_VARIABLES = 6


def _seeds(conclusion: Term) -> list[Term]:
    """The summands of each side. Those with one coefficient also count as a whole, as in `primepi(a) + primepi(b)`."""
    seeds = []
    for side in conclusion.parts if ops.is_comparison(conclusion) else ():
        parts = [(c, term) for c, term in weighted_parts(side) if term.free and term.sort.is_number]
        for coefficient in dict.fromkeys(c for c, _ in parts):
            group = [term for c, term in parts if c == coefficient]
            is_symmetric = len({term.size for term in group}) == 1
            seeds += [weighted_sum((1, term) for term in group)] if is_symmetric else group
    return list(dict.fromkeys(seeds))


def _relatives(goal: Goal) -> list[Term]:
    """Each function of the statement at the symmetric polynomials of the variables, and the other way round."""
    calls = [call for call in ground_calls([goal.conclusion]) if len(call.parts) == 1 and call.sort.is_number]
    found = elementary(goal.variables)
    for function in dict.fromkeys(call.symbol for call in calls):
        found += [*map(function, elementary(goal.variables)), *elementary([function(v) for v in goal.variables])]
    return found


def number_space(world: World, goal: Goal, quantities: Sequence[Term]) -> Space:
    axes = sampling.axes_of(goal.variables, goal.hypotheses, world.domains)
    calls = [c for c in ground_calls(quantities) if c.free and c.sort.is_number]
    targets, marks = tuple(calls or quantities), sampling.landmarks(goal.body)

    def points(rng: Random, small: int, random: int) -> Iterator[Sample]:
        yield Sample.measured(sampling.small_points(axes, small), targets)
        yield Sample.measured(sampling.random_points(axes, random, rng, marks), targets)

    return Space(
        world,
        goal.variables,
        goal.hypotheses,
        tuple(quantities),
        lambda rng: points(rng, 1600, 1200),
        lambda rng: points(rng, 90_000, 30_000),
        ("oracle",),
        targets,
    )


def around(world: World, goal: Goal, companions: Sequence[Term] | None = None) -> Space:
    """`companions` are the other terms that may appear; by default, the usual ones for the sort."""
    seeds, variables = _seeds(goal.conclusion), goal.variables
    if 0 < len(variables) <= _MOST_VARIABLES and all(variable.sort.is_number for variable in variables):
        others = _relatives(goal) if companions is None else companions
        found = number_space(world, goal, _distinct(goal, [*seeds, *others]))
    elif len(variables) == 1:
        others = objects.usual_terms(world, variables[0]) if companions is None else companions
        measures = [part for part in subterms(*seeds[:1]) if isinstance(part, Bind) or variables[0] in part.parts]
        terms = list(dict.fromkeys((*seeds, *others)))
        found = objects.space(world, variables[0], terms, goal.hypotheses, measures[:1])
    else:
        raise LakatosError(f"the statement must be about one object, or about 1 to {_MOST_VARIABLES} numbers")
    own = set(subterms(goal.conclusion))
    targets = tuple(target for target in found.targets if target in own) or found.targets
    return replace(found, seeds=tuple(seeds), targets=targets, generators=("oracle",), degree=2, quota=10)


def _distinct(goal: Goal, terms: Sequence[Term]) -> list[Term]:
    """One spelling of each: `a*b + b*c + c*a` and `a*b + a*c + b*c` are the same quantity."""
    anchors = tuple(ops.compare(v, "=", ops.number(place)) for place, v in enumerate(goal.variables))
    spellings: dict[str, Term] = {}
    for term in terms:
        spellings.setdefault(normal_form(Goal(goal.variables, anchors, ops.compare(term, "<", ops.ONE))).key, term)
    return list(spellings.values())
