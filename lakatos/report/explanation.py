"""A record and its evidence, in words that a person can follow."""

from __future__ import annotations

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undecided, Undefined, citations, within
from lakatos.kernel.evaluation import evaluate
from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.kernel.obligations import read_point, world_of
from lakatos.language import operators as ops
from lakatos.language.statements import Statement
from lakatos.language.terms import App
from lakatos.ledger.entries import Entry, Record
from lakatos.ledger.records import statement_in
from lakatos.ledger.store import Ledger
from lakatos.report.terminal import remarks, witness_text

_CLAIMS = {
    Claim.TRUE: "It is true at every point",
    Claim.NEVER_FALSE: "It is true wherever it is defined",
    Claim.DEFINED: "It is defined at every point",
    Claim.NO_CASE: "Its hypotheses never hold",
    Claim.NOWHERE_DEFINED: "It is defined nowhere",
    Claim.FALSE: "It is false",
}


def explain_record(record: Record) -> list[str]:
    lines = [*record.entry.definitions.splitlines(), f"{record.name}: {record.statement}", ""]
    lines.append(f"{record.status}: {'; '.join(remarks(record))}".rstrip(": "))
    lines += [f"{name}: {value}" for name, value in record.extra.items() if value]
    return lines + (["", "Tried:", *(f"  {note}" for note in record.tried)] if record.tried else [])


def explain_evidence(ledger: Ledger, entry: Entry, evidence: Evidence) -> list[str]:
    witness = entry.named(evidence.witness) if evidence.witness else {}
    found = f"found by {evidence.tool or evidence.stage} in {evidence.seconds:.2f} s, checked by {evidence.checker}"
    lines = [f"{_CLAIMS[evidence.claim]}{f' at {witness_text(witness)}' if witness else ''} ({found})."]
    worded = ledger.keyed(entry.key, evidence.wording)
    if worded.wording != entry.wording and evidence.certificate:
        lines.append(f"This was shown for the same statement worded as: {worded.text}")
    is_evaluated = evidence.claim is Claim.FALSE and "steps" not in (evidence.certificate or {})
    statement = statement_in(ledger, entry, evidence.certificate if is_evaluated and evidence.checker == EXACT else None)
    if evidence.claim is Claim.FALSE:
        lines += world_of(statement).describe(statement.goal.variables, witness) + _sides(statement, witness)
    lines += _proof_lines(ledger, worded, evidence)
    facts = world_of(statement).facts
    return lines + [f"  {name}: {facts[name].text}  [{facts[name].source}]" for name in evidence.cites if name in facts]


def _proof_lines(ledger: Ledger, worded: Entry, evidence: Evidence) -> list[str]:
    given = (evidence.certificate or {}).get("given")
    return [f"It was given: {', '.join(given)}."] if given else []


def _sides(statement: Statement, witness: dict[str, object]) -> list[str]:
    """The values of the sides of the conclusion's comparisons."""
    lines = []
    for part in ops.operands("and", statement.goal.conclusion):
        for side in part.parts if isinstance(part, App) and part.op in ops.COMPARE else ():
            try:
                with within(5), citations():
                    value = evaluate(side, read_point(statement, witness))
            except (Undefined, Undecided):
                continue
            is_short = not isinstance(value, reals.Real) and reals.bits(value) < 300
            if side.constant is None:
                lines.append(f"  {side} = {value if is_short else reals.ball_at(value, 200).str(15)}")
    return lines
