"""The time to audit a lake project, beside the time to build it.

python -m benchmarks.audit_lean [--theorems 2000] [--modules 20] [--jobs N]
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

import lakatos
from benchmarks.clock import timed
from lakatos.lean.toolchain import Toolchain

SHAPES = [
    "(a b : Nat) (h : a + {i} < b) : a + {j} ≤ b + {j} := by omega",
    "(a b : Int) : (a + {i} * b) ^ 2 = a ^ 2 + 2 * {i} * a * b + {i} * {i} * b ^ 2 := by grind",
    "(xs ys : List Nat) : (xs ++ {i} :: ys).length = xs.length + ys.length + 1 := by simp +arith",
    "(n : Nat) (h : n % 4 = 1) (g : {j} < n) : (n + 2 * {i}) % 2 = 1 := by omega",
    ": ∀ k < 8, k * {i} ≤ 8 * {i} := by decide",
    "(a b : Nat) : a + {i} + b = b + (a + {i}) := Nat.add_comm _ _",
]
FAULTS = ["(n : Nat) : n - {i} + {i} = n := sorry", "(n : Nat) (h : n + {i} < n) : n = {j} := by omega"]


def write_project(folder, theorems, modules):
    rng = random.Random(0)
    (folder / "lakefile.toml").write_text('name = "big"\ndefaultTargets = ["Big"]\n[[lean_lib]]\nname = "Big"\n')
    (folder / "Big.lean").write_text("".join(f"import Big.M{module}\n" for module in range(modules)))
    (folder / "Big").mkdir()
    for module in range(modules):
        lines = [f"import Big.M{(module - 1) // 2}"] * bool(module)
        for place in range(module, theorems, modules):
            shape = rng.choice(FAULTS if place % 100 == 99 else SHAPES)
            lines.append(f"theorem t{place} {shape.format(i=place + 1, j=rng.randint(1, 99))}")
        (folder / "Big" / f"M{module}.lean").write_text("\n".join(lines))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--theorems", type=int, default=2000)
    parser.add_argument("--modules", type=int, default=20)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_project(folder := Path(scratch), options.theorems, options.modules)
        _, build, build_cpu = timed(lambda: Toolchain.find(folder).output("lake", "build", seconds=3600))
        results, audit, audit_cpu = timed(lambda: lakatos.audit(folder, jobs=options.jobs))
    print(dict(Counter(str(result.found) for result in results)))
    print(
        f"build {build:.1f} s ({build_cpu:.1f} s of CPU); audit, once built, {audit:.1f} s ({audit_cpu:.1f} s of CPU)"
    )
    print(f"the audit takes {audit / build:.2f} times the build, or {1 + audit / build:.2f} if it must build first")


if __name__ == "__main__":
    main()
