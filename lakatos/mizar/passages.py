"""A record as a theorem of an article, with the proof that its evidence leads to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from lakatos.display.terminal import remarks
from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.kernel.status import Status
from lakatos.language.definedness import defined
from lakatos.language.statements import Statement
from lakatos.ledger.entries import Record
from lakatos.mizar import first_order
from lakatos.mizar.articles import Passage
from lakatos.mizar.citations import Citations
from lakatos.mizar.environment import arithmetic
from lakatos.mizar.notation import Notation
from lakatos.mizar.proofs.hints import Hint
from lakatos.mizar.proofs.writer import proof_of
from lakatos.mizar.theorems import theorem_for
from lakatos.provers.assistants import Unsupported
from lakatos.provers.first_order.library import Goal, Library


@dataclass(frozen=True)
class Draft:
    record: Record
    passage: Passage
    claim: Claim = Claim.TRUE
    is_argued: bool = False
    """Whether it has a justification, which may be Mizar's own with no reference."""
    is_checked: bool = False

    @property
    def certificate(self) -> dict[str, Any]:
        return {"theorem": self.passage.formula, "proof": list(self.passage.proof)}


def comments(record: Record) -> list[str]:
    said = [f"{record.name}: {record.statement}", *record.entry.definitions.splitlines()]
    return [*said, "; ".join([record.status, *remarks(record)])]


def _left_out(record: Record, unsupported: Unsupported) -> Draft:
    return Draft(record, Passage([f"Left out: there is no Mizar notation here for {unsupported}."]))


def _hints(statement: Statement, record: Record, evidence: Sequence[Evidence]) -> Iterator[list[Hint]]:
    """The steps of each certificate in this wording, the exact first; or none."""
    own = [e for e in evidence if e.wording == record.entry.wording and "steps" in (e.certificate or ())]
    own.sort(key=lambda item: item.checker != EXACT)
    claims = {item.claim for item in record.verdict.basis} | {Claim.TRUE, Claim.NEVER_FALSE}
    defining = [item.certificate["steps"] for item in own if item.claim is Claim.DEFINED and item.certificate["steps"]]
    condition = [{"rule": "have", "formula": str(defined(statement.goal.conclusion)), "steps": s} for s in defining[:1]]
    for steps in [item.certificate["steps"] for item in own if item.claim in claims - {Claim.DEFINED}][:2] or [[]]:
        lead = len(list(takewhile(lambda step: step["rule"] in ("lemma", "induction"), steps)))
        yield [*steps[:lead], *condition, *steps[lead:]]


def arithmetic_draft(statement: Statement, record: Record, evidence: Sequence[Evidence], seconds: float) -> Draft:
    try:
        theorem = theorem_for(statement.goal, record.verdict)
    except Unsupported as unsupported:
        return _left_out(record, unsupported)
    notation = Notation()
    draft = Draft(
        record, Passage((), notation.formula(theorem.formula), (), arithmetic(theorem.formula)), theorem.claim
    )
    if not record.can_certify:
        return draft
    for hints in _hints(statement, record, evidence):
        if proof := proof_of(statement, theorem, notation, hints, record.witness, seconds):
            return replace(draft, passage=replace(draft.passage, proof=proof), is_argued=True)
    return draft


def first_order_draft(library: Library, goal: Goal, record: Record, citations: Citations) -> Draft:
    formula = library.entries[goal.position].formula
    try:
        if record.status is Status.FALSIFIED:
            raise Unsupported("a statement that does not follow from its axioms")
        text = first_order.in_mizar(formula)
    except Unsupported as unsupported:
        return _left_out(record, unsupported)
    names = [name for name in record.extra["premises"] if name in library.positions]
    premises = {name: library.entries[library.positions[name]].formula for name in names}
    draft = Draft(record, Passage((), text, (), first_order.environment([formula, *premises.values()])))
    if record.status is not Status.PROVED:
        return draft
    cited = dict.fromkeys(filter(None, (citations.of(*premise) for premise in premises.items())))
    return replace(
        draft, passage=replace(draft.passage, proof=[f"  by {', '.join(cited)};"] * bool(cited)), is_argued=True
    )
