"""The stages that evaluate a statement."""

from __future__ import annotations

from lakatos.arithmetic.limits import OutOfTime, Undefined, citations
from lakatos.kernel.evaluation import evaluate
from lakatos.verifiers.numeric import coverage
from lakatos.verifiers.numeric.search import Found, Search, quick_witness
from lakatos.verifiers.stage import Counterexample, Failure, Outcome, Problem, Proof, Stage


def _glance(problem: Problem) -> Outcome:
    witness = quick_witness(problem.goal, problem.world, problem.seed)
    return Failure("no small counterexample") if witness is None else Counterexample(witness)


def _search(problem: Problem) -> Outcome:
    search = Search(problem.goal, problem.world, problem.seed)
    search.covered, search.tested = coverage.reached(search.axes, problem.notes)
    needs_time = False
    try:
        search.thorough()
    except Found as found:
        return Counterexample(found.witness)
    except OutOfTime:
        needs_time = problem.is_about_truth
    return Failure(coverage.note(search.axes, search.tested, search.covered), needs_time)


def _evaluate(problem: Problem) -> Outcome:
    try:
        with citations():
            if not evaluate(problem.goal.body):
                return Counterexample({})
    except Undefined:
        pass
    return Proof({"steps": [{"rule": "evaluate"}]})


def _share(problem: Problem) -> float:
    """Among the reals, sampling for longer seldom finds more."""
    return max((0.5 if variable.sort.rank > 2 else 4 for variable in problem.goal.variables), default=0)


# The chain has already glanced at the statement itself, in its batch.
GLANCE = Stage(
    "numeric", _glance, lambda problem: not problem.is_about_truth and bool(problem.goal.variables), proves=False
)
EVALUATION = Stage("evaluation", _evaluate, lambda problem: 3 * (not problem.goal.variables))
STAGE = Stage("numeric", _search, _share, proves=False, first_turn=0.25)
