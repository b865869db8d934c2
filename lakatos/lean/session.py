"""One Lean process, kept running and restarted after a timeout or a crash."""

from __future__ import annotations

import json
import os
import re
import threading
import time
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any

import pexpect
from pexpect.popen_spawn import PopenSpawn

from lakatos.errors import LakatosError
from lakatos.processes.groups import ProcessGroup
from lakatos.processes.tools import find_tool

PRELUDE = Path(__file__).with_name("Prelude.lean").read_text(encoding="utf-8")
HEADER = """set_option autoImplicit false
set_option linter.unusedVariables false
open Lakatos
attribute [local instance] Lean.Grind.Semiring.natCast Lean.Grind.Ring.intCast
"""
ALLOWED_AXIOMS = frozenset(["propext", "Classical.choice", "Quot.sound"])
_START_SECONDS = 300
_MEMORY_MEGABYTES = 6000
_AXIOMS = re.compile(r"'checked' (?:does not depend on any axioms|depends on axioms: \[(.*)\])\s*", re.DOTALL)


class LeanStopped(Exception):
    """Lean ran out of time or died. The next request starts it again."""


class LeanSession:
    def __init__(self) -> None:
        if not (program := find_tool("lean")):
            raise LakatosError("this needs Lean, which is not installed; `lakatos setup lean` installs it")
        self._program = program
        self._turn = threading.Lock()
        self._running: tuple[ProcessGroup, PopenSpawn] | None = None
        self._is_closed = False
        self.version = ""

    def messages(self, source: str, seconds: float) -> tuple[list[dict[str, Any]], float]:
        """What Lean says about some commands, which come after the prelude, and how long it took over them."""
        with self._turn:
            if self._running is None:
                self._start()
            start = time.monotonic()
            return self._request(HEADER + source, max(seconds, 0.01)), time.monotonic() - start

    def objection(self, theorem: str, seconds: float) -> tuple[str | None, float]:
        """Why the kernel does not accept `theorem checked <theorem>` on the standard axioms; None if it does."""
        messages, spent = self.messages(f"theorem checked {theorem}\n#print axioms checked\n", seconds)
        if errors := [message["data"] for message in messages if message["severity"] == "error"]:
            return str(errors[0]).splitlines()[0][:200], spent
        if not (messages and (report := _AXIOMS.fullmatch(messages[-1]["data"]))):
            return "Lean did not list the axioms", spent
        foreign = set(re.findall(r"[^,\s]+", report[1] or "")) - ALLOWED_AXIOMS
        return f"it rests on {', '.join(sorted(foreign))}" if foreign else None, spent

    def _start(self) -> None:
        if self._is_closed:
            raise CancelledError
        group = ProcessGroup()
        command = [
            self._program,
            f"--memory={_MEMORY_MEGABYTES}",
            "--run",
            str(Path(__file__).with_name("Server.lean")),
        ]
        path = os.pathsep.join([str(Path(self._program).parent), os.environ.get("PATH", "")])
        join_group = partial(os.setpgid, 0, group.id)
        process = PopenSpawn(
            command, encoding="utf-8", env=os.environ | {"PATH": path}, preexec_fn=join_group, maxread=2**16
        )
        self._running = group, process
        try:
            *errors, version = self._request(f"{PRELUDE}\n#eval Lean.versionString", _START_SECONDS)
        except LeanStopped as stopped:
            raise LakatosError(
                f"{self._program} does not start ({stopped}); `lakatos setup lean` installs one that does"
            ) from None
        if errors:
            self._stop()
            raise LakatosError(
                f"{self._program} rejects our prelude; `lakatos setup lean` installs a version that reads it"
            )
        self.version = version["data"].strip('" \n')

    def _request(self, source: str, seconds: float) -> list[dict[str, Any]]:
        assert self._running
        process = self._running[1]
        try:
            process.sendline(json.dumps(source, ensure_ascii=False))
            process.expect_exact("\n", timeout=seconds)
            answer: list[dict[str, Any]] = json.loads(process.before)
            return answer
        except pexpect.TIMEOUT:
            reason = "no answer in time"
        except (pexpect.EOF, OSError, ValueError):
            reason = f"it stopped: {str(process.before)[:200].strip()}".rstrip(": ")
        self._stop()
        raise CancelledError if self._is_closed else LeanStopped(reason)

    def _stop(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].kill()
            running[1].wait()

    def close(self) -> None:
        self._is_closed = True
        if running := self._running:
            running[0].kill()
        with self._turn:
            self._stop()
