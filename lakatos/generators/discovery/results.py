"""What `discover` returns, and how it prints."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

from lakatos.display.terminal import Tally, printable, table
from lakatos.kernel.status import Status
from lakatos.ledger.entries import Record


@dataclass(frozen=True, repr=False)
class Discovery(Sequence[Record]):
    """The surviving statements, best first, and what became of all the candidates."""

    records: Sequence[Record]
    generated: int
    """How many candidates the generators made."""
    tally: Tally = field(default_factory=Tally)
    """The status of each candidate that reached the ledger, and the stage that gave it."""
    dropped: dict[str, int] = field(default_factory=dict)
    """How many of the others were set aside, by reason."""
    notes: Sequence[str] = ()
    """What a reader should know about the run."""

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | Sequence[Record]:
        return self.records[index]

    def __len__(self) -> int:
        return len(self.records)

    def table(self) -> str:
        """The statements, with their common beginning said once."""
        if not self.records:
            return "No statement survived."
        statements = [record.statement for record in self.records]
        opening = _common_opening(statements)
        rows = [
            (rank, record.status, record.name, text.removeprefix(opening))
            for rank, (record, text) in enumerate(zip(self.records, statements), 1)
        ]
        header, *lines = table(("rank", "status", "name", "statement"), rows).split("\n")
        margin = " " * header.index("statement")
        shown = [header, *([f"{margin}{printable(opening.rstrip())}"] if opening else [])]
        for record, line in zip(self.records, lines):
            shown += [line, *([f"{margin}  {printable(remark)}"] if (remark := _remark(record)) else [])]
        return "\n".join(shown)

    def funnel(self) -> str:
        reasons = [f"{count:,} {reason}" for reason, count in self.dropped.items() if count]
        set_aside = f"; set aside: {', '.join(reasons)}" if reasons else ""
        return f"{self.generated:,} candidate{'s' * (self.generated != 1)} generated{set_aside}\n{self.tally}"

    def __repr__(self) -> str:
        return "\n\n".join([self.table(), self.funnel(), *map(printable, self.notes)])

    @property
    def outcome(self) -> dict[str, Any]:
        """The funnel and the notes, as JSON."""
        statuses = {status.value: count for status in Status if (count := self.tally.count(status))}
        return {"generated": self.generated, "dropped": self.dropped, "statuses": statuses, "notes": list(self.notes)}

    def _repr_html_(self) -> str:
        from lakatos.display import notebook, panels

        return notebook.records_html(self.records, panels.discovery(self.outcome))


def ranked(records: Sequence[Record]) -> list[Record]:
    return [replace(record, extra={**record.extra, "rank": rank}) for rank, record in enumerate(records, 1)]


def _common_opening(statements: Sequence[str]) -> str:
    """The quantifiers that every statement starts with, if they are the same."""
    head, colon, _ = statements[0].partition(": ")
    return head + colon if len(statements) > 1 and all(text.startswith(head + colon) for text in statements) else ""


def _remark(record: Record) -> str:
    parts = [f"tight {record.extra['tight']}"] if record.extra.get("tight") else []
    for words, names in (("assumes", record.assumes), ("cites", record.cites), ("defined where", record.defined_where)):
        parts += [f"{words} {', '.join(names)}"] if names else []
    return "; ".join([*parts, *([record.extra["remark"]] if record.extra.get("remark") else [])])
