"""From a grid of cells to a table: finds the header, passes over what is not data, and settles each column's kind."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from lakatos.domains.tables import cells, grids
from lakatos.domains.tables.cells import MARKS, NUMBER, TEXT, Reading
from lakatos.domains.tables.grids import Grid, Row
from lakatos.domains.tables.table import Column, Table
from lakatos.errors import InputError, LakatosError

_HEADER_WITHIN = 50
_SUMMARY = re.compile(r"((grand |sub-?)?totals?|sums?|summe|gesamt|average|mean):?", re.IGNORECASE)
_COMMENT = re.compile(r"\s*(#+|//)\s")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))


def read_table(source: Any, decimal: str | None = None) -> Table:
    """`source` is a path or a pandas DataFrame. `decimal` is the decimal mark, if the file leaves a doubt."""
    if decimal not in (None, *MARKS):
        raise LakatosError('the decimal mark must be "." or ","')
    if not isinstance(source, str | Path):
        if not (hasattr(source, "columns") and hasattr(source, "isna")):
            raise LakatosError(f"a table is a file's path or a pandas DataFrame, not a {type(source).__name__}")
        # A row's line is the one that `to_csv` would give it.
        return _table("<DataFrame>", grids.frame_columns(source), list(range(2, len(source) + 2)), "", decimal, [])
    path = Path(source)
    is_workbook = path.suffix.lower() in grids.WORKBOOK_SUFFIXES
    grid = grids.read_workbook(path) if is_workbook else grids.read_delimited(path)
    header, rows, notes = _layout(grid, str(path))
    named = _columns(header, rows, grid.separator, str(path))
    return _table(str(path), named, [row.line for row in rows], grid.separator, decimal, notes, header.line)


def _filled(row: Row) -> list[str]:
    return [cell for cell in map(str.strip, row.cells) if cell]


def _layout(grid: Grid, file: str) -> tuple[Row, list[Row], list[str]]:
    """The header, the rows of data, and a note on each row below them that was passed over."""
    rows = [row for row in grid.rows if not _COMMENT.match(row.cells[0])]
    if not rows:
        raise InputError("the table is empty", file)
    top = [_filled(row) for row in rows[:_HEADER_WITHIN]]
    width = max(map(len, top))
    # Titles stand above the first full row, and have fewer words than the header has.
    scores = [(sum(not cells.is_number(cell) for cell in row), 2 * len(row) > width) for row in top]
    scores = scores[: [len(row) for row in top].index(width) + 1]
    place = scores.index(max(scores))
    header, rows = rows[place], rows[place + 1 :]
    if 2 * sum(cells.is_number(cell) and not re.fullmatch(r"[12]\d\d\d", cell) for cell in top[place]) > width:
        above = [row for row in grid.rows[:_HEADER_WITHIN] if row.line < header.line]
        if not above or not _COMMENT.match(above[-1].cells[0]) or len(above[-1].cells) != len(header.cells):
            raise InputError("this row holds numbers, and there is no header; add a row of names", file, header.line)
        first, *rest = above[-1].cells  # As numpy writes it.
        header, rows = Row(above[-1].line, [_COMMENT.sub("", first, 1), *rest]), [header, *rows]
    rows, notes = [row for row in rows if row.cells != header.cells], list(grid.notes)
    while len(rows) > 1 and (kind := _footer(rows[-1], rows[0], width)):
        notes.append(f"{file}:{rows.pop().line}: passed over as {kind}")
    return header, rows, notes


def _footer(row: Row, first: Row, width: int) -> str | None:
    label, *rest = _filled(row)
    if _SUMMARY.fullmatch(label) and not _SUMMARY.fullmatch(_filled(first)[0]):
        return "a summary of the rows above"
    is_note = width > 1 and not rest and " " in label and not cells.is_number(label)
    return "a note" if is_note or (not rest and width > 1 and len(row.cells) == 1 and label[-1] in ".:") else None


def _columns(header: Row, rows: list[Row], separator: str, file: str) -> list[tuple[str, list[str]]]:
    width = len(header.cells)
    for row in rows:
        if len(row.cells) > width and "".join(row.cells[width:]).strip():
            message = f"this row has {len(row.cells)} cells and the header on line {header.line} has {width}"
            raise InputError(f"{message}; put quotes around a cell that contains {separator!r}", file, row.line)
    columns = zip_longest(header.cells, *(row.cells for row in rows), fillvalue="")
    return [(column[0], list(column[1:])) for column in columns]


def _tidied(texts: list[str]) -> list[str]:
    joined = "".join(texts)
    if "\n" in joined or not joined.isascii():
        texts = [text.translate(_INVISIBLE).replace("\n", " ") for text in texts]
    return list(map(str.strip, texts))


def _table(
    file: str,
    named: Sequence[tuple[str, list[str]]],
    lines: list[int],
    separator: str,
    decimal: str | None,
    notes: list[str],
    header_line: int | None = None,
) -> Table:
    if not lines or not named:
        raise InputError("the table has no rows of data", file)
    found: dict[str, tuple[list[str], dict[str, Reading]]] = {}
    for place, (written, texts) in enumerate(named, 1):
        name, texts = " ".join(written.translate(_INVISIBLE).split()), _tidied(texts)
        if name in found:
            raise InputError(f"two columns are named '{name}'; rename one", file, header_line)
        if name or any(texts):
            found[name or f"column_{place}"] = texts, cells.readings(texts)
    evident = {mark for _, readings in found.values() if len(readings) == 1 for mark in readings if mark}
    columns = []
    for name, (texts, readings) in found.items():
        mark = next(iter(readings)) if len(readings) == 1 else decimal or _likely_mark(texts, evident, separator)
        if mark is None:
            row = next(row for row, (a, b) in enumerate(zip(readings["."].cells, readings[","].cells)) if a != b)
            doubt = (
                f"'{texts[row]}' in the column '{name}' may be {readings['.'].cells[row]} or {readings[','].cells[row]}"
            )
            raise InputError(
                f"{doubt}; say which mark sets off decimals, with --decimal . or --decimal ,", file, lines[row]
            )
        kind, plain = readings[mark]
        remark = ""
        if kind == TEXT and (odd := cells.odd_one_out(texts)) is not None:
            remark = f"the column '{name}' is read as text, because line {lines[odd]} has '{texts[odd][:40]}' in it"
            notes.append(f"{file}: {remark}")
        columns.append(Column.of(name, kind, cells.without_idle_points(plain) if kind == NUMBER else plain, remark))
    return Table.of(Path(file).name, columns, lines, notes)


def _likely_mark(texts: list[str], evident: set[str], separator: str) -> str | None:
    """For a column such as 1.234, which has two readings: the mark that the table's other columns show."""
    if not any("," in text for text in texts) and (not separator or (separator != ";" and "," not in evident)):
        return "."
    return next(iter(evident)) if len(evident) == 1 else None
