"""A Lean file, elaborated once and kept in a running Lean, in which proofs are tried in the places of its `sorry`s."""

from __future__ import annotations

import codecs
import json
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from lakatos.errors import InputError
from lakatos.files import read_text
from lakatos.lean.process import LeanProcess, LeanStopped
from lakatos.lean.session import first_line, objection_to_axioms
from lakatos.lean.toolchain import BUILD_SECONDS, Toolchain, project_of

READER = Path(__file__).with_name("Reader.lean")
GOALS = (READER, READER.with_name("Goals.lean"))
MAX_FILE_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Hole:
    """A `sorry`. Offsets count the bytes of the text that Lean read."""

    start: int
    stop: int
    is_tactic: bool
    context: Sequence[str | None]
    """The names of the leading binders that are already introduced; None for one that a proof cannot refer to."""
    proposition: Mapping[str, Any]

    @staticmethod
    def of(found: Mapping[str, Any]) -> Hole:
        return Hole(found["start"], found["stop"], found["isTactic"], found["context"], found["reading"])


@dataclass(frozen=True)
class Theorem:
    place: int
    name: str
    line: int
    text: str
    """Its statement, as Lean prints it."""
    start: int
    stop: int
    proposition: Mapping[str, Any] | None
    """None for an `example` whose proof is begun."""
    holes: Sequence[Hole]

    @staticmethod
    def of(place: int, found: Mapping[str, Any]) -> Theorem:
        name, line, text, start, stop = (found[key] for key in ("name", "line", "text", "start", "stop"))
        return Theorem(place, name, line, text, start, stop, found["reading"], [*map(Hole.of, found["holes"])])


class Edit(NamedTuple):
    start: int
    stop: int
    text: str


class Rejected(Exception):
    """Lean does not accept the proof. The message says why."""


class GoalFile:
    def __init__(self, path: Path, source: str | None = None):
        self.path, self.saved = path, saved_bytes(path) if source is None else source.encode()
        self.source = lean_source(self.saved)
        tools = Toolchain.find(project_of(path))
        opening = {"source": self.source.decode(), "file": str(path), "setup": setup_of(path, tools)}
        self._lean = LeanProcess(tools, GOALS, opening, BUILD_SECONDS)
        found = self._lean.open()
        self.has_mathlib: bool = found["hasMathlib"]
        self.errors = errors_in(found["messages"], path)
        self.theorems = [Theorem.of(place, goal) for place, goal in enumerate(found["goals"])]

    def attempt(self, theorem: Theorem, edits: Sequence[Edit], seconds: float) -> list[Hole]:
        """The `sorry`s that remain. If there are none, the theorem is proved on the standard axioms."""
        inside = [Edit(start - theorem.start, stop - theorem.start, text) for start, stop, text in edits]
        text = _edited(self.source[theorem.start : theorem.stop], inside).decode()
        found = self._ask({"goal": theorem.place, "text": text}, seconds)
        if not found["holes"]:
            _check_axioms(found["axioms"])
        return [*map(Hole.of, found["holes"])]

    def refute(self, theorem: Theorem, proof: str, seconds: float) -> None:
        """Has Lean check a proof of `False` from `lakatos_claim`, which is the theorem's statement."""
        found = self._ask({"goal": theorem.place, "refutation": proof}, seconds)
        _check_axioms(set(found["axioms"]) - {"lakatos_claim"})

    def _ask(self, request: Mapping[str, Any], seconds: float) -> Any:
        try:
            found, _ = self._lean.ask(request, seconds)
        except LeanStopped as stopped:
            raise Rejected(str(stopped)) from None
        if "error" in found:
            raise Rejected(first_line(found["error"]))
        return found

    def filled(self, edits: Iterable[Edit]) -> bytes:
        """The file as it was saved, with these edits. New lines end as the edited line does."""
        mark = len(codecs.BOM_UTF8) * self.saved.startswith(codecs.BOM_UTF8)
        lines = self.saved.split(b"\n")
        shifts = [mark]
        for line in lines:
            shifts.append(shifts[-1] + line.endswith(b"\r"))
        moved = []
        for start, stop, text in edits:
            line_number = self.source.count(b"\n", 0, start)
            is_crlf = lines[max(min(line_number, len(lines) - 2), 0)].endswith(b"\r")
            shift = shifts[line_number]
            moved.append(Edit(start + shift, stop + shift, text.replace("\n", "\r\n") if is_crlf else text))
        return _edited(self.saved, moved)

    def close(self) -> None:
        self._lean.close()


def setup_of(path: Path, tools: Toolchain) -> dict[str, Any]:
    """Builds the file's imports, and gives the project's options for it, as an editor would."""
    if tools.project is None or not path.exists():
        return {}
    return dict(json.loads(tools.output("lake", "setup-file", path.absolute(), seconds=BUILD_SECONDS)))


def errors_in(messages: Iterable[Mapping[str, Any]], path: Path) -> list[InputError]:
    return [
        InputError(_brief(m["data"]), str(path), m["pos"]["line"], m["pos"]["column"] + 1)
        for m in messages
        if m["severity"] == "error"
    ]


def _brief(message: str) -> str:
    if message.startswith("unknown module prefix"):
        return f"{message.splitlines()[0]}; the file must lie in a lake project that has this library"
    return " ".join(message.split())[:200]


def lean_source(saved: bytes) -> bytes:
    return saved.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def saved_bytes(path: Path) -> bytes:
    if len(read_text(path).encode()) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB; split it", str(path))
    if b"\r" in (saved := path.read_bytes()) and b"\n" not in saved:
        raise InputError("its lines end in CR alone, which Lean does not read; save it with LF or CRLF", str(path))
    return saved


def _check_axioms(axioms: Iterable[str]) -> None:
    if objection := objection_to_axioms(axioms):
        raise Rejected(objection)


def _edited(text: bytes, edits: Iterable[Edit]) -> bytes:
    parts, done = [], 0
    for start, stop, replacement in sorted(edits):
        parts += [text[done:start], replacement.encode()]
        done = stop
    return b"".join([*parts, text[done:]])


def laid_out(source: bytes, hole: Hole, tactics: str) -> Edit:
    """The edit that puts a block of tactics in a hole's place, indented so that Lean reads it as one proof."""
    line_start = source.rfind(b"\n", 0, hole.start) + 1
    before = source[line_start : hole.start].decode()
    after = source[hole.stop : source.find(b"\n", hole.stop) % (len(source) + 1)].decode().strip()
    margin = len(before) - len(before.lstrip(" ·"))
    ends_line, is_one_line = not after or after.startswith("--"), "\n" not in tactics

    def at(column: int) -> str:
        return textwrap.indent(tactics, " " * column)

    if hole.is_tactic and ends_line and margin == len(before):
        text = at(margin).lstrip()
    elif hole.is_tactic and ends_line and re.search(r"(\bby|=>)\s+$", before):
        text = tactics if is_one_line else f"\n{at(margin + 2)}"
    elif hole.is_tactic:
        text = tactics if tactics.isalpha() else f"({at(len(before) + 1).lstrip()})"
    else:
        text = f"by {tactics}" if is_one_line else f"by\n{at(margin + 2)}"
        follows = source[max(hole.start - 200, 0) : hole.start].rstrip()
        text = text if ends_line and follows.endswith((b":=", b"=>")) else f"({text})"
    return Edit(hole.start, hole.stop, text)
