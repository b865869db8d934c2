"""Users' names and text, made safe for Lean."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

NAMESPACE = "Conjectures"
KEYWORDS = frozenset(Path(__file__).with_name("keywords.txt").read_text(encoding="utf-8").split())
OURS = "\n"
"""Starts the name of a variable that a proof brings in. No user's name has a line break."""
_SHORT = re.compile(r"[a-zA-JL-Zα-κμ-ω][0-9]*")
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_]")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def variable_name(name: str) -> str:
    """Different names stay different, and none is a keyword, a name of the prelude or the field K."""
    if name.startswith(OURS) or _SHORT.fullmatch(name):
        return name.removeprefix(OURS)
    spelled = _NOT_PLAIN.sub(lambda match: f"'{ord(match[0]):x}'", name)
    return f"{spelled}_" if spelled[0].isalpha() else f"«{spelled}_»"


def numbered(letter: str, number: int) -> str:
    """A name that `variable_name` never gives to a user's variable."""
    return letter + str(number).translate(_SUBSCRIPTS)


def theorem_name(name: str, taken: set[str]) -> str:
    """A name that is not yet taken. Guillemets keep it from being read as a keyword or a numeral."""
    spelled = _NOT_PLAIN.sub("_", name)
    while spelled in taken:
        spelled += "'"
    taken.add(spelled)
    return spelled if spelled[0].isalpha() and spelled not in KEYWORDS else f"«{spelled}»"


def declaration_names(names: Iterable[str]) -> dict[str, str]:
    """The full name under which `export lean` declares each statement."""
    taken: set[str] = set()
    return {name: f"{NAMESPACE}.{theorem_name(name, taken)}" for name in dict.fromkeys(names)}


def comment(text: str) -> str:
    """Text that can neither end a block comment nor open one."""
    return text.replace("-/", "- /").replace("/-", "/ -")
