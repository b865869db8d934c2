"""Writes a polynomial as a combination of others with weights that are not negative: in floats, then exactly."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

import numpy as np
from flint import fmpq_mat

from lakatos.arithmetic.limits import check_time, time_left
from lakatos.arithmetic.polynomials import to_fmpq, to_fraction

_Row = TypeVar("_Row", bound=Hashable)


def combination(
    target: Mapping[_Row, Fraction],
    columns: Sequence[Mapping[_Row, Fraction]],
    has_slack: Callable[[_Row], bool],
    signless: Collection[int] = (),
) -> dict[int, Fraction] | None:
    """Weights that leave of the target only monomials with slack, none negative. `signless` weights may be."""
    import highspy

    rows = {m: i for i, m in enumerate(dict.fromkeys([*target, *(m for column in columns for m in column)]))}
    scale = max(map(abs, target.values()), default=Fraction(1))
    # Where every row has a target of its own, each is measured against that.
    units = {m: abs(target[m]) if len(target) == len(rows) else scale / 1000 for m in rows}
    sizes = [max(abs(c / units[m]) for m, c in column.items()) for column in columns]
    upper = np.array([float(target.get(monomial, 0) / units[monomial]) for monomial in rows])
    lp = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = len(columns), len(rows)
    lp.col_cost_ = np.array([j not in signless for j in range(len(columns))], dtype=float)
    lp.col_lower_ = np.array([-np.inf if j in signless else 0 for j in range(len(columns))])
    lp.col_upper_ = np.full(len(columns), np.inf)
    lp.row_lower_, lp.row_upper_ = np.where(list(map(has_slack, rows)), -np.inf, upper), upper
    lp.a_matrix_.start_ = np.cumsum([0, *map(len, columns)])
    lp.a_matrix_.index_ = [rows[monomial] for column in columns for monomial in column]
    lp.a_matrix_.value_ = [
        float(c / units[m] / size) for column, size in zip(columns, sizes) for m, c in column.items()
    ]
    solver = highspy.Highs()
    # HiGHS has one pool of threads for the process, and solves nothing if asked for a pool of another size.
    options = {
        "output_flag": False,
        "solver": "simplex",
        "time_limit": float(min(max(time_left(), 0.01), 1e6)),
        "primal_feasibility_tolerance": 1e-10,
    }
    for option, value in options.items():
        solver.setOptionValue(option, value)
    solver.passModel(lp)
    solver.run()
    check_time()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    # The final basis is a square system, which is solved again in rationals.
    basis, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
    used = [j for j, status in enumerate(basis.col_status) if status == basic]
    tight = [monomial for monomial, status in zip(rows, basis.row_status) if status != basic]
    matrix = fmpq_mat(len(tight), len(used), [to_fmpq(columns[j].get(monomial, 0)) for monomial in tight for j in used])
    try:
        solved = matrix.solve(fmpq_mat(len(tight), 1, [to_fmpq(target.get(monomial, 0)) for monomial in tight]))
    except (ZeroDivisionError, ValueError):
        return None
    weights = {j: to_fraction(weight) for j, weight in zip(used, solved.entries()) if weight}
    rest = dict(target)
    for j, weight in weights.items():
        for monomial, c in columns[j].items():
            rest[monomial] = rest.get(monomial, Fraction(0)) - weight * c
    is_exact = all(c == 0 or (c > 0 and has_slack(monomial)) for monomial, c in rest.items())
    return weights if is_exact and all(weight > 0 or j in signless for j, weight in weights.items()) else None
