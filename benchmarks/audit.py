"""Times the replay of a ledger's evidence, beside the search that found it.

python -m benchmarks.audit TIMEOUT FILE.conj...

Both commands run with one job. The time spent on statements that stay open is not counted as search.
"""

import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import lakatos
from benchmarks.clock import timed_command
from lakatos.auditing.replay import Piece, replay
from lakatos.ledger.store import Ledger


def kind(record):
    if record.status == "falsified":
        return "witness"
    return "certificate" if "steps" in (record.verdict.basis[0].certificate or {}) else "solver"


def by_kind(path, records, timeout):
    """For each kind of verdict: how many, all the time spent on them, that of the stages that won, and the replay's."""
    sums = defaultdict(lambda: [0, 0.0, 0.0, 0.0])
    with Ledger(path, read_only=True) as ledger:
        for record in records:
            evidence = ledger.evidence([record.entry.key])[record.entry.key]
            pieces = [Piece(record.entry, e, lemmas=[[ledger.keyed(key)] for key in e.assumes]) for e in evidence]
            start = time.perf_counter()
            assert all(replay(piece, timeout).holds for piece in pieces), record.name
            figures = 1, record.seconds, sum(item.seconds for item in evidence), time.perf_counter() - start
            sums[kind(record)] = [total + figure for total, figure in zip(sums[kind(record)], figures)]
    return sums


if __name__ == "__main__":
    import lakatos.verifiers.z3_stage  # A worker has loaded Z3 before its clock starts, and so has the replay.

    for file in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder) / "ledger.db")
            searching = timed_command("check", file, "--timeout", sys.argv[1], "--ledger", path, "--jobs", 1).wall
            auditing = timed_command("audit", path, "--jobs", 1).wall
            records = lakatos.status(ledger=path)
            searching -= sum(record.seconds for record in records if record.status == "open")
            print(f"{Path(file).name}: check {searching:.1f} s, audit {auditing:.1f} s")
            settled = [record for record in records if record.status != "open"]
            for name, (count, whole, winner, again) in sorted(by_kind(path, settled, 30).items()):
                ratios = f"{whole / again:.1f} times as fast as the search, {winner / again:.1f} as its last stage"
                print(f"  {count} by {name}: searched {whole:.2f} s, replayed {again:.3f} s; {ratios}", flush=True)
