"""Pieces of text in statements, as in `colour(r) = "red"`. Text can only be tested for equality."""

from __future__ import annotations

from functools import cache
from unicodedata import normalize

from lakatos.domains.declarations import Function
from lakatos.language.terms import Term
from lakatos.language.vocabulary import TEXT

_codes: dict[str, int] = {}
_texts: list[str] = []


def standardised(text: str) -> str:
    """One form for texts that look the same, in a table's cells and in statements."""
    return normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ")


@cache
def literal(value: str) -> Term:
    if value != (plain := standardised(value)):
        return literal(plain)
    function = Function('"' + value.replace('"', '""') + '"', {}, TEXT, lambda: value)
    function.op = "text"
    return function()


def code(value: str) -> int:
    """The number that stands for the text in arrays of floats, within this process."""
    if value not in _codes:
        _codes[value] = len(_texts)
        _texts.append(value)
    return _codes[value]


def decoded(number: float) -> str:
    return _texts[int(number)]
