"""Goals files: a theorem's name a line, with its premises after a colon if they are fixed."""

import re
from collections.abc import Iterable
from pathlib import Path

from lakatos.errors import InputError
from lakatos.files import read_text
from lakatos.language.vocabulary import suggestion
from lakatos.provers.first_order.library import Goal, Library

_WORD = re.compile(r"""'((?:[^'\\]|\\.)+)'|"([^"]+)"|[#%].*|:|[^\s,;:#%]+""")
_SUGGESTIONS = 5


def read_goals(path: Path, library: Library) -> tuple[list[Goal], list[InputError]]:
    return parse_goals(read_text(path).split("\n"), library, str(path))


def parse_goals(lines: Iterable[str], library: Library, file: str) -> tuple[list[Goal], list[InputError]]:
    """The goals of the lines that can be read, and an error for each of the others."""
    goals: list[Goal] = []
    errors: list[InputError] = []
    for number, line in enumerate(lines, 1):
        if words := [word for word in _WORD.finditer(line) if word[0][0] not in "#%"]:
            try:
                goals.append(_goal(words, library, suggest=len(errors) < _SUGGESTIONS))
            except InputError as error:
                errors.append(InputError(error.message, file, number, error.column))
    return list(dict.fromkeys(goals)), errors


def _goal(words: list[re.Match[str]], library: Library, suggest: bool) -> Goal:
    def position_of(word: re.Match[str]) -> int:
        name = re.sub(r"\\(.)", r"\1", word[1]) if word[1] else word[2] or word[0]
        if name not in library.positions:
            hint = suggestion(name, library.names) if suggest else ""
            raise InputError(f"the library has no formula named '{name}'{hint}", column=word.start() + 1)
        return library.positions[name]

    theorem = position_of(words[0])
    if len(words) == 1:
        return Goal(theorem, theorem)
    if words[1][0] != ":":
        raise InputError("expected ':' between a theorem and its premises", column=words[1].start() + 1)
    premises = [position_of(word) for word in words[2:]]
    for word, premise in zip(words[2:], premises):
        if premise >= theorem:
            message = f"{word[0]} does not come before {words[0][0]} in the library, so it cannot be its premise"
            raise InputError(message, column=word.start() + 1)
    return Goal(theorem, theorem, tuple(sorted(set(premises))))
