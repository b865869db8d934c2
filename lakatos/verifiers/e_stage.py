"""The E stage: the statement with the known facts of its functions, as a first-order problem."""

from __future__ import annotations

from collections.abc import Sequence

from lakatos.arithmetic.limits import time_left
from lakatos.domains.registry import facts_about
from lakatos.language import operators as ops
from lakatos.language.statements import Goal
from lakatos.language.terms import subterms
from lakatos.provers.first_order.eprover import e_version, find_e, run_e
from lakatos.verifiers.instances import is_call
from lakatos.verifiers.stage import Failure, Lemma, Outcome, Problem, Proof, Stage
from lakatos.verifiers.tptp_translation import problem_text
from lakatos.verifiers.two_valued import Premise, counterexample_to, credits, never_false


def first_order_problem(goal: Goal, lemmas: Sequence[Lemma] = ()) -> tuple[str, dict[str, Premise]]:
    """The TPTP text, and the fact or lemma behind each of its named premises."""
    negated = counterexample_to(goal).formula
    known = [Premise(never_false(lemma.statement.goal.formula), lemma) for lemma in lemmas]
    mentioned = [negated, *(premise.formula for premise in known)]
    known += [Premise(never_false(fact.goal.formula), fact) for fact in facts_about(mentioned)]
    premises = {f"premise_{i}": premise for i, premise in enumerate(known, 1)}
    return problem_text(ops.NOT(negated), [(name, premise.formula) for name, premise in premises.items()]), premises


def _run(problem: Problem) -> Outcome:
    program = find_e()
    if program is None:
        return Failure("E is not installed")
    text, premises = first_order_problem(problem.goal, problem.lemmas)
    run = run_e(program, text, time_left(), options=("--auto",), wall_seconds=time_left())
    if run.proof is None or not run.proof.uses_conjecture:
        return Failure(f"no proof ({run.status})", needs_time=run.status in ("Timeout", "ResourceOut"))
    used = [premises[name] for name in run.premises if name in premises]
    certificate = {"given": [premise.origin.name for premise in used if premise.origin], "proof": run.proof.text}
    return Proof(certificate, *credits(used), tool=f"E {e_version(program)}")


def _share(problem: Problem) -> float:
    return 0.3 * bool(problem.lemmas or any(map(is_call, subterms(problem.goal.body))))


STAGE = Stage("e", _run, _share, checker="e", uses_lemmas=True, first_turn=0.15, needs="eprover")
