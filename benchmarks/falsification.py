"""Times `lakatos check` on machine-made false inequalities, against the script that a user would write instead.

python -m benchmarks.falsification [COUNT]
"""

import json
import resource
import sys
import tempfile
from pathlib import Path

import numpy as np
import sympy

from benchmarks.clock import timed, timed_command
from benchmarks.inputs import claims, false_inequalities, grid_and_primepi


def script(inequalities):
    a, b, primepi = grid_and_primepi()
    symbols, unknown = sympy.symbols("a b"), {"primepi": sympy.Function("count")}
    for left, right in inequalities:
        gap = sympy.lambdify(symbols, sympy.sympify(f"{right} - ({left})", unknown), [{"count": primepi}, "numpy"])
        assert np.any(gap(a, b) < 0)


def time_lakatos(inequalities):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "false.conj").write_text(claims(inequalities))
        ran = timed_command("check", "false.conj", "--json", folder=folder)
    assert [json.loads(line)["status"] for line in ran.result.splitlines()] == ["falsified"] * len(inequalities)
    return ran.wall


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 5000
    few = false_inequalities(count)
    ours, theirs, tenfold = time_lakatos(few), timed(script, few).wall, time_lakatos(false_inequalities(10 * count))
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{count:,} statements: {ours:.1f} s, {theirs / ours:.1f} times as fast as sympify and lambdify")
    print(f"{10 * count:,} statements: {tenfold / ours:.1f} times as long, in {megabytes:.0f} MB")
