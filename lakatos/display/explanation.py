"""A record and its evidence, in words that a person can follow."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undecided, Undefined, citations, within
from lakatos.display.proofs import narrated
from lakatos.display.terminal import remarks, witness_text
from lakatos.domains.declarations import Fact
from lakatos.domains.estimates import BOUNDS
from lakatos.domains.general_facts import GENERAL_FACTS
from lakatos.domains.registry import world_from
from lakatos.kernel.evaluation import evaluate
from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.kernel.obligations import read_point, world_of
from lakatos.language import operators as ops
from lakatos.language.statements import Statement
from lakatos.language.terms import App
from lakatos.ledger.entries import TPTP, Entry, Record
from lakatos.ledger.records import statement_in
from lakatos.ledger.store import Ledger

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


def explanations(ledger: Ledger, record: Record, evaluates: bool = True) -> list[list[str]]:
    """The lines that explain each piece of evidence behind the status.

    With `evaluates`, a counterexample is followed by the values that the statement's sides take there.
    """
    with ledger.decoding():
        if record.entry.language == TPTP:
            return list(map(_first_order, record.verdict.basis))
        return [_ours(ledger, record.entry, item, evaluates) for item in record.verdict.basis]


def _first_order(evidence: Evidence) -> list[str]:
    """A countermodel as tables, or a proof as E printed it."""
    certificate = evidence.certificate
    if model := certificate.get("countermodel"):
        size, tables = model["size"], model["tables"].items()
        heading = f"A countermodel on 0..{size - 1} (the last argument goes across; 1 is true):"
        return [heading, *(line for symbol, values in tables for line in _model_table(symbol, values, size))]
    what = {Claim.FALSE: "its negation", Claim.NO_CASE: "a contradiction"}.get(evidence.claim, "it")
    lines = [f"E derives {what} from: {', '.join(certificate['premises']) or 'no premises'}"]
    lines += [f"The guessed lemma {name}: {text}" for name, text in certificate.get("cuts", ())]
    lines.append(f"Options: {' '.join(certificate['options'])}")
    if ranked := sorted(certificate.get("completion", {}).items(), key=lambda item: -item[1]):
        lines.append(f"Proof completion: {', '.join(f'{name} {share:.0%}' for name, share in ranked)}")
    proof = certificate["proof"].splitlines()
    return [*lines, "% SZS output start CNFRefutation", *proof, "% SZS output end CNFRefutation"]


def _model_table(symbol: str, values: Sequence[int], size: int) -> list[str]:
    cells = [str(value).rjust(len(str(size - 1))) for value in values]
    first, *rest = (" ".join(cells[start : start + size]) for start in range(0, len(cells), size))
    return [f"  {symbol}: {first}", *(f"  {'':{len(symbol)}}  {row}" for row in rest)]


def _ours(ledger: Ledger, entry: Entry, evidence: Evidence, evaluates: bool) -> list[str]:
    witness = entry.named(evidence.witness) if evidence.witness else {}
    found = f"found by {evidence.tool or evidence.stage} in {evidence.seconds:.2f} s, checked by {evidence.checker}"
    lines = [f"{_CLAIMS[evidence.claim]}{f' at {witness_text(witness)}' if witness else ''} ({found})."]
    if evidence.certificate and evidence.wording != entry.wording:
        worded = ledger.keyed(entry.key, evidence.wording)
        lines.append(f"This was shown for the same statement worded as: {worded.text}")
    if evidence.claim is Claim.FALSE and evaluates:
        is_evaluated = evidence.checker == EXACT and "steps" not in (evidence.certificate or {})
        statement = statement_in(ledger, entry, evidence.certificate if is_evaluated else None)
        lines += world_of(statement).describe(statement.goal.variables, witness) + _sides(statement, witness)
    if not (evidence.certificate or evidence.cites):
        return lines
    facts = {**GENERAL_FACTS, **world_from(ledger.context(entry.context) if entry.context else None).facts}
    certificate = evidence.certificate or {}
    if "steps" in certificate:
        lines += narrated(
            certificate["steps"],
            lambda key: ledger.keyed(key).name,
            lambda name: facts[name].text if name in facts else None,
        )
    if certificate.get("given"):
        lines.append(f"  It was given: {', '.join(certificate['given'])}.")
    return lines + [f"  [{name}] {_citation(name, facts)}" for name in evidence.cites]


def _citation(name: str, facts: Mapping[str, Fact]) -> str:
    if name in BOUNDS:
        function, bound = BOUNDS[name]
        return f"{bound.source}: {bound.formula(function)}"
    return f"{facts[name].source}: {facts[name].text}" if name in facts else "not known to this version"


def _sides(statement: Statement, witness: dict[str, object]) -> list[str]:
    """The values of the sides of the conclusion's comparisons."""
    parts = ops.operands("and", statement.goal.conclusion)
    sides = [side for part in parts if isinstance(part, App) and part.op in ops.COMPARE for side in part.parts]
    lines = []
    for side in sides:
        if side.sort.is_number and side.constant is None:
            with suppress(Undefined, Undecided), within(5), citations():
                value = evaluate(side, read_point(statement, witness))
                is_short = not isinstance(value, reals.Real) and reals.bits(value) < 300
                lines.append(f"  {side} = {value if is_short else reals.ball_at(value, 200).str(15, more=True)}")
    return lines
