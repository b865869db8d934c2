"""A TSTP derivation: formulas that each say where they come from. Nothing here checks that they do."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lakatos.errors import InputError
from lakatos.language.tptp.parser import Include, parsers, unquote
from lakatos.language.tptp.syntax import Formula, Symbol

LIST = "[]"
_START = re.compile(r"^[#%] *SZS output start.*", re.M)
_END = re.compile(r"^[#%] *SZS output end", re.M)


class Note(NamedTuple):
    """A term of an annotation, such as `inference(rw, [status(thm)], [a, b])`. A list has the head `LIST`."""

    head: str
    arguments: "tuple[Note, ...] | None" = None
    """None for a name."""

    @property
    def is_inference(self) -> bool:
        return self.head == "inference" and len(self.arguments or ()) == 3

    @property
    def sources(self) -> "tuple[Note, ...]":
        """The parents of an inference, each a name or another inference; or the items of a list."""
        items = self.arguments[2] if self.arguments and self.is_inference else self
        return items.arguments or () if items.head == LIST else ()

    def walk(self) -> "Iterator[Note]":
        """The note and all its sources, outermost and leftmost first."""
        pending = [self]
        while pending:
            yield (note := pending.pop())
            pending.extend(reversed(note.sources))


class Step(NamedTuple):
    name: str
    role: str
    formula: Formula
    """Closed: the variables of a clause are bound by `!`."""
    source: Note | None
    is_clause: bool
    line: int

    @property
    def parents(self) -> tuple[str, ...]:
        """The steps that it is derived from, through nested inferences too."""
        notes = self.source.walk() if self.source and self.source != Note("unknown") else ()
        return tuple(dict.fromkeys(note.head for note in notes if note.arguments is None))

    @property
    def rules(self) -> tuple[str, ...]:
        """The names of its inferences, outermost first."""
        notes = self.source.walk() if self.source else ()
        return tuple(note.arguments[0].head for note in notes if note.arguments and note.is_inference)

    @property
    def is_introduced(self) -> bool:
        """Whether the prover says that it made the formula up: a definition, a choice axiom or a tautology."""
        return self.source is not None and self.source.head == "introduced" and self.source.arguments is not None

    @property
    def origin(self) -> tuple[str, str] | None:
        """The file and the name that a leaf says it has in the problem."""
        match self.source:
            case Note("file", (file, *rest)):
                return file.head, rest[0].head if rest else self.name
        return None


def read_derivation(text: str, file: str = "<proof>", symbols: dict[str, Symbol] | None = None) -> list[Step]:
    """The steps in order. Of a prover's whole output, only the first part between SZS markers is read."""
    if start := _START.search(text):
        end = _END.search(text, start.end())
        text = "\n" * text.count("\n", 0, start.end()) + text[start.end() : end.start() if end else None]
    steps = []
    for parser, line in parsers(text, file, {} if symbols is None else symbols):
        found = parser.statement(line)
        if isinstance(found, Include):
            raise InputError("a proof cannot include a file; give the problem separately", file, line, 1)
        notes = _notes(parser.annotations)
        if notes is None:
            raise InputError(f"the brackets in the source of {found.name} do not match", file, line, 1)
        steps.append(Step(found.name, found.role, found.formula, notes[0] if notes else None, parser.in_clause, line))
    return steps


def _notes(tokens: list[str]) -> list[Note] | None:
    """Rewriting nests inferences hundreds deep, so there is no recursion here."""
    stack: list[tuple[str, list[Note]]] = [("", [])]
    previous = ","
    for token in tokens:
        items = stack[-1][1]
        if token == "(":
            is_call = previous not in ",([])" and bool(items) and items[-1].arguments is None
            stack.append((items.pop().head if is_call else "", []))
        elif token == "[":
            stack.append((":" if previous == ":" else LIST, []))
        elif token in ")]":
            head, _ = stack.pop()
            if not stack or (token == "]") != (head in (LIST, ":")):
                return None
            # What follows a colon only says more about the parent before it.
            stack[-1][1].extend([Note(head, tuple(items))] * (head != ":"))
        elif token not in ",:":
            items.append(Note(unquote(token) if token[0] == "'" else token))
        previous = token
    return stack[0][1] if len(stack) == 1 else None
