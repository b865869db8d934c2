"""The Lean theorem that a verdict amounts to, and the proofs to try for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lakatos.kernel.evidence import Claim
from lakatos.kernel.obligations import truth_claim
from lakatos.kernel.status import Status
from lakatos.language import operators as ops
from lakatos.language.definedness import defined, fails, holds, is_total
from lakatos.language.sorts import REAL
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import Term
from lakatos.lean.names import variable_name
from lakatos.lean.translation import FIELD, Unsupported, argument, formula, needs_field, type_name
from lakatos.ledger.entries import Record

_COMPUTE = "decide +kernel"
_TACTICS = ("omega", "grind", _COMPUTE)


@dataclass(frozen=True)
class Theorem:
    claim: Claim
    signature: str
    """All that stands between the theorem's name and `:=`."""
    proofs: Sequence[str]


def _true(part: Term) -> Term:
    return part if is_total(part) else holds(part)


def _not_false(part: Term) -> Term:
    return part if is_total(part) else ops.negation(fails(part))


def _binders(goal: Goal) -> list[str]:
    groups: list[tuple[list[str], str]] = []
    for variable in goal.variables:
        if not groups or groups[-1][1] != type_name(variable.sort):
            groups.append(([], type_name(variable.sort)))
        groups[-1][0].append(variable_name(variable.name))
    return [f"({' '.join(names)} : {type_})" for names, type_ in groups]


def _stated(claim: Claim, goal: Goal, hypotheses: Sequence[Term], conclusion: Term) -> Theorem:
    named = [f"(h{'₁₂₃₄₅₆₇₈₉'[i] if i < 9 else f'_{i + 1}'} : {formula(h)})" for i, h in enumerate(hypotheses)]
    signature = " ".join([*[FIELD] * needs_field(goal.formula), *_binders(goal), *named, ":", formula(conclusion)])
    return Theorem(claim, signature, [f"by {tactic}" for tactic in _TACTICS])


def _refutation(statement: Statement, record: Record) -> Theorem:
    goal = statement.goal
    body = ops.implication(ops.all_of(*map(_true, goal.hypotheses)), _not_false(goal.conclusion))
    claimed = f"∀ {' '.join(_binders(goal))}, {formula(body)}" if goal.variables else formula(body)
    signature = " ".join([*[FIELD] * needs_field(goal.formula), f": ¬({claimed})"])
    try:
        values = [argument(statement.term((record.witness or {})[v.name]), v.sort) for v in goal.variables]
    except Unsupported:
        return Theorem(Claim.FALSE, signature, [])
    instance = " ".join(["h", *values])
    by_tactic = [f"fun h => by have := {instance}; {tactic}" for tactic in _TACTICS[:2]]
    is_real = any(v.sort is REAL for v in goal.variables)
    return Theorem(
        Claim.FALSE, signature, [f"fun h => absurd ({instance}) (by {_COMPUTE})"] * (not is_real) + by_tactic
    )


def theorem_for(statement: Statement, record: Record) -> Theorem:
    """For a statement with no verdict, the statement itself. Raises `Unsupported`."""
    goal = statement.goal
    if record.status is Status.FALSIFIED:
        return _refutation(statement, record)
    if record.status is Status.VACUOUS:
        if record.verdict.only_where_defined:
            return _stated(Claim.NOWHERE_DEFINED, goal, [], ops.NOT(defined(goal.body)))
        return _stated(Claim.NO_CASE, goal, list(map(_true, goal.hypotheses)), ops.FALSE)
    if record.verdict.only_where_defined:
        conditions = [] if is_total(goal.conclusion) else ops.operands("and", defined(goal.conclusion))
        return _stated(truth_claim(goal), goal, [*map(_true, goal.hypotheses), *conditions], goal.conclusion)
    return _stated(Claim.TRUE, goal, list(map(_not_false, goal.hypotheses)), _true(goal.conclusion))
