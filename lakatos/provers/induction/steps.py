"""Base cases, and the step from smaller values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from lakatos.kernel.canonical import canonical
from lakatos.kernel.certificates import INDUCTION_HYPOTHESIS
from lakatos.kernel.classical import fits
from lakatos.language import operators as ops
from lakatos.language.definitions import Definition
from lakatos.language.terms import App, Term, Var, subterms
from lakatos.provers.calculus import by_calculus
from lakatos.provers.covering import by_boxes
from lakatos.provers.draft import Draft, Tactic, by_solver
from lakatos.provers.induction.recurrences import is_sequence, relate, shifted
from lakatos.provers.inequalities.strategy import refute

_EXTRA_BASE_CASES = (0, 2, 8, 30)


def candidates(draft: Draft) -> list[Var]:
    """The integer variables with a lower bound on which a sequence depends."""
    context = draft.context
    sequences = [term for term in subterms(*context.literals, *context.clauses) if is_sequence(term)]
    usable = [v for v in context.goal.variables if v.sort.is_whole and not isinstance(context.ranges.of(v).low, float)]
    return sorted(
        (v for v in usable if any(v in term.free for term in sequences)),
        key=lambda v: -sum(v in term.free for term in sequences),
    )


def finish(draft: Draft, with_solver: bool) -> None:
    relate(draft)
    if not draft.attempt(by_solver if with_solver else by_calculus) and not with_solver:
        draft.attempt(_by_clauses)


def _by_clauses(draft: Draft) -> None:
    """Settles by algebra the conditions that a glance could not, and tries again."""
    known = len(draft.context.literals)
    for clause in list(draft.context.clauses)[:6]:
        for case in clause.parts[:-1] if clause is not draft.supposed else ():
            if isinstance(case, App) and case.op in ("<", "<=", ">", ">=", "="):
                draft.have(ops.negation(case), refute, 0.1)
    if len(draft.context.literals) > known:
        refute(draft)


def _base_case(draft: Draft, with_solver: bool) -> None:
    """The variable of the induction has a known value, and there are other variables."""
    if draft.attempt(refute):
        return
    for _ in range(3):
        for term in list(subterms(*draft.context.literals, *draft.context.clauses)):
            if is_sequence(term) and term.free <= {*draft.context.variables.values()}:
                draft.step("unfold", term=term)
    finish(draft, with_solver)


def below(draft: Draft, n: Var, start: int, with_solver: bool = True) -> None:
    """Disposes of the values of n below `start`."""
    supposed = draft.supposed

    def one_by_one(inner: Draft) -> None:
        inner.supposed, inner.refuted = supposed, inner.refuted - {inner.supposed}
        if supposed.free <= {n} and inner.attempt(by_boxes):
            return
        for value in range(int(inner.context.ranges.of(n).low), start - 1):
            inner.by_cases(
                ops.compare(n, "=", ops.number(value)), partial(_base_case, with_solver=with_solver), lambda _: None
            )
        inner.note(ops.compare(n, "=", ops.number(start - 1)))
        _base_case(inner, with_solver)

    draft.need(ops.compare(n, ">=", ops.number(start)), one_by_one)


def _smaller(draft: Draft, n: Var) -> list[dict[Var, Term]]:
    """Where to use the hypothesis: one below, and wherever a recursion in the goal looks back to."""
    found: list[dict[Var, Term]] = [{n: shifted(n, -1)}]
    for term in subterms(*draft.context.literals, *draft.context.clauses):
        if isinstance(term, App) and term.op == "fibonacci" and n in term.free:
            found.append({n: shifted(n, -2)})
        if isinstance(term, App) and isinstance(term.symbol, Definition) and n in term.parts:
            for call in subterms(canonical(term.symbol.unfolded(term.parts))):
                if isinstance(call, App) and call.symbol is term.symbol and call.free <= term.free:
                    found.append(
                        {
                            old: new
                            for old, new in zip(term.parts, call.parts)
                            if isinstance(old, Var) and old is not new and fits(new, old)
                        }
                    )
    return [values for i, values in enumerate(found) if n in values and values not in found[:i]]


def _induct(
    draft: Draft, n: Var, smaller: Sequence[dict[Var, Term]], extra: int, close: Tactic, with_solver: bool
) -> None:
    draft.step("induction", variable=n.name)
    back = max(int(shifted(ops.SUB(n, values[n]), 0).constant or 1) for values in smaller)
    below(draft, n, int(draft.context.ranges.of(n).low) + back + extra, with_solver)
    for values in smaller:
        draft.step("use", fact=INDUCTION_HYPOTHESIS, values=[values.get(v, v) for v in draft.context.goal.variables])
    for term in list(subterms(draft.supposed)):
        if isinstance(term, App) and term.op == "def" and n in term.parts and term.free <= draft.supposed.free:
            draft.step("unfold", term=term)
    draft.run(close)


def by_induction(draft: Draft, with_solver: bool, close: Tactic | None = None) -> None:
    close = close or partial(finish, with_solver=with_solver)
    is_identity = all(isinstance(part, App) and part.op == "!=" for part in ops.operands("and", draft.supposed)[-1:])
    for n in candidates(draft)[:2]:
        smaller = _smaller(draft, n)
        for extra in _EXTRA_BASE_CASES[: 2 if is_identity or len(draft.supposed.free) > 1 else None]:
            for chosen in (smaller[:1], smaller) if len(smaller) > 1 else (smaller,):
                if draft.attempt(
                    partial(_induct, n=n, smaller=chosen, extra=extra, close=close, with_solver=with_solver), 0.3
                ):
                    return
