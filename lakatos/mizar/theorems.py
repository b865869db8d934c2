"""The Mizar theorem that a verdict amounts to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lakatos.kernel.evidence import Claim
from lakatos.kernel.status import Verdict
from lakatos.language import operators as ops
from lakatos.language.definedness import defined, holds, is_total
from lakatos.language.statements import Goal
from lakatos.language.terms import Bind, Term, Var
from lakatos.mizar.translation import Recurrence, Translation
from lakatos.provers.assistants import Unsupported, claim_of, not_false, true


@dataclass(frozen=True)
class Theorem:
    """For all `parameters`, and the sequences that they fix, `goal` holds. If the claim is FALSE, for some it fails."""

    claim: Claim
    parameters: tuple[Var, ...]
    goal: Goal
    translation: Translation

    @property
    def recurrences(self) -> list[Recurrence]:
        return list(self.translation.recurrences.values())

    @property
    def formula(self) -> Term:
        sequences = [recurrence.sequence for recurrence in self.recurrences]
        given = ops.all_of(*(recurrence.formula for recurrence in self.recurrences))
        if self.claim is not Claim.FALSE:
            return ops.for_all([*self.parameters, *sequences], ops.implication(given, self.goal.formula))
        formula = ops.for_all(sequences, ops.implication(given, ops.NOT(self.goal.formula)))
        for parameter in reversed(self.parameters):
            formula = Bind.of("exists", (parameter,), None, formula)
        return formula


def never_false(goal: Goal, translation: Translation) -> Goal:
    return _translated(goal.variables, list(map(true, goal.hypotheses)), not_false(goal.conclusion), translation)


def _translated(
    variables: Sequence[Var], hypotheses: Sequence[Term], conclusion: Term, translation: Translation
) -> Goal:
    if others := [variable.sort for variable in variables if not variable.sort.is_number]:
        raise Unsupported(f"the sort {others[0]}")
    return Goal(tuple(variables), tuple(map(translation.formula, hypotheses)), translation.formula(conclusion))


def theorem_for(goal: Goal, verdict: Verdict) -> Theorem:
    """For a statement with no verdict, the statement itself. Raises `Unsupported`."""
    claim, hypotheses, conclusion = claim_of(goal, verdict), list(map(true, goal.hypotheses)), goal.conclusion
    if claim is Claim.FALSE:
        conclusion = not_false(conclusion)
    elif claim is Claim.NOWHERE_DEFINED:
        hypotheses, conclusion = [], ops.NOT(defined(goal.body))
    elif claim is Claim.NO_CASE:
        conclusion = ops.FALSE
    elif claim is Claim.NEVER_FALSE:
        hypotheses += [defined(conclusion)] * (not is_total(conclusion))
    else:
        hypotheses = list(map(not_false, goal.hypotheses))
        if not is_total(conclusion):
            conclusion = ops.all_of(
                *(part for part in ops.operands("and", holds(conclusion)) if part not in hypotheses)
            )
    translation = Translation(goal.variables)
    stated = _translated(goal.variables, hypotheses, conclusion, translation)
    translation.is_closed = True
    fixed = {variable for recurrence in translation.recurrences.values() for variable in recurrence.formula.free}
    rest = tuple(variable for variable in goal.variables if variable not in fixed)
    parameters = tuple(variable for variable in goal.variables if variable in fixed)
    return Theorem(claim, parameters, Goal(rest, stated.hypotheses, stated.conclusion), translation)
