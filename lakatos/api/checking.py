"""`check`: settles the statements of files and texts."""

from __future__ import annotations

import itertools
import os
import re
import time
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, overload

from lakatos.api.results import Records
from lakatos.api.session import LedgerPath, Session, positive_seconds
from lakatos.domains.loading import PathLike, load_world
from lakatos.domains.registry import World, builtin_world
from lakatos.errors import InputError, LakatosError
from lakatos.files import read_text
from lakatos.kernel.evidence import EXACT, LEAN
from lakatos.kernel.status import Status
from lakatos.language.reader import read_statements
from lakatos.language.statements import Statement
from lakatos.language.tptp.reader import PROBLEM_SUFFIXES
from lakatos.language.vocabulary import suggestion
from lakatos.ledger.entries import OUR_LANGUAGE, TPTP, Entry, Record
from lakatos.ledger.store import DEFAULT_PATH
from lakatos.verifiers.chain import Chain, Options

Source = str | Path
"""A path is a file of statements; a string is the statements themselves."""
_PATIENCE_SECONDS = 3
_FILE_NAME = re.compile(r"[^\n<>=]*\.(conj|p|tptp|ax|txt|lean)", re.IGNORECASE)
_RELATION = re.compile(r"[<>=≤≥≠]|forall |exists ")
_DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".g6")


@dataclass(frozen=True)
class CheckOptions:
    timeout: float = 10
    certify: bool = False
    trust: Collection[str] = ()
    checker: str | None = None
    """`exact` or `lean`: the work goes on until that checker has confirmed each verdict, where it can."""
    repair: bool = False
    """Each record is followed by those of its repairs and generalisations."""
    out: Path | None = None
    """Where the Lean file among the sources is written, with its proofs filled in."""


def raise_error(error: InputError) -> None:
    raise error


def _text_of(path: Path) -> str:
    if path.suffix.lower() in _DATA_SUFFIXES:
        raise InputError("data goes after --table or --graphs, and `lakatos audit` reads a report", str(path))
    if _RELATION.search(str(path)) and not os.path.exists(path):
        raise InputError("there is no such file; a formula goes after -e", str(path))
    return read_text(path)


def _read(sources: Sequence[Source], world: World, on_error: Callable[[InputError], None]) -> Iterator[Statement]:
    for source in sources:
        try:
            text, file = (_text_of(source), str(source)) if isinstance(source, Path) else (source, "<formula>")
        except InputError as error:
            on_error(error)
            continue
        for item in read_statements(text, world, file):
            if isinstance(item, InputError):
                on_error(item)
            else:
                yield item


def _trusted(session: Session, statements: Sequence[Statement], names: Collection[str]) -> dict[str, str]:
    facts = {s.name: Entry.of(s) for s in statements if s.source is not None and s.name}
    for name in names:
        if name not in facts:
            earlier = session.ledger.named(name)
            if earlier is None or "source" not in earlier.details:
                raise LakatosError(f"there is no fact named '{name}' to trust{suggestion(name, facts)}")
            facts[name] = earlier
    return {facts[name].key: name for name in names}


def settle(
    session: Session,
    sources: Sequence[Source],
    options: CheckOptions,
    world: World | None = None,
    on_error: Callable[[InputError], None] = raise_error,
    patience: float = _PATIENCE_SECONDS,
) -> Iterator[Record]:
    """The records in the order of the input, except that a slow statement holds up the rest for only `patience`."""
    positive_seconds(options.timeout, "timeout")
    if options.checker not in (None, EXACT, LEAN):
        raise LakatosError(f"the checker must be {EXACT} or {LEAN}, and not '{options.checker}'")
    if options.out and list(map(_language, sources)).count(LEAN) != 1:
        raise LakatosError("--out writes a Lean file with its proofs filled in, so it needs exactly one .lean file")
    for language, run in itertools.groupby(sources, _language):
        if language != OUR_LANGUAGE:
            for path in map(Path, run):
                try:
                    yield from _other_file(session, path, options, on_error, patience)
                except InputError as error:
                    on_error(error)
            continue
        statements: Iterable[Statement] = _read(list(run), world or builtin_world(), on_error)
        chosen = Options(options.timeout, session.seed, exact_only=options.checker == EXACT)
        if options.trust:
            statements = list(statements)
            chosen = replace(chosen, trusted=_trusted(session, statements, options.trust))
        if options.certify or options.checker == LEAN:
            from lakatos.lean.certify import certifier

            chosen = replace(chosen, certifier=certifier(session.lean, options.timeout))
        session.progress.start("Checking")
        events = Chain(session.ledger, session.pool, chosen).settle(session.progress.counted(statements))
        records = session.progress.advancing(in_order(events, patience))
        yield from _with_repairs(session, list(records), options.timeout, world) if options.repair else records
    session.progress.close()


