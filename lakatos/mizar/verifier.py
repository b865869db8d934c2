"""Runs the user's Mizar: `makeenv`, which reads an article's environment from the library, and then `verifier`."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
import time
from bisect import bisect
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, Self

from lakatos.errors import LakatosError
from lakatos.mizar.articles import Passage, article
from lakatos.mizar.environment import Environment
from lakatos.processes.groups import ProcessGroup
from lakatos.processes.tools import find_tool

_NOT_ACCEPTED = 4
_FALSEHOOD = "for X,Y being set holds X = Y"
_START_SECONDS = 60


class Mistake(NamedTuple):
    line: int
    column: int
    code: int


class MizarStopped(Exception):
    """It ran out of time or crashed, so what it has not flagged is not checked."""


def has_mizar() -> bool:
    return bool(find_tool("makeenv") and find_tool("verifier"))


class Mizar:
    """Works in a folder of its own. It does not start unless the verifier rejects a false theorem."""

    def __init__(self) -> None:
        self._open = ExitStack()
        self._folder = Path(self._open.enter_context(tempfile.TemporaryDirectory(prefix="lakatos-mizar-")))
        self._output = ""
        try:
            self.version = self._tested()
        except BaseException:
            self._open.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def _tested(self) -> str:
        try:
            found = self.mistakes(article("", Environment(), [Passage((), _FALSEHOOD)]), _START_SECONDS)
            problem = "its verifier does not reject a false theorem"
        except MizarStopped as stopped:
            found, problem = [], str(stopped)
        if [mistake.code for mistake in found] != [_NOT_ACCEPTED]:
            raise LakatosError(f"Mizar does not work: {problem}. Is MIZFILES set to the folder of its library?")
        settings = Path(os.environ.get("MIZFILES", ""), "mml.ini")
        library = re.findall(r"MMLVersion=(\S+)", settings.read_text("latin-1") if settings.is_file() else "")
        system = re.findall(r"Mizar Ver\. (\S+)", self._output) or ["unknown"]
        return ", MML ".join([system[0], *library[:1]])

    def mistakes(self, text: str, seconds: float) -> list[Mistake]:
        """All that Mizar flags in an article. Raises `MizarStopped`."""
        if "::$" in text or "@" in re.sub("::.*", "", text):
            raise LakatosError("an article with a pragma or `@proof` is refused, for these switch checking off")
        (self._folder / "checked.miz").write_text(text, encoding="ascii")
        report, deadline = self._folder / "checked.err", time.monotonic() + seconds
        for program, options in (("makeenv", ()), ("verifier", ("-q",))):
            report.unlink(missing_ok=True)
            status = self._run(program, options, deadline)
            rows = re.findall(r"(\d+) (\d+) (\d+)", report.read_text("latin-1")) if report.is_file() else None
            if rows is None or status != bool(rows):
                last = self._output.strip().rpartition("\n")[2].strip("* ")
                raise MizarStopped(f"{program} stopped with status {status}" + f" ({last})" * bool(last))
            if rows and program == "makeenv":
                # It would take the half-made environment for a finished one.
                (self._folder / "checked.evl").unlink(missing_ok=True)
                raise MizarStopped(f"the library does not fit the environment: error *{rows[0][2]}")
        return [Mistake(*map(int, row)) for row in rows or ()]

    def _run(self, program: str, options: Sequence[str], deadline: float) -> int:
        group, command = ProcessGroup(), [os.path.abspath(find_tool(program) or program), *options, "checked"]
        try:
            done = subprocess.run(
                command,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="latin-1",
                timeout=deadline - time.monotonic(),
                process_group=group.id,
            )
        except subprocess.TimeoutExpired:
            (self._folder / "checked.evl").unlink(missing_ok=True)
            raise MizarStopped("Mizar ran out of time") from None
        except OSError as error:
            raise MizarStopped(f"{command[0]} does not start: {error.strerror}") from None
        finally:
            group.kill()
        self._output = done.stdout
        return done.returncode

    def accepted(self, passages: Sequence[Passage], environment: Environment, seconds: float) -> list[bool]:
        """For each passage of one article, whether nothing in it is flagged."""
        text = article("", environment, passages)
        starts = [number for number, line in enumerate(text.splitlines(), 1) if line.startswith("theorem ")]
        flagged = {bisect(starts, mistake.line) - 1 for mistake in self.mistakes(text, seconds)}
        return [place not in flagged for place in range(len(passages))]
