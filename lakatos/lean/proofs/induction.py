"""Strong induction on a natural number, and the change of variable after which its hypothesis fits the goal."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from lakatos.kernel.canonical import expanded
from lakatos.kernel.certificates import INDUCTION_HYPOTHESIS
from lakatos.language import operators as ops
from lakatos.language.definitions import Definition
from lakatos.language.sorts import NAT
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Bind, Term, Var, subterms
from lakatos.lean.names import OURS
from lakatos.lean.proofs import finite
from lakatos.lean.proofs.scope import Scope
from lakatos.provers.assistants import Stuck


def is_over_range(term: Bind) -> bool:
    return isinstance(term.domain, App) and term.domain.op == ".." and term.sort.is_number and not term.guard


def begin_induction(scope: Scope, goal: Goal, names: Sequence[str], n: Var) -> None:
    """The goal's hypotheses are in Lean's context under these names."""
    if n.sort is not NAT:
        raise Stuck
    others = [variable for variable in goal.variables if variable is not n]
    rest, spelled = scope.applied("", others, names), scope.words.leaf(n)[0]
    smaller, hypothesis = Var.of(OURS + "smaller", NAT), scope.script.name()
    if rest:
        scope.script.tactic(f"revert{rest}")
    scope.script.tactic(f"induction {spelled} using Nat.strongRecOn with | ind {spelled} {hypothesis} => ?_")
    if rest:
        scope.script.tactic(f"intro{rest}")
    earlier = goal.at({n: smaller})
    variables = tuple(smaller if variable is n else variable for variable in goal.variables)
    bound, used = scope.applied("fun", variables, ["less"]), scope.applied(f"{hypothesis} smaller less", others, [])
    reordered = f"({bound} => {used})" if others else hypothesis
    hypotheses = (ops.RELATIONS["<"](smaller, n), *earlier.hypotheses)
    scope.lemmas[INDUCTION_HYPOTHESIS] = Goal(variables, hypotheses, earlier.conclusion), reordered


def shift_variables(scope: Scope, goal: Goal, values: Sequence[Term]) -> None:
    """Writes a variable as m + d, where m is the least of the values at which a lemma or the hypothesis is used."""
    for n in (v for v in scope.variables.values() if v.sort is NAT and v not in scope.values):
        gap = int(max((expanded(ops.SUB(n, value)).constant or 0 for value in values), default=0))
        if gap > finite.bounds(scope, n)[0]:
            with suppress(Stuck):
                is_large = ops.RELATIONS[">="](n, ops.number(gap))
                scope.assume(is_large, scope.prove(is_large, finite.by_points))
        gap = gap and max(gap, *map(_first_index, subterms(goal.body)))
        if (gap := int(min(gap, finite.bounds(scope, n)[0]))) > 0:
            m, name = scope.new_variable("m", NAT), scope.script.name()
            value, witness = ops.ADD(m, ops.number(gap)), f"{scope.words.leaf(n)[0]} - {gap}, by omega"
            scope.obtain(m, name, scope.words.comparison(n, "=", value, NAT), witness)
            scope.define(n, value, name)


def _first_index(term: Term) -> int:
    """From here on a sum, a product or a recursion can be unfolded."""
    if isinstance(term, Bind) and is_over_range(term):
        return int(term.parts[0].parts[0].constant or 0)
    return (term.symbol.base or 0) + 1 if isinstance(term, App) and isinstance(term.symbol, Definition) else 0
