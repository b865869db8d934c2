"""Hermitian matrices, with their eigenvalues and traces: a new sort for Lakatos in one file.

    lakatos check examples/hermitian.conj --plugin examples/hermitian.py

A matrix is a tuple of rows, and an entry is a pair of rationals: its real and its imaginary part. The traces are
declared Real, so that a proof uses nothing that fails for other Hermitian matrices.
"""

from fractions import Fraction
from functools import lru_cache
from itertools import product

import numpy as np

from lakatos.plugin import Domain, Nat, Real, function, symmetric_eigenvalues


def matrix(n, entry):
    """The Hermitian matrix with `entry(i, j)` on and above its diagonal."""
    upper = {(i, j): entry(i, j) for i in range(n) for j in range(i, n)}
    return tuple(
        tuple(
            (upper[i, j][0], upper[i, j][1] * (i < j)) if i <= j else (upper[j, i][0], -upper[j, i][1])
            for j in range(n)
        )
        for i in range(n)
    )


class Hermitian(Domain):
    variable = "A"
    terms = ("trace_of_power(A, 2)", "trace_of_power(A, 3)")

    def contains(self, A):
        return len(A) >= 1 and matrix(len(A), lambda i, j: A[i][j]) == A

    def write(self, A):
        return [self.write(part) for part in A] if isinstance(A, tuple) else str(A)

    def read(self, written):
        return tuple(map(self.read, written)) if isinstance(written, list) else Fraction(written)

    def small(self):
        for n in (1, 2, 3):
            for diagonal in product((0, 1, -1, 2), repeat=n):
                for entry in ((0, 0), (1, 0), (0, 1))[:n]:
                    yield matrix(n, lambda i, j: (diagonal[i], 0) if i == j else entry)  # noqa: B023

    def random(self, rng):
        n, size, shift = rng.randint(2, 6), rng.choice([1, 2, 5, 20]), rng.choice([0, 0, 5, -5, 40])
        unit = Fraction(1, rng.choice([1, 1, 4, 100]))

        def part(shift=0):
            return (rng.randint(-size, size) + shift) * unit

        return matrix(n, lambda i, j: (part(shift * (i == j)), part()))

    def smaller(self, A):
        for k in range(len(A)):
            yield tuple(row[:k] + row[k + 1 :] for row in A[:k] + A[k + 1 :])
        if (halved := matrix(len(A), lambda i, j: tuple(int(part / 2) for part in A[i][j]))) != A:
            yield halved


def as_real(A):
    """X + iY acts on pairs of real vectors as [[X, -Y], [Y, X]], which has each of its eigenvalues twice."""
    X, Y = np.moveaxis(np.array(A, dtype=object), 2, 0)
    return np.block([[X, -Y], [Y, X]])


@lru_cache(maxsize=10_000)
def spectrum(A):
    return symmetric_eigenvalues(as_real(A).tolist())[::2]


@function
def dimension(A: Hermitian) -> Nat:
    return len(A)


@function
def trace(A: Hermitian) -> Real:
    return sum(A[i][i][0] for i in range(len(A)))


@function
def trace_of_power(A: Hermitian, k: Nat) -> Real:
    return np.linalg.matrix_power(as_real(A), k).trace() * Fraction(1, 2)


@function(where="1 <= k <= dimension(A)")
def eigenvalue(A: Hermitian, k: Nat) -> Real:
    """k = 1 is the largest."""
    return spectrum(A)[k - 1]


@function
def largest_eigenvalue(A: Hermitian) -> Real:
    return spectrum(A)[0]


@function
def smallest_eigenvalue(A: Hermitian) -> Real:
    return spectrum(A)[-1]
