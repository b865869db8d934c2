"""A tactic block in the making."""

from __future__ import annotations

import itertools
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lakatos.lean.names import numbered

OMEGA = "by omega"
_NUMBERED = re.compile(r"([a-z])[₀-₉]+")
_HYPOTHESIS = re.compile(r"h[₀-₉]+")


class _Line(NamedTuple):
    text: str
    optional: str | None
    """The name that it gives, if it may go when nothing mentions that."""


def names_in(text: str) -> set[str]:
    return set(_HYPOTHESIS.findall(text))


def block(tactics: str) -> str:
    return f"by {tactics}" if "\n" not in tactics else "by\n" + textwrap.indent(tactics, "  ")


def bullet(tactics: str) -> str:
    return "· " + textwrap.indent(tactics, "  ")[2:]


def wrapped(proof: str) -> str:
    return f"({proof})" if " " in proof or proof.startswith("-") else proof


def apply(head: str, *arguments: str) -> str:
    return " ".join([head, *map(wrapped, arguments)])


class Script:
    """Facts are written down as they are found, and those that the end does not use are dropped."""

    def __init__(self, numbers: Iterator[int] | None = None):
        self._numbers = numbers or itertools.count(1)
        self._lines: list[_Line] = []

    def inner(self) -> Script:
        return Script(self._numbers)

    def name(self, letter: str = "h") -> str:
        return numbered(letter, next(self._numbers))

    def tactic(self, text: str) -> None:
        self._lines.append(_Line(text, None))

    def have(self, statement: str, proof: str, is_kept: bool = False) -> str:
        """A fact that `omega` or `grind` may need is kept, for they do not name what they use."""
        name = self.name()
        self._lines.append(_Line(f"have {name} : {statement} := {proof}", None if is_kept else name))
        return name

    def ending(self, last: str) -> str:
        kept, used = [last], names_in(last)
        for line in reversed(self._lines):
            if line.optional is None or line.optional in used:
                kept.append(line.text)
                used |= names_in(line.text)
        return "\n".join(reversed(kept))


def renumbered(text: str) -> str:
    """The names of each letter without the gaps that dropped facts leave."""
    seen: dict[str, dict[str, str]] = defaultdict(dict)
    return _NUMBERED.sub(lambda m: seen[m[1]].setdefault(m[0], numbered(m[1], len(seen[m[1]]) + 1)), text)
