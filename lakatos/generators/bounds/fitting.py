"""Regression that picks a few terms out of many, and the linear programme that makes a bound of them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import highspy
import numpy as np

from lakatos.generators.sample import Sample
from lakatos.language.terms import Term, per_term, subterms
from lakatos.verifiers.numeric.vectorised import Array

_MOST_TERMS = 8


class Fit(NamedTuple):
    terms: list[Term]
    coefficients: Array
    errors: Array
    """How far each coefficient may be out."""


class Dictionary:
    """Terms, centred and scaled on some points, from which regression takes the few that explain a column."""

    def __init__(self, terms: Sequence[Term], points: Sample):
        self.terms, self.points = terms, points
        self._vectors = _standardised(np.array([points(term) for term in terms]))
        self._squares = self._vectors.any(axis=1).astype(float)

    def supports(self, column: Array, target: Term) -> Iterator[list[Term]]:
        """Ever longer lists of terms, for as long as each new one explains more than chance would."""
        residual, basis, chosen = _standardised(column), list[Array](), list[int]()
        left = np.array([target not in _parts(term) for term in self.terms]) * self._squares
        while len(chosen) < min(_MOST_TERMS, len(column) - 2) and (unexplained := residual @ residual) > 1e-24:
            gains = np.where(left > 1e-10, (self._vectors @ residual) ** 2 / np.maximum(left, 1e-10), 0)
            best = int((gains >= gains.max() * (1 - 1e-9)).argmax())
            freedom = len(column) - len(chosen) - 2
            if -freedom * math.log(max(1 - gains[best] / unexplained, 1e-300)) < 2 * math.log(len(gains)) + 6:
                return
            direction = self._vectors[best] - sum(axis * (axis @ self._vectors[best]) for axis in basis)
            basis.append(direction := direction / np.linalg.norm(direction))
            residual, left = residual - direction * (direction @ residual), left - (self._vectors @ direction) ** 2
            chosen.append(best)
            yield [self.terms[index] for index in sorted(chosen)]


@per_term
def _parts(term: Term) -> frozenset[Term]:
    return frozenset(subterms(term))


def _standardised(values: Array) -> Array:
    """Along the last axis. A gap counts as the mean."""
    known = np.abs(values) < 1e150
    values = np.where(known, values, 0)
    values -= values.sum(axis=-1, keepdims=True) / np.maximum(known.sum(axis=-1, keepdims=True), 1)
    values *= known
    values /= np.maximum(np.sqrt(np.einsum("...i,...i", values, values)), 1e-300)[..., None]
    return values


def _system(points: Sample, target: Term, terms: Sequence[Term]) -> tuple[Array, Array, Array]:
    """The terms (point, term) and the target at the points where all are known, and the mask of those points."""
    table = np.column_stack([points(term) for term in (*terms, target)])
    known = (np.abs(table) < 1e150).all(axis=1)
    return table[known, :-1], table[known, -1], known


def regression(points: Sample, target: Term, terms: Sequence[Term]) -> Fit:
    """Least squares, without the terms that turn out not to matter."""
    matrix, column, _ = _system(points, target, terms)
    if not terms or len(column) <= len(terms) + 1:
        return Fit([], np.zeros(0), np.zeros(0))
    matrix, column = matrix - matrix.mean(axis=0), column - column.mean()
    norms = np.maximum(np.linalg.norm(matrix, axis=0), 1e-300)
    inverse = np.linalg.pinv(matrix / norms)
    coefficients = inverse @ column / norms
    noise = np.linalg.norm(column - matrix @ coefficients) / math.sqrt(len(column) - len(terms) - 1)
    errors = 4 * (noise + 1e-12 * np.linalg.norm(column)) * np.linalg.norm(inverse, axis=1) / norms
    weakest = int((np.abs(coefficients) / np.maximum(errors, 1e-300)).argmin())
    if abs(coefficients[weakest]) <= errors[weakest]:
        return regression(points, target, [term for index, term in enumerate(terms) if index != weakest])
    return Fit(list(terms), coefficients, errors)


def tightest(points: Sample, target: Term, terms: Sequence[Term], sign: int, wants: Array) -> Array | None:
    """The coefficients of the bound that leaves the least slack, weighted by `wants`."""
    matrix, column, known = _system(points, target, terms)
    if len(column) <= len(terms) + 1:
        return None
    scales, scale = np.maximum(matrix.std(axis=0), 1e-300), column.std() or 1
    matrix = np.column_stack([(matrix - matrix.mean(axis=0)) / scales, np.ones(len(column))])
    count, width = matrix.shape
    # The dual has a row for each coefficient and not for each point, and so is solved in a few steps.
    solver, means = highspy.Highs(), np.average(matrix, axis=0, weights=wants[known] + 1e-3)
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.addVars(count, np.zeros(count), np.full(count, highspy.kHighsInf))
    solver.changeColsCost(count, np.arange(count), -sign * (column - column.mean()) / scale)
    solver.addRows(
        width, means, means, matrix.size, np.arange(width) * count, np.tile(np.arange(count), width), matrix.T.ravel()
    )
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    coefficients: Array = -sign * np.array(solver.getSolution().row_dual[:-1]) * scale / scales
    return coefficients
