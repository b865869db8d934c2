"""Has Lean's kernel check a verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lakatos.kernel.evidence import LEAN, Attempt, Claim, Evidence
from lakatos.kernel.obligations import Witness, truth_claim, world_of
from lakatos.language.statements import Goal, Statement
from lakatos.lean.layout import broken
from lakatos.lean.proofs.writing import COMPUTE, Certificates, Writer
from lakatos.lean.session import LeanSession, LeanStopped, first_error
from lakatos.lean.theorems import Premise, Theorem, theorems_for
from lakatos.lean.translation import Words
from lakatos.ledger.entries import Record
from lakatos.ledger.store import Finding
from lakatos.processes.workers import Worker
from lakatos.provers.assistants import Unsupported, claim_of
from lakatos.provers.stages import ALGEBRA, BOUNDS, EXAMPLE, INDUCTION, RESIDUES, SIGNS
from lakatos.verifiers.chain import Certifier
from lakatos.verifiers.pursuit import Task, pursue
from lakatos.verifiers.turns import Question

_TACTIC_SHARE, _LEAST_TACTIC_SECONDS = 0.1, 2.0
_TRANSLATED_STAGES = [stage.name for stage in (ALGEBRA, BOUNDS, EXAMPLE, INDUCTION, RESIDUES, SIGNS)]
_SEARCH_SHARE = 0.5
_CHARACTERS_A_SECOND = 10_000
"""More than Lean gets through, so a longer proof is not worth the wait."""


class Text(NamedTuple):
    """A theorem as Lean is given it."""

    signature: str
    proof: str
    definitions: tuple[str, ...] = ()
    goal: Goal | None = None
    """What another proof may take from it, if it has neither hypotheses from elsewhere nor roots as parameters."""


@dataclass(frozen=True)
class Job:
    """A claim about a statement, and what there is to prove it from."""

    statement: Statement
    claim: Claim
    witness: Witness | None = None
    certificates: Certificates = field(default_factory=dict)
    words: Words = field(default_factory=Words)
    premises: Sequence[Premise] = ()

    @staticmethod
    def of(statement: Statement, record: Record, words: Words | None = None) -> Job:
        own = (item for item in record.verdict.basis if item.wording == record.entry.wording)
        return Job(
            statement, claim_of(statement.goal, record.verdict), record.witness, _certificates(own), words or Words()
        )

    def writer(self, seconds: float) -> Writer:
        """For the plainest way to state the claim that can be justified. Raises `Unsupported`."""
        writers = (
            Writer(self.statement, replace(theorem, premises=self.premises), self.certificates, seconds)
            for theorem in theorems_for(self.words, self.statement, self.claim, self.witness)
        )
        return next(writer for writer in writers if not writer.theorem.definedness or writer.is_defined)

    def texts(self, seconds: float) -> Iterator[tuple[Text, bool]]:
        """The likeliest first, each with whether it is one of Lean's own tactics. Raises `Unsupported`."""
        writer = self.writer(seconds)
        stated = statement_of(writer.theorem)
        is_first = any(step != {"rule": "evaluate"} for step in writer.steps) and self.claim is not Claim.FALSE
        for is_tactic in (False, True) if is_first else (True, False):
            proofs = writer.by_tactics() if is_tactic else filter(None, [writer.translated()])
            yield from ((stated._replace(proof=proof), is_tactic) for proof in proofs)


def statement_of(theorem: Theorem) -> Text:
    definitions = tuple(each.declarations for each in theorem.recursions)
    return Text(broken(theorem.signature), "sorry", definitions, None if theorem.parameters else theorem.goal)


def _certificates(evidence: Iterable[Evidence]) -> Certificates:
    proofs = (item for item in evidence if item.claim is not Claim.FALSE)
    return {item.claim.value: item.certificate["steps"] for item in proofs if "steps" in (item.certificate or {})}


