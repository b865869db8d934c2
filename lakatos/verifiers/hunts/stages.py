"""The hunts as stages of the chain."""

from __future__ import annotations

from collections.abc import Callable

from lakatos.verifiers.hunts import equations, optimisation, structured
from lakatos.verifiers.numeric.search import Found, Search
from lakatos.verifiers.stage import Counterexample, Failure, Outcome, Problem, Stage


def _stage(
    name: str, hunt: Callable[[Search], None], applies: Callable[[Search], object], share: float, first_turn: float
) -> Stage:
    def run(problem: Problem) -> Outcome:
        try:
            hunt(Search(problem.goal, problem.world, problem.seed))
        except Found as found:
            return Counterexample(found.witness)
        return Failure("no counterexample")

    def weight(problem: Problem) -> float:
        is_wanted = problem.is_about_truth and problem.goal.variables
        return share if is_wanted and applies(Search(problem.goal, problem.world)) else 0

    return Stage(name, run, weight, proves=False, first_turn=first_turn)


RESULTANTS = _stage("resultants", equations.hunt_common_factors, lambda search: equations.gcds(search.goal), 2, 0.5)
EQUATIONS = _stage("equations", equations.hunt_equations, lambda search: equations.equations(search.goal), 3, 0.3)
SQUARES = _stage("equations", equations.hunt_squares, lambda search: equations.radicands(search.goal), 1, 0.3)
STRUCTURED = _stage("structured", structured.hunt, structured.applies, 1, 0.25)
OPTIMISATION = _stage("optimisation", optimisation.hunt, optimisation.applies, 0.5, 0.15)
