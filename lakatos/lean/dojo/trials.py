"""Tries tactics on a theorem through Dojo, and believes a success only after Lean has checked it without LeanDojo."""

from __future__ import annotations

import json
import os
import tempfile
import termios
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from lakatos.errors import LakatosError
from lakatos.lean.dojo import adapter
from lakatos.lean.dojo.tracing import Located, Workshop
from lakatos.lean.session import first_error, first_line, objection_to_report
from lakatos.lean.toolchain import START_SECONDS

STANDARD_TACTICS = ("rfl", "omega", "decide", "simp_all", "grind")


def first_proof(
    shop: Workshop, theorem: Located, tactics: Sequence[str], seconds: float
) -> tuple[str | None, list[str]]:
    """The first tactic that proves the theorem, and what became of those before it. This runs in a worker."""
    library, tried = adapter.library(), list[str]()
    os.environ.update(shop.tools.environment, PATH=f"{shop.tools.folder}{os.pathsep}{shop.tools.environment['PATH']}")
    with ExitStack() as running:
        dojo = state = None
        for tactic in tactics:
            try:
                if dojo is None:
                    dojo, state = _opened(shop, theorem, running)
            except (library.DojoInitError, library.DojoCrashError) as error:
                return None, [*tried, f"Dojo cannot open it: {error}"]
            dojo.proc.timeout = seconds
            try:
                result = dojo.run_tac(state, _as_one_tactic(tactic))
            except (library.DojoTacticTimeoutError, library.DojoCrashError) as error:
                # After either, Dojo answers nothing more.
                running.close()
                dojo = None
                why = "it crashed Dojo" if isinstance(error, library.DojoCrashError) else "no answer in time"
            else:
                if not isinstance(result, library.ProofFinished):
                    why = first_line(result.error) if isinstance(result, library.LeanError) else "goals remain"
                elif found := _objection(shop, theorem, tactic):
                    why = f"Dojo accepts it, but {found}"
                else:
                    return tactic, tried
            tried.append(f"{first_line(tactic)[:60]}: {why}")
    return None, tried


def _opened(shop: Workshop, theorem: Located, running: ExitStack) -> tuple[Any, Any]:
    file = theorem.declaration.file
    source = theorem.with_proof(shop.source(file), "lean_dojo_repl")
    dojo = adapter.dojo_for(shop.root, file, theorem.declaration.name, source, START_SECONDS)
    _, state = running.enter_context(dojo)
    running.callback(dojo.proc.close, force=True)
    dojo.proc.delaybeforesend, dojo.proc.ptyproc.delayafterclose = None, 0
    # A terminal that edits lines drops what is past its first 1,024 or 4,096 bytes.
    modes = termios.tcgetattr(dojo.proc.child_fd)
    modes[3] &= ~termios.ICANON
    termios.tcsetattr(dojo.proc.child_fd, termios.TCSANOW, modes)
    return dojo, state


def _as_one_tactic(tactics: str) -> str:
    return "(" + tactics.replace("\n", "\n ") + "\n )"


def _objection(shop: Workshop, theorem: Located, tactic: str) -> str | None:
    """Why Lean, on the file as it is up to this theorem, does not accept the tactic on the standard axioms."""
    text = theorem.with_proof(shop.source(theorem.declaration.file), tactic)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=shop.root, suffix=".lean") as file:
        file.write(f"{text}\n#print axioms {theorem.written_name}\n")
        file.flush()
        try:
            done = shop.tools.run("lean", "--json", file.name)
        except LakatosError as error:
            return str(error)
    messages = [json.loads(line) for line in done.stdout.split("\n") if line.startswith("{")]
    if said := first_error(messages):
        return f"Lean says: {said}"
    last = (message for message in messages if message["pos"]["line"] == text.count("\n") + 2)
    return f"Lean stopped with status {done.returncode}" if done.returncode else objection_to_report(last)
