"""Records as lines and tables of plain text, in colour on a terminal."""

from __future__ import annotations

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lakatos.kernel.status import Status
from lakatos.language.tptp.printer import quote
from lakatos.ledger.entries import TPTP, Record

_COLOURS = {"proved": 32, "falsified": 31, "open": 33, "conditional": 36, "vacuous": 35, "conflict": 41}
_SZS = {Status.PROVED: "Theorem", Status.VACUOUS: "ContradictoryAxioms", Status.FALSIFIED: "CounterSatisfiable"}
_STATUS_WIDTH = max(map(len, Status))
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """A user's text cannot move the cursor, recolour the terminal or turn a line round."""
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Nor can it start a line that looks like one of ours."""
    return printable(text).replace("\n", " ").replace("\t", " ")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('x') else 's'}"


def coloured(status: str, width: int = 0) -> str:
    plain = not sys.stdout.isatty() or os.environ.get("NO_COLOR")
    return status.ljust(width) if plain else f"\x1b[{_COLOURS[status]}m{status.ljust(width)}\x1b[0m"


def witness_text(witness: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{name} = {value if isinstance(value, str) else json.dumps(value)}" for name, value in witness.items()
    )


def szs_status(record: Record) -> str:
    return _SZS.get(record.status, "Unknown")


def szs_line(record: Record) -> str:
    """The verdict as TPTP's tools expect it."""
    return f"% SZS status {szs_status(record)} for {quote(record.name)}"


def remarks(record: Record) -> list[str]:
    """What a reader needs beside the status."""
    found = [f"at {witness_text(record.witness)}"] if record.witness else []
    if record.entry.language == TPTP:
        found.append(f"SZS status {szs_status(record)}")
        found += ["its axioms contradict each other"] * (record.status is Status.VACUOUS)
        found += [f"from {', '.join(premises)}"] if (premises := record.extra["premises"]) else []
    elif record.status is Status.VACUOUS:
        found.append("it is defined nowhere" if record.verdict.only_where_defined else "its hypotheses never hold")
    elif record.defined_where:
        found.append(f"where {' and '.join(record.defined_where)}")
    if record.status is Status.CONFLICT:
        found.append("EVIDENCE BOTH WAYS: a tool or a cited fact is at fault")
    found += [
        f"{word} {', '.join(names)}" for word, names in (("assumes", record.assumes), ("cites", record.cites)) if names
    ]
    found += ["its name has passed to a later statement, or a later table"] * ("superseded" in record.extra)
    found += [record.extra["remark"]] if record.extra.get("remark") else []
    if record.status is Status.OPEN:
        found += [note.partition(": ")[2] for note in record.tried if note.startswith(("numeric", "evaluation"))]
    return [*found, f"checked by {', '.join(record.checked_by)}"] if record.checked_by else found


def record_lines(record: Record) -> str:
    first = f"{coloured(record.status, _STATUS_WIDTH)} {one_line(f'{record.name}: {record.statement}')}"
    return f"{first}\n{'':{_STATUS_WIDTH}} {one_line('; '.join(notes))}" if (notes := remarks(record)) else first


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns aligned with spaces. Numbers go to the right, and a status is coloured."""
    body = list(rows)
    widths = [max(len(_cell(cell)) for cell in column) for column in zip(header, *body)]
    is_number = [isinstance(cell, int | float) for cell in (body[0] if body else header)]

    def padded(cell: object, width: int, is_right: bool) -> str:
        if isinstance(cell, Status):
            return coloured(cell, width)
        return _cell(cell).rjust(width) if is_right else _cell(cell).ljust(width)

    return "\n".join("  ".join(map(padded, cells, widths, is_number)).rstrip() for cells in [header, *body])


def _cell(value: object) -> str:
    return f"{value:,}" if type(value) is int else one_line(str(value))


class Tally:
    """How many statements have each status, and which stages gave it."""

    def __init__(self, records: Iterable[Record] = ()):
        self.stages: dict[Status, Counter[str | None]] = {status: Counter() for status in Status}
        for record in records:
            self.add(record)

    def add(self, record: Record) -> None:
        self.stages[record.status][record.stage] += 1

    def count(self, status: Status | None = None) -> int:
        return sum(stages.total() for other, stages in self.stages.items() if status in (None, other))

    def __str__(self) -> str:
        rows = [
            (status, stages.total(), ", ".join(f"{stage} {count:,}" for stage, count in stages.most_common() if stage))
            for status, stages in self.stages.items()
            if stages or status in (Status.FALSIFIED, Status.OPEN, Status.PROVED)
        ]
        return table(("status", "count", "by stage"), rows)
