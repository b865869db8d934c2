"""Counts the verdicts that Lean's kernel checks, beside those that its own tactics close on the same theorems.

python -m benchmarks.lean TIMEOUT FILE.conj...
"""

import statistics
import sys
from pathlib import Path

import lakatos
from lakatos.lean.certify import Checking, Job
from lakatos.ledger.records import statement_in


class TacticsAlone(Job):
    def texts(self, seconds):
        return (found for found in super().texts(seconds) if found[1])


def measure(path, timeout):
    with lakatos.Session(ledger=None, jobs=1) as session:
        records = lakatos.check(path, session=session, certify=True, timeout=timeout)
        evidence = session.ledger.evidence(record.entry.key for record in records)
        seconds = [item.seconds for found in evidence.values() for item in found if item.checker == "lean"]
        jobs = (Job.of(statement_in(session.ledger, r.entry), r) for r in records if r.can_certify)
        alone = sum(bool(Checking(session.lean, timeout).first_accepted(TacticsAlone(**vars(job)))) for job in jobs)
    ours = sum("lean" in record.checked_by for record in records)
    median = statistics.median(seconds or [0])
    return f"{ours} of {len(records)}, in a median of {median:.1f} s; omega, grind and decide alone: {alone}"


if __name__ == "__main__":
    for name in sys.argv[2:]:
        print(f"{Path(name).name}: {measure(Path(name), float(sys.argv[1]))}", flush=True)
