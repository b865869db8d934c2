"""Spellings that keep E from taking two symbols for one, which would let it prove what is false.

E 3 reads `'12'` as `12`, `'$true'` as `$true` and an escaped quote as a backslash, and every E cuts long numerals.
"""

import re

from lakatos.provers.first_order.proof import QUOTED

_RISKY = re.compile(rf"{QUOTED}|(?<![\w-])-?\d{{19,}}")
_MIGHT_BE_RISKY = re.compile(r"\d{19}")
_DISGUISE = re.compile(r"'`([qn])([^'\n]*)'")


def disguised(text: str) -> str:
    return _RISKY.sub(_disguise, text) if "'" in text or '"' in text or _MIGHT_BE_RISKY.search(text) else text


def undisguised(text: str) -> str:
    if "`" not in text:
        return text
    text = _DISGUISE.sub(lambda found: f"'{found[2]}'" if found[1] == "q" else found[2], text)
    return re.sub("`([2-7][0-9a-f])", lambda found: "`" if found[1] == "60" else "\\" + chr(int(found[1], 16)), text)


def _disguise(found: re.Match[str]) -> str:
    token = re.sub(r"\\.|`", lambda escape: f"`{ord(escape[0][-1]):02x}", found[0])
    if token[0] == '"':
        return token
    return f"'`q{token[1:]}" if token[0] == "'" else f"'`n{token}'"