@dataclass
class Checking:
    """The attempts at one job, within one allowance of Lean's time."""

    lean: LeanSession
    seconds: float
    before: Sequence[str] = ()
    """Declarations that the proof may use."""
    spent: float = 0
    objection: str = "Lean's tactics do not close it, and we have no translation of its proof"
    tried: set[Text] = field(default_factory=set)

    def first_accepted(self, job: Job) -> Text | None:
        try:
            for text, is_tactic in job.texts(self.seconds):
                is_guess = is_tactic and not text.proof.rstrip(")").endswith(COMPUTE)
                if text not in self.tried and self._accepts(job.words, text, is_guess):
                    return text
                if self.spent >= self.seconds:
                    break
        except Unsupported as unsupported:
            self.objection = f"Lean has no words for {unsupported}"
        return None

    def _accepts(self, words: Words, text: Text, is_guess: bool) -> bool:
        self.tried.add(text)
        left = self.seconds - self.spent
        if len(text.proof) > _CHARACTERS_A_SECOND * max(left, 10):
            self.objection = "the proof is too long for the time"
            return False
        allowed = min(left, max(self.seconds * _TACTIC_SHARE, _LEAST_TACTIC_SECONDS)) if is_guess else left
        theorem = f"{text.signature} := {text.proof}"
        try:
            objection, took = self.lean.objection(theorem, allowed, self._preamble(words, text))
        except LeanStopped as stopped:
            objection, took = str(stopped), allowed
        self.spent += took
        if objection and not is_guess:
            self.objection = objection
        return objection is None

    def _preamble(self, words: Words, text: Text) -> str:
        declarations = list(dict.fromkeys([*self.before, *text.definitions]))
        lemmas = words.library.prelude(
            [*declarations, text.signature, text.proof], has_definitions=words.library.has_mathlib
        )
        return "\n".join([lemmas, words.library.opening, "open Lakatos", *declarations])

    def require_readable(self, words: Words, text: Text) -> None:
        """Raises `Unsupported` for a statement that would stop a build even with no proof."""
        source = f"{self._preamble(words, text)}\nexample {text.signature} := sorry"
        with suppress(LeanStopped):
            if first_error(self.lean.messages(source, self.seconds)[0]):
                raise Unsupported("it, in a form that Lean accepts")

    def finding(self, job: Job, text: Text | None, witness: tuple[object, ...] | None) -> Finding:
        if text is None:
            return Attempt(LEAN, self.objection, self.spent)
        certificate = {"theorem": text.signature, "proof": text.proof, "from": job.certificates}
        tool = f"Lean {self.lean.version}{' with Mathlib' * job.words.library.has_mathlib}"
        return Evidence(job.claim, LEAN, LEAN, witness, certificate, tool=tool, limit=self.seconds, seconds=self.spent)


def _searched(worker: Worker, job: Job, record: Record, seconds: float) -> list[Evidence]:
    """Certificates of our own, where the verdict is a solver's."""
    statement = job.statement
    question = Question(record.entry, truth_claim(statement.goal), world_of(statement).handover, cite=False)
    known = set(map(Claim, job.certificates))
    found = pursue(worker, Task(question, seconds, job.claim is Claim.NO_CASE, known, only_stages=_TRANSLATED_STAGES))
    return [item for item in found if isinstance(item, Evidence)]


def _is_solvers(job: Job, record: Record) -> bool:
    wanted = {item.claim.value for item in record.verdict.basis if item.checker != LEAN} - {Claim.FALSE}
    return not wanted <= job.certificates.keys() and all(v.sort.is_number for v in job.statement.goal.variables)


def certify(worker: Worker, checking: Checking, job: Job, record: Record) -> tuple[Text | None, list[Finding]]:
    """The text that Lean accepted, and what is new for the ledger."""
    text, found = checking.first_accepted(job), []
    if text is None and checking.tried and _is_solvers(job, record):
        found = _searched(worker, job, record, checking.seconds * _SEARCH_SHARE)
        if certificates := _certificates(found):
            job = replace(job, certificates={**certificates, **job.certificates})
            text = checking.first_accepted(job)
    witness = record.verdict.basis[0].witness if job.claim is Claim.FALSE else None
    return text, [*found, checking.finding(job, text, witness)]


def job_behind(statement: Statement, record: Record, evidence: Evidence, words: Words | None = None) -> Job:
    """What Lean's evidence was made from. Its Lean text is never used, for a ledger may be anybody's."""
    stored = evidence.certificate.get("from") if isinstance(evidence.certificate, dict) else None
    is_well_formed = isinstance(stored, dict) and all(isinstance(steps, list) for steps in stored.values())
    witness = record.entry.named(evidence.witness) if evidence.witness else None
    return Job(statement, evidence.claim, witness, stored if stored and is_well_formed else {}, words or Words())


def replay(lean: LeanSession, statement: Statement, record: Record, evidence: Evidence, seconds: float) -> Finding:
    """Writes the theorem and its proof anew, and has Lean check them."""
    job, checking = job_behind(statement, record, evidence), Checking(lean, seconds)
    return checking.finding(job, checking.first_accepted(job), evidence.witness)


def certifier(lean: LeanSession, seconds: float) -> Certifier:
    def work_for(statement: Statement, record: Record) -> Callable[[Worker], list[Finding]] | None:
        def work(worker: Worker) -> list[Finding]:
            return certify(worker, Checking(lean, seconds), Job.of(statement, record), record)[1]

        return work if record.can_certify else None

    return work_for
