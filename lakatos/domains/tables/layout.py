"""Where a grid's data is: below its titles and header, above its totals and notes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from lakatos.domains.tables.cells import is_gap, is_number
from lakatos.domains.tables.grids import Grid, Row
from lakatos.domains.texts import standardised
from lakatos.errors import InputError

_EDGE_ROWS = 50
_ROWS_AT_ONCE = 500
_SUMMARY = re.compile(r"((grand |sub-?)?totals?|sums?|summe|gesamt|average|mean):?", re.IGNORECASE)
_COMMENT = re.compile(r"\s*((#+|//)\s|```\w*$)")
_YEAR = re.compile(r"[12]\d\d\d")
_UNSEEN = str.maketrans({"\ufeff": None, "\u200b": None, "\0": None, "\n": " ", "\r": None})


class Layout(NamedTuple):
    columns: list[tuple[str, str]]
    """Each one's name, and its cells a line each."""
    lines: list[int]
    header_line: int | None
    notes: list[str]


def joined(cells: Sequence[str]) -> str:
    """A cell a line, without the spaces around it or the characters that cannot be seen."""
    text = "\n".join(map(str.strip, cells))
    if text.isascii() and text.count("\n") == len(cells) - 1 and "\0" not in text and "\r" not in text:
        return text
    return standardised("\n".join(cell.translate(_UNSEEN).strip() for cell in cells))


def _filled(row: Row) -> list[str]:
    return [cell for cell in map(str.strip, row.cells) if cell]


def _is_comment(row: Row) -> bool:
    return bool(_COMMENT.match(row.cells[0]))


def _header(first: list[Row], file: str) -> Row:
    rows = [row for row in first if not _is_comment(row)]
    if not rows:
        raise InputError("the table is empty", file)
    filled = list(map(_filled, rows))
    width = max(map(len, filled))
    # Titles stand above the first full row, and have fewer words than the header has.
    scores = [(sum(not is_number(cell) for cell in cells), 2 * len(cells) > width) for cells in filled]
    scores = scores[: [len(cells) for cells in filled].index(width) + 1]
    header = rows[scores.index(max(scores))]
    if width == 1 and (start := next((i for i, cells in enumerate(filled) if is_number(cells[0])), 0)):
        header = next((row for row in reversed(rows[:start]) if not is_gap(row.cells[0].strip())), header)
    if 2 * sum(is_number(cell) and not _YEAR.fullmatch(cell) for cell in _filled(header)) <= width:
        return header
    above = [row for row in first if row.line < header.line]
    if not above or not _is_comment(above[-1]) or len(above[-1].cells) != len(header.cells):
        raise InputError("this row holds numbers, and there is no header; add a row of names", file, header.line)
    name, *others = above[-1].cells  # As numpy writes it.
    return Row(above[-1].line, [_COMMENT.sub("", name, count=1), *others])


def _gives_units(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row has words only, above columns that are all numbers."""
    columns = zip(row.cells, *(other.cells for other in below))
    labelled = [rest for label, *rest in columns if not is_gap(label.strip())]
    if len(below) < 2 or len(row.cells) < 2 or any(map(is_number, _filled(row))):
        return False
    numeric = sum(all(is_number(cell.strip()) or not cell for cell in rest) for rest in labelled)
    return not labelled or 2 * numeric > len(labelled)


def _footer(row: Row, before: Row, first: Row) -> str | None:
    label, *rest = _filled(row)
    if _SUMMARY.fullmatch(label) and not _SUMMARY.fullmatch(_filled(first)[0]):
        return "a summary of the rows above"
    is_sentence = (" " in label or label[-1] in ".:") and not is_number(label)
    is_apart = row.line > before.line + 1 or len(row.cells) < len(first.cells) or is_number(_filled(first)[0])
    return "a note" if not rest and len(_filled(first)) > 1 and is_sentence and is_apart else None


def _batches(rows: Iterator[Row], file: str, notes: list[str]) -> Iterator[list[Row]]:
    """The rows of data. The last few are held back until it is known whether they are data."""
    held = list(islice(rows, _EDGE_ROWS))
    if held and _gives_units(held[0], held[1:6]):
        notes.append(f"{file}:{held.pop(0).line}: passed over as a row of units")
    first = held[:1]
    while more := list(islice(rows, _ROWS_AT_ONCE)):
        held += more
        yield held[:-_EDGE_ROWS]
        held = held[-_EDGE_ROWS:]
    while len(held) > 1 and (kind := _footer(held[-1], held[-2], first[0])):
        notes.append(f"{file}:{held.pop().line}: passed over as {kind}")
    yield held


def layout(grid: Grid, file: str) -> Layout:
    first = list(islice(grid.rows, 20 * _EDGE_ROWS))
    comments = next((place for place, row in enumerate(first) if not _is_comment(row)), 0)
    header, notes = _header(first[: comments + _EDGE_ROWS], file), list(grid.notes)
    width, lines = len(header.cells), list[int]()
    below = (row for row in chain(first, grid.rows) if row.line > header.line and row.cells != header.cells)
    pieces: list[list[str]] = [[] for _ in range(width)]
    for batch in filter(None, _batches((row for row in below if not _is_comment(row)), file, notes)):
        for row in batch:
            if len(row.cells) > width and "".join(row.cells[width:]).strip():
                message = f"this row has {len(row.cells)} cells and the header on line {header.line} has {width}"
                raise InputError(f"{message}; put quotes around a cell that holds {grid.separator!r}", file, row.line)
        lines += [row.line for row in batch]
        for piece, cells in zip(pieces, zip_longest(header.cells, *(row.cells for row in batch), fillvalue="")):
            piece.append(joined(cells[1:]))
    return Layout([(name, "\n".join(piece)) for name, piece in zip(header.cells, pieces)], lines, header.line, notes)
