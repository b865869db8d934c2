"""`lakatos status` on a large ledger, against the same command on a ledger of one statement; and the writer's rate.

    python -m benchmarks.ledger FOLDER [--statements 1000000]

The large ledger is made once in FOLDER, by direct inserts, so the first `status` on it has to build its index.
Of every 100 statements 90 are falsified, 5 open, 4 proved, and one is proved from an open one.
Measuring the writer adds about 7,000 more on each run.
"""

import argparse
import hashlib
import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from benchmarks.clock import timed_command
from lakatos.kernel.evidence import Claim, Evidence
from lakatos.ledger.entries import Entry
from lakatos.ledger.records import counts, records_of
from lakatos.ledger.store import Ledger

DETAILS = {"variables": {"n": 0}}


def key(number):
    return hashlib.sha256(str(number).encode()).hexdigest()[:32]


def evidence_row(number):
    if number % 100 < 90:
        return key(number), "false", "numeric", "exact", json.dumps({"witness": [str(number)], "seconds": 0.0001})
    assumes = [key(number - 9)] if number % 100 == 99 else []
    return key(number), "true", "z3", "z3", json.dumps({"witness": None, "assumes": assumes, "seconds": 0.01})


def build(path, size):
    Ledger(path).close()
    details, is_open = json.dumps(DETAILS), lambda number: 90 <= number % 100 < 95
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA cache_size = -1000000")
        rows = ((key(n), f"s{n}", f"forall n in Nat: n != {n}", details) for n in range(size))
        db.executemany("INSERT INTO statements VALUES (NULL, ?1, ?2, ?3, '', 'lakatos', '', ?4, ?1)", rows)
        db.execute("INSERT INTO names SELECT name, key, wording FROM statements ORDER BY name")
        rows = (evidence_row(n) for n in range(size) if not is_open(n))
        db.executemany("INSERT INTO evidence VALUES (NULL, ?, ?, ?, ?, ?)", rows)
        rows = ((key(n),) for n in range(size) if is_open(n))
        db.executemany("INSERT INTO attempts VALUES (NULL, ?, 'numeric', 'no counterexample', 1)", rows)


def status(path):
    """Wall and CPU seconds."""
    return timed_command("status", "--ledger", path)[1:]


def writing_rate(ledger, batch, batches):
    """Statements a wall second, written and read back as the chain does."""
    first, start = sum(counts(ledger).values()), time.perf_counter()
    for base in range(first, first + batch * batches, batch):
        entries = [Entry(key(n), f"s{n}", f"n != {n}", details=DETAILS) for n in range(base, base + batch)]
        ledger.add((entry, [Evidence(Claim.FALSE, "numeric", "exact", ("0",))]) for entry in entries)
        records_of(ledger, entries)
    return batch * batches / (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--statements", type=int, default=1_000_000)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    paths = {size: options.folder / f"{size}.db" for size in (1, options.statements)}
    for size, path in paths.items():
        if not path.exists():
            build(path, size)
            print("indexing {:,}: {:.1f} s wall, {:.1f} s CPU".format(size, *status(path)))
    control, large = (min(status(path) for _ in range(3)) for path in paths.values())
    print(f"status: {large[0]:.2f} s wall, {large[1]:.2f} s CPU; {large[1] / control[1]:.2f} times the control's CPU")
    with Ledger(paths[options.statements]) as ledger:
        print(f"{Path(ledger.path).stat().st_size >> 20} MB")
        for batch, batches in ((1, 200), (64, 30), (1000, 5)):
            print(f"written in batches of {batch}: {writing_rate(ledger, batch, batches):,.0f} a second")


if __name__ == "__main__":
    main()
