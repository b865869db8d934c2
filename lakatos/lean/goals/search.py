"""Settles one theorem of a Lean file. Our provers only suggest proofs; Lean decides."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from lakatos.domains.registry import builtin_world
from lakatos.kernel.evidence import Claim, Evidence
from lakatos.kernel.status import Status
from lakatos.language.statements import Statement
from lakatos.lean.goals import scripts
from lakatos.lean.goals.bridges import bridges, certificates
from lakatos.lean.goals.examples import as_divisibility, by_example
from lakatos.lean.goals.files import Edit, GoalFile, Hole, Rejected, Theorem, laid_out
from lakatos.lean.goals.inductions import inductions
from lakatos.lean.goals.reading import Outside, Reading, is_about_numbers, read, read_hopefully
from lakatos.ledger.entries import Entry, Record
from lakatos.verifiers.numeric.search import quick_witness

_LEANS_SHARE = 3
"""How many timeouts Lean may spend on one theorem, over all that is tried."""
_FIRST_TURN = 0.15
"""The share of the timeout that one of Lean's own tactics gets, before our provers have had their turn."""


class Query(NamedTuple):
    statement: Statement
    wants_certificate: bool


class Proof(NamedTuple):
    tactics: str
    stage: str


Answer = tuple[Record, Sequence[Evidence]]
_T = TypeVar("_T")
Asking = Generator[Query, Answer, _T]
"""Work that stops at each question for our provers, so that the questions of a whole file are answered together."""
Attempt = Callable[[str, float], list[Hole]]
"""Has Lean run some tactics in one hole, for so many seconds. Gives the holes that remain, or raises `Rejected`."""


