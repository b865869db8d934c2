"""`status` and `show`: what a ledger holds."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from lakatos.api.results import Records
from lakatos.display.explanation import explain_record, explanations
from lakatos.errors import LakatosError
from lakatos.kernel.evidence import Evidence
from lakatos.kernel.status import Status
from lakatos.ledger.entries import Record
from lakatos.ledger.records import Reading, all_records, find, records_of
from lakatos.ledger.store import DEFAULT_PATH, Ledger
from lakatos.processes.collector import collecting_seldom


def selected(ledger: Ledger, names: Collection[str] = (), statuses: Collection[str] = ()) -> Iterator[Record]:
    if unknown := [word for word in statuses if word not in list(Status)]:
        raise LakatosError(f"'{unknown[0]}' is no status; they are {', '.join(Status)}")
    if not names:
        return all_records(ledger, statuses=statuses)
    records = records_of(ledger, [find(ledger, name) for name in names])
    return (record for record in records if not statuses or record.status in statuses)


def status(*, only: Collection[str] = (), ledger: str | Path = DEFAULT_PATH) -> Records:
    """A record for each statement of the ledger, or for those with one of the statuses in `only`."""
    with collecting_seldom(), Ledger(ledger, create=False) as opened:
        return Records(selected(opened, statuses=[only] if isinstance(only, str) else only))


@dataclass(frozen=True)
class Shown:
    record: Record
    evidence: list[Evidence]
    lines: list[str]
    """The statement, its status and its proof or counterexample, in words."""
    ledger: Path

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def _repr_html_(self) -> str:
        from lakatos.display.notebook import record_html
        from lakatos.exports.report.dossiers import Dossiers

        with Ledger(self.ledger, create=False) as opened:
            # Its links would lead nowhere in a notebook.
            return record_html(self.record, Dossiers(opened).of(self.record)._replace(lemmas=()))


def show(name: str, *, ledger: str | Path = DEFAULT_PATH) -> Shown:
    with Ledger(ledger, create=False) as opened:
        entry = find(opened, name)
        reading = Reading(opened, [entry])
        record = reading.record(entry)
        lines = explain_record(record) + [line for lines in explanations(opened, record) for line in ("", *lines)]
        return Shown(record, reading.evidence(entry.key), lines, Path(ledger).absolute())
