"""Minimises, over real points that meet the equations, the margin by which a statement holds."""

from __future__ import annotations

import itertools
from fractions import Fraction
from functools import reduce

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.language import operators as ops
from lakatos.language.terms import App, Term
from lakatos.verifiers.numeric.guards import Plan, plans
from lakatos.verifiers.numeric.sampling import landmarks, random_points
from lakatos.verifiers.numeric.search import Search
from lakatos.verifiers.numeric.vectorised import FALSE, TRUE, Array, Frame

_WALKERS, _TRIALS, _GENERATIONS, _RESTARTS = 24, 40, 70, 6


def applies(search: Search) -> bool:
    variables = search.goal.variables
    return all(v.sort.is_number for v in variables) and any(not v.sort.is_whole for v in variables)


def _margin(frame: Frame, formula: Term, relative: bool) -> Array:
    """Negative where the formula is false, and the more so the further it is from true."""
    match formula:
        case App("and" | "or" as op, parts):
            return reduce(np.minimum if op == "and" else np.maximum, (_margin(frame, part, relative) for part in parts))
        case App(op, (left, right)) if op in ops.COMPARE:
            gap = frame(right) - frame(left)
            if relative:
                gap = gap / sum(np.abs(frame(part)) for _, part in ops.summands(ops.SUB(left, right)))
            found: Array = {"=": -np.abs(gap), "!=": np.abs(gap)}.get(op, gap if op[0] == "<" else -gap)
            return found
    return np.where(frame(formula) == FALSE, -1.0, 1.0)


def _scores(search: Search, plan: Plan, free: Array, relative: bool) -> Array:
    columns = dict(zip(plan.free, free))
    frame = Frame(columns, free.shape[1])
    frame = Frame(columns | {variable: frame(term) for variable, term in plan.solved.items()}, frame.size)
    inequalities = [h for h in search.goal.hypotheses if not (plan.solved and isinstance(h, App) and h.op == "=")]
    margin = _margin(frame, search.goal.conclusion, relative)
    return np.where((frame(ops.all_of(*inequalities)) == TRUE) & np.isfinite(margin), margin, np.inf)


def _descend(search: Search, plan: Plan, rng: np.random.Generator, relative: bool) -> Array:
    """Many walkers at once, each with a step that grows when it succeeds and shrinks when it does not."""
    axes = search.axes_of(plan)
    start = random_points(axes, 4000, rng, landmarks(search.goal.body))
    points = np.array([start.columns[variable] for variable in plan.free])
    scores = np.where(np.abs(points).max(axis=0) < 1e6, _scores(search, plan, points, relative), np.inf)
    feasible = np.argsort(scores)[: max(np.isfinite(scores).sum(), 1)]
    chosen = feasible[(len(feasible) * rng.random(_WALKERS) ** 3).astype(int)]
    points, scores, steps = points[:, chosen], scores[chosen], np.full(_WALKERS, 0.3)
    low, high, whole = (
        np.array(column)[:, None, None] for column in zip(*((a.low, a.high, a.variable.sort.is_whole) for a in axes))
    )
    for _ in range(_GENERATIONS):
        check_time()
        size = (np.abs(points) + 0.01 * np.abs(points).max(axis=0) + 1e-3)[:, :, None] * steps[:, None]
        trials = points[:, :, None] + size * rng.normal(size=(*points.shape, _TRIALS)) * 3.0 ** rng.normal(
            size=(_WALKERS, _TRIALS)
        )
        trials = np.clip(np.where(whole, np.rint(trials), trials), low, high)
        found = _scores(search, plan, trials.reshape(len(axes), -1), relative).reshape(_WALKERS, _TRIALS)
        best = found.argmin(axis=1)
        better = found.min(axis=1) < scores
        points = np.where(better, trials[:, np.arange(_WALKERS), best], points)
        scores, steps = np.minimum(scores, found.min(axis=1)), np.minimum(steps * np.where(better, 1.2, 0.4), 1)
    return points[:, np.argsort(scores)[: min(int((scores < 1e-9).sum()), 6)]].T


def hunt(search: Search) -> None:
    has_equation = any(isinstance(h, App) and h.op == "=" for h in search.goal.hypotheses)
    solved = list(itertools.islice(plans(search.goal), 2)) if has_equation else []
    rng = np.random.default_rng(search.seed)
    for restart, plan in zip(
        range(_RESTARTS), itertools.cycle([plan for plan in solved if plan.free] or [search.plain])
    ):
        with np.errstate(all="ignore"):
            minima = _descend(search, plan, rng, relative=restart % 3 != 2)
        for point, denominator in itertools.product(minima, (12, 10**3, 10**6, 10**15)):
            search.try_point({v: Fraction(x).limit_denominator(denominator) for v, x in zip(plan.free, point)}, plan)
