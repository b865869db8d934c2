"""How much of a ledger Mizar's verifier accepts: with our proofs, and as a control with none.

Usage: python -m benchmarks.mizar LEDGER [SECONDS]. It needs Mizar, and adds Mizar's evidence to the ledger.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import lakatos
from lakatos.mizar.articles import Passage
from lakatos.mizar.environment import Environment
from lakatos.mizar.reading import read_article
from lakatos.mizar.verifier import Mizar


def outcome(record: lakatos.Record) -> str:
    notes = [attempt.note.partition(" at ")[0] for attempt in record.attempts if attempt.stage == "mizar"]
    return "accepted" if "mizar" in record.checked_by else notes[-1] if notes else "no proof written"


def main(ledger: str, seconds: float) -> None:
    settled = [record.name for record in lakatos.status(ledger=ledger) if record.can_certify]
    with tempfile.TemporaryDirectory() as folder, Mizar() as mizar:
        print(mizar.version, lakatos.export("mizar", settled, out=folder, ledger=ledger, timeout=seconds).note)
        obvious = 0
        for article in map(read_article, Path(folder).glob("text/*.miz")):
            bare = [Passage((), theorem.statement) for theorem in article.theorems]
            obvious += sum(mizar.accepted(bare, Environment(article.environment), 600))
    tally = Counter((record.status, outcome(record)) for record in lakatos.status(ledger=ledger) if record.can_certify)
    for (status, result), count in sorted(tally.items()):
        print(f"{count:5} {status:12} {result}")
    print(f"Of {len(settled)} settled statements, the verifier accepts {obvious} with no proof.")


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]) if len(sys.argv) > 2 else 10)
