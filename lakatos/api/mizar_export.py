"""`export mizar`: articles, with as much of them checked as the user's Mizar can."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from lakatos.api.session import Session
from lakatos.errors import LakatosError
from lakatos.exports.writing import write_export, write_folder
from lakatos.kernel.evidence import EXACT, MIZAR, Evidence
from lakatos.kernel.status import Status
from lakatos.ledger.entries import TPTP, Record
from lakatos.ledger.records import records_of, statement_in
from lakatos.mizar.articles import article, environment_of
from lakatos.mizar.certify import certify
from lakatos.mizar.citations import Citations
from lakatos.mizar.environment import Environment
from lakatos.mizar.passages import Draft, arithmetic_draft, comments, first_order_draft
from lakatos.mizar.verifier import Mizar, has_mizar
from lakatos.provers.first_order.storage import stored_goal
from lakatos.verifiers.chain import Chain, Options

_IN_ONE_ARTICLE = 100
_HEADING = "Written by Lakatos."
_UNPROVED = " These statements have no proof here, so the verifier flags them."


def export_mizar(session: Session, records: list[Record], path: Path, timeout: float) -> tuple[int, str]:
    """How many statements were written, and what else to tell the user."""
    is_one_file = path.suffix == ".miz"
    if is_one_file and not re.fullmatch(r"[A-Za-z]\w*", path.stem, re.ASCII):
        raise LakatosError(
            f"Mizar takes only letters, digits and _ in a name such as {path.name}; choose another --out"
        )
    with Mizar() if has_mizar() else nullcontext() as mizar:
        drafts = _drafts(session, records, Citations(mizar, timeout), timeout)
        session.progress.start("Checking with Mizar" if mizar else "Writing", len(drafts))
        files, done = dict[str, str](), list[Draft]()
        for name, group in [(path.stem, drafts)] if is_one_file else _grouped(drafts):
            # Every theorem is checked in the environment that its article will have.
            environment = environment_of(replace(draft.passage, proof=()) for draft in group)
            group = [_checked(session, mizar, d, environment, timeout) for d in session.progress.advancing(group)]
            argued, rest = ([draft for draft in group if draft.is_argued is side] for side in (True, False))
            parts = {name: group} if is_one_file else {name: argued, f"{name}_o": rest}
            files |= {f"text/{stem}.miz": _text(session, part, environment) for stem, part in parts.items() if part}
            done += group
    if is_one_file:
        write_export(path, next(iter(files.values()), _text(session, [], Environment())), "::")
    else:
        write_folder(path, files)
    return sum(draft.passage.formula is not None for draft in done), _summary(done, mizar is not None)


def _drafts(session: Session, records: Sequence[Record], citations: Citations, timeout: float) -> list[Draft]:
    ledger = session.ledger

    def draft(record: Record) -> Draft:
        if record.entry.language == TPTP:
            return first_order_draft(*stored_goal(ledger, record.entry), record, citations)
        statement = statement_in(ledger, record.entry)
        found = arithmetic_draft(statement, record, ledger.evidence([record.entry.key])[record.entry.key], timeout)
        is_a_solvers = record.can_certify and record.status is not Status.FALSIFIED and EXACT not in record.checked_by
        if found.is_argued or not (found.passage.formula and is_a_solvers):
            return found
        # A solver's proof has no steps to follow, so the provers get a turn.
        options = Options(timeout, session.seed, exact_only=True, cite=False)
        for _ in Chain(ledger, session.pool, options).settle([replace(statement, name=record.name)]):
            pass
        [record] = records_of(ledger, [record.entry])
        return arithmetic_draft(statement, record, ledger.evidence([record.entry.key])[record.entry.key], timeout)

    session.progress.start("Writing proofs", len(records))
    return list(session.progress.advancing(map(draft, records)))


def _grouped(drafts: Sequence[Draft]) -> Iterator[tuple[str, Sequence[Draft]]]:
    for stem, is_first_order in (("thms", False), ("mptp", True)):
        own = [draft for draft in drafts if (draft.record.entry.language == TPTP) == is_first_order]
        for number, start in enumerate(range(0, len(own), _IN_ONE_ARTICLE), 1):
            yield f"{stem}{number}", own[start : start + _IN_ONE_ARTICLE]


def _checked(session: Session, mizar: Mizar | None, draft: Draft, environment: Environment, seconds: float) -> Draft:
    """A proof that Mizar does not accept is taken out."""
    entry, passage = draft.record.entry, draft.passage
    earlier = [e for e in session.ledger.evidence([entry.key])[entry.key] if e.checker == MIZAR]
    if any(item.wording == entry.wording and item.certificate == draft.certificate for item in earlier):
        return replace(draft, is_checked=True)
    if mizar is None or not draft.is_argued:
        return draft
    session.ledger.add([(entry, [finding := certify(mizar, draft, seconds, environment)])])
    if isinstance(finding, Evidence):
        return replace(draft, is_checked=True)
    tried = f" It was `{passage.proof[0].strip()}`" if len(passage.proof) == 1 else ""
    failed = replace(passage, comments=[f"Mizar did not accept the proof: {finding.note}.{tried}"], proof=())
    return replace(draft, passage=failed, is_argued=False)


def _text(session: Session, drafts: Sequence[Draft], environment: Environment) -> str:
    passages = []
    for draft, record in zip(drafts, records_of(session.ledger, [draft.record.entry for draft in drafts])):
        caveat = ["Mizar has not checked this proof."] * (draft.is_argued and not draft.is_checked)
        passages.append(replace(draft.passage, comments=[*comments(record), *draft.passage.comments, *caveat]))
    heading = _HEADING + _UNPROVED * (not any(draft.is_argued for draft in drafts))
    return article(heading, environment | environment_of(passages), passages)


def _summary(drafts: Sequence[Draft], has_run: bool) -> str:
    argued, checked = sum(draft.is_argued for draft in drafts), sum(draft.is_checked for draft in drafts)
    left_out = sum(draft.passage.formula is None for draft in drafts)
    said = [f"{argued:,} with a proof", *[f"{left_out:,} left out for want of a notation"] * bool(left_out)]
    is_absent = not (has_run or checked)
    ending = "Mizar is not installed, so it checked none" if is_absent else f"Mizar has checked {checked:,}"
    return f"{'; '.join(said)}. {ending}."
