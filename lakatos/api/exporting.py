"""`export`: a ledger's statements, for a proof assistant or another tool."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lakatos.api.reading import selected
from lakatos.api.session import Session, positive_seconds
from lakatos.display.terminal import plural
from lakatos.errors import LakatosError
from lakatos.exports import documents
from lakatos.exports.writing import file_stem, write_export, write_folder
from lakatos.kernel.status import Status
from lakatos.language.statements import Statement
from lakatos.language.terms import Var, subterms
from lakatos.language.tptp.reader import PROBLEM_SUFFIXES
from lakatos.ledger.entries import TPTP, Record
from lakatos.ledger.records import statement_in
from lakatos.ledger.store import DEFAULT_PATH, Ledger

FORMATS = ("lean", "mizar", "tptp", "smt2", "latex", "csv", "jsonl")


@dataclass(frozen=True)
class Exported:
    path: Path
    count: int
    note: str = ""
    records: Sequence[Record] = field(default=(), repr=False, compare=False)
    """For CSV and JSON Lines, what was written."""

    def __str__(self) -> str:
        return f"Wrote {plural(self.count, 'statement')} to {self.path}. {self.note}".strip()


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
    mathlib: bool = False,
    project: str | Path | None = None,
    fragment: bool = False,
    progress: bool = False,
) -> Exported:
    """Writes the named statements, or those with a given status, or all (for Lean, the proved ones)."""
    if to not in FORMATS:
        raise LakatosError(f"cannot export to '{to}'; the formats are {', '.join(FORMATS)}")
    for option, is_given, owner in (
        ("mathlib", mathlib, "lean"),
        ("project", project, "lean"),
        ("fragment", fragment, "latex"),
    ):
        if is_given and to != owner:
            raise LakatosError(f"--{option} is for the format {owner}, not {to}")
    names, status = ([given] if isinstance(given, str) else given for given in (names, status))
    if unknown := sorted(set(status) - set(Status)):
        raise LakatosError(f"there is no status '{unknown[0]}'; choose from {', '.join(Status)}")
    path, seconds = Path(out), positive_seconds(timeout, "timeout")
    Ledger(ledger, create=False).close()
    if path.exists() and path.samefile(ledger):
        raise LakatosError(f"{out} is the ledger itself; choose another --out")
    with Session(ledger, progress=progress) as session:
        records = list(selected(session.ledger, names, status or [Status.PROVED] * (to == "lean" and not names)))
        if to == "lean":
            from lakatos.api.lean_export import export_lean

            return Exported(path, len(records), export_lean(session, records, path, seconds, mathlib, project))
        if to == "mizar":
            from lakatos.api.mizar_export import export_mizar

            return Exported(path, *export_mizar(session, records, path, seconds))
        if to in ("tptp", "smt2"):
            _write_problems(session.ledger, records, path, to)
        elif to == "latex":
            write_export(path, _latex(session.ledger, records, fragment), "%")
        else:
            write_export(path, (documents.comma_separated if to == "csv" else documents.json_lines)(records))
            return Exported(path, len(records), records=records)
        return Exported(path, len(records))


def _latex(ledger: Ledger, records: Sequence[Record], fragment: bool) -> str:
    from lakatos.exports.latex import latex_document
    from lakatos.lean.names import declaration_names

    statements = {record.entry.wording: _read(ledger, record) for record in records}
    declared = declaration_names(record.name for record in records)
    for record in records:
        statement = statements[record.entry.wording]
        if statement and not all(part.sort.is_number for part in subterms(statement.formula) if isinstance(part, Var)):
            declared.pop(record.name, None)
    return latex_document(records, lambda record: statements[record.entry.wording], declared, fragment)


def _write_problems(ledger: Ledger, records: Sequence[Record], path: Path, to: str) -> None:
    from lakatos.exports.problems import problem

    if len(records) == 1 and path.suffix.lower() in (*PROBLEM_SUFFIXES, ".smt2"):
        write_export(path, problem(ledger, records[0], to), "%" if to == "tptp" else ";")
    else:
        taken, suffix = set[str](), ".p" if to == "tptp" else ".smt2"
        write_folder(path, {file_stem(record.name, taken) + suffix: problem(ledger, record, to) for record in records})
