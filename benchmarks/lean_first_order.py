"""The share of E's proofs that Lean's kernel checks, beside Lean's `grind` on the same theorems.

python -m benchmarks.lean_first_order LIBRARY.p GOALS.txt [--every 8] [--offset 0] [--search 1] [--control 5]
"""

import argparse
import statistics
from pathlib import Path

import lakatos
from lakatos.api.first_order_lean import certify_first_order, first_order_signature, lean_evidence
from lakatos.api.session import Session
from lakatos.lean.session import LeanStopped


def grind_proves(session: Session, signature: str, seconds: float) -> tuple[bool, float]:
    try:
        objection, spent = session.lean.objection(f"{signature} := by grind", seconds)
    except LeanStopped:
        return False, seconds
    return objection is None, spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("goals", type=Path)
    parser.add_argument("--every", type=int, default=8, help="take every n-th goal")
    parser.add_argument("--offset", type=int, default=0)
    parser.add_argument("--search", type=float, default=1, help="CPU seconds for E, a goal")
    parser.add_argument("--timeout", type=float, default=30, help="seconds for Lean, a proof")
    parser.add_argument("--control", type=int, default=5, help="give every n-th theorem to grind too")
    parser.add_argument("--ledger")
    options = parser.parse_args()
    goals = options.goals.read_text().splitlines()[options.offset :: options.every]
    with Session(options.ledger, jobs=1) as session:
        found = lakatos.prove(options.library, goals, timeout=options.search, session=session)
        records = list(certify_first_order(session, (r for r in found if r.verdict.basis), options.timeout))
        checks = [lean_evidence(session.ledger, record) for record in records]
        seconds = [check.seconds for check in checks if check]
        for record, check in zip(records, checks):
            if not check:
                print(f"{record.name}: {record.attempts[-1].note}")
        print(f"E proves {len(records)} of {len(goals)}, and Lean checks {len(seconds)} of those")
        print(f"seconds a proof: median {statistics.median(seconds):.2f}, longest {max(seconds):.2f}")
        sample = list(zip(records, checks))[:: options.control]
        control = [grind_proves(session, first_order_signature(session.ledger, r), options.timeout) for r, _ in sample]
        ours = [check.seconds for _, check in sample if check]
        print(f"of {len(sample)}: step by step {len(ours)} in {sum(ours):.1f} s;", end=" ")
        proved, spent = map(sum, zip(*control))
        print(f"grind, given the premises that E used, {proved} in {spent:.1f} s")


if __name__ == "__main__":
    main()
