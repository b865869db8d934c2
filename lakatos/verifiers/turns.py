"""One turn of one stage, as it runs in a worker. Questions and answers are plain data."""

from __future__ import annotations

import json
import time
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from lakatos.arithmetic.limits import OutOfTime, Undecided, Undefined, within
from lakatos.domains.registry import world_from
from lakatos.kernel.certificates import Rejected, check_certificate
from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.kernel.obligations import Witness, obligation, refutes
from lakatos.language.normal_form import normal_form
from lakatos.language.reader import read_statement
from lakatos.language.statements import Statement
from lakatos.ledger.entries import Entry
from lakatos.processes.tools import find_tool
from lakatos.verifiers.catalogue import stages
from lakatos.verifiers.stage import Counterexample, Failure, Lemma, Problem, Proof, Stage

CHECK_SECONDS = 0.5
"""The least time that the kernel gets for what a stage has found."""


@dataclass(frozen=True)
class Question:
    entry: Entry
    claim: Claim
    recipe: Any = None
    witness: Witness | None = None
    """For the claim FALSE, the point at which the negation is to be proved."""
    lemmas: tuple[Entry, ...] = ()
    seed: int = 0
    ledger: str | None = None


class Slot(NamedTuple):
    """A stage's place in the catalogue, and its claim on the time."""

    place: int
    name: str
    share: float
    first_turn: float
    checker: str
    proves: bool
    uses_lemmas: bool


@dataclass(frozen=True)
class Answer:
    evidence: Evidence | None = None
    """For the question's claim or, if that was about the statement's truth, against it."""
    is_refuted: bool = False
    suspect: Witness | None = None
    """A point at which the statement may be false, though evaluation cannot tell."""
    failure: Failure = field(default=Failure(""))


@lru_cache(maxsize=256)
def _read(text: str, key: str, recipe: str) -> Statement:
    statement = read_statement(text, world_from(json.loads(recipe)))
    if normal_form(statement.goal).key != key:
        raise Rejected("the statement does not read back as it was recorded")
    return statement


def statement_of(entry: Entry, recipe: Any) -> Statement:
    return _read(entry.source_text, entry.key, json.dumps(recipe))


def _problem(question: Question) -> Problem:
    statement = statement_of(question.entry, question.recipe)
    lemmas = [Lemma(e.key, e.name, statement_of(e, question.recipe if e.context else None)) for e in question.lemmas]
    goal = obligation(statement, question.claim, question.witness)
    return Problem(goal, statement, question.claim, lemmas, question.seed, question.ledger)


def slots(question: Question) -> list[Slot]:
    """The stages that apply to a question."""
    problem = _problem(question)
    usable = [(place, s) for place, s in enumerate(stages()) if s.needs is None or find_tool(s.needs)]
    found = [
        Slot(place, s.name, s.share(problem), s.first_turn, s.checker, s.proves, s.uses_lemmas) for place, s in usable
    ]
    return [slot for slot in found if slot.share > 0]


def take_turn(question: Question, place: int, seconds: float) -> Answer:
    start, stage, problem = time.monotonic(), stages()[place], _problem(question)
    try:
        with within(seconds):
            outcome = stage.run(problem)
        with within(max(CHECK_SECONDS, seconds)):
            if isinstance(outcome, Failure):
                return Answer(failure=outcome)
            if isinstance(outcome, Counterexample):
                return _examine(question, problem, stage, outcome.witness, seconds, start)
            proof = outcome if stage.checker != EXACT else _checked(problem, outcome)
    except OutOfTime:
        return Answer(failure=Failure("no answer in time", needs_time=True))
    except (Undecided, Undefined, Rejected) as obstacle:
        return Answer(failure=Failure(str(obstacle) or "a term is undefined"))
    witness = question.entry.ordered(dict(question.witness)) if question.witness else None
    found = Evidence(
        question.claim,
        stage.name,
        stage.checker,
        witness,
        proof.certificate,
        proof.cites,
        proof.assumes,
        "",
        proof.tool,
        question.seed,
        round(seconds, 3),
        time.monotonic() - start,
    )
    return Answer(found)


def _checked(problem: Problem, proof: Proof) -> Proof:
    """What a certificate cites and assumes is what the kernel saw it use, whatever the stage says."""
    certificate = json.loads(json.dumps(proof.certificate))
    lemmas = {lemma.key: lemma.statement for lemma in problem.lemmas}
    cites, assumes = check_certificate(problem.statement, problem.goal, certificate, lemmas)
    return Proof(certificate, cites, assumes, proof.tool)


def _examine(
    question: Question, problem: Problem, stage: Stage, witness: Witness, seconds: float, start: float
) -> Answer:
    if question.claim not in (Claim.TRUE, Claim.NEVER_FALSE):
        # Giving up on a side claim costs no verdict, so the stage's word is taken.
        return Answer(is_refuted=True)
    try:
        cites = refutes(problem.statement, witness)
    except Undecided:
        return Answer(suspect=witness, failure=Failure("a suspected counterexample could not be evaluated"))
    if cites is None:
        return Answer(failure=Failure("a suspected counterexample was not one"))
    ordered, spent = question.entry.ordered(dict(witness)), time.monotonic() - start
    found = Evidence(
        Claim.FALSE, stage.name, EXACT, ordered, None, cites, seed=question.seed, limit=round(seconds, 3), seconds=spent
    )
    return Answer(found, is_refuted=True)
