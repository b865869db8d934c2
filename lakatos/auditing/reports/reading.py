"""The rows of a report: a delimited file, a workbook, JSON Lines, or a JSON list."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from lakatos.auditing.claims import Row
from lakatos.auditing.reports import words
from lakatos.domains.tables import grids
from lakatos.errors import InputError
from lakatos.files import MAX_FILE_BYTES, read_text
from lakatos.language.vocabulary import suggestion
from lakatos.ledger.entries import TPTP

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
OnError = Callable[[InputError], None]
Fields = tuple[int, dict[str, Any]]
"""A line's number, and its value for each field."""
_NOTHING = {"", "-", "--", "–", "—", "n/a", "na", "none", "null", "nan", "#n/a", "{}", "[]"}
_UNSEEN = str.maketrans({"\ufeff": None, "\u200b": None, "\u00a0": " ", "\r": None})
_UNSEEN |= dict.fromkeys(range(0xD800, 0xE000), "\ufffd")  # JSON can spell half a character.
_DEFINITION = re.compile(r"def\s")
_NEEDS = "a report needs the columns name, statement and status"
# A decimal keeps its digits, for it is exact.
_DECODER = json.JSONDecoder(parse_float=str)
_columns = lru_cache(maxsize=64)(words.columns)


def read_report(path: Path, on_error: OnError) -> list[Row]:
    """A row that holds only `def` lines makes them for the rows below it."""
    rows, shared, file = [], "", str(path)
    is_json = path.suffix.lower() in JSON_SUFFIXES
    for line, fields in _json_fields(path, on_error) if is_json else _grid_fields(path, on_error):
        statement, word = _text(fields.get("statement")), words.status_word(_text(fields.get("status")))
        if _DEFINITION.match(statement) and word in ("", "def", "definition"):
            shared += f"{statement}\n"
        elif word in words.STATUSES:
            rows.append(_row(fields, word, file, line, shared))
        elif not is_json and (
            sum(bool(_text(cell)) for cell in fields.values()) < 2 or ("statement" in fields and not statement)
        ):
            continue  # A heading, a total or a note.
        elif word:
            hint = suggestion(word, words.STATUSES) or "; write proved, falsified, open, conditional or vacuous"
            on_error(InputError(f"'{_text(fields['status'])[:40]}' is not a status{hint}", file, line))
        else:
            on_error(InputError("this row has no status", file, line))
    return rows


def _text(value: Any) -> str:
    text = "" if value is None else (value if isinstance(value, str) else json.dumps(value)).translate(_UNSEEN).strip()
    # An apostrophe is how a spreadsheet is told that a cell is no formula of its own.
    return text[1:] if re.match(r"'(?:[-=+@]|# |// )", text) else text


def _given(value: Any) -> Any:
    text = _text(value)
    return None if text.casefold() in _NOTHING else text if isinstance(value, str) else value


def _names(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else re.split(r"[;,\n]", _text(_given(value)))
    return tuple(filter(None, map(_text, names)))


def _row(fields: dict[str, Any], word: str, file: str, line: int, shared: str) -> Row:
    def text(field: str) -> str:
        return _text(_given(fields.get(field)))

    definitions = fields.get("definitions")
    own = "\n".join(map(_text, definitions)) if isinstance(definitions, list) else text("definitions")
    premises, language = _names(fields.get("premises")), text("language").casefold()
    has_premises = fields.get("premises") == [] or ("premises" in fields and language == TPTP)
    return Row(
        _text(fields.get("name")) or text("declaration") or text("problem") or f"line {line}",
        _text(fields.get("statement")),
        words.STATUSES[word],
        file,
        line,
        _given(fields.get("witness")),
        _given(fields.get("proof")),
        (shared + own).strip(),
        language,
        text("declaration"),
        text("problem"),
        _names(fields.get("assumes")),
        premises if premises or has_premises else None,
        word,
    )


def _grid_fields(path: Path, on_error: OnError) -> Iterator[Fields]:
    csv.field_size_limit(MAX_FILE_BYTES)  # A cell may hold a whole proof.
    read = grids.read_workbook if path.suffix.lower() in grids.WORKBOOK_SUFFIXES else grids.read_delimited
    grid = read(path, words.is_header)
    header = next((row for row in grid.rows if words.is_header(row.cells)), None)
    if header is None:
        raise InputError(f"there is no header; {_NEEDS}", str(path))
    places, width = words.columns(header.cells), len(header.cells)
    for line, cells in grid.rows:
        if not _has_status(cells, places) and words.is_header(cells):
            places, width = words.columns(cells), len(cells)
            continue
        if re.match(r"(#|//) ", cells[0]) or not "".join(cells).strip(" :-"):
            continue
        if "".join(cells[width:]).strip() or (len(cells) > width and not _has_status(cells, places)):
            cells = _rejoined(cells, width, places, grid.separator)
            if not _has_status(cells, places):
                advice = f"put quotes around a cell that holds {grid.separator!r}"
                on_error(InputError(f"this row has more cells than the header; {advice}", str(path), line))
                continue
        yield line, {field: cells[place] if place < len(cells) else "" for field, place in places.items()}


def _has_status(cells: Sequence[str], places: dict[str, int]) -> bool:
    return len(cells) > places["status"] and words.status_word(cells[places["status"]]) in words.STATUSES


def _rejoined(cells: list[str], width: int, places: dict[str, int], separator: str) -> list[str]:
    """Typed without quotes, `forall a, b` is two cells. The statement ends where that puts a status in its column."""
    if (start := places.get("statement")) is None:
        return []
    fitting = []
    for end in range(start + 1, start + len(cells) - width + 2):
        joined = [*cells[:start], separator.join(cells[start:end]), *cells[end:]]
        if len(joined) > width and places.get("witness") == width - 1:
            joined[width - 1 :] = [separator.join(joined[width - 1 :])]
        if _has_status(joined, places) and not "".join(joined[width:]).strip():
            fitting.append(joined)
    return fitting[0] if len(fitting) == 1 else []


def _json_fields(path: Path, on_error: OnError) -> Iterator[Fields]:
    """Objects a line, or spread over lines, or in a list; or lists of them within one object."""
    text, at, line = read_text(path), 0, 1
    between = re.compile(r"(?:[\s,\[\]\x1a\ufeff]|(?:#|//|```).*)*+")
    while (start := between.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        try:
            value, at = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError) and error.lineno == line:
                on_error(InputError(f"this is not JSON: {error.msg}", str(path), line, error.colno))
            else:
                on_error(InputError("this is not JSON: it is cut short, or too large", str(path), line))
            at = end if (end := text.find("\n", start)) >= 0 else len(text)
            continue
        for item in _objects(value):
            if isinstance(item, dict) and words.is_header(list(item)):
                values = list(item.values())
                yield line, {field: values[place] for field, place in _columns(tuple(item)).items()}
            else:
                on_error(InputError(f"this is no claim; {_NEEDS}", str(path), line))
        line += text.count("\n", start, at)


def _objects(value: Any) -> list[Any]:
    if not isinstance(value, dict) or words.is_header(list(value)):
        return [value]
    lists = [items for items in value.values() if isinstance(items, list) and items and isinstance(items[0], dict)]
    return [item for items in lists for item in items] or [value]
