"""Reads a table, and settles what kind of thing each column holds."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from lakatos.domains.tables import cells, grids
from lakatos.domains.tables.cells import MARKS, NUMBER, TEXT, Reading
from lakatos.domains.tables.layout import Layout, joined, layout
from lakatos.domains.tables.table import Column, Table
from lakatos.errors import InputError, LakatosError

_UNCOMPUTED = "; if it holds formulas, save the file from a spreadsheet program, which computes them"


def read_table(source: Any, decimal: str | None = None) -> Table:
    """`source` is a path or a pandas DataFrame. `decimal` is the decimal mark, if the file leaves a doubt."""
    if decimal not in (None, *MARKS):
        raise LakatosError('the decimal mark must be "." or ","')
    if isinstance(source, str | Path):
        path = Path(source)
        grid = grids.read_workbook(path) if grids.is_workbook(path) else grids.read_delimited(path)
        return _table(str(path), layout(grid, str(path)), grid.separator, decimal)
    if not (hasattr(source, "columns") and hasattr(source, "isna")):
        raise LakatosError(f"a table is a file's path or a pandas DataFrame, not a {type(source).__name__}")
    columns = [(name, joined(texts)) for name, texts in grids.frame_columns(source)]
    # A row's line is the one that `to_csv` would give it.
    return _table("<DataFrame>", Layout(columns, list(range(2, len(source) + 2)), None, []), "", decimal)


def _table(file: str, found: Layout, separator: str, decimal: str | None) -> Table:
    texts: dict[str, str] = {}
    for place, (written, text) in enumerate(found.columns, 1):
        name = " ".join(joined([written]).split())
        if name or text.strip():
            if (name := name or f"column_{place}") in texts:
                raise InputError(f"two columns are named '{name}'; rename one", file, found.header_line)
            texts[name] = text
    if not found.lines or not texts:
        raise InputError("the table has no rows of data", file)
    readings = {name: cells.readings(text) for name, text in texts.items()}
    evident = {mark for ways in readings.values() if len(ways) == 1 for mark in ways if mark}
    columns, notes, is_workbook = [], found.notes, grids.is_workbook(Path(file))
    for name, ways in readings.items():
        mark = next(iter(ways)) if len(ways) == 1 else decimal or _likely_mark(texts[name], evident, separator)
        if mark is None:
            raise _ambiguity(name, texts[name], ways, file, found.lines)
        kind, text = ways[mark]
        if kind == NUMBER and is_workbook:  # It stores a rounded 7.0 just as it does the integer 7.
            text = cells.with_points(text)
        remark, words = "", text.split("\n") if kind == TEXT else []
        if (odd := cells.odd_one_out(words)) is not None:
            remark = f"the column '{name}' is read as text, because line {found.lines[odd]} has '{words[odd][:40]}'"
            notes.append(f"{file}: {remark}")
        elif twins := cells.near_twins(words):
            notes.append(
                f"{file}: the column '{name}' has both '{twins[0]}' and '{twins[1]}', which count as different"
            )
        elif not text.strip():
            notes.append(f"{file}: the column '{name}' has no values{_UNCOMPUTED * is_workbook}")
        columns.append(Column.of(name, kind, text, remark))
    return Table.of(Path(file).name, columns, found.lines, notes)


def _likely_mark(text: str, evident: set[str], separator: str) -> str | None:
    """For a column such as 1.234, which has two readings: the mark that the table's other columns show."""
    if "," not in text and (not separator or (separator != ";" and "," not in evident)):
        return "."
    return next(iter(evident)) if len(evident) == 1 else None


def _ambiguity(name: str, text: str, ways: dict[str, Reading], file: str, lines: list[int]) -> InputError:
    rows = zip(lines, text.split("\n"), *(ways[mark].text.split("\n") for mark in MARKS))
    line, cell, one, other = next(row for row in rows if row[2] != row[3])
    advice = "give the decimal mark, with --decimal . or --decimal ,"
    return InputError(f"'{cell}' in the column '{name}' may be {one} or {other}; {advice}", file, line)
