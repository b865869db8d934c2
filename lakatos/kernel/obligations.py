"""What has to be shown for each claim, and the check of a witness.

Every prover does one job: it shows that a goal is never false. Each claim about a statement comes to such a goal.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from lakatos.arithmetic.limits import Undefined, citations
from lakatos.domains.registry import World
from lakatos.kernel.evaluation import evaluate, member
from lakatos.kernel.evidence import Claim
from lakatos.language import operators as ops
from lakatos.language.definedness import defined, fails, holds, is_total
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import Term, Var

Witness = Mapping[str, Any]
"""A written value for each variable, by name."""


def truth_claim(goal: Goal) -> Claim:
    """What showing the goal never false amounts to."""
    return Claim.TRUE if is_total(goal.body) else Claim.NEVER_FALSE


def obligation(statement: Statement, claim: Claim, witness: Witness | None = None) -> Goal:
    goal = statement.goal
    if claim is Claim.NEVER_FALSE or claim is truth_claim(goal):
        return goal
    if claim is Claim.NO_CASE:
        return goal.concluding(ops.FALSE)
    if claim is Claim.NOWHERE_DEFINED:
        return Goal(goal.variables, (defined(goal.body),), ops.FALSE)
    if claim is Claim.FALSE:
        values = {variable: statement.term((witness or {})[variable.name]) for variable in goal.variables}
        for variable, value in values.items():
            member(evaluate(value), variable.sort)
        return Goal.of(fails(goal.at(values).body))
    total = tuple(filter(is_total, goal.hypotheses))
    rest = ops.implication(ops.all_of(*(h for h in goal.hypotheses if h not in total)), goal.conclusion)
    return Goal.of((defined if claim is Claim.DEFINED else holds)(rest), goal.variables, total)


def world_of(statement: Statement) -> World:
    assert isinstance(statement.vocabulary, World)
    return statement.vocabulary


def read_point(statement: Statement, witness: Witness) -> dict[Var, Any]:
    point = {}
    for variable in statement.goal.variables:
        written = witness[variable.name]
        if not variable.sort.is_number:
            point[variable] = world_of(statement).domains[variable.sort.name].read(written)
            continue
        term: Term = ops.number(int(written)) if written.isascii() and written.isdigit() else statement.term(written)
        if not term.sort.is_number:
            raise Undefined
        point[variable] = member(evaluate(term), variable.sort)
    return point


def refutes(statement: Statement, witness: Witness) -> tuple[str, ...] | None:
    """The citations with which the statement is defined and false at the witness, or None if it is not.

    Raises `Undecided` if that is out of reach.
    """
    try:
        with citations() as cited:
            return None if evaluate(statement.goal.body, read_point(statement, witness)) else tuple(sorted(cited))
    except Undefined:
        return None
