"""Times `lakatos check` on machine-made false inequalities, against the script that a user would write instead.

python benchmarks/falsification.py [COUNT]
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import sympy

SIDE = 100
ARGUMENTS = ["a", "b", "a + b", "a*b", "2*a + b", "a + 2*b", "a^2", "b^2", "a*b + a", "a + b + 1"]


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
    rng, (a, b, primepi), found = random.Random(count), grid_and_primepi(), set()
    names = {"a": a[::97], "b": b[::97], "primepi": primepi}
    while len(found) < count:
        left, right = inequality(rng)
        if np.any(eval(f"{left} > {right}".replace("^", "**"), names)):  # Our own text, made just above.
            found.add((left, right))
    return sorted(found, key=lambda _: rng.random())


def time_script(inequalities):
    start = time.perf_counter()
    a, b, primepi = grid_and_primepi()
    symbols, unknown = sympy.symbols("a b"), {"primepi": sympy.Function("count")}
    for left, right in inequalities:
        gap = sympy.lambdify(symbols, sympy.sympify(f"{right} - ({left})", unknown), [{"count": primepi}, "numpy"])
        assert np.any(gap(a, b) < 0)
    return time.perf_counter() - start


def time_lakatos(inequalities):
    with tempfile.TemporaryDirectory() as folder:
        lines = (f"forall a, b in Nat: a >= 2 and b >= 2 -> {left} <= {right}\n" for left, right in inequalities)
        Path(folder, "false.conj").write_text("".join(lines))
        start = time.perf_counter()
        command = [sys.executable, "-m", "lakatos", "check", "false.conj", "--json"]
        output = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
        seconds = time.perf_counter() - start
    assert [json.loads(line)["status"] for line in output.splitlines()] == ["falsified"] * len(inequalities)
    return seconds


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 5000
    few = false_inequalities(count)
    ours, theirs, tenfold = time_lakatos(few), time_script(few), time_lakatos(false_inequalities(10 * count))
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{count:,} statements: {ours:.1f} s, {theirs / ours:.1f} times as fast as sympify and lambdify")
    print(f"{10 * count:,} statements: {tenfold / ours:.1f} times as long, in {megabytes:.0f} MB")
