"""Settles one statement: which claims to pursue, and how its time is shared among the stages.

Every stage that applies gets a short first turn. What remains goes, by weight, to those that asked for more.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lakatos.kernel.evidence import EXACT, Attempt, Claim, Evidence
from lakatos.ledger.entries import Entry
from lakatos.ledger.store import Finding
from lakatos.processes.workers import Worker, WorkerCrashed, WorkerFailed
from lakatos.verifiers.stage import Failure
from lakatos.verifiers.turns import CHECK_SECONDS, Answer, Question, Slot, slots, take_turn

_GRACE = CHECK_SECONDS + 0.25
_SHORTEST_TURN = 0.02
_SIDE_CLAIM_SECONDS = 1.0
_HOLLOW = "a quantifier reaches a value at which a term is undefined, so it cannot be false; leave that value out"


@dataclass(frozen=True)
class Task:
    question: Question
    timeout: float
    has_hypotheses: bool
    known: Collection[Claim] = ()
    """What the ledger already shows, without assumptions."""
    lemmas: Callable[[], tuple[Sequence[Entry], Sequence[Entry]]] = lambda: ((), ())
    """The proved or trusted statements that may help, and the open ones."""
    only_stages: Collection[str] | None = None
    precedents: Callable[[str], tuple[Any, ...]] = lambda _: ()
    """For a stage's name, the certificates of its latest proofs of other statements."""
    end: float = math.inf
    """Of the whole run's budget, on the monotonic clock. The timeout counts only the worker's own time."""
    attempts: Sequence[Attempt] = ()
    """Those of earlier runs."""
    wants_certificates: bool = False
    """Whether to go on, after a solver has shown a claim, until the kernel has checked it."""
    basis: Sequence[Evidence] = ()
    """The evidence for the `known` claims."""
    may_be_hollow: bool = False
    """Whether a proof that it is never false says nothing, unless more is shown about where it is defined."""


@dataclass
class _Line:
    """One question, and the stages that might still answer it."""

    question: Question
    waiting: list[Slot]
    answer: Answer | None = None
    suspects: list[dict[str, object]] = field(default_factory=list)


