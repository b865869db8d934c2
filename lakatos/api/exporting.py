"""`export`: a ledger's statements, for Lean or another tool."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lakatos.api.reading import selected
from lakatos.api.session import PROBLEM_SUFFIXES, Session, positive_seconds
from lakatos.errors import LakatosError
from lakatos.exports import documents, problems
from lakatos.exports.writing import file_stem, write_file, write_folder
from lakatos.kernel.evidence import LEAN
from lakatos.kernel.status import Status
from lakatos.language.statements import Statement
from lakatos.ledger.entries import TPTP, Record
from lakatos.ledger.records import records_of, statement_in
from lakatos.ledger.store import DEFAULT_PATH, Ledger
from lakatos.processes.installers import LEAN_VERSION
from lakatos.processes.tools import find_tool

FORMATS = ("lean", "tptp", "smt2", "latex", "csv", "jsonl")


@dataclass(frozen=True)
class Exported:
    path: Path
    count: int
    note: str = ""

    def __str__(self) -> str:
        return f"Wrote {self.count:,} statement{'s' * (self.count != 1)} to {self.path}. {self.note}".strip()


def _read(ledger: Ledger, record: Record) -> Statement | None:
    return None if record.entry.language == TPTP else statement_in(ledger, record.entry)


def export(
    to: str,
    names: Collection[str] = (),
    *,
    out: str | Path,
    status: Collection[str] = (),
    ledger: str | Path = DEFAULT_PATH,
    timeout: float = 10,
    progress: bool = False,
) -> Exported:
    """Writes the named statements, or those with a given status, or all (for Lean, the proved ones)."""
    if to not in FORMATS:
        raise LakatosError(f"cannot export to '{to}'; the formats are {', '.join(FORMATS)}")
    names, status = ([given] if isinstance(given, str) else given for given in (names, status))
    path = Path(out)
    Ledger(ledger, create=False).close()
    if path.exists() and path.samefile(ledger):
        raise LakatosError(f"{out} is the ledger itself; choose another --out")
    with Session(ledger, progress=progress) as session:
        records = list(selected(session.ledger, names, status or [Status.PROVED] * (to == "lean" and not names)))
        if to == "lean":
            return _lean_project(session, records, path, positive_seconds(timeout, "timeout"))
        if to in ("tptp", "smt2"):
            return _problems(session.ledger, records, path, to)
        latex = partial(documents.latex_article, read=partial(_read, session.ledger))
        write_file(
            path,
            latex(records)
            if to == "latex"
            else documents.comma_separated(records)
            if to == "csv"
            else documents.json_lines(records),
        )
        return Exported(path, len(records))


def _problems(ledger: Ledger, records: Sequence[Record], path: Path, to: str) -> Exported:
    files, taken = {}, set[str]()
    for record in records:
        name = file_stem(record.name, taken) + (".p" if to == "tptp" else ".smt2")
        if statement := _read(ledger, record):
            files[name] = (problems.tptp_problem if to == "tptp" else problems.smt2_problem)(statement)
        elif to == "tptp":
            from lakatos.api.first_order import as_tptp

            files[name] = as_tptp(ledger, record.entry)
    if len(files) == 1 and path.suffix in (*PROBLEM_SUFFIXES, ".smt2"):
        write_file(path, *files.values())
    else:
        write_folder(path, files)
    skipped = len(records) - len(files)
    return Exported(path, len(files), f"{skipped:,} first-order statements were left out." * bool(skipped))


def _lean_project(session: Session, records: list[Record], path: Path, timeout: float) -> Exported:
    from lakatos.lean.certify import can_certify, certify
    from lakatos.lean.project import Item, project_files

    ledger, has_lean = session.ledger, bool(find_tool("lean"))
    statements = [_read(ledger, record) for record in records]
    session.progress.start("Checking with Lean", len(records))
    for record, statement in session.progress.advancing(zip(records, statements)):
        if has_lean and statement and can_certify(record) and LEAN not in record.checked_by:
            ledger.add([(record.entry, [certify(session.lean, statement, record, timeout)])])
    records = records_of(ledger, [record.entry for record in records])
    evidence = ledger.evidence(record.entry.key for record in records)
    items = []
    for record, statement in zip(records, statements):
        checks = [e for e in evidence[record.entry.key] if e.checker == LEAN and e.wording == record.entry.wording]
        items.append(Item(record, statement, checks[-1] if checks and LEAN in record.checked_by else None))
    versions = [item.checked.tool.removeprefix("Lean ") for item in items if item.checked]
    write_folder(path, project_files(items, versions[-1] if versions else LEAN_VERSION))
    advice = "" if has_lean else " Lean is not installed; `lakatos setup lean` installs it."
    return Exported(path, len(items), f"Lean has checked {len(versions):,}.{advice}")
