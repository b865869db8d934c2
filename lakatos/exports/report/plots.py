"""How close an inequality comes to failing: its two sides at the simplest points that meet its hypotheses."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice

import numpy as np

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undecided, Undefined, citations, within
from lakatos.display.charts import Series, chart
from lakatos.display.terminal import plural
from lakatos.kernel.evaluation import evaluate
from lakatos.kernel.obligations import read_point, world_of
from lakatos.kernel.status import Status
from lakatos.language import operators as ops
from lakatos.language.statements import Statement
from lakatos.language.terms import App, Term
from lakatos.ledger.entries import Record
from lakatos.verifiers.numeric import sampling
from lakatos.verifiers.numeric.guards import Plan, plans
from lakatos.verifiers.numeric.vectorised import FALSE, TRUE, Array, Frame

_ON_A_LINE, _OBJECTS, _TUPLES, _ROWS = 200, 208, 512, 5000
"""How many points to try. There are 208 graphs with up to six vertices."""
_ENOUGH, _PLANS, _LARGEST, _CLOSE = 12, 3, 1e100, 0.05
_SECONDS, _BITS = 3, 2**14


def has_sides(statement: Statement) -> bool:
    conclusion = statement.goal.conclusion
    return isinstance(conclusion, App) and bool(conclusion.free) and conclusion.op in ("<", "<=", ">", ">=")


def tightness_plot(record: Record, statement: Statement) -> str:
    """Empty if no point gives both sides a value."""
    with suppress(Undecided), within(_SECONDS, _BITS), np.errstate(all="ignore"):
        frame, rows = _cases(statement)
        if len(rows):
            return _plot(record, statement, frame, rows)
    return ""


def _cases(statement: Statement) -> tuple[Frame, Array]:
    """Where the hypotheses are equations, few points meet them unless some variable is solved for."""
    goal, found = statement.goal, []
    for plan in islice(chain([Plan(goal.variables)], plans(goal)), _PLANS):
        axes = sampling.axes_of(plan.free, goal.hypotheses, world_of(statement).domains)
        if domains := [axis.domain for axis in axes if axis.domain]:
            count = _ROWS if domains[0].size else min(_OBJECTS, domains[0].batch)
        else:
            count = _ON_A_LINE if len(axes) == 1 else _TUPLES
        frame = plan.completed(sampling.small_points(axes, count))
        is_case = frame(ops.all_of(*goal.hypotheses)) == TRUE
        for side in goal.conclusion.parts:
            is_case &= np.abs(frame(side)) < _LARGEST
        found.append((frame, np.flatnonzero(is_case)))
        if is_case.sum() >= _ENOUGH:
            break
    return max(found, key=lambda pair: len(pair[1]))


def _at_witness(record: Record, statement: Statement, terms: Sequence[Term]) -> list[float] | None:
    """By the kernel, for a counterexample may lie where the array functions cannot reach."""
    if record.witness:
        with suppress(Undecided, Undefined, OverflowError), citations():
            point = read_point(statement, record.witness)
            values = [reals.approximate(evaluate(term, dict(point))) for term in terms]
            return values if all(abs(value) < _LARGEST for value in values) else None
    return None


def _plot(record: Record, statement: Statement, frame: Frame, rows: Array) -> str:
    goal = statement.goal
    assert isinstance(goal.conclusion, App)
    (left, right), first = goal.conclusion.parts, goal.variables[0]
    is_on_a_line = len(goal.variables) == 1 and first.sort.is_number
    terms = (left, right, first if is_on_a_line else right)
    columns = np.array([frame(term)[rows] for term in terms])
    is_equal = np.isclose(columns[0], columns[1], rtol=1e-13, atol=1e-12)
    caption = f"In floating point, in {plural(len(rows), 'case')}; equal in {int(is_equal.sum()) or 'none'}."
    # Floats never falsify: they only show where a statement that is known to be false seems to fail.
    is_broken = (frame(goal.conclusion)[rows] == FALSE) & (record.status in (Status.FALSIFIED, Status.CONFLICT))
    if values := _at_witness(record, statement, terms):
        columns = np.column_stack([columns, values])
        is_equal, is_broken = np.append(is_equal, False), np.append(is_broken, True)
    lefts, rights, xs = columns
    has_room, across, up = ~is_equal & ~is_broken, str(terms[2]), str(left)
    is_diagonal = not is_on_a_line and bool(left.free and right.free)
    slack = (rights - lefts) * (1 if goal.conclusion.op.startswith("<") else -1)
    if not (is_on_a_line or is_diagonal):
        xs, across = np.argsort(np.argsort(slack)) + 1.0, "cases, the tightest first"

    def series(label: str, style: str, values: Array, chosen: Array | slice = slice(None)) -> Series:
        return Series(label, style, np.column_stack([xs[chosen], values[chosen]]))

    if is_diagonal:
        ys, shown = lefts, [series("with room", "first", lefts, has_room)]
    elif np.abs(slack).max() < _CLOSE * np.ptp(lefts):  # The two sides would be drawn on top of each other.
        ys, up, shown = slack, "room between the sides", [series("with room", "first", slack, has_room)]
    else:
        ys, up = lefts if left.free else rights, ""
        shown = [series(str(left), "first", lefts), series(str(right), "second", rights)]
    marks = [series("equal", "tight", ys, is_equal & ~is_broken), series("false", "broken", ys, is_broken)]
    return chart([*shown, *marks], across, up, caption, is_diagonal)
