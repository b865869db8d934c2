"""The stages that evaluate a statement."""

from __future__ import annotations

from lakatos.arithmetic.limits import OutOfTime, Undefined, citations
from lakatos.kernel.evaluation import evaluate
from lakatos.kernel.evidence import Claim
from lakatos.verifiers.numeric.search import Found, Search, quick_witness
from lakatos.verifiers.stage import Counterexample, Failure, Outcome, Problem, Proof, Stage


def _is_side_claim(problem: Problem) -> bool:
    return problem.claim not in (Claim.TRUE, Claim.NEVER_FALSE)


def _glance(problem: Problem) -> Outcome:
    witness = quick_witness(problem.goal, problem.world, problem.seed)
    return Failure("no small counterexample") if witness is None else Counterexample(witness)


def _search(problem: Problem) -> Outcome:
    search = Search(problem.goal, problem.world, problem.seed)
    try:
        search.thorough()
    except Found as found:
        return Counterexample(found.witness)
    except OutOfTime:
        return Failure(search.summary(), needs_time=not _is_side_claim(problem))
    return Failure(search.summary())


def _evaluate(problem: Problem) -> Outcome:
    try:
        with citations():
            if not evaluate(problem.goal.body):
                return Counterexample({})
    except Undefined:
        pass
    return Proof({"rule": "evaluate"})


# The chain has already glanced at the statement itself, in its batch.
GLANCE = Stage(
    "numeric", _glance, lambda problem: _is_side_claim(problem) and bool(problem.goal.variables), proves=False
)
EVALUATION = Stage("evaluation", _evaluate, lambda problem: 3 * (not problem.goal.variables))
STAGE = Stage("numeric", _search, lambda problem: 2 * bool(problem.goal.variables), proves=False, first_turn=0.25)
