"""`export lean`: a lake project, with as much of it checked as Lean can."""

from __future__ import annotations

from contextlib import ExitStack, closing
from pathlib import Path

from lakatos.api.first_order_lean import certify_first_order, first_order_signature, lean_evidence
from lakatos.api.session import Session
from lakatos.exports.writing import write_folder
from lakatos.lean.certify import Text
from lakatos.lean.export import Export
from lakatos.lean.mathlib import MathlibWords
from lakatos.lean.names import NAMESPACE, declaration_names
from lakatos.lean.premises import in_dependency_order
from lakatos.lean.project import Item, project_files
from lakatos.lean.session import LeanSession
from lakatos.lean.translation import Words
from lakatos.ledger.entries import TPTP, Record
from lakatos.processes.installers import LEAN_VERSION
from lakatos.processes.tools import find_tool


def _first_order_item(session: Session, record: Record, name: str, timeout: float) -> Item:
    if find_tool("lean"):
        [record] = certify_first_order(session, [record], timeout)
    if evidence := lean_evidence(session.ledger, record):
        return Item(record, name, Text(evidence.certificate["theorem"], evidence.certificate["proof"]), True)
    return Item(record, name, Text(first_order_signature(session.ledger, record), "sorry"))


def export_lean(
    session: Session, records: list[Record], path: Path, timeout: float, mathlib: bool, project: str | Path | None
) -> str:
    """Gives a note for the user."""
    ordered = in_dependency_order(session.ledger, records)
    # A name that has passed to a later statement stays with that one.
    labels = {id(r): f"{r.name}_{r.entry.key[:6]}" if "superseded" in r.extra else r.name for r in ordered}
    declared = declaration_names(labels[id(record)] for record in (*records, *ordered))
    names = {place: declared[label].removeprefix(f"{NAMESPACE}.") for place, label in labels.items()}
    words = (MathlibWords if mathlib else Words)(names.values())
    lean: LeanSession | None
    with ExitStack() as stack:
        if project:
            opened = LeanSession(project, ["Mathlib"], "") if mathlib else LeanSession(project)
            lean = stack.enter_context(closing(opened))
        else:
            lean = session.lean if find_tool("lean") and not mathlib else None
        export = Export(session.ledger, session.pool, words, lean, timeout, checks_anew=bool(project))
        session.progress.start("Checking with Lean", len(ordered))
        export.begin(record for record in ordered if record.entry.language != TPTP)
        items = [
            _first_order_item(session, record, names[id(record)], timeout)
            if record.entry.language == TPTP
            else export.item(record, names[id(record)])
            for record in session.progress.advancing(ordered)
        ]
        write_folder(path, project_files(items, words.library, lean.version if project and lean else LEAN_VERSION))
    advice = "`--project DIR` checks them with your Mathlib." if mathlib else "`lakatos setup lean` installs Lean."
    added = f"{len(items) - len(records):,} that they use came too. " * (len(items) > len(records))
    return f"{added}Lean has checked {sum(item.is_checked for item in items):,}." + f" {advice}" * (lean is None)