def _with_repairs(session: Session, records: list[Record], timeout: float, world: World | None) -> Iterator[Record]:
    from lakatos.generators.repair_loop import repairs

    for record in records:
        yield record
        yield from repairs(session, record, timeout, world=world)


def _language(source: Source) -> str:
    suffix = source.suffix.lower() if isinstance(source, Path) else ""
    return TPTP if suffix in PROBLEM_SUFFIXES else LEAN if suffix == ".lean" else OUR_LANGUAGE


def _other_file(
    session: Session, path: Path, options: CheckOptions, on_error: Callable[[InputError], None], patience: float
) -> Iterator[Record]:
    if _language(path) == LEAN:
        from lakatos.api.lean_goals import check_goals

        return check_goals(session, path, options.timeout, options.out, on_error, patience=patience)
    from lakatos.api.first_order import check_problem

    records = check_problem(session, path, options.timeout)
    if options.certify or options.checker == LEAN:
        from lakatos.api.first_order_lean import certify_first_order

        return certify_first_order(session, records, options.timeout)
    return records


def in_order(events: Iterable[tuple[int, Record] | None], patience: float) -> Iterator[Record]:
    held: dict[int, Record | None] = {}
    due, since = 0, time.monotonic()
    for event in events:
        if not held:
            since = time.monotonic()
        if event:
            held[event[0]] = event[1]
        while due in held:
            if record := held.pop(due):
                yield record
            due += 1
        if held and time.monotonic() - since > patience:
            yield from filter(None, (held[place] for place in sorted(held)))
            held, since = dict.fromkeys(held), time.monotonic()


def meets(record: Record, status: str | None, checker: str | None = None) -> bool:
    """Whether a record satisfies `--require` and `--require-checker`."""
    has_status = status is None or (record.verdict.is_true if status == Status.PROVED else record.status == status)
    return has_status and (
        checker is None or checker in record.checked_by or (checker == EXACT and LEAN in record.checked_by)
    )


@overload
def check(source: str, **options: Any) -> Any: ...
@overload
def check(source: Path | Sequence[Source], **options: Any) -> list[Record]: ...
def check(  # type: ignore[misc]
    source: Source | Sequence[Source],
    *,
    timeout: float = 10,
    certify: bool = False,
    trust: Collection[str] = (),
    checker: str | None = None,
    repair: bool = False,
    out: PathLike | None = None,
    table: Any = None,
    decimal: str | None = None,
    sequence: PathLike | None = None,
    graphs: PathLike | None = None,
    plugins: PathLike | Sequence[PathLike] = (),
    ledger: LedgerPath = DEFAULT_PATH,
    jobs: int | None = None,
    seed: int = 0,
    progress: bool = False,
    cluster: str | None = None,
    session: Session | None = None,
) -> Record | list[Record]:
    """Settles statements. A string that holds one statement gives its `Record`; anything else gives a list.

    `table` is a file or a pandas DataFrame, `sequence` an OEIS b-file, `graphs` a graph6 file of graphs to try first,
    and `plugins` are Python files. With `repair` the result is always a list.
    A `.lean` file is run, and gives a record for each theorem with a `sorry`; `out` is that file with the proofs in.
    A line that cannot be read raises `InputError`, after the others have been settled and recorded.
    """
    given = [source] if isinstance(source, str | Path) else list(source)
    sources = [Path(s) if isinstance(s, str) and _FILE_NAME.fullmatch(s) else s for s in given]
    trusted = [trust] if isinstance(trust, str) else trust
    options = CheckOptions(timeout, certify, trusted, checker, repair, Path(out) if out else None)
    world = load_world(table, sequence, graphs, plugins, decimal)
    for note in world.notes:
        warnings.warn(note, stacklevel=2)
    errors: list[InputError] = []
    with nullcontext(session) if session else Session(ledger, jobs, seed, progress, cluster) as active:
        records = Records(settle(active, sources, options, world, errors.append, patience=float("inf")))
    if errors:
        raise errors[0]
    is_single = isinstance(source, str) and isinstance(sources[0], str) and len(records) == 1 and not repair
    return records[0] if is_single else records
