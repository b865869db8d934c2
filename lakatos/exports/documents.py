"""Records as a table: JSON Lines or CSV."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable

from lakatos.display.terminal import witness_text
from lakatos.ledger.entries import Record

_FIELDS = ("name", "statement", "status", "checked_by", "witness", "defined_where", "cites", "assumes", "seconds")
_HEADER = (*_FIELDS, "definitions", "language", "premises", "superseded")
OPENING = re.compile(",".join(_FIELDS) + r'|\{"name": .*, "checked_by": .*, "defined_where": .*, "tried": ')
"""How these two formats start. Neither has room for a comment."""


def json_lines(records: Iterable[Record]) -> str:
    return "".join(f"{record.to_json()}\n" for record in records)


def _cell(value: object) -> str:
    if isinstance(value, dict):  # `a = 1, b = 2` can be read back only if the names are plain.
        value = witness_text(value) if all(map(str.isidentifier, value)) else json.dumps(value)
    elif isinstance(value, list):
        value = "; ".join(value)
    text = "" if value is None else str(value)
    # A spreadsheet would run such a cell as a formula, or an audit take its row for a comment.
    return f"'{text}" if re.match(r"[\t\r]|\s*(?:[-=+@]|# |// )", text) else text


def comma_separated(records: Iterable[Record]) -> str:
    def row(record: Record) -> Iterable[str]:
        rest = record.entry.definitions, record.entry.language, *map(record.extra.get, ("premises", "superseded"))
        return map(_cell, (*(getattr(record, field) for field in _FIELDS), *rest))

    text = io.StringIO()
    csv.writer(text).writerows([_HEADER, *map(row, records)])
    return text.getvalue()
