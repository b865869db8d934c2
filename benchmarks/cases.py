"""Counts the statements of some files that the whole chain settles, beside Z3 alone with the same time.

python -m benchmarks.cases TIMEOUT FILE.conj...
"""

import sys
import time
from collections import Counter
from pathlib import Path

import lakatos
from lakatos.domains.registry import builtin_world
from lakatos.language.reader import read_statements
from lakatos.verifiers.chain import Chain, Options


def settled(path, options):
    statements = list(read_statements(Path(path).read_text(), builtin_world(), path))
    with lakatos.Session(ledger=None) as session:
        start = time.perf_counter()
        records = [event[1] for event in Chain(session.ledger, session.pool, options).settle(statements) if event]
    stages = Counter(record.stage for record in records if record.status != "open")
    return f"{stages.total()} of {len(records)} in {time.perf_counter() - start:.0f} s", stages


if __name__ == "__main__":
    timeout = float(sys.argv[1])
    for path in sys.argv[2:]:
        (ours, stages), (theirs, _) = (settled(path, Options(timeout, only_stages=only)) for only in (None, ["z3"]))
        print(f"{Path(path).name}: {ours} {dict(stages)}; the screen and Z3 alone: {theirs}", flush=True)
