"""One turn of one stage, as it runs in a worker. Questions and answers are plain data."""

from __future__ import annotations

import json
import time
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from lakatos.arithmetic.limits import OutOfTime, Undecided, Undefined, within
from lakatos.domains.registry import Handover, world_from
from lakatos.kernel.certificates import check_certificate
from lakatos.kernel.context import Rejected
from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.kernel.obligations import Witness, obligation
from lakatos.language.normal_form import normal_form
from lakatos.language.reader import read_statement
from lakatos.language.statements import Statement
from lakatos.ledger.entries import Entry, refutation
from lakatos.processes.tools import find_tool
from lakatos.verifiers.catalogue import stages
from lakatos.verifiers.stage import Counterexample, Failure, Lemma, Problem, Proof, Stage

CHECK_SECONDS = 0.5
"""The least time that the kernel gets for what a stage has found."""


@dataclass(frozen=True)
class Question:
    entry: Entry
    claim: Claim
    handover: Handover | None = None
    witness: Witness | None = None
    """For the claim FALSE, the point at which the negation is to be proved."""
    lemmas: tuple[Entry, ...] = ()
    seed: int = 0
    precedents: tuple[Any, ...] = ()
    exact_only: bool = False
    cite: bool = True
    notes: tuple[str, ...] = ()


class Slot(NamedTuple):
    """A stage's place in the catalogue, and its claim on the time."""

    place: int
    name: str
    share: float
    first_turn: float
    checker: str
    proves: bool
    uses_lemmas: bool
    learns: bool


@dataclass(frozen=True)
class Answer:
    evidence: Evidence | None = None
    """For the question's claim or, if that was about the statement's truth, against it."""
    is_refuted: bool = False
    suspect: Witness | None = None
    """A point at which the statement may be false, though evaluation cannot tell."""
    failure: Failure = field(default=Failure(""))


@lru_cache(maxsize=256)
def _read(text: str, key: str, handover: Handover | None) -> Statement:
    statement = read_statement(text, world_from(handover))
    if normal_form(statement.goal).key != key:
        raise Rejected("the statement does not read back as it was recorded")
    return statement


def _problem(question: Question) -> Problem:
    def read(entry: Entry) -> Statement:
        return _read(entry.source_text, entry.key, question.handover if entry.context else None)

    statement, lemmas = read(question.entry), [Lemma(entry.key, entry.name, read(entry)) for entry in question.lemmas]
    goal = obligation(statement, question.claim, question.witness)
    return Problem(
        goal, statement, question.claim, lemmas, question.seed, question.precedents, question.exact_only, question.notes
    )


def slots(question: Question) -> list[Slot]:
    """The stages that apply to a question."""
    problem = _problem(question)
    usable = [(place, s) for place, s in enumerate(stages()) if s.needs is None or find_tool(s.needs)]
    found = [
        Slot(place, s.name, s.share(problem), s.first_turn, s.checker, s.proves, s.uses_lemmas, s.learns)
        for place, s in usable
    ]
    return [slot for slot in found if slot.share > 0]


def take_turn(question: Question, place: int, seconds: float) -> Answer:
    start, stage, problem = time.monotonic(), stages()[place], _problem(question)
    try:
        with within(seconds):
            outcome = stage.run(problem)
        if isinstance(outcome, Failure):
            return Answer(failure=outcome)
        with within(max(CHECK_SECONDS, seconds)):
            if isinstance(outcome, Counterexample):
                answer = _examine(question, problem, stage, outcome.witness)
            else:
                answer = _credit(question, problem, stage, outcome)
    except OutOfTime:
        return Answer(failure=Failure("no answer in time", needs_time=True))
    except (Undecided, Undefined, Rejected) as obstacle:
        return Answer(failure=Failure(str(obstacle) or "a term is undefined"))
    if not answer.evidence:
        return answer
    dated = replace(answer.evidence, seed=question.seed, limit=round(seconds, 3), seconds=time.monotonic() - start)
    return replace(answer, evidence=dated)


def _credit(question: Question, problem: Problem, stage: Stage, proof: Proof) -> Answer:
    proof, checker = (proof, stage.checker) if stage.checker != EXACT else _checked(problem, proof)
    if proof.cites and not question.cite:
        return Answer(failure=Failure("it follows from published theorems, which are switched off"))
    witness = question.entry.ordered(dict(question.witness)) if question.witness else None
    certificate, cites, assumes = proof.certificate, proof.cites, proof.assumes
    return Answer(Evidence(question.claim, stage.name, checker, witness, certificate, cites, assumes, tool=proof.tool))


def _checked(problem: Problem, proof: Proof) -> tuple[Proof, str]:
    """What a certificate cites and assumes, and who checked it, is what the kernel saw, whatever the stage says."""
    from lakatos.verifiers.z3_stage import is_contradictory  # Only a worker loads Z3.

    certificate = json.loads(json.dumps(proof.certificate))
    lemmas = {lemma.key: lemma.statement for lemma in problem.lemmas}
    solver = None if problem.exact_only else is_contradictory
    accepted = check_certificate(problem.statement, problem.goal, certificate, lemmas, solver)
    return Proof(certificate, accepted.cites, accepted.assumes, proof.tool), "z3" if accepted.used_solver else EXACT


def _examine(question: Question, problem: Problem, stage: Stage, witness: Witness) -> Answer:
    if not problem.is_about_truth:
        # Giving up on a side claim costs no verdict, so the stage's word is taken.
        return Answer(is_refuted=True)
    try:
        found = refutation(question.entry, problem.statement, witness, stage.name)
    except Undecided:
        suspect = witness if all(v.sort.is_number for v in problem.goal.variables) else None
        return Answer(suspect=suspect, failure=Failure("a suspected counterexample could not be evaluated"))
    if found is None:
        return Answer(failure=Failure("a suspected counterexample was not one"))
    return Answer(found, is_refuted=True)
