"""What a column holds, from the text of its cells: numbers in any common spelling, truth values, or text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple
from unicodedata import normalize

NUMBER, BOOLEAN, TEXT = "number", "boolean", "text"
MARKS = (".", ",")
FULL_LENGTH = 15
_GAPS_IN_TEXT = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N"])
_GAP = re.compile(
    r"|n\.?/?a\.?|na[nt]|<na>|null|none|nil|missing|\\n|[-–—.?]{1,3}|[-+]?(inf|infinity|∞)|#n/?[av]|#[\w/]+[!?]", re.I
)
_TRUE = ("true", "t", "yes", "y", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "vero", "✓", "✔")
_FALSE = ("false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso", "✗", "✘")
_TRUTHS = dict.fromkeys(_TRUE, "1") | dict.fromkeys(_FALSE, "0")
_TYPOGRAPHY = str.maketrans("０１２３４５６７８９．，＋－−–\xa0\u202f\u2009", "0123456789.,+---   ")
_NINES = str.maketrans("012345678", "9" * 9)
_PLAIN = {mark: re.compile(rf"([+-]?(9+([{mark}]9*)?|[{mark}]9+)([eE][+-]?9{{1,4}})?)?") for mark in MARKS}
_UNIT = re.compile(r"9(\s(?!%$)[^\d\s]{1,8})$")
_DECORATED = re.compile(r"(\(?)\s*([+-]?)\s*(?:[$€£¥₹]\s*)?([+-]?)(.*?)\s*(%|[$€£¥₹]|)\s*(-?)(\)?)")
_FRACTION = re.compile(r"[0-9]+/[1-9][0-9]*")
_SPACES = " '’"
_UNSIGNED = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}([{other}{_SPACES}])(?:[0-9]{{2,3}}\2)*[0-9]{{3}})"
        rf"([{mark}][0-9]*)?(?:[eE]([+-]?[0-9]{{1,4}}))?"
    )
    for mark, other in (MARKS, MARKS[::-1])
}
_ENOUGH_WHOLE_CELLS = 10
_MOST_CLASSES = 100
_LONGEST_DECORATED = 400


class Reading(NamedTuple):
    kind: str
    text: str
    """A cell a line: empty for a gap, 0 or 1 for a truth value, and a number as Python writes it."""


def number(cell: str, mark: str) -> str | None:
    """The number in plain form, if the cell is one when `mark` sets off the decimals."""
    if len(cell) > _LONGEST_DECORATED and not cell.lstrip("-").isdecimal():
        return None
    parts = _DECORATED.fullmatch(cell.translate(_TYPOGRAPHY).removeprefix("'"))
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


def _translated(text: str, meaning: Callable[[str], str | None]) -> str | None:
    known: dict[str, str] = {}
    # A column that will not do usually shows it early.
    for part in (text[:2000].rpartition("\n")[0], text):
        cells = part.split("\n")
        for cell in dict.fromkeys(cells):
            if (found := "" if is_gap(cell) else meaning(cell)) is None:
                return None
            known[cell] = found
    return "\n".join(map(known.__getitem__, cells))


def _shapes(text: str) -> set[str]:
    """The cells with 9 for every digit. There are few of these, so most columns need no look at each cell."""
    return set(text.translate(_NINES).split("\n"))


def _numbers(text: str, shapes: set[str], mark: str) -> str | None:
    """The column as plain numbers, or None if it has a cell that is not one."""
    if all(map(_PLAIN[mark].fullmatch, shapes)):
        return text.replace(mark, ".")
    units = {found[1] if (found := _UNIT.search(shape)) else "" for shape in shapes if not is_gap(shape)}
    unit = units.pop() if len(units) == 1 else ""
    return _translated(text, lambda cell: number(cell.removesuffix(unit), mark))


def last_digit(cell: str) -> tuple[int, bool] | None:
    """For a decimal, the power of ten of its last digit, and whether it is as long as a float printed in full."""
    mantissa, has_exponent, exponent = cell.lower().partition("e")
    _, has_point, decimals = mantissa.partition(".")
    if not (has_point or has_exponent):
        return None
    return int(exponent or 0) - len(decimals), len(mantissa) >= FULL_LENGTH


def _as_integer(cell: str) -> str | None:
    digit, value = last_digit(cell), Fraction(cell)
    return str(value) if value.denominator == 1 and (not digit or (digit[0] <= 0 and abs(value) < 10**12)) else None


def _without_idle_points(text: str) -> str:
    """A long column with nothing but zeros after its points holds integers: pandas and numpy write them so."""
    is_long = sum(map(text.count, ".eE")) >= _ENOUGH_WHOLE_CELLS and text.count("\n") + 1 >= _ENOUGH_WHOLE_CELLS
    return (is_long and _translated(text, _as_integer)) or text


def with_points(text: str) -> str:
    """A column of plain numbers, with a point in every integer if any cell is a decimal."""
    return re.sub(r"(?m)^[+-]?[0-9]+$", r"\g<0>.0", text) if any(sign in text for sign in ".eE") else text


def readings(text: str) -> dict[str, Reading]:
    """The ways to read a column, given a cell a line, by decimal mark. The key is empty if the mark does not matter."""
    if markers := (shapes := _shapes(text)) & _GAPS_IN_TEXT - {""}:
        text, shapes = "\n".join(["" if cell in markers else cell for cell in text.split("\n")]), shapes - markers
    marks = MARKS if "." in text or "," in text else MARKS[:1]
    found = {mark: plain for mark in marks if (plain := _numbers(text, shapes, mark)) is not None}
    if len(marks) == 1 or found.get(".") == found.get(","):
        found = {"": found["."]} if found else {}
    if found:
        return {mark: Reading(NUMBER, _without_idle_points(plain)) for mark, plain in found.items()}
    truths = _translated(text, _truth)
    return {"": Reading(BOOLEAN, truths) if truths else Reading(TEXT, text)}


def near_twins(cells: Sequence[str]) -> tuple[str, str] | None:
    """Two of a column's few classes that are probably one, typed in two ways."""
    classes, seen = dict.fromkeys(cells), dict[str, str]()
    for cell in classes if len(classes) <= _MOST_CLASSES else ():
        if cell and (other := seen.setdefault(normalize("NFKC", cell).casefold().rstrip("."), cell)) != cell:
            return other, cell
    return None


def odd_one_out(cells: Sequence[str]) -> int | None:
    """In a column of text that is mostly numbers or truth values, the place of a cell that is not."""
    sample = [cell for cell in cells[:: len(cells) // 200 + 1] if not is_gap(cell)]
    tests: list[Callable[[str], object]] = [*(partial(number, mark=mark) for mark in MARKS), _truth]
    fits = max(tests, key=lambda test: sum(map(bool, map(test, sample))))
    if 2 * sum(map(bool, map(fits, sample))) <= len(sample):
        return None
    return next((place for place, cell in enumerate(cells) if not (fits(cell) or is_gap(cell))), None)
