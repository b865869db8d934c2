"""Runs the benchmarks one after another, each in a process of its own.

    python -m benchmarks [NAME...] [--data FOLDER]

Public data is found by file name anywhere under FOLDER. A benchmark whose data is missing is listed and left out.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.clock import timed

CASES = "<inequalities.conj> <theorems.conj> <minif2f.conj>"
# Each step is what follows `python -m`. `<name>` is a data file, `<name>/..` its folder, and `TMP` a temporary folder.
SUITES = {
    "commands": ["benchmarks.commands"],
    "falsification": ["benchmarks.falsification"],
    "ledger": ["benchmarks.ledger TMP"],
    "tables": ["benchmarks.tables"],
    "invariants": ["benchmarks.invariants --seed 3"],
    "oracle": ["benchmarks.oracle 0.4"],
    "discover_graphs": ["benchmarks.discover_graphs --seed 4"],
    "discover_table": ["benchmarks.discover_table"],
    "cluster": ["benchmarks.cluster"],
    "report": ["benchmarks.report alike", "benchmarks.report varied"],
    "search": [
        "benchmarks.search no-square 33:96 39:122 49:174",
        "benchmarks.search no-isosceles 27:48 32:56 64:110 100:160 --budget 200",
        "benchmarks.search no-sphere 7:21 8:23 9:26 10:28 --budget 200",
    ],
    "probe": ["benchmarks.probe speed planted squarefree without-2 mobius"],
    "lean_goals_speed": ["benchmarks.lean_goals_speed"],
    "audit_lean": ["benchmarks.audit_lean"],
    "cases": [f"benchmarks.cases 10 {CASES} <late_failures.conj> examples/prime_table.conj"],
    "hunts": ["benchmarks.hunts <refuted_graphs.conj>", "benchmarks.hunts <refuted_graphs.conj> --timeout 4 --model"],
    "audit": ["benchmarks.audit 5 <theorems.conj> <minif2f.conj> <late_failures.conj>"],
    "lean": [f"benchmarks.lean 30 {CASES} <meaning.conj>"],
    "lean_goals": [f"benchmarks.lean_goals {CASES} --timeout 5 --jobs 1"],
    "first_order": ["benchmarks.first_order <formulas.p>/.."],
    "lean_first_order": ["benchmarks.lean_first_order <formulas.p> <problems.txt> --offset 4"],
    "neural": [
        "lakatos train <formulas.p> <problems.txt> --out TMP/model",
        "benchmarks.neural <formulas.p>/.. TMP/model",
    ],
    "mizar": ["lakatos check <theorems.conj> --ledger TMP/ledger.db", "benchmarks.mizar TMP/ledger.db"],
}
DATA_FILE = re.compile(r"<(.+?)>(/\.\.)?")


def argument(word, files, scratch):
    if wanted := DATA_FILE.fullmatch(word):
        return files[wanted[1]].parent if wanted[2] else files[wanted[1]]
    return word.replace("TMP", scratch)


def succeeds(steps, files):
    with tempfile.TemporaryDirectory() as scratch:
        commands = (
            [sys.executable, "-m", *(argument(word, files, scratch) for word in step.split())] for step in steps
        )
        return all(subprocess.run(command, cwd=Path(__file__).parents[1]).returncode == 0 for command in commands)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(SUITES), help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--data", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SUITES):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    files = {path.name: path for path in options.data.resolve().rglob("*")} if options.data else {}
    outcomes = {}
    for name in options.names:
        if missing := {file for file, _ in DATA_FILE.findall(" ".join(SUITES[name]))} - set(files):
            outcomes[name] = f"left out: needs {', '.join(sorted(missing))} under --data"
            continue
        print(f"\n== {name}", flush=True)
        passed, seconds, _ = timed(succeeds, SUITES[name], files)
        outcomes[name] = f"ran in {seconds:.0f} s" if passed else "failed"
    print("", *(f"{name:18}{outcome}" for name, outcome in outcomes.items()), sep="\n")
    return int("failed" in outcomes.values())


if __name__ == "__main__":
    raise SystemExit(main())
