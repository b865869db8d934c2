"""What a column holds, from the text of its cells: numbers in any common spelling, truth values, or text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

NUMBER, BOOLEAN, TEXT = "number", "boolean", "text"
MARKS = (".", ",")
_GAPS_IN_TEXT = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N"])
_GAP = re.compile(
    r"|n\.?/?a\.?|na[nt]|<na>|null|none|nil|missing|\\n|[-–—.?]{1,3}|[-+]?(inf|infinity|∞)|#n/?[av]|#[\w/]+[!?]", re.I
)
_TRUE = ("true", "t", "yes", "y", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "vero", "✓", "✔")
_FALSE = ("false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso", "✗", "✘")
_TRUTHS = dict.fromkeys(_TRUE, "1") | dict.fromkeys(_FALSE, "0")
_NOT_PLAIN = re.compile(r"[^0-9.eE+\-\n]")
_DECORATED = re.compile(r"(\(?)\s*([+-]?)\s*(?:[$€£¥₹]\s*)?([+-]?)(.*?)\s*(%|[$€£¥₹]|)\s*(-?)(\)?)")
_FRACTION = re.compile(r"[0-9]+/[1-9][0-9]*")
_SPACES = " \xa0\u202f\u2009'’_"
_UNSIGNED = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}([{other}{_SPACES}])(?:[0-9]{{2,3}}\2)*[0-9]{{3}})"
        rf"([{mark}][0-9]*)?(?:[eE]([+-]?[0-9]+))?"
    )
    for mark, other in (MARKS, MARKS[::-1])
}
_ENOUGH_WHOLE_CELLS = 10


class Reading(NamedTuple):
    kind: str
    cells: list[str]
    """Empty for a gap, 0 or 1 for a truth value, and a number as Python writes it."""


def number(cell: str, mark: str) -> str | None:
    """The number in plain form, if the cell is one when `mark` sets off the decimals."""
    parts = _DECORATED.fullmatch(cell.removeprefix("'").replace("−", "-").replace("–", "-"))
    if not parts or bool(parts[1]) != bool(parts[7]) or len(signs := parts[1] + parts[2] + parts[3] + parts[6]) > 1:
        return None
    sign, body = "-" * (signs not in ("", "+")), parts[4]
    if _FRACTION.fullmatch(body) and not parts[5]:
        return sign + body
    found = _UNSIGNED[mark].fullmatch(body)
    if not found or not (found[1] or len(found[3] or "") > 1):
        return None
    whole = found[1].replace(found[2], "") if found[2] else found[1]
    exponent = int(found[4] or 0) - 2 * (parts[5] == "%")
    return f"{sign}{whole}{(found[3] or '').replace(',', '.')}{f'e{exponent}' if exponent or found[4] else ''}"


def is_number(cell: str) -> bool:
    return any(number(cell, mark) for mark in MARKS)


def is_gap(cell: str) -> bool:
    return bool(_GAP.fullmatch(cell))


def _truth(cell: str) -> str | None:
    return _TRUTHS.get(cell.casefold())


def _translated(cells: list[str], meaning: Callable[[str], str | None]) -> list[str] | None:
    known = {}
    for cell in dict.fromkeys(cells):
        if (found := "" if is_gap(cell) else meaning(cell)) is None:
            return None
        known[cell] = found
    return list(map(known.__getitem__, cells))


def _is_plain(cells: list[str], text: str) -> bool:
    try:
        return not _NOT_PLAIN.search(text) and bool([*map(float, filter(None, cells))])
    except ValueError:
        return False


def numbers(cells: list[str], mark: str) -> list[str] | None:
    """The column as plain numbers, or None if it has a cell that is not one."""
    text = "\n".join(cells)
    if _NOT_PLAIN.search(text.replace(",", "")):
        cells = ["" if cell in _GAPS_IN_TEXT else cell for cell in cells]
        text = "\n".join(cells)
    if MARKS[mark == "."] not in text:  # Most columns need no look at each cell.
        dotted = text.replace(",", ".")
        if _is_plain(plain := dotted.split("\n") if mark == "," else cells, dotted):
            return plain
    return _translated(cells, lambda cell: number(cell, mark))


def readings(cells: list[str]) -> dict[str, Reading]:
    """The ways to read a column, by decimal mark. The key is empty if the mark makes no difference."""
    text = "".join(cells)
    marks = MARKS if "." in text or "," in text else MARKS[:1]
    found = {mark: Reading(NUMBER, plain) for mark in marks if (plain := numbers(cells, mark)) is not None}
    if found:
        is_same = len(marks) == 1 or found.get(".") == found.get(",")
        return {"": found["."]} if is_same else found
    if truths := _translated(cells, _truth):
        return {"": Reading(BOOLEAN, truths)}
    return {"": Reading(TEXT, ["" if cell in _GAPS_IN_TEXT else cell for cell in cells])}


def without_idle_points(cells: list[str]) -> list[str]:
    """A long column in which every number ends in `.0` holds integers: pandas writes them so when there are gaps."""
    if all(not cell or (cell.endswith(".0") and 2 < len(cell) < 15) for cell in cells):
        whole = [cell[:-2] for cell in cells]
        if len(whole) - whole.count("") >= _ENOUGH_WHOLE_CELLS and all(cell[-1].isdigit() for cell in whole if cell):
            return whole
    return cells


def odd_one_out(cells: Sequence[str]) -> int | None:
    """In a column of text that is mostly numbers or truth values, the place of a cell that is not."""
    sample = [cell for cell in cells[:: len(cells) // 200 + 1] if not is_gap(cell)]
    tests: list[Callable[[str], object]] = [*(partial(number, mark=mark) for mark in MARKS), _truth]
    fits = max(tests, key=lambda test: sum(map(bool, map(test, sample))))
    if 2 * sum(map(bool, map(fits, sample))) <= len(sample):
        return None
    return next((place for place, cell in enumerate(cells) if not (fits(cell) or is_gap(cell))), None)
