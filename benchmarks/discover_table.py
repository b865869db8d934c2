"""`discover` on a table of graph invariants against TxGraffiti, and on large tables with and without a planted law.

    python -m benchmarks.discover_table [TABLE.csv PYTHON]

PYTHON is an interpreter that has txgraffiti 0.4.1. Times are CPU seconds, without imports.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.clock import timed
from benchmarks.discover_graphs import TARGETS, fresh_graphs, measured
from lakatos import discover
from lakatos.domains.loading import load_world
from lakatos.generators.sample import Sample
from lakatos.language.reader import read_statement
from lakatos.language.terms import Var
from lakatos.verifiers.numeric.vectorised import FALSE, TRUE

ROWS = 100_000


def discovered(subject, **options):
    found, _, cpu = timed(discover, subject, ledger=None, **options)
    return found, cpu


def determined(table, target, found):
    world = load_world(table=table)
    row = Var.of("r", world.sorts["Row"])
    points, term = Sample({row: np.arange(len(world.table))}, len(world.table)), world.symbols[target](row)
    bodies = [read_statement(record.statement, world).goal.body for record in found]
    sides = [points.changed({term: points(term) + step}) for step in (1, -1)]
    return np.all([np.any([side(body) == FALSE for body in bodies], axis=0) for side in sides], axis=0).mean()


def against_peer(table, python):
    columns = {term.symbol.name: values for term, values in measured(fresh_graphs(1000)).known.items() if term.parts}
    with tempfile.TemporaryDirectory() as folder:
        fresh = Path(folder, "fresh.csv")
        pd.DataFrame({name: v == TRUE if v.dtype == np.int8 else v for name, v in columns.items()}).to_csv(fresh)
        command = [python, Path(__file__).with_name("txgraffiti_peer.py"), table, fresh, *TARGETS]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for target, peer in zip(TARGETS, map(json.loads, lines)):
        found, seconds = discovered(table, target=target)
        print(f"{target}: {len(found)} statements determine {determined(table, target, found):.0%} in {seconds:.2f} s")
        print(f"  TxGraffiti: {peer['statements']} determine {peer['table']:.0%} in {peer['seconds']:.2f} s;", end=" ")
        print(f"{peer['seconds'] / seconds:.1f} times as long")
        print(f"  on 1,000 fresh graphs, {peer['false']} of those are false and the rest determine {peer['fresh']:.1%}")


def planted():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame({f"c{i}": rng.integers(1, 1000, ROWS) for i in range(30)})
    for name, table in (("noise", noise), ("planted", noise.assign(c29=3 * noise.c3 * noise.c7 + 2 * noise.c11 - 17))):
        found, seconds = discovered(table, budget=60)
        print(f"{name}: {[record.statement for record in found]} in {seconds:.1f} s")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        against_peer(*sys.argv[1:3])
    planted()
