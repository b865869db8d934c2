"""The claims of a report that are in our language, or that were read into it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from lakatos.arithmetic.limits import Undecided, within
from lakatos.auditing.bench import Bench, scratch_ledger
from lakatos.auditing.claims import Audited, Outcome, Row
from lakatos.auditing.facts import Clash, clashes
from lakatos.auditing.replay import Piece, Replayed, at_a_glance, in_worker
from lakatos.auditing.reports.witnesses import parsed_json, read_witness
from lakatos.auditing.weighing import Ruling, audited, contradictions, finding, gravest, weigh
from lakatos.display.terminal import witness_text
from lakatos.kernel.context import Rejected
from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.kernel.obligations import Witness, truth_claim, world_of
from lakatos.kernel.status import Status
from lakatos.language import operators as ops
from lakatos.language.statements import Statement
from lakatos.ledger.entries import Entry, Record
from lakatos.ledger.records import records_of
from lakatos.verifiers.numeric.search import quick_witness

_SUPPLIED = "supplied"


@dataclass(frozen=True)
class Stated:
    row: Row
    statement: Statement
    checked: Replayed | None = None
    """What became of its proof, if somebody else has looked at that."""


def audit_statements(claims: Sequence[Stated], bench: Bench) -> list[Audited]:
    """In the order of the claims. Whatever a row supplies is checked first, and the rest is settled afresh."""
    assumed = {name for claim in claims for name in claim.row.assumes}
    statements = [
        replace(c.statement, name=c.row.name, source="" if c.row.name in assumed else c.statement.source)
        for c in claims
    ]
    entries = list(map(Entry.of, statements))
    started = [claim.checked or _started(claim, entry, bench) for claim, entry in zip(claims, entries)]
    supplied = [work.result() if isinstance(work, Future) else work for work in started]
    good = [(entry, found.evidence) for entry, found in zip(entries, supplied) if found and found.evidence]
    with scratch_ledger() as ledger:
        # A proof is at first entered as less than it is, so that the chain goes on to look for vacuity.
        ledger.add((entry, [e if e.claim is Claim.FALSE else replace(e, claim=Claim.NEVER_FALSE)]) for entry, e in good)
        bench.settle(ledger, sorted(statements, key=lambda statement: statement.source is None), bench.timeout)
        ledger.add((entry, [evidence]) for entry, evidence in good if evidence.claim is Claim.TRUE)
        records = records_of(ledger, entries)
    names = {entry.key: entry.name for entry in entries}
    found = _clashes([r for r, s in zip(records, statements) if s.source is not None], bench)
    return [
        audited(
            claim.row.name,
            claim.row.claimed,
            record,
            gravest([*contradictions(record, found, names.__getitem__), _ruling(claim, record, own, bench.seed)]),
            statement=claim.row.statement,
            line=claim.row.line,
        )
        for claim, record, own in zip(claims, records, supplied)
    ]


def _clashes(facts: Sequence[Record], bench: Bench) -> list[Clash]:
    entries = {fact.entry.key: fact.entry for fact in facts if fact.status in (Status.OPEN, Status.CONDITIONAL)}
    if len(entries) < 2:
        return []
    return bench.pool.submit(clashes, list(entries.values()), bench.world.handover, bench.timeout / 3).result()


def _started(claim: Stated, entry: Entry, bench: Bench) -> Future[Replayed] | Replayed | None:
    row, statement = claim.row, claim.statement
    if row.claimed is Status.FALSIFIED:
        if row.witness is None or not statement.goal.variables:
            return None
        try:
            witness = read_witness(row.witness, statement)
        except Rejected as flaw:
            return Replayed(False, f"its witness is wrong: {flaw}")
        if witness is None:
            return Replayed(True, "its witness could not be read as a value for each variable")
        missing = [variable.name for variable in statement.goal.variables if variable.name not in witness]
        if (witness := _completed(witness, statement, bench) if missing else witness) is None:
            return Replayed(None, f"no value of {', '.join(missing)} was found that completes its witness")
        evidence = Evidence(Claim.FALSE, _SUPPLIED, EXACT, entry.ordered(witness))
    else:
        proof = parsed_json(row.proof)
        if isinstance(proof, str) and proof.startswith(('{"', '[{"')):
            return Replayed(False, "its certificate is not JSON")
        # Words cannot be checked, and nor can a certificate without the ledger whose lemmas it uses.
        if row.claimed is Status.OPEN or not isinstance(proof, dict | list) or '"lemma":' in json.dumps(proof):
            return None
        certificate = proof if isinstance(proof, dict) else {"steps": proof}
        evidence = Evidence(truth_claim(statement.goal), _SUPPLIED, EXACT, certificate=certificate)
    piece = Piece(entry, evidence, world_of(statement).handover, is_bare=True)
    return at_a_glance(piece, statement) or bench.pool.submit(in_worker, piece, bench.timeout)


def _completed(witness: Witness, statement: Statement, bench: Bench) -> dict[str, Any] | None:
    """With values for the variables that it leaves out. Like any other, it is then checked by the kernel."""
    given = [variable for variable in statement.goal.variables if variable.name in witness]
    if not all(variable.sort.is_number for variable in given):
        return None
    goal = statement.goal.at({variable: statement.term(witness[variable.name]) for variable in given})
    with suppress(Undecided), within(bench.timeout):
        if (rest := quick_witness(goal, world_of(statement), bench.seed)) is not None:
            return {**witness, **rest}
    return None


def _ruling(claim: Stated, record: Record, supplied: Replayed | None, seed: int) -> Ruling:
    row, goal = claim.row, claim.statement.goal
    ruling = weigh(row.claimed, record)
    if supplied and supplied.holds is False:
        return Ruling(Outcome.FAILS, f"{supplied.why}; by the audit's own search, {finding(record)}")
    if supplied and supplied.why and ruling.outcome is Outcome.STANDS:
        own = record.witness and read_witness(row.witness, claim.statement) == record.witness
        if not own:
            is_unchecked = supplied.holds is None and row.claimed is Status.FALSIFIED
            why = f"{supplied.why}; by the audit's own search, {ruling.why}"
            return Ruling(Outcome.UNKNOWN if is_unchecked else Outcome.FLAGGED, why)
    if row.claimed is record.status is Status.CONDITIONAL and row.assumes and not set(record.assumes) <= {*row.assumes}:
        return Ruling(Outcome.UNKNOWN, ruling.why)
    if row.claimed is Status.VACUOUS and record.status is Status.PROVED:
        case = quick_witness(goal.concluding(ops.FALSE), world_of(claim.statement), seed) if goal.hypotheses else {}
        if case is not None:
            return Ruling(Outcome.FAILS, f"it is proved, and not vacuous{f': take {witness_text(case)}' * bool(case)}")
    return ruling
