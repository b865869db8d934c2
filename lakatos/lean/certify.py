"""Has Lean's kernel check a verdict."""

from __future__ import annotations

from collections.abc import Callable

from lakatos.kernel.evidence import LEAN, Attempt, Claim, Evidence
from lakatos.kernel.status import Status
from lakatos.language.statements import Statement
from lakatos.lean.session import LeanSession, LeanStopped
from lakatos.lean.theorems import theorem_for
from lakatos.lean.translation import Unsupported
from lakatos.ledger.entries import Record
from lakatos.ledger.store import Finding
from lakatos.processes.workers import Worker
from lakatos.verifiers.chain import Certifier


def can_certify(record: Record) -> bool:
    return record.status not in (Status.OPEN, Status.CONFLICT) and not record.assumes


def certify(lean: LeanSession, statement: Statement, record: Record, seconds: float) -> Finding:
    try:
        theorem = theorem_for(statement, record)
    except Unsupported as unsupported:
        return Attempt(LEAN, f"core Lean has no words for {unsupported}")
    spent, objection = 0.0, "core Lean has no words for the witness"
    for proof in theorem.proofs:
        try:
            found, took = lean.objection(f"{theorem.signature} := {proof}", seconds - spent)
        except LeanStopped as stopped:
            return Attempt(LEAN, str(stopped), seconds)
        spent += took
        if found is None:
            witness = record.verdict.basis[0].witness if theorem.claim is Claim.FALSE else None
            certificate = {"theorem": theorem.signature, "proof": proof}
            return Evidence(
                theorem.claim,
                LEAN,
                LEAN,
                witness,
                certificate,
                tool=f"Lean {lean.version}",
                limit=seconds,
                seconds=spent,
            )
        objection = found
    return Attempt(LEAN, objection, spent)


def certifier(lean: LeanSession, seconds: float) -> Certifier:
    def work_for(statement: Statement, record: Record) -> Callable[[Worker], list[Finding]] | None:
        return (lambda _: [certify(lean, statement, record, seconds)]) if can_certify(record) else None

    return work_for
