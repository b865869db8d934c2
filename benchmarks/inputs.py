"""Seeded inputs of any size, for the benchmarks that need no public data."""

import random

import numpy as np
import sympy

SIDE = 100
ARGUMENTS = ["a", "b", "a + b", "a*b", "2*a + b", "a + 2*b", "a^2", "b^2", "a*b + a", "a + b + 1"]
THEOREMS = [
    "forall x, y in Real: {i}*x^2 + {j}*y^2 + 1 > x*y",
    "forall n in Nat: (n^3 + {i}*6*n - n + {j}*6) % 6 = 0",
    "forall n in Nat: sum({i}*k + {j} for k in 1..n) = {i}*n*(n + 1)/2 + {j}*n",
    "forall n in Nat: {j}^n*{i} >= {i}*n",
    "forall a, b in Real: a > 0 and b > 0 -> {i}*a/b + {j}*b/a >= 2",
]
LEAN_LEMMAS = [
    ("(a b : Nat) (h : a + {i} < b) : a + {j} ≤ b + {j}", "omega"),
    ("(n : Int) : (2 * n + {i}) % 2 = {i} % 2", "omega"),
    ("(a b : Int) : (a + {i}) * (b + {j}) = a * b + {j} * a + {i} * b + {i} * {j}", "grind"),
    ("(n : Nat) (h : {j} ≤ n) : n - {j} + {i} + {j} = n + {i}", "omega"),
]


def inequality(rng):
    def side():
        terms = (f"{rng.randint(1, 9)}*primepi({x}){rng.choice(['', '', '^2'])}" for x in rng.sample(ARGUMENTS, 3))
        return " + ".join([*terms, str(rng.randint(0, 60))])

    return side(), side()


def grid_and_primepi():
    a, b = (axis.ravel() for axis in np.meshgrid(np.arange(2, SIDE + 2), np.arange(2, SIDE + 2)))
    counts = np.cumsum([sympy.isprime(n) for n in range(2 * (SIDE + 2) ** 2)])
    return a, b, lambda x: counts[x]


def false_inequalities(count):
    """Pairs of sides, the left of which is somewhere greater."""
    rng, (a, b, primepi), found = random.Random(count), grid_and_primepi(), set()
    names = {"a": a[::97], "b": b[::97], "primepi": primepi}
    while len(found) < count:
        left, right = inequality(rng)
        if np.any(eval(f"{left} > {right}".replace("^", "**"), names)):  # Our own text, made just above.
            found.add((left, right))
    return rng.sample(sorted(found), count)


def claims(inequalities):
    return "".join(f"forall a, b in Nat: a >= 2 and b >= 2 -> {left} <= {right}\n" for left, right in inequalities)


def theorems(count):
    """Easy and true, and each of them different."""
    rng = random.Random(0)
    return "".join(f"t{i}: {rng.choice(THEOREMS).format(i=i + 1, j=rng.randint(2, 9))}\n" for i in range(count))


def lean_lemmas(count):
    """Signatures, each with a tactic that proves it."""
    rng = random.Random(0)
    shapes = (rng.choice(LEAN_LEMMAS) for _ in range(count))
    return [(text.format(i=i + 1, j=rng.randint(1, 99)), tactic) for i, (text, tactic) in enumerate(shapes)]


def lean_goals(count):
    return "".join(f"theorem t{i} {text} := sorry\n" for i, (text, _) in enumerate(lean_lemmas(count)))


def library(orders):
    """A TPTP library about so many orders, each of them contained in the one before it."""
    lines = []
    for i in range(orders):
        lines += [
            f"fof(trans{i}, axiom, ![X,Y,Z]: ((r{i}(X,Y) & r{i}(Y,Z)) => r{i}(X,Z))).",
            f"fof(inside{i}, axiom, ![X,Y]: (r{i + 1}(X,Y) => r{i}(X,Y))).",
            f"fof(grows{i}, axiom, ![X]: r{i + 1}(X,f{i}(X))).",
            f"fof(twice{i}, theorem, ![X]: r{i}(X,f{i}(f{i}(X)))).",
        ]
    return "\n".join(lines)


def article(count):
    lines = (
        f"theorem Th{i}:\n  for X being set holds X c= X \\/ {{{i}}}\nproof\n  let X be set;\nend;"
        for i in range(count)
    )
    return "\n".join(["environ vocabularies XBOOLE_0;", "begin", *lines])