@dataclass
class Search:
    file: GoalFile
    theorem: Theorem
    timeout: float
    seed: int
    reading: Reading | None = None
    outside: str = ""
    """Why there is no reading."""
    record: Record | None = None
    """What our provers made of the reading."""
    is_refutation_checked: bool = False
    proofs: list[Proof] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    lean_seconds: float = 0
    _evidence: Sequence[Evidence] = ()
    _is_accepted: bool = False
    """Whether the last attempt that Lean did not reject left no hole, and so had its axioms checked."""

    @property
    def is_proved(self) -> bool:
        return self._is_accepted and len(self.edits) == len(self.theorem.holes)

    def run(self) -> Asking[None]:
        proposition = self.theorem.proposition
        try:
            if proposition is None:
                raise Outside("an example whose proof is begun has no statement to refute")
            self.reading = read(proposition, self.theorem.name)
        except Outside as outside:
            self.outside = str(outside)
            if proposition and not is_about_numbers(proposition):
                return
        if self.reading and quick_witness(self.reading.statement.goal, builtin_world(), self.seed) is not None:
            yield from self._settle_reading()
        for hole in self.theorem.holes:
            if self.is_false or not (proof := (yield from self._fill(hole))):
                break
            self.proofs.append(proof)
            self.edits.append(laid_out(self.file.source, hole, proof.tactics))
        if not self.is_proved:
            yield from self._settle_reading()
        if self.is_false:
            self._confirm()

    @property
    def is_false(self) -> bool:
        return self.record is not None and self.record.status in (Status.FALSIFIED, Status.CONFLICT)

    def _settle_reading(self) -> Asking[None]:
        if self.reading and self.record is None:
            self.record, self._evidence = yield Query(self.reading.statement, wants_certificate=False)

    def _fill(self, hole: Hole) -> Asking[Proof | None]:
        attempt = partial(self._attempt, hole)
        slow: list[str] = []
        if proof := self._standard(attempt, scripts.standard(hole, self.file.has_mathlib), slow=slow):
            return proof
        if tactics := self._first(attempt, by_example(hole, self.seed), _FIRST_TURN * self.timeout):
            return Proof(tactics, "example")
        if tactics := (yield from self._completed(as_divisibility(hole), attempt)):
            return Proof(tactics, "divisibility")
        yield from self._settle_reading()
        if self.is_false:
            return None
        if proof := (yield from self._from_certificate(hole, attempt)):
            return proof
        if tactics := (yield from self._completed(inductions(hole), attempt)):
            return Proof(tactics, "induction")
        return self._standard(attempt, slow, 1 / max(len(slow), 1))

    def _standard(
        self, attempt: Attempt, candidates: Iterable[str], share: float = _FIRST_TURN, slow: list[str] | None = None
    ) -> Proof | None:
        tactics = self._first(attempt, candidates, share * self.timeout, slow)
        return Proof(tactics, tactics.split()[0]) if tactics else None

    def _completed(self, plans: Iterable[str], attempt: Attempt) -> Asking[str | None]:
        for plan in plans:
            if tactics := (yield from self._without_gaps(plan, attempt)):
                return tactics
        return None

    def _without_gaps(self, script: str, attempt: Attempt) -> Asking[str | None]:
        """Fills the gaps of a script, first to last."""

        def with_next(tactics: str, seconds: float) -> list[Hole]:
            return attempt(scripts.filled(script, tactics), seconds)

        try:
            while scripts.has_gap(script):
                hole = attempt(script, self.timeout / 2)[0]
                proof = self._standard(with_next, scripts.standard(hole, self.file.has_mathlib))
                if not (proof := proof or (yield from self._from_certificate(hole, with_next))):
                    return None
                script = scripts.filled(script, proof.tactics)
        except (Rejected, IndexError):
            return None
        return script

    def _from_certificate(self, hole: Hole, attempt: Attempt) -> Asking[Proof | None]:
        opening = scripts.opening(hole)
        try:
            opened = attempt("\n".join([*opening.lines, scripts.GAP]), self.timeout / 2)[0]
            reading = read_hopefully(opened.proposition, read(opened.proposition))
        except (Rejected, IndexError, Outside):
            return None
        entry, ours, found = Entry.of(reading.statement), self.record, None
        if ours and ours.entry.wording == entry.wording:
            if ours.status is Status.OPEN:
                return None
            found = certificates(self._evidence, entry.wording)
        if not found or (found.never_false.claim is Claim.NEVER_FALSE and not found.defined):
            _, evidence = yield Query(reading.statement, wants_certificate=True)
            found = certificates(evidence, entry.wording) or found
        if not found:
            return None
        for bridge in bridges(opened.proposition, opening, reading, found):
            # The lemma's proof is the costly part, so a way from it to the goal is found first.
            drafts = {bridge.script(ending, has_proof=False): ending for ending in bridge.endings}
            draft = self._first(attempt, drafts, self.timeout / 3)
            if draft and (tactics := self._first(attempt, [bridge.script(drafts[draft])], 2 * self.timeout)):
                return Proof(tactics, found.never_false.stage)
        return None

    def _attempt(self, hole: Hole, tactics: str, seconds: float) -> list[Hole]:
        start = time.monotonic()
        if (seconds := min(seconds, _LEANS_SHARE * self.timeout - self.lean_seconds)) <= 0:
            raise Rejected("its time is up")
        try:
            holes = self.file.attempt(self.theorem, [*self.edits, laid_out(self.file.source, hole, tactics)], seconds)
        finally:
            self.lean_seconds += time.monotonic() - start
        self._is_accepted = not holes
        return holes

    def _first(
        self, attempt: Attempt, candidates: Iterable[str], seconds: float, slow: list[str] | None = None
    ) -> str | None:
        """The first of the candidates that Lean accepts. Those that run out of time are added to `slow`."""
        for tactics in candidates:
            start = time.monotonic()
            try:
                attempt(tactics, seconds)
            except Rejected:
                if slow is not None and time.monotonic() - start >= seconds:
                    slow.append(tactics)
            else:
                return tactics
        return None

    def _confirm(self) -> None:
        assert self.record and self.reading and self.theorem.proposition
        start = time.monotonic()
        witness = self.record.witness or {}
        if len(witness) == len(self.reading.statement.goal.variables):
            for proof in scripts.refutations(self.theorem.proposition, self.reading, witness):
                try:
                    self.file.refute(self.theorem, proof, self.timeout / 4)
                except Rejected:
                    continue
                self.is_refutation_checked = True
                break
        self.lean_seconds += time.monotonic() - start
