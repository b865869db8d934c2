"""The cells of a delimited file, a workbook or a DataFrame, as text."""

from __future__ import annotations

import csv
import datetime
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from lakatos.domains.tables.cells import is_number
from lakatos.errors import InputError
from lakatos.files import MAX_FILE_BYTES, read_text

MAX_CELLS = 20_000_000
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SEPARATORS = "\t;,|"
_SAMPLED_ROWS = 200
_LINE = re.compile(r"[^\n]+\n?|\n")
_EXACT_IN_A_WORKBOOK = 1e15
HeaderTest = Callable[[Sequence[str]], bool]


class Row(NamedTuple):
    line: int
    cells: list[str]


class Grid(NamedTuple):
    rows: Iterator[Row]
    """Those that are not empty."""
    separator: str = ""
    """Empty if the numbers were stored as numbers."""
    notes: tuple[str, ...] = ()


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def _check_size(cells: int, file: str) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"the table has more than {MAX_CELLS:,} cells, which is the limit; take a sample", file)


def _split(text: str, separator: str, file: str) -> Iterator[Row]:
    lines = (found[0] if separator != " " else found[0].strip() for found in _LINE.finditer(text))
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            if separator == " " and cells[:1] == ["#"]:
                cells[:2] = [" ".join(cells[:2])]
            if (cells and cells[0].strip()) or "".join(cells).strip():
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        hint = 'look for a stray ", and write "" for one inside a quoted cell'
        raise InputError(f"this row cannot be read ({error}); {hint}", file, line) from None


def _separator(text: str, file: str) -> tuple[str, int]:
    """The one that cuts most rows into the same number of cells, and that number."""
    best, head = (0, "\t", 1), text[: 2**20]
    for separator in (*_SEPARATORS, " "):
        rows: list[Row] = []
        with suppress(InputError):
            rows.extend(islice(_split(head, separator, file), _SAMPLED_ROWS))
        widths = Counter(len(row.cells) for row in rows if not row.cells[0].startswith("# "))
        width, count = max(widths.items(), key=lambda item: (item[1], item[0]), default=(1, 0))
        # Spaces separate only numbers, and only when nothing else does.
        fits = separator != " " or (not best[0] and len(widths) == 1 and any(map(is_number, rows[-1].cells)))
        if width > 1 and count > best[0] and fits:
            best = count, separator, width
    return best[1:]


def read_delimited(path: Path, is_header: HeaderTest | None = None) -> Grid:
    """Where the header is known, it decides the separator."""
    text, file = read_text(path), str(path)
    if 4 * text[:1000].count("\0") > len(text[:1000]):
        raise InputError("this is not UTF-8 text; save the file as UTF-8", file)
    if declared := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):
        text = text[declared.end() - 1 :]
    separator, width = _separator(text, file)
    _check_size(width * text.count("\n"), file)
    if is_header:
        lines = text[: 2**20].split("\n", _SAMPLED_ROWS)[:_SAMPLED_ROWS]
        separator = next((s for line in lines for s in _SEPARATORS if is_header(line.split(s))), separator)
    separator = declared[1] if declared else separator
    return Grid(_split(text.rstrip("\x1a"), separator, file), separator)


def _stored(value: Any) -> str:
    if type(value) is float:
        return str(int(value)) if abs(value) < _EXACT_IN_A_WORKBOOK and value.is_integer() else repr(value)
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def read_workbook(path: Path, is_header: HeaderTest | None = None) -> Grid:
    """The sheet that has the most cells or, where the header is known, all the sheets that have it."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB", str(path))
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [
            sheet for sheet in (book.get_sheet_by_name(name, load_merged_cells=False) for name in names) if sheet.height
        ]
    except OSError as error:
        raise InputError(error.strerror or str(error), str(path)) from None
    except CalamineError as error:
        raise InputError(f"this is not a workbook that can be read ({error})", str(path)) from None
    if not sheets:
        return Grid(iter(()))
    _check_size(max(sheet.height * sheet.width for sheet in sheets), str(path))
    if is_header:
        headed = (s for s in sheets if any(is_header(row.cells) for row in islice(_sheet_rows(s), _SAMPLED_ROWS)))
        return Grid(chain.from_iterable(map(_sheet_rows, headed)))
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    notes = (f"{path}: read the sheet '{sheet.name}', the largest of {len(sheets)}",) * (len(sheets) > 1)
    return Grid(_sheet_rows(sheet), "", notes)


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    first = sheet.start[0] + 1 if sheet.start else 1
    rows = (Row(line, list(map(_stored, values))) for line, values in enumerate(sheet.to_python(), first))
    return (row for row in rows if "".join(row.cells).strip())


def frame_columns(frame: Any) -> Iterator[tuple[str, list[str]]]:
    """Each column of a DataFrame with its name. An index counts as a column if it has a name."""
    _check_size(frame.size, "<DataFrame>")
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    for name, series in frame.items():
        filled = series.dropna()
        # pandas turns integers into floats as soon as one is missing.
        is_float = series.dtype.kind == "f"
        is_whole = is_float and bool(((filled % 1 == 0) & (filled.abs() < _EXACT_IN_A_WORKBOOK)).all())
        is_short = is_float and series.dtype.itemsize < 8
        values = filled.astype("int64").tolist() if is_whole else filled.to_numpy() if is_short else filled.tolist()
        cells = map(str, values)
        texts = ["" if is_gap else next(cells) for is_gap in series.isna().tolist()]
        yield " ".join(map(str, name)) if isinstance(name, tuple) else str(name), texts
