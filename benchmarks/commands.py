"""Times every command and its Python twin, on a small and a large input.

    python -m benchmarks.commands [WORD...]

The command starts cold. The twin runs twice in a new interpreter: the first time with its imports, and then warm.
Every run has a fresh folder. The peer is a Python that only imports numpy, SymPy and Z3, as a user's script would.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import lakatos
from benchmarks.clock import timed, timed_command

SIZES = {"small": 1, "large": 100}
EULER, SQUARE = "forall n in Nat: isprime(n^2 + n + 41)", "forall n in Nat: n^2 >= n"

# What has no size, or has a budget: the label, the command, and its twin.
FIXED = [
    ("--help", "--help", None),
    ("doctor", "doctor", lambda: lakatos.doctor()),
    ("check -e, false", f"check -e '{EULER}'", lambda: lakatos.check(EULER)),
    ("check -e, true", f"check -e '{SQUARE}'", lambda: lakatos.check(SQUARE)),
    ("check -e --certify", f"check -e '{SQUARE}' --certify", lambda: lakatos.check(SQUARE, certify=True)),
    ("discover primes, 3 s", "discover primes --budget 3", lambda: lakatos.discover("primes", budget=3)),
    ("discover graphs, 10 s", "discover graphs --budget 10", lambda: lakatos.discover("graphs", budget=10)),
    ("search, 20", "search no-square --size 20 --target 46", lambda: lakatos.search("no-square", 20, target=46)),
    ("search, 33", "search no-square --size 33 --target 96", lambda: lakatos.search("no-square", 33, target=96)),
    ("probe, 10 s", "probe mobius(n)^2 --budget 10", lambda: lakatos.probe("mobius(n)^2", budget=10)),
]
# These run in a copy of each size's folder, where `filled.db` holds what `false.conj` and `true.conj` state.
FILLED = {"ledger": "filled.db"}
SIZED = [
    ("check, false", "check false.conj", lambda: lakatos.check(Path("false.conj"))),
    ("check, true", "check true.conj", lambda: lakatos.check(Path("true.conj"))),
    ("check, again", "check false.conj --ledger filled.db", lambda: lakatos.check(Path("false.conj"), **FILLED)),
    ("check, Lean", "check Goals.lean", lambda: lakatos.check(Path("Goals.lean"))),
    ("prove", "prove library.p", lambda: lakatos.prove("library.p")),
    ("status", "status --json --ledger filled.db", lambda: lakatos.status(**FILLED)),
    ("show", "show t0 --ledger filled.db", lambda: str(lakatos.show("t0", **FILLED))),
    ("report", "report page.html --ledger filled.db", lambda: lakatos.report("page.html", **FILLED)),
    *(
        (
            f"export {to}",
            f"export {to} --out out --ledger filled.db",
            lambda to=to: lakatos.export(to, out="out", **FILLED),
        )
        for to in ("csv", "latex", "tptp")
    ),
    *(
        (
            f"export {to}",
            f"export {to} --status proved --out out --ledger filled.db",
            lambda to=to: lakatos.export(to, out="out", status="proved", **FILLED),
        )
        for to in ("smt2", "lean", "mizar")
    ),
    ("audit, a ledger", "audit filled.db", lambda: lakatos.audit("filled.db")),
    ("audit, a report", "audit report.csv", lambda: lakatos.audit("report.csv")),
    ("articles", "articles article.miz", lambda: lakatos.read_article("article.miz")),
    ("train", "train library.p --out new --steps 20", lambda: lakatos.train("library.p", out="new", steps=20)),
    ("complete", "complete '![X]:' --model model", lambda: lakatos.complete("![X]:", model="model")),
]
TWINS = {label: twin for label, _, twin in FIXED + SIZED}


def write_inputs(folder, size, with_model):
    from benchmarks import inputs  # It brings numpy, whose import a twin has to pay for itself.

    texts = {
        "false.conj": inputs.claims(inputs.false_inequalities(size**2)),
        "true.conj": inputs.theorems(size),
        "Goals.lean": inputs.lean_goals(size),
        "library.p": inputs.library(max(size, 5)),
        "article.miz": inputs.article(size**2),
    }
    folder.mkdir()
    for name, text in texts.items():
        (folder / name).write_text(text)
    timed_command("check", "false.conj", "true.conj", "--ledger", "filled.db", folder=folder)
    timed_command("export", "csv", "--out", "report.csv", "--ledger", "filled.db", folder=folder)
    if with_model:
        timed_command("train", "library.p", "--out", "model", "--steps", 100, folder=folder)


def twin_seconds(label, folder):
    os.chdir(folder)
    return timed(TWINS[label]).wall


def measure(label, command, inputs):
    """The command's time, and the twin's wall seconds, cold and warm."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, *others = (shutil.copytree(inputs, Path(scratch, name)) for name in ("command", "cold", "warm"))
        ran = timed_command(*shlex.split(command), folder=folder)
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            return ran, [apart.submit(twin_seconds, label, other).result() for other in others if TWINS[label]]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*", default=[""], help="run only the cases whose label holds one of these")
    words = parser.parse_args().words
    cases = [(label, label, command, "") for label, command, _ in FIXED]
    cases += [(f"{label}, {size}", label, command, size) for label, command, _ in SIZED for size in SIZES]
    cases = [case for case in cases if any(word in case[0] for word in words)]
    imports = [sys.executable, "-c", "import numpy, sympy, z3"]
    peer = min(timed(subprocess.run, imports, check=True).wall for _ in range(3))
    print(f"the peer: {peer:.2f} s\n{'seconds':26}{'command':>9}{'its CPU':>9}{'/ peer':>9}{'twin':>9}{'warm':>9}")
    with tempfile.TemporaryDirectory() as scratch:
        folders = {size: Path(scratch, size or "empty") for *_, size in cases}
        for size, folder in folders.items():
            if size:
                write_inputs(folder, SIZES[size], with_model=any(label == "complete" for _, label, *_ in cases))
            else:
                folder.mkdir()
        for title, label, command, size in cases:
            ran, twins = measure(label, command, folders[size])
            figures = (f"{figure:9.2f}" for figure in (ran.wall, ran.cpu, ran.wall / peer, *twins))
            print(f"{title:26}", *figures, sep="", flush=True)


if __name__ == "__main__":
    main()
