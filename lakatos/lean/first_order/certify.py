"""Has Lean's kernel check the verdict on a first-order statement."""

from __future__ import annotations

import time
from collections.abc import Iterable

from lakatos.errors import InputError
from lakatos.kernel.evidence import LEAN, Attempt, Claim, Evidence
from lakatos.kernel.first_order import FiniteModel
from lakatos.language.tptp.syntax import FALSE, negation
from lakatos.lean.first_order.refutation import refutation_proof
from lakatos.lean.first_order.script import NotFollowed
from lakatos.lean.first_order.statement import Problem
from lakatos.lean.session import LeanSession, LeanStopped
from lakatos.ledger.store import Finding
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.storage import with_cuts


def _problem(library: Library, goal: Goal, basis: Evidence | None) -> Problem:
    """What the evidence claims. With none, that the goal follows from all that it may use."""
    library, goal = with_cuts(library, goal, basis)
    formula = library.entries[goal.position].formula
    is_countermodel = bool(basis and "countermodel" in basis.certificate)
    premises: Iterable[int]
    if basis is None or is_countermodel:
        premises = filter(library.is_asserted, range(goal.theory_size) if basis else goal.permitted)
    else:
        premises = [library.positions.get(name, -1) for name in basis.certificate["premises"]]
        conjectures = [at for at in premises if not library.is_asserted(at)]
        if not all(at in goal.permitted for at in premises) or len(conjectures) != len(basis.assumes):
            raise NotFollowed("it uses premises that the statement may not use")
        formula = {Claim.FALSE: negation(formula), Claim.NO_CASE: FALSE}.get(basis.claim, formula)
    return Problem({library.names[at]: library.entries[at].formula for at in premises}, formula, is_countermodel)


def signature_for(library: Library, goal: Goal, basis: Evidence | None) -> str:
    return _problem(library, goal, basis).signature


def _proof(problem: Problem, basis: Evidence, seconds: float) -> str:
    if not problem.is_denied:
        return refutation_proof(problem, basis.certificate["proof"], seconds)
    model = FiniteModel(**basis.certificate["countermodel"])
    formulas = [problem.conclusion, *(formula for _, formula in problem.premises.values())]
    if basis.claim is not Claim.FALSE or type(model.size) is not int or not all(map(model.interprets, formulas)):
        raise NotFollowed("the countermodel does not interpret the theory")
    return problem.countermodel_proof(model)


def certify(lean: LeanSession, library: Library, goal: Goal, basis: Evidence, seconds: float) -> Finding:
    start = time.monotonic()
    try:
        problem = _problem(library, goal, basis)
        signature, proof = problem.signature, _proof(problem, basis, seconds)
        spent = time.monotonic() - start
        objection, took = lean.objection(f"{signature} := {proof}", seconds - spent)
    except (NotFollowed, InputError) as reason:
        return Attempt(LEAN, f"the proof could not be followed: {reason}", time.monotonic() - start)
    except LeanStopped as stopped:
        return Attempt(LEAN, str(stopped), seconds)
    if objection:
        return Attempt(LEAN, objection, spent + took)
    return Evidence(
        basis.claim,
        LEAN,
        LEAN,
        certificate={"theorem": signature, "proof": proof},
        assumes=basis.assumes,
        tool=f"Lean {lean.version}",
        limit=seconds,
        seconds=spent + took,
    )
