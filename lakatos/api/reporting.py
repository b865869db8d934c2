"""`report`: a ledger as one HTML page."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lakatos.api.reading import selected
from lakatos.api.results import KEPT_DISCOVERIES, KEPT_PROBES
from lakatos.display.progress import Progress
from lakatos.display.terminal import plural
from lakatos.domains.loading import PathLike, load_world
from lakatos.errors import LakatosError
from lakatos.exports.report.assembly import Assembly, refuse_to_overwrite
from lakatos.exports.writing import write_file
from lakatos.kernel.status import Status
from lakatos.ledger.store import DEFAULT_PATH, Ledger
from lakatos.processes.collector import collecting_seldom


@dataclass(frozen=True)
class Reported:
    path: Path
    count: int
    conflicts: int
    notes: Sequence[str]
    """What the page leaves out."""

    def __str__(self) -> str:
        conflicts = [f"CONFLICT: evidence both ways for {self.conflicts:,} of them."] if self.conflicts else []
        return " ".join([f"Wrote {plural(self.count, 'statement')} to {self.path}.", *conflicts, *self.notes])


def report(
    page: PathLike,
    names: Collection[str] = (),
    *,
    status: Collection[str] = (),
    table: Any = None,
    decimal: str | None = None,
    plugins: PathLike | Sequence[PathLike] = (),
    ledger: PathLike = DEFAULT_PATH,
    progress: bool = False,
) -> Reported:
    """Writes the named statements, or those with a given status, or the whole ledger, as a page that works offline.

    `table` (a file or a pandas DataFrame) and `plugins` let it plot the statements that are about them.
    """
    path = Path(page)
    names, status = ([given] if isinstance(given, str) else given for given in (names, status))
    if unknown := sorted(set(status) - set(Status)):
        raise LakatosError(f"there is no status '{unknown[0]}'; choose from {', '.join(Status)}")
    refuse_to_overwrite(path)
    with collecting_seldom(), Ledger(ledger, create=False) as opened, closing(Progress(progress)) as bar:
        assembly = Assembly(opened, load_world(table, None, None, plugins, decimal))
        bar.start("Writing")
        for record in bar.advancing(selected(opened, names, status)):
            assembly.add_statement(record)
        if not (names or status):
            assembly.add_runs(opened.contexts(KEPT_DISCOVERIES), opened.contexts(KEPT_PROBES))
    write_file(path, assembly.html(is_partial=bool(names or status)))
    counts = assembly.page.counts
    return Reported(path, counts.total(), counts[Status.CONFLICT], assembly.notes)
