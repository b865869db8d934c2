"""Users' names and text, made safe for Lean."""

from __future__ import annotations

import re

_SHORT = re.compile(r"[a-zA-JL-Zα-κμ-ω][0-9]*")
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_]")


def variable_name(name: str) -> str:
    """Different names stay different, and none is a keyword, a name of the prelude or the field K."""
    if _SHORT.fullmatch(name):
        return name
    spelled = _NOT_PLAIN.sub(lambda match: f"'{ord(match[0]):x}'", name)
    return f"{spelled}_" if spelled[0].isalpha() else f"«{spelled}_»"


def theorem_name(name: str, taken: set[str]) -> str:
    """A name that is not yet taken. Guillemets keep it from being read as a keyword."""
    spelled = _NOT_PLAIN.sub("_", name)
    while spelled in taken:
        spelled += "'"
    taken.add(spelled)
    return spelled if re.fullmatch(r"[A-Za-z][a-z_]*_?\d\w*'*", spelled) else f"«{spelled}»"


def comment(text: str) -> str:
    """Text that can neither end a block comment nor open one."""
    return text.replace("-/", "- /").replace("/-", "/ -")
