"""Ways to save a false statement: bar its few exceptions, add the weakest simple hypothesis, or loosen a constant."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from lakatos.domains.registry import builtin
from lakatos.generators.bounds.constants import simplest_between
from lakatos.generators.conditions import thresholds
from lakatos.generators.sample import Sample
from lakatos.generators.space import Candidate, Space
from lakatos.generators.subjects.symmetric import elementary
from lakatos.generators.tightness import point_text
from lakatos.generators.wording import complexity, op_of, weighted_parts, weighted_sum
from lakatos.language import operators as ops
from lakatos.language.statements import Goal
from lakatos.language.terms import Term, subterms
from lakatos.verifiers.numeric.vectorised import UNKNOWN, Array

_MOST_EXCEPTIONS = 12
_ENOUGH_CASES = 100
_LONGEST_CONDITION = 12
_LARGEST_CONSTANT = 10**6
_MODULI = (2, 3, 4, 5, 6)


def _exceptions(space: Space, goal: Goal, data: Sample, failing: Array) -> Candidate | None:
    """For a statement about integers that fails at a few points, far inside the region that was searched in full."""
    if not all(variable.sort.is_whole for variable in goal.variables):
        return None
    points = np.column_stack([data(variable) for variable in goal.variables])
    distinct, firsts = np.unique(points[failing], axis=0, return_index=True)
    if len(distinct) > _MOST_EXCEPTIONS or np.abs(distinct).max() > np.median(np.abs(points).max(axis=1)) / 2:
        return None
    barred = (
        ops.any_of(*(ops.compare(v, "!=", ops.number(int(x))) for v, x in zip(goal.variables, point)))
        for point in distinct
    )
    names = ", ".join(variable.name for variable in goal.variables)
    listed = ", ".join(point_text(space, data, row) for row in np.flatnonzero(failing)[firsts])
    count = f"{len(distinct)} point{'s' * (len(distinct) > 1)}"
    remark = (
        f"it fails at only {count} of those tried: {names if len(goal.variables) == 1 else f'({names})'} = {listed}"
    )
    return Candidate((*goal.hypotheses, *barred), goal.conclusion, remark=remark)


def _conditions(space: Space, goal: Goal, data: Sample, failing: Array) -> Iterator[Term]:
    numbers = [variable for variable in goal.variables if variable.sort.is_number]
    inner = (t for t in subterms(goal.conclusion) if t.sort.is_number and t.free and t.free <= set(goal.variables))
    measures = [*numbers, *map(builtin("abs"), numbers), *elementary(numbers), *inner]
    measures += [builtin(name)(*numbers) for name in ("min", "max") if len(numbers) > 1]
    measures = [
        t for t in dict.fromkeys((*measures, *(() if numbers else space.quantities))) if t.size <= _LONGEST_CONDITION
    ]
    yield from (formula for found in space.properties for formula in (found, ops.negation(found)))
    for measure in measures:
        yield from (ends := list(thresholds([measure], data, failing)))
        yield ops.any_of(*ends[::-1])
        if math.isfinite(value := float(data(measure)[failing][0])):
            yield ops.compare(measure, "!=", ops.number(simplest_between(value, value)))
    for x, y in itertools.combinations(numbers, 2):
        yield from (ops.compare(x, op, y) for op in ops.COMPARE)
        if x.sort.is_whole and y.sort.is_whole:
            yield ops.compare(builtin("gcd")(x, y), "=", ops.ONE)
    for variable in (variable for variable in numbers if variable.sort.is_whole):
        yield from (builtin("isprime")(variable), ops.NOT(builtin("isprime")(variable)))
        for modulus, op in itertools.product(_MODULI, ("=", "!=")):
            remainder = ops.MOD(variable, ops.number(modulus))
            for residues in (ops.compare(remainder, op, ops.number(value)) for value in range(modulus)):
                yield residues
                if op == "=" and (left := failing & data.where(residues)).any():
                    yield from (ops.all_of(end, residues) for end in thresholds([variable], data, left))
    if len(numbers) > 1:
        yield from (ops.all_of(*(ops.compare(v, op, ops.ZERO) for v in numbers)) for op in (">=", ">"))


def _hypothesis(space: Space, goal: Goal, data: Sample, failing: Array) -> Candidate | None:
    """The condition that gives up the fewest true cases, for its length."""
    true, costs = data.where(*goal.hypotheses, goal.conclusion), {}
    # Where floats give up, a true case is easier to see than a false one, so those beyond count for nothing.
    unknown = np.flatnonzero(data(goal.body) == UNKNOWN)
    if len(unknown) and unknown[0] >= _ENOUGH_CASES and goal.variables[0].sort.is_whole:
        true[unknown[0] :] = False
    for condition in _conditions(space, goal, data, failing):
        # A point at which the condition cannot be evaluated is not known to be kept out.
        if data.where(ops.negation(condition))[failing].all() and (kept := int((data.where(condition) & true).sum())):
            lost = int(true.sum()) - kept
            sides = {side for side in goal.conclusion.parts if side.free}
            is_restatement = bool(sides) and any(set(part.parts) >= sides for part in (condition, *condition.parts))
            cost = math.log((lost + 1) / kept) + 0.4 * complexity(condition, ())
            costs[condition] = math.inf if is_restatement and not set(goal.variables) & {*condition.parts} else cost
    best = min(costs, key=costs.__getitem__, default=None)
    if best is None or costs[best] == math.inf or best is goal.conclusion:
        return None
    share = (data.where(best) & true).sum() / true.sum()
    remark = f"with the hypothesis {best}, which keeps {math.floor(1000 * share) / 10:g}% of the true cases tried"
    return Candidate((*goal.hypotheses, *ops.operands("and", best)), goal.conclusion, remark=remark)


def _settled_maximum(values: Array, is_table: bool) -> Fraction | None:
    """A round number just above the values, unless they are still growing at the larger points, which come later."""
    values = values[np.isfinite(values)]
    if not len(values) or abs(top := float(values.max())) > _LARGEST_CONSTANT:
        return None
    if not is_table and top > values[: max(len(values) // 20, 1)].max() + 0.05 * abs(top):
        return None
    return simplest_between(top - 1e-12 * abs(top), top + (0 if top == round(top) else 0.02 * abs(top)))


def _cancelled(left: Term, factor: Fraction, right: Term) -> tuple[Term, Term]:
    """`left` and `factor*right`, without a whole factor that they share."""
    (own, rest), *others = weighted_parts(left)
    common = 1 if others else math.gcd(own.numerator, factor.numerator)
    bound = weighted_sum([(factor / common, right)])
    return (left if common == 1 else weighted_sum([(Fraction(own, common), rest)])), bound


def _loosened(space: Space, goal: Goal, data: Sample) -> Iterator[Candidate]:
    if not ops.is_comparison(goal.conclusion) or (op := op_of(goal.conclusion)) == "!=":
        return
    left, right = goal.conclusion.parts
    cases = data.rows(np.flatnonzero(data.where(*goal.hypotheses)))
    for weak in ("<=", ">=") if op == "=" else (f"{op[0]}=",):
        yield Candidate(goal.hypotheses, ops.RELATIONS[weak](left, right), remark=f"with {weak} in place of {op}")
    if op == "=":
        return
    sign, relation = 1 if op[0] == "<" else -1, ops.RELATIONS[f"{op[0]}="]
    lesser, greater = (cases(side) for side in (left, right)[::sign])
    with np.errstate(all="ignore"):
        if added := _settled_maximum(-cases.gap(goal.conclusion), space.is_table):
            shifted = weighted_sum([(1, right), (sign * added, ops.ONE)])
            bound = shifted if right.constant is None else ops.number(right.constant + sign * added)
            yield Candidate(goal.hypotheses, relation(left, bound), remark=f"loosened by {added}")
        if factor := _settled_maximum(np.where(greater > 0, lesser / greater, np.nan), space.is_table):
            top, bottom = right.parts if op_of(right) == "/" and right.parts[1].constant else (right, ops.ONE)
            sides = _cancelled(left, factor**sign / (bottom.constant or 1), top)
            yield Candidate(goal.hypotheses, relation(*sides), remark=f"loosened by a factor of {factor}")


def repairs(space: Space, goal: Goal, data: Sample, witnesses: int) -> Sequence[Candidate]:
    """At most one of each kind. The last points of the data are `witnesses`, which floats may not see to fail."""
    failing = data.fails(goal.hypotheses, goal.conclusion)
    failing[data.size - witnesses :] = True
    if not failing.any():
        return []
    loosened = next((c for c in _loosened(space, goal, data) if not data.fails(c.hypotheses, c.conclusion).any()), None)
    offers = _exceptions(space, goal, data, failing), _hypothesis(space, goal, data, failing), loosened
    return list(dict.fromkeys(filter(None, offers)))