class Pursuit:
    def __init__(self, worker: Worker, task: Task):
        self.worker, self.task = worker, task
        self.evidence: list[Evidence] = []
        self.attempts: dict[str, Attempt] = {}
        worker.wait_until_ready()
        self.deadline, self.end = worker.clock() + task.timeout, max(task.end, time.monotonic() + task.timeout)

    @property
    def left(self) -> float:
        return min(self.deadline - self.worker.clock(), self.end - time.monotonic())

    def run(self) -> list[Finding]:
        claim = self.task.question.claim
        if {*self.task.known} <= {Claim.DEFINED}:
            self._decide()
        shown = {*self.task.known, *(item.claim for item in self.evidence)}
        if Claim.FALSE not in shown and not shown.isdisjoint((Claim.TRUE, Claim.NEVER_FALSE)):
            vacuous = self.task.has_hypotheses and self._side_claim(Claim.NO_CASE, 0.5)
            is_defined = claim is Claim.TRUE or Claim.DEFINED in shown
            if not is_defined and (vacuous or not self._side_claim(Claim.DEFINED, 0.8)):
                self._side_claim(Claim.NOWHERE_DEFINED, 1)
            if (
                self.task.may_be_hollow
                and not is_defined
                and {item.claim for item in self.evidence} == {Claim.NEVER_FALSE}
            ):
                self.evidence = []
                self.attempts["chain"] = Attempt("chain", _HOLLOW)
        if self.task.wants_certificates:
            self._confirm()
        return [*self.attempts.values(), *self.evidence]

    def _confirm(self) -> None:
        """Vacuity comes first, for it decides the status."""
        question, found = self.task.question, [*self.task.basis, *self.evidence]
        witnesses = {item.claim: item.witness for item in reversed(found)}
        if witnesses.keys() & {Claim.NO_CASE, Claim.NOWHERE_DEFINED}:
            witnesses.setdefault(question.claim, None)
        checked = {item.claim for item in found if item.checker == EXACT and not item.assumes}
        wanted = [claim for claim in witnesses if claim not in checked]
        for done, claim in enumerate(wanted):
            witness = question.entry.named(values) if (values := witnesses[claim]) else None
            line = self._open(replace(question, claim=claim, witness=witness, exact_only=True))
            line.waiting = [slot for slot in line.waiting if slot.proves and slot.checker == EXACT]
            self._pursue(line, self.left / (len(wanted) - done))

    def _decide(self) -> None:
        question = self.task.question
        main = self._open(question)
        self._first_turns(main, self.left / 2)
        if not question.entry.details["variables"]:
            main.suspects.append({})
        tried: tuple[Entry, ...] = ()
        while not main.answer:
            if self._refute(main):
                return
            firm, unproved = self.task.lemmas()
            if (*firm, *unproved) != tried:
                tried = (*firm, *unproved)
                if firm and self._with_lemmas(tuple(firm)):
                    return
                if unproved and not any(item.assumes for item in self.evidence):
                    self._with_lemmas(tried)
            if not main.waiting or self.left < _SHORTEST_TURN:
                return
            # A little is kept back for lemmas that other statements of the run may prove meanwhile.
            self._long_turns(main, self.left - min(self.left / 10, 0.5) * (self.left > 1))

    def _refute(self, main: _Line) -> bool:
        """Tries to prove the negation at a point where evaluation could not decide."""
        while main.suspects:
            line = self._open(replace(main.question, claim=Claim.FALSE, witness=main.suspects.pop()))
            if self._pursue(line, self.left / 3):
                return True
        return False

    def _with_lemmas(self, lemmas: tuple[Entry, ...]) -> bool:
        line = self._open(replace(self.task.question, lemmas=lemmas))
        line.waiting = [slot for slot in line.waiting if slot.uses_lemmas]
        return self._pursue(line, max(self.left / 4, min(self.left, 0.5)))

    def _side_claim(self, claim: Claim, fraction: float) -> bool:
        # A proof that came at the last moment is still examined.
        least = min(_SIDE_CLAIM_SECONDS, self.task.timeout)
        self.deadline, self.end = (
            max(self.deadline, self.worker.clock() + least),
            max(self.end, time.monotonic() + least),
        )
        assumed = {key for item in self.evidence for key in item.assumes}
        lemmas = (
            tuple(lemma for group in self.task.lemmas() for lemma in group if lemma.key in assumed) if assumed else ()
        )
        return self._pursue(self._open(replace(self.task.question, claim=claim, lemmas=lemmas)), self.left * fraction)

    def _pursue(self, line: _Line, seconds: float) -> bool:
        end = self.worker.clock() + seconds
        self._first_turns(line, seconds)
        self._long_turns(line, end - self.worker.clock())
        return bool(line.answer and line.answer.evidence)

    def _open(self, question: Question, is_retry: bool = False) -> _Line:
        try:
            found = self.worker.call(max(self.left, 0) + _GRACE, slots, question)
        except WorkerFailed as failure:
            if isinstance(failure, WorkerCrashed) and not is_retry:
                return self._open(question, is_retry=True)
            found = []
            self.attempts["chain"] = Attempt("chain", str(failure))
        only = self.task.only_stages
        return _Line(question, [slot for slot in found if only is None or slot.name in only])

    def _first_turns(self, line: _Line, seconds: float) -> None:
        end = self.worker.clock() + seconds
        stretch = max(1.0, self.task.timeout / 20)
        for done, slot in enumerate(turn := list(line.waiting)):
            fair = (end - self.worker.clock()) * slot.first_turn / sum(later.first_turn for later in turn[done:])
            if not line.answer and self.left > 0:
                self._turn(line, slot, max(min(slot.first_turn * stretch, 2 * fair, self.left), _SHORTEST_TURN))

    def _long_turns(self, line: _Line, seconds: float) -> None:
        end = self.worker.clock() + seconds
        # The stages that cannot prove never finish early, so they go last and take what the others leave.
        for done, slot in enumerate(turn := sorted(line.waiting, key=lambda slot: not slot.proves)):
            fair = (end - self.worker.clock()) * slot.share / sum(later.share for later in turn[done:])
            if not line.answer and fair > _SHORTEST_TURN:
                self._turn(line, slot, fair, self.task.precedents(slot.name) if slot.learns else ())
        line.waiting = []

    def _turn(self, line: _Line, slot: Slot, seconds: float, precedents: tuple[Any, ...] = ()) -> None:
        is_main = line.question.claim is self.task.question.claim and not line.question.lemmas
        notes = tuple(
            a.note for a in (*self.task.attempts, *self.attempts.values()) if is_main and a.stage == slot.name
        )
        start, question = self.worker.clock(), replace(line.question, precedents=precedents, notes=notes)
        line.question = replace(line.question, seed=question.seed + 1)
        was_killed = False
        try:
            answer = self.worker.call(seconds + _GRACE, take_turn, question, slot.place, seconds)
        except WorkerFailed as failure:
            was_killed = self.worker.clock() - start >= seconds
            # A stage whose process died may have had no part in that, so it keeps its long turn.
            answer = Answer(failure=Failure(str(failure), was_killed or isinstance(failure, WorkerCrashed)))
        if answer.evidence or answer.is_refuted:
            line.answer = answer
            self.evidence += [answer.evidence] if answer.evidence else []
            return
        if not answer.failure.needs_time:
            line.waiting.remove(slot)
        line.suspects += [dict(answer.suspect)] if answer.suspect else []
        earlier = self.attempts.get(slot.name, Attempt(slot.name, answer.failure.note))
        # A turn that was killed says less than the one before it.
        note = answer.failure.note if is_main and not was_killed else earlier.note
        self.attempts[slot.name] = Attempt(slot.name, note, earlier.seconds + self.worker.clock() - start)


def pursue(worker: Worker, task: Task) -> list[Finding]:
    return Pursuit(worker, task).run()
