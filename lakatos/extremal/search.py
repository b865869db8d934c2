"""One search from start to end: its checkpoint, the kernel's check of the best object, its entry and its picture."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lakatos.errors import InputError, LakatosError
from lakatos.extremal import drawing, results
from lakatos.extremal.checkpoints import Checkpoint
from lakatos.extremal.construction import Construction
from lakatos.extremal.jobs import Kind
from lakatos.extremal.problem import Found, Problem, file_name
from lakatos.extremal.request import Request
from lakatos.extremal.running import Run
from lakatos.extremal.strategy import Method, Strategy
from lakatos.extremal.users.problem import UserProblem
from lakatos.files import write_atomically
from lakatos.ledger.entries import Record
from lakatos.ledger.records import records_of
from lakatos.ledger.store import Ledger
from lakatos.processes.workers import Pool, WorkerFailed

_CLOSING_SECONDS = 0.5
_COMPILING_SECONDS = 120
_FINDERS = {Kind.EXPLORE: "local search", Kind.POLISH: "polishing", Kind.REPAIR: "a repaired sample of the model"}


class _Commentary:
    """Says each new best score."""

    def __init__(self, say: Callable[[str], None], start: float, strategy: Strategy, checkpoint: Checkpoint):
        self.say, self.start, self.said = say, start, strategy.best
        if strategy.best:
            say(f"Resuming from {checkpoint.folder}, at score {strategy.best.found.score}")

    def __call__(self, strategy: Strategy) -> None:
        if (best := strategy.best) and best is not self.said:
            self.said = best
            self.say(f"{time.monotonic() - self.start:7.1f} s  score {best.found.score}, by {_FINDERS[best.kind]}")


@dataclass(frozen=True)
class Search:
    request: Request
    problem: Problem
    method: Method
    ledger: Ledger
    pool: Pool
    seed: int

    def run(self, scratch: Path, start: float, say: Callable[[str], None]) -> Construction:
        """The budget counts from `start`, on the monotonic clock."""
        request, problem = self.request, self.problem
        own = (
            f"{Path(self.ledger.path).name}.{file_name(problem, self.method, self.seed, *problem.identity)}.checkpoint"
        )
        checkpoint = Checkpoint(Path(request.checkpoint or self._beside_ledger(own) or scratch), problem)
        strategy = checkpoint.load(self.method) or Strategy(self.method, problem.polishing)
        Run(
            self.pool,
            problem,
            strategy,
            checkpoint,
            self.seed,
            deadline=start + request.budget - min(_CLOSING_SECONDS, request.budget / 8),
            patience=2 + 3 * problem.timeout if isinstance(problem, UserProblem) else _COMPILING_SECONDS,
            target=math.inf if request.target is None else request.target,
            on_progress=_Commentary(say, start, strategy, checkpoint),
        ).run()
        if strategy.best is None:
            faults = "".join(f"\n  {fault}" for fault in strategy.faults)
            raise LakatosError(f"no valid object with a score was found{faults or '; try a larger --budget'}")
        verified = self._verified(strategy.best.found)
        record = self._entered(verified)
        picture = self._drawn(record.name, verified.svg)
        if not request.checkpoint:
            checkpoint.remove()
        return Construction(
            str(request.problem) if isinstance(problem, UserProblem) else problem.name,
            problem.size,
            strategy.best.found.score,
            verified.written,
            round(time.monotonic() - start, 3),
            self.method.value,
            _FINDERS[strategy.best.kind],
            {kind.value: effort for kind, effort in strategy.effort.items()},
            strategy.temperature if strategy.model else None,
            dict(strategy.faults),
            picture,
            record,
            verified.svg,
        )

    def _verified(self, found: Found) -> results.Verified:
        problem, arguments = self.problem, (self.problem, found, self.seed)
        if isinstance(problem, UserProblem):
            seconds = 30 + 20 * problem.timeout
            try:
                outcome = self.pool.submit(lambda worker: worker.call(seconds, results.verified, *arguments)).result()
            except WorkerFailed as failure:
                raise InputError(f"the exact check of the best object {failure}", problem.file) from None
        else:
            outcome = results.verified(*arguments)
        if isinstance(outcome, LakatosError):
            raise outcome
        return outcome

    def _entered(self, verified: results.Verified) -> Record:
        ledger, entry = self.ledger, verified.entry
        if entry.context:
            ledger.add_context(entry.context, verified.recipe)
        known = [item.certificate for item in ledger.evidence([entry.key])[entry.key]]
        ledger.add([(entry, [item for item in verified.evidence if item.certificate not in known])])
        return records_of(ledger, [entry])[0]

    def _beside_ledger(self, name: str) -> Path | None:
        return None if self.ledger.path == ":memory:" else Path(self.ledger.path).with_name(name)

    def _drawn(self, name: str, svg: str) -> Path | None:
        picture = Path(self.request.out) if self.request.out else self._beside_ledger(f"{name}.svg")
        while picture and not drawing.can_replace(picture):
            picture = picture.with_stem(f"{picture.stem}_")
        if picture:
            picture.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(picture, svg.encode("utf-8", "backslashreplace"))
        return picture
