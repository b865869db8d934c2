"""The state of a search in a folder of its own: a JSON file, and the model if there is one."""

from __future__ import annotations

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from lakatos.errors import InputError
from lakatos.extremal.jobs import Kind
from lakatos.extremal.problem import Found, Problem
from lakatos.extremal.strategy import Kept, Method, Strategy
from lakatos.files import write_atomically
from lakatos.language.normal_form import digest

FORMAT = 1
_STATE, _MODEL = "lakatos-search.json", "lakatos-search.safetensors"
_NUMBERS = ("jobs_made", "plans_drawn", "temperature")


def _written(each: Kept) -> list[Any]:
    return [*each.found, each.fingerprint, each.kind, each.polished]


def _read(written: list[Any]) -> Kept:
    score, items, plan, fingerprint, kind, polished = written
    return Kept(Found(score, tuple(items), tuple(plan)), fingerprint, Kind(kind), polished)


class Checkpoint:
    def __init__(self, folder: Path, problem: Problem):
        self.folder, self.state, self.model = folder, folder / _STATE, folder / _MODEL
        self._subject = [problem.name, problem.size, *problem.identity]
        self._polishing = problem.polishing
        self._written_model: bytes | None = None

    def load(self, method: Method) -> Strategy | None:
        if self.folder.is_file():
            raise InputError("this is a file, and a checkpoint is a folder", str(self.folder))
        if not self.state.exists():
            return None
        try:
            stored = json.loads(self.state.read_bytes())
            if stored["format"] != FORMAT:
                raise InputError("this checkpoint is from another version of Lakatos; delete it", str(self.folder))
            if digest(json.dumps(saved := stored["state"])) != stored["digest"]:
                raise ValueError
            if saved["subject"] != self._subject:
                raise InputError("this is the checkpoint of another problem or size", str(self.folder))
            return Strategy(
                method,
                self._polishing,
                best=_read(saved["best"]),
                kept=list(map(_read, saved["kept"])),
                effort=Counter({Kind(kind): effort for kind, effort in saved["effort"].items()}),
                effort_by_plan=Counter({tuple(plan): effort for plan, effort in saved["effort_by_plan"]}),
                model=self.model.read_bytes() if self.model.exists() else None,
                **{name: saved[name] for name in _NUMBERS},
            )
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise InputError("this checkpoint is damaged; delete it to start afresh", str(self.folder)) from None

    def save(self, strategy: Strategy) -> None:
        if strategy.best is None:
            return
        saved = {
            "subject": self._subject,
            "best": _written(strategy.best),
            "kept": list(map(_written, strategy.kept)),
            "effort_by_plan": list(strategy.effort_by_plan.items()),
            **{name: vars(strategy)[name] for name in ("effort", *_NUMBERS)},
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        if strategy.model and strategy.model is not self._written_model:
            write_atomically(self.model, strategy.model)
            self._written_model = strategy.model
        stored = {"format": FORMAT, "digest": digest(json.dumps(saved)), "state": saved}
        write_atomically(self.state, json.dumps(stored).encode())

    def remove(self) -> None:
        """With any file that a killed process left half written."""
        for path in self.folder.glob("*lakatos-search.*"):
            path.unlink(missing_ok=True)
        with suppress(OSError):
            self.folder.rmdir()
