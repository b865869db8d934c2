"""Finds Gram matrices by a semidefinite program in floats, and rounds them to rationals that fit exactly.

At an equality case no solution is positive definite, and rounding would fail. So each basis is cut down by the kernel
of its numerical solution, and the program is solved again.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from lakatos.arithmetic.limits import check_time, time_left
from lakatos.arithmetic.polynomials import Polynomial, Ring, to_fmpq, to_fraction
from lakatos.kernel.context import Rejected
from lakatos.language import operators as ops
from lakatos.language.terms import Term

MAX_UNKNOWNS = 2500
MAX_BASIS = 64
_REDUCTIONS = 4


class Block(NamedTuple):
    """`factor` times a sum of squares of combinations of `basis`."""

    factor: Term
    basis: list[Polynomial]


def _null_space(rows: Sequence[Sequence[Any]], width: int) -> list[list[Any]]:
    echelon, rank = fmpq_mat(len(rows), width, [x for row in rows for x in row]).rref()
    pivots = [next(j for j in range(width) if echelon[i, j] != 0) for i in range(rank)]
    free = [j for j in range(width) if j not in pivots]
    return [[-echelon[pivots.index(j), f] if j in pivots else fmpq(j == f) for j in range(width)] for f in free]


def restricted(block: Block, rows: Sequence[Sequence[Any]]) -> Block:
    return block._replace(
        basis=[sum(p * c for p, c in zip(block.basis, vector)) for vector in _null_space(rows, len(block.basis))]
    )


def _solve(matrix: Any, right: Any, sizes: Sequence[int]) -> tuple[Any, float]:
    """Unknowns (each Gram matrix's upper triangle by columns, then free ones) with the largest least eigenvalue."""
    import clarabel
    from scipy import sparse

    entries = [(i, j) for size in sizes for j in range(size) for i in range(j + 1)]
    width, scales = matrix.shape[1], [1 if i == j else math.sqrt(2) for i, j in entries]
    margin = sparse.csc_matrix(np.array([[float(i == j)] for i, j in entries]))
    cones = sparse.hstack([-sparse.diags(scales, shape=(len(entries), width), dtype=float), margin])
    top = sparse.csc_matrix(([1.0], ([0], [width])), shape=(1, width + 1))
    constraints = sparse.vstack(
        [sparse.hstack([sparse.csc_matrix(matrix), sparse.csc_matrix((len(right), 1))]), top, cones], format="csc"
    )
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.time_limit, settings.max_threads = False, min(max(time_left(), 0.01), 1e6), 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
    kinds = [clarabel.ZeroConeT(len(right)), clarabel.NonnegativeConeT(1), *map(clarabel.PSDTriangleConeT, sizes)]
    bounds = np.concatenate([right, [1.0], np.zeros(len(entries))])
    found = clarabel.DefaultSolver(
        sparse.csc_matrix((width + 1, width + 1)), -top.toarray()[0], constraints, bounds, kinds, settings
    ).solve()
    check_time()
    if "Infeasible" in str(found.status) or not found.x[-1] > -1e-6:
        raise Rejected("it is no sum of squares of this degree")
    return np.array(found.x[:-1]), found.x[-1]


def _grams(values: Sequence[Any], sizes: Sequence[int]) -> list[list[list[Any]]]:
    grams, start = [], 0
    for size in sizes:
        grams.append(
            [[values[start + max(i, j) * (max(i, j) + 1) // 2 + min(i, j)] for j in range(size)] for i in range(size)]
        )
        start += size * (size + 1) // 2
    return grams


def _kernel(gram: list[list[float]], scale: float) -> list[list[Any]]:
    """Rational rows near the null space of a numerical Gram matrix."""
    from scipy.linalg import qr

    eigenvalues, vectors = np.linalg.eigh(np.array(gram))
    null = vectors[:, eigenvalues < 1e-6 * scale].T
    if not len(null):
        return []
    pivots = qr(null, pivoting=True)[2][: len(null)]
    return [[to_fmpq(Fraction(x).limit_denominator(60)) for x in row] for row in np.linalg.solve(null[:, pivots], null)]


def _fitted(exact: Any, values: Any, denominator: int) -> list[Any]:
    """The values rounded, and those at the pivots of the echelon form recomputed so that every equation holds."""
    rounded = [to_fmpq(Fraction(round(x * denominator), denominator)) for x in values]
    for row in exact:
        pivot = next((j for j, x in enumerate(row) if x != 0), None)
        if pivot == len(rounded):
            raise Rejected("the equations have no solution")
        if pivot is not None:
            rounded[pivot] = row[-1] - sum(
                (x * y for x, y in zip(row[pivot + 1 :], rounded[pivot + 1 :]) if x), fmpq(0)
            )
    return rounded


def _squares(gram: list[list[Any]], basis: Sequence[Polynomial]) -> list[tuple[Any, Polynomial]] | None:
    """By completing squares. None if the matrix is not positive semidefinite."""
    found = []
    for i, row in enumerate(gram):
        if row[i] < 0 or (row[i] == 0 and any(row[i:])):
            return None
        if row[i] > 0:
            found.append((row[i], sum(p * (c / row[i]) for p, c in zip(basis[i:], row[i:]))))
            for j in (j for j in range(i + 1, len(gram)) if row[j]):
                gram[j] = [x - y * row[j] / row[i] for x, y in zip(gram[j], row)]
    return found


def decompose(ring: Ring, polynomial: Polynomial, blocks: list[Block], ideal: list[tuple[Term, Polynomial]]) -> Term:
    scale = max(map(abs, polynomial.coeffs()))
    for _ in range(_REDUCTIONS):
        blocks = [block for block in blocks if block.basis]
        sizes = [len(block.basis) for block in blocks]
        if not blocks or max(sizes) > MAX_BASIS or sum(n * (n + 1) // 2 for n in sizes) + len(ideal) > MAX_UNKNOWNS:
            break
        columns = [
            ring.fraction(f)[0] * basis[i] * basis[j] * (1 + (i < j))
            for f, basis in blocks
            for j in range(len(basis))
            for i in range(j + 1)
        ]
        columns += [ring.fraction(zero)[0] * multiple for zero, multiple in ideal] + [polynomial / scale]
        rows = {m: i for i, m in enumerate(dict.fromkeys(m for column in columns for m in column.monoms()))}
        exact, floats = fmpq_mat(len(rows), len(columns)), np.zeros((len(rows), len(columns)))
        for j, column in enumerate(columns):
            for monomial, c in column.terms():
                exact[rows[monomial], j], floats[rows[monomial], j] = c, float(c)
        values, margin = _solve(floats[:, :-1], floats[:, -1], sizes)
        echelon = exact.rref()[0].tolist()
        for denominator in (1, 2, 12, 120, 10**4, 10**6, 10**9) if margin > 1e-8 else (1, 2, 12):
            check_time()
            fitted = [x * scale for x in _fitted(echelon, values, denominator * math.ceil(to_fraction(scale)))]
            squares = [_squares(gram, block.basis) for gram, block in zip(_grams(fitted, sizes), blocks)]
            if None not in squares:
                parts = [
                    (to_fraction(c), ops.product([block.factor, ops.power(ring.term(p), 2)]))
                    for block, found in zip(blocks, squares)
                    for c, p in found or ()
                ]
                multiples = {zero: ring.constant(0) for zero, _ in ideal}
                for (zero, multiple), c in zip(ideal, fitted[len(fitted) - len(ideal) :]):
                    multiples[zero] += multiple * c
                return ops.combination(
                    [*parts, *((1, ops.MUL(ring.term(p), zero)) for zero, p in multiples.items() if p != 0)]
                )
        kernels = [_kernel(gram, max(np.abs(values).max(), 1e-3)) for gram in _grams(values, sizes)]
        if not any(kernels):
            break
        blocks = [restricted(block, kernel) if kernel else block for block, kernel in zip(blocks, kernels)]
    raise Rejected("no sum of squares was found")
