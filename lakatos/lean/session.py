"""A Lean that has read our prelude, and checks one theorem after another."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from queue import LifoQueue
from typing import Any

from lakatos.errors import LakatosError
from lakatos.lean.process import LeanProcess
from lakatos.lean.process import LeanStopped as LeanStopped
from lakatos.lean.toolchain import Toolchain

PRELUDE = Path(__file__).with_name("Prelude.lean").read_text(encoding="utf-8")
ALLOWED_AXIOMS = frozenset(["propext", "Classical.choice", "Quot.sound"])
_MOST_PROCESSES = 4
"""Each may take gigabytes."""
_AXIOMS = re.compile(r"'.+' (?:does not depend on any axioms|depends on axioms: \[(.*)\])\s*", re.DOTALL)


class LeanSession:
    """The prelude's declarations stay. A project must have built the imports.

    Up to `jobs` threads are served at once, each by a Lean of its own that starts when it is first needed.
    """

    def __init__(
        self, project: str | Path | None = None, imports: Sequence[str] = (), prelude: str = PRELUDE, jobs: int = 1
    ) -> None:
        opening = {
            "imports": list(imports),
            "source": f"{prelude}\nnamespace Lakatos end Lakatos\n#eval Lean.versionString",
        }
        tools = Toolchain.find(Path(project) if project else None)
        self._processes = [LeanProcess(tools, (), opening) for _ in range(min(jobs, _MOST_PROCESSES))]
        self._idle: LifoQueue[LeanProcess] = LifoQueue()
        for process in self._processes:
            self._idle.put(process)

    @contextmanager
    def _process(self) -> Iterator[LeanProcess]:
        process = self._idle.get()
        try:
            yield process
        finally:
            self._idle.put(process)

    @cached_property
    def version(self) -> str:
        with self._process() as process:
            return str(process.open()[-1]["data"]).strip('" \n')

    def messages(self, source: str, seconds: float) -> tuple[list[dict[str, Any]], float]:
        """What Lean says about some commands, which come after the prelude, and how long it took over them."""
        with self._process() as process:
            if error := first_error(process.open()):
                raise LakatosError(
                    f"Lean rejects our prelude ({error}); `lakatos setup lean` installs one that reads it"
                )
            return process.ask({"source": source}, seconds)

    def objection(self, theorem: str, seconds: float, preamble: str = "") -> tuple[str | None, float]:
        """Why the kernel does not accept `theorem checked <theorem>` on the standard axioms; None if it does.

        The preamble is commands, such as definitions and lemmas, that come before the theorem.
        """
        messages, spent = self.messages(f"{preamble}\ntheorem checked {theorem}\n#print axioms checked\n", seconds)
        return first_error(messages) or objection_to_report(messages[-1:]), spent

    def close(self) -> None:
        for process in self._processes:
            process.close()


def first_line(message: str) -> str:
    return message.strip().partition("\n")[0][:200]


def first_error(messages: Iterable[Mapping[str, Any]]) -> str | None:
    return next((first_line(m["data"]) or "an error" for m in messages if m["severity"] == "error"), None)


def objection_to_axioms(axioms: Iterable[str]) -> str | None:
    foreign = set(axioms) - ALLOWED_AXIOMS
    return f"it rests on {', '.join(sorted(foreign))}" if foreign else None


def objection_to_report(messages: Iterable[Mapping[str, Any]]) -> str | None:
    """The messages are those of `#print axioms`, which reports on each theorem that the name could mean."""
    if not (reports := [report for message in messages if (report := _AXIOMS.fullmatch(message["data"]))]):
        return "Lean did not list its axioms"
    return objection_to_axioms(axiom for report in reports for axiom in re.findall(r"[^,\s]+", report[1] or ""))
