"""One of our Lean metaprograms, kept running, and restarted after a crash or when it ignores a deadline."""

from __future__ import annotations

import json
import os
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any

import pexpect
from pexpect.popen_spawn import PopenSpawn

from lakatos.errors import LakatosError
from lakatos.lean.toolchain import START_SECONDS, Toolchain
from lakatos.processes.groups import ProcessGroup

SERVER = Path(__file__).with_name("Server.lean")
_MEMORY_MEGABYTES = 12000
_GRACE_SECONDS = 2
_POLL_SECONDS = 0.002
"""pexpect polls, by default so often that it takes a core from Lean."""
_MARK = "\nlakatos answers "


class LeanStopped(Exception):
    """Lean ran out of time or died. It is ready again at the next request."""


class LeanNotReady(LakatosError):
    """Lean did not get through its opening request."""


class LeanProcess:
    """`opening` is the request that each new process gets first."""

    def __init__(
        self, tools: Toolchain, sources: Sequence[Path], opening: Mapping[str, Any], seconds: float = START_SECONDS
    ):
        self._tools, self._sources, self._opening, self._opening_seconds = tools, sources, opening, seconds
        self._turn = threading.RLock()
        self._running: tuple[ProcessGroup, PopenSpawn] | None = None
        self._is_closed = False
        self._opened: Any = None
        self._kept: list[tuple[Mapping[str, Any], float]] = []

    def open(self) -> Any:
        """The answer to the opening request."""
        with self._turn:
            if self._running is None:
                self._start()
            return self._opened

    def ask(self, request: Mapping[str, Any], seconds: float) -> tuple[Any, float]:
        """The answer, and how long Lean took over it."""
        with self._turn:
            self.open()
            start = time.monotonic()
            return self._exchange(request, max(seconds, 0.01)), time.monotonic() - start

    def keep(self, request: Mapping[str, Any], seconds: float) -> Any:
        """Like `ask`, for a request that changes Lean's state, and so is made again after a restart."""
        answer, _ = self.ask(request, seconds)
        self._kept.append((request, seconds))
        return answer

    def _start(self) -> None:
        if self._is_closed:
            raise CancelledError
        tools, main = self._tools.compiled(SERVER, *self._sources)
        group = ProcessGroup()
        process = PopenSpawn(
            [str(tools.folder / "lean"), f"--memory={_MEMORY_MEGABYTES}", "--run", str(main)],
            encoding="utf-8",
            codec_errors="replace",
            cwd=tools.project,
            env=tools.environment,
            preexec_fn=partial(os.setpgid, 0, group.id),
            maxread=2**16,
        )
        process.delayafterread = _POLL_SECONDS
        self._running = group, process
        try:
            self._opened = self._exchange(self._opening, self._opening_seconds)
            for request, seconds in self._kept:
                self._exchange(request, seconds)
        except LeanStopped as stopped:
            self._stop()
            raise LeanNotReady(f"Lean did not get ready: {stopped}") from None

    def _exchange(self, request: Mapping[str, Any], seconds: float) -> Any:
        assert self._running
        process = self._running[1]
        try:
            process.sendline(json.dumps({**request, "milliseconds": round(1000 * seconds)}, ensure_ascii=False))
            # Whatever comes before the mark was printed by a panic, or by a program that the Lean text ran.
            process.expect_exact(_MARK, timeout=seconds + _GRACE_SECONDS)
            process.expect_exact("\n", timeout=START_SECONDS)
            reply = json.loads(process.before)
        except pexpect.TIMEOUT:
            reason = "no answer in time"
        except (pexpect.EOF, OSError, ValueError):
            reason = f"it stopped: {str(process.before)[:200].strip()}".rstrip(": ")
        except BaseException:  # After Ctrl-C, the answer that is still to come would be taken for the next one.
            self._stop()
            raise
        else:
            if "failure" in reply:
                raise LeanStopped(reply["failure"])
            return reply["result"]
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
