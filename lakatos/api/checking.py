"""`check`: settles the statements of files and texts."""

from __future__ import annotations

import itertools
import re
import time
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, overload

from lakatos.api.session import PROBLEM_SUFFIXES, LedgerPath, Session, positive_seconds
from lakatos.domains.loading import PathLike, load_world
from lakatos.domains.registry import World, builtin_world
from lakatos.errors import InputError, LakatosError
from lakatos.files import read_text
from lakatos.kernel.evidence import EXACT, LEAN
from lakatos.kernel.status import Status
from lakatos.language.parser import suggestion
from lakatos.language.reader import read_statements
from lakatos.language.statements import Statement
from lakatos.ledger.entries import Entry, Record
from lakatos.ledger.store import DEFAULT_PATH
from lakatos.verifiers.chain import Chain, Options

Source = str | Path
"""A path is a file of statements; a string is the statements themselves."""
_PATIENCE_SECONDS = 3
_FILE_NAME = re.compile(r"[^\n<>=]*\.(conj|p|tptp|ax|txt)")


@dataclass(frozen=True)
class CheckOptions:
    timeout: float = 10
    certify: bool = False
    trust: Collection[str] = ()
    checker: str | None = None
    """`exact` or `lean`: the work goes on until that checker has confirmed each verdict, where it can."""
    repair: bool = False
    """Each record is followed by those of its repairs and generalisations."""


def _raise(error: InputError) -> None:
    raise error


def read_sources(
    sources: Sequence[Source], world: World, on_error: Callable[[InputError], None]
) -> Iterator[Statement]:
    for source in sources:
        try:
            text, file = (read_text(source), str(source)) if isinstance(source, Path) else (source, "<formula>")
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
    on_error: Callable[[InputError], None] = _raise,
    patience: float = _PATIENCE_SECONDS,
) -> Iterator[Record]:
    """The records in the order of the input, except that a slow statement holds up the rest for only `patience`."""
    positive_seconds(options.timeout, "timeout")
    for is_problem, run in itertools.groupby(
        sources, lambda s: isinstance(s, Path) and s.suffix.lower() in PROBLEM_SUFFIXES
    ):
        if is_problem:
            yield from _problems(session, list(map(Path, run)), options.timeout, on_error)
            continue
        statements: Iterable[Statement] = read_sources(list(run), world or builtin_world(), on_error)
        chosen = Options(options.timeout, session.seed, exact_only=options.checker == EXACT)
        if options.trust:
            statements = list(statements)
            chosen = replace(chosen, trusted=_trusted(session, statements, options.trust))
        if options.certify or options.checker == LEAN:
            from lakatos.lean.certify import certifier

            chosen = replace(chosen, certifier=certifier(session.lean, options.timeout))
        session.progress.start("Checking")
        events = Chain(session.ledger, session.pool, chosen).settle(session.progress.counted(statements))
        records = session.progress.advancing(_in_order(events, patience))
        yield from _with_repairs(session, list(records), options.timeout, world) if options.repair else records
    session.progress.close()


def _with_repairs(session: Session, records: list[Record], timeout: float, world: World | None) -> Iterator[Record]:
    from lakatos.api.repairing import repairs

    for record in records:
        yield record
        yield from repairs(session, record, timeout, world=world)


def _problems(
    session: Session, paths: list[Path], timeout: float, on_error: Callable[[InputError], None]
) -> Iterator[Record]:
    from lakatos.api.first_order import check_problem

    for path in paths:
        try:
            yield from check_problem(session, path, timeout)
        except InputError as error:
            on_error(error)


def _in_order(events: Iterable[tuple[int, Record] | None], patience: float) -> Iterator[Record]:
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
    table: Any = None,
    decimal: str | None = None,
    sequence: PathLike | None = None,
    graphs: PathLike | None = None,
    plugins: PathLike | Sequence[PathLike] = (),
    ledger: LedgerPath = DEFAULT_PATH,
    jobs: int | None = None,
    seed: int = 0,
    progress: bool = False,
    session: Session | None = None,
) -> Record | list[Record]:
    """Settles statements. A string that holds one statement gives its `Record`; anything else gives a list.

    `table` is a file or a pandas DataFrame, `sequence` an OEIS b-file, `graphs` a graph6 file of graphs to try first,
    and `plugins` are Python files. With `repair` the result is always a list.
    A line that cannot be read raises `InputError`, after the others have been settled and recorded.
    """
    given = [source] if isinstance(source, str | Path) else list(source)
    sources = [Path(s) if isinstance(s, str) and _FILE_NAME.fullmatch(s) else s for s in given]
    options = CheckOptions(timeout, certify, [trust] if isinstance(trust, str) else trust, checker, repair)
    world = load_world(table, sequence, graphs, plugins, decimal)
    for note in world.notes:
        warnings.warn(note, stacklevel=2)
    errors: list[InputError] = []
    with nullcontext(session) if session else Session(ledger, jobs, seed, progress) as active:
        records = list(settle(active, sources, options, world, errors.append, patience=float("inf")))
    if errors:
        raise errors[0]
    is_single = isinstance(source, str) and isinstance(sources[0], str) and len(records) == 1 and not repair
    return records[0] if is_single else records
