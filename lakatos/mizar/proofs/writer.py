"""The proof of a theorem, from its witness or its certificate."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from lakatos.arithmetic.limits import within
from lakatos.kernel.evidence import Claim
from lakatos.language import operators as ops
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import Term, Var
from lakatos.mizar.notation import Notation, typed
from lakatos.mizar.proofs.algebra import EQUALS
from lakatos.mizar.proofs.context import Context
from lakatos.mizar.proofs.hints import Guide, Hint
from lakatos.mizar.proofs.steps import Block, Step, written
from lakatos.mizar.theorems import Theorem
from lakatos.mizar.translation import Recurrence
from lakatos.provers.assistants import NO_PROOF, Stuck

_LONGEST_PROOF = 400_000


def proof_of(
    statement: Statement,
    theorem: Theorem,
    notation: Notation,
    hints: Sequence[Hint],
    witness: Mapping[str, str] | None,
    seconds: float,
) -> list[str] | None:
    """Its sentences, or None if none was found in time."""
    recurrences: dict[Term, tuple[Recurrence, Step]] = {}
    taken = {*notation.names.values(), *(variable.name for variable in notation.names)}
    context, goal = Context(Block(), notation, recurrences, taken), theorem.goal
    try:
        with within(seconds):
            if theorem.claim is Claim.FALSE:
                _take(context, theorem.parameters, statement, theorem, witness or {})
            elif theorem.parameters:
                context.block.say("let", notation.declared(theorem.parameters, "be"))
            if theorem.recurrences:
                context.block.say("let", notation.declared([r.sequence for r in theorem.recurrences], "be"))
            for recurrence in theorem.recurrences:
                recurrences[recurrence.sequence] = recurrence, context.block.say("assume", recurrence.formula)
            if theorem.claim is Claim.FALSE:
                _take(context, goal.variables, statement, theorem, witness or {})
                goal = Goal((), (), ops.NOT(goal.body))
            Guide(statement, theorem, (), {}).prove(context, goal, hints)
            lines = written(context.block, notation)
    except NO_PROOF:
        return None
    return lines if sum(map(len, lines)) <= _LONGEST_PROOF else None


def _take(
    context: Context, variables: Sequence[Var], statement: Statement, theorem: Theorem, witness: Mapping[str, str]
) -> None:
    for variable in variables:
        if variable.name not in witness:
            raise Stuck
        value = theorem.translation.term(statement.term(witness[variable.name]))
        value = value if value.constant is None else ops.number(value.constant)
        if not typed(value).within(variable.sort):
            raise Stuck
        context.values[variable] = value, context.consider(variable, EQUALS(variable, value))
        context.block.say("take", context.notation.name(variable))
