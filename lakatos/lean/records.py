"""The record of a theorem of the user's Lean, which no ledger holds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lakatos.kernel.evidence import LEAN, Attempt, Evidence
from lakatos.kernel.status import Judge
from lakatos.language.normal_form import digest
from lakatos.ledger.entries import Entry, Record


def theorem_record(
    name: str,
    statement: str,
    evidence: Sequence[Evidence],
    *,
    seconds: float,
    tried: Sequence[str],
    extra: dict[str, Any],
    witness: dict[str, Any] | None = None,
    attempts: Sequence[Attempt] = (),
) -> Record:
    entry = Entry(digest(statement), name, statement, language=LEAN)
    verdict = Judge(lambda _: evidence).verdict(entry.key)
    # Lean has checked a vacuous theorem too, though not that it is vacuous.
    checkers = [*verdict.checked_by, *(LEAN for item in evidence if item.checker == LEAN)]
    return Record(
        name=name,
        statement=statement,
        status=verdict.status,
        checked_by=list(dict.fromkeys(checkers)),
        witness=witness,
        defined_where=[],
        cites=list(verdict.cites),
        assumes=[],
        seconds=round(seconds, 4),
        stage=verdict.basis[0].stage if verdict.basis else None,
        tried=list(tried),
        extra=extra,
        entry=entry,
        verdict=verdict,
        attempts=list(attempts),
    )
