"""A process group that cannot outlive this process."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess


class ProcessGroup:
    """Start processes with `process_group=group.id`. They and their descendants die on `kill`, or when we do.

    The group's leader waits on a pipe that only this process holds, so even `kill -9` of it ends the group.
    """

    def __init__(self) -> None:
        command = ["/bin/sh", "-c", "read _; kill -s KILL 0"]
        self._leader = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, process_group=0
        )
        self.id = self._leader.pid

    def kill(self) -> None:
        if self._leader.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.id, signal.SIGKILL)
            self._leader.communicate()
