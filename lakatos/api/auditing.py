"""`audit`: which claims of a ledger, a report, a Lean project or a TSTP proof stand."""

from __future__ import annotations

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from lakatos.api.session import Session, positive_seconds
from lakatos.auditing.bench import Bench
from lakatos.auditing.claims import Audited, Row
from lakatos.auditing.summary import summary
from lakatos.domains.loading import PathLike, load_world
from lakatos.domains.registry import World
from lakatos.domains.tables.grids import WORKBOOK_SUFFIXES
from lakatos.errors import InputError, LakatosError
from lakatos.kernel.status import Status
from lakatos.language.tptp.reader import PROBLEM_SUFFIXES
from lakatos.ledger.store import DEFAULT_PATH

OnError = Callable[[InputError], None]
_REPORT_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", *WORKBOOK_SUFFIXES)
_DERIVATION = re.compile(rb"^[#%] *SZS (?:output|status)|,\s*(?:inference|introduced)\(", re.M)
_SNIFFED_BYTES = 2**22
NO_CLAIM = "there is no claim in the input"


class _Kind(Enum):
    LEDGER = auto()
    REPORT = auto()
    LEAN = auto()
    PROOF = auto()
    PROBLEM = auto()


@dataclass(frozen=True)
class AuditOptions:
    against: Path | None = None
    """An earlier ledger to compare with."""
    problem: Path | None = None
    """The TPTP file that a proof, or the formulas of a report or a ledger, are about."""
    blueprint: Path | None = None
    timeout: float = 10


class Audit(list[Audited]):
    """The claims in order. Printed, it ends with those that need attention."""

    def passes(self, allow_unknown: bool = False) -> bool:
        return all(claim.stands or (allow_unknown and claim.stands is None) for claim in self)

    @property
    def has_conflict(self) -> bool:
        return any(claim.found == Status.CONFLICT for claim in self)

    def __str__(self) -> str:
        return summary(self)

    def _repr_html_(self) -> str:
        from lakatos.display.notebook import audit_html

        return audit_html([claim.to_dict() for claim in self])


def _kind(path: Path) -> _Kind:
    suffix = path.suffix.lower()
    if path.is_dir() or (suffix == ".lean" and path.is_file()):
        return _Kind.LEAN
    if suffix in _REPORT_SUFFIXES:
        return _Kind.REPORT
    if suffix in (".db", ".sqlite"):
        return _Kind.LEDGER
    if not path.is_file():
        raise InputError("there is no such file", str(path))
    with path.open("rb") as file:
        head = file.read(_SNIFFED_BYTES)
    if head.startswith(b"SQLite format 3\0"):
        return _Kind.LEDGER
    if suffix == ".tstp" or _DERIVATION.search(head):
        return _Kind.PROOF
    if suffix == ".conj":
        raise InputError("a file of statements claims nothing; `lakatos check` settles them", str(path))
    return _Kind.PROBLEM if suffix in PROBLEM_SUFFIXES else _Kind.REPORT


def audited_claims(
    session: Session, paths: Sequence[Path], options: AuditOptions, world: World, on_error: OnError
) -> Iterator[Audited]:
    """With Lean, a report is about its declarations. A TPTP problem is what all the rest is about."""
    seconds = positive_seconds(options.timeout, "timeout")
    bench = Bench(session.pool, lambda: session.lean, session.progress, world, seconds, session.seed)
    kinds: dict[_Kind, list[Path]] = defaultdict(list)
    for path in paths:
        kinds[_kind(path)].append(path)
    problems = kinds.pop(_Kind.PROBLEM, []) + ([options.problem] if options.problem else [])
    if problems and kinds.keys().isdisjoint((_Kind.PROOF, _Kind.REPORT, _Kind.LEDGER)):
        raise InputError("a problem claims nothing; give a proof, a report or a ledger with it", str(problems[0]))
    if len(problems) > 1:
        raise LakatosError("give one TPTP problem at a time")
    if options.against and len(kinds[_Kind.LEDGER]) != 1:
        raise LakatosError("--against compares one ledger with an earlier one")
    if options.blueprint and not kinds[_Kind.LEAN]:
        raise LakatosError("a blueprint needs the Lean file or project that it describes")
    problem = problems[0] if problems else None
    for path in kinds[_Kind.LEDGER]:
        yield from _ledger(path, options.against, problem, bench)
    for path in kinds[_Kind.PROOF]:
        from lakatos.auditing.tstp.proofs import audit_proof

        try:
            yield audit_proof(path, problem, bench)
        except InputError as error:
            on_error(error)
    reports = list(_reports(kinds[_Kind.REPORT], on_error))
    for path in kinds[_Kind.LEAN]:
        from lakatos.auditing.lean.projects import audit_lean

        rows = [row for report in reports for row in report] if kinds[_Kind.REPORT] else None
        yield from audit_lean(path, rows, options.blueprint, bench.pool, seconds, bench.seed)
    for rows in reports if not kinds[_Kind.LEAN] else ():
        from lakatos.auditing.reports.languages import audit_rows

        yield from audit_rows(rows, problem, bench, on_error)
    session.progress.close()


def _ledger(path: Path, earlier: Path | None, problem: Path | None, bench: Bench) -> Iterator[Audited]:
    from lakatos.auditing.ledgers.comparison import compared
    from lakatos.auditing.ledgers.rulings import audit_ledger

    before = None if earlier is None else audit_ledger(earlier, problem, bench)
    claims = audit_ledger(path, problem, bench)
    return iter(claims) if before is None else compared(before, claims)


def _reports(paths: Sequence[Path], on_error: OnError) -> Iterator[list[Row]]:
    from lakatos.auditing.reports.reading import read_report

    for path in paths:
        try:
            yield read_report(path, on_error)
        except InputError as error:
            on_error(error)


def audit(
    *subjects: PathLike,
    against: PathLike | None = None,
    problem: PathLike | None = None,
    blueprint: PathLike | None = None,
    timeout: float = 10,
    table: Any = None,
    decimal: str | None = None,
    sequence: PathLike | None = None,
    plugins: PathLike | Sequence[PathLike] = (),
    ledger: PathLike = DEFAULT_PATH,
    jobs: int | None = None,
    seed: int = 0,
    progress: bool = False,
    cluster: str | None = None,
    session: Session | None = None,
) -> Audit:
    """Audits ledgers, reports, Lean files or projects, and TSTP proofs; with none of them, the `ledger`.

    Checking Lean, in a file or in a report, runs it. No ledger is written to. A row that cannot be read raises
    `InputError`.
    """
    options = AuditOptions(_path(against), _path(problem), _path(blueprint), timeout)
    world = load_world(table, sequence, None, plugins, decimal)
    for note in world.notes:
        warnings.warn(note, stacklevel=2)
    paths = [Path(subject) for subject in subjects or [ledger]]
    with nullcontext(session) if session else Session(None, jobs, seed, progress, cluster) as active:
        if claims := Audit(audited_claims(active, paths, options, world, _raise)):
            return claims
    raise LakatosError(NO_CLAIM)


def _path(given: PathLike | None) -> Path | None:
    return None if given is None else Path(given)


def _raise(error: InputError) -> None:
    raise error
