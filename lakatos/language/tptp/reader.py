"""A TPTP file with everything that it includes."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lakatos.errors import InputError
from lakatos.files import read_text
from lakatos.language.tptp.parser import Include, parse_statements
from lakatos.language.tptp.syntax import Annotated, Symbol

PROBLEM_SUFFIXES = (".p", ".tptp", ".ax")
MAX_INCLUDE_DEPTH = 32


def read_tptp(path: Path, symbols: dict[str, Symbol] | None = None) -> list[Annotated]:
    """The formulas in order. One that cannot be read refuses the file, for the rest would be another theory.

    `symbols` says how symbols are used elsewhere, and gains those of the file.
    """
    with collector_paused():
        return _Reader({} if symbols is None else symbols).read(path, ())


@contextmanager
def collector_paused() -> Iterator[None]:
    """A library is millions of small tuples with no cycles, and looking for some doubles the time to load it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Reader:
    def __init__(self, symbols: dict[str, Symbol]) -> None:
        self.symbols = symbols
        self.finished: dict[Path, list[Annotated]] = {}

    def read(self, path: Path, includers: tuple[Path, ...]) -> list[Annotated]:
        if path.resolve() not in self.finished:
            named: dict[str, Annotated] = {}
            for statement in parse_statements(read_text(path), str(path), self.symbols):
                entries = self.include(statement, (*includers, path)) if isinstance(statement, Include) else [statement]
                for entry in entries:
                    first = named.setdefault(entry.name, entry)
                    if (first.role, first.formula) != (entry.role, entry.formula):
                        message = f"the name {entry.name} is already taken at {first.file}:{first.line}"
                        raise InputError(message, entry.file, entry.line, 1)
            self.finished[path.resolve()] = list(named.values())
        return self.finished[path.resolve()]

    def include(self, include: Include, includers: tuple[Path, ...]) -> list[Annotated]:
        def refuse(message: str) -> InputError:
            return InputError(message, str(includers[-1]), include.line, 1)

        folders = [includers[-1].parent, includers[0].parent, Path(os.environ.get("TPTP", "."))]
        path = next((folder / include.path for folder in folders if os.path.isfile(folder / include.path)), None)
        if path is None:
            raise refuse(f"cannot find {include.path} beside this file or under $TPTP")
        if any(path.samefile(includer) for includer in includers):
            raise refuse("the includes form a cycle: " + " -> ".join(step.name for step in (*includers, path)))
        if len(includers) > MAX_INCLUDE_DEPTH:
            raise refuse(f"includes are nested more than {MAX_INCLUDE_DEPTH} deep")
        entries = self.read(path, includers)
        if include.names is None:
            return entries
        wanted = set(include.names)
        if missing := wanted - {entry.name for entry in entries}:
            raise refuse(f"{include.path} has no formula named {min(missing)}")
        return [entry for entry in entries if entry.name in wanted]
