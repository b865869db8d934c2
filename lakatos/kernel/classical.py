"""Two-valued formulas, in which every undefined term has the value 0. Certificates and solvers reason about these."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from lakatos.domains.declarations import Function
from lakatos.language import operators as ops
from lakatos.language.definedness import accepts, belongs, defined, fails, holds, is_opaque
from lakatos.language.definitions import Definition
from lakatos.language.sorts import BOOL
from lakatos.language.statements import Goal
from lakatos.language.terms import QUANTIFIERS, App, Bind, Term, Var, fresh, per_term, rebuilt, substitute

_UNROLLED_MEMBERS, _UNROLLED_SIZE = 40, 2000


@per_term
def plain(term: Term) -> Term:
    """The same value from fewer kinds of term: functions that others define are unfolded, short ranges written out."""
    match term:
        case App("defined", (App() as inner,)) if is_opaque(inner):
            return ops.all_of(plain(accepts(inner)), ops.DEFINED(rebuilt(inner, plain)))
        case App("defined", (inner,)):
            return plain(defined(inner))
        case App(_, args) if isinstance(term.symbol, Function) and (meaning := term.symbol.unfolded(args)):
            return plain(meaning)
        case Bind(kind, (variable,), App("..", (low, high)), body) if (
            low.constant is not None and high.constant is not None
        ):
            length = high.constant - low.constant
            if kind not in ("min", "max") and length < _UNROLLED_MEMBERS and length * body.size < _UNROLLED_SIZE:
                members = range(math.ceil(low.constant), math.floor(high.constant) + 1)
                items = [plain(substitute(summand(term), {variable: ops.number(k)})) for k in members]
                if kind in QUANTIFIERS:
                    return (ops.all_of if kind == "forall" else ops.any_of)(*items)
                return ops.product(items) if kind == "prod" else ops.combination((1, item) for item in items)
    return rebuilt(term, plain)


def summand(term: Bind) -> Term:
    """The body of a sum or a product, with its guard."""
    return ops.IF(term.guard, term.body, ops.ONE if term.kind == "prod" else ops.ZERO) if term.guard else term.body


def never_false(formula: Term) -> Term:
    return plain(ops.negation(fails(formula)))


def counterexample(goal: Goal) -> Term:
    """That the goal is false at its variables."""
    return plain(ops.all_of(*map(holds, goal.hypotheses), fails(goal.conclusion)))


def instance(fact: Goal, values: Mapping[Var, Term]) -> Term:
    """True if the fact is never false."""
    assert all(fits(values[variable], variable) for variable in fact.variables)
    guards = ops.all_of(*(admissible(values[variable], variable, fact.body) for variable in fact.variables))
    return never_false(ops.implication(guards, substitute(fact.body, values)))


def admissible(value: Term, variable: Var, formula: Term) -> Term:
    """When a formula that is never false at any value of the variable is not false at this term.

    An undefined term makes nothing false that every value spares, unless the formula can ask whether it is defined.
    """
    return ops.all_of(belongs(value, variable.sort), defined(value) if _tests_definedness(formula) else ops.TRUE)


@per_term
def _tests_definedness(term: Term) -> bool:
    return (isinstance(term, App) and term.op == "defined") or any(map(_tests_definedness, term.parts))


def fits(term: Term, variable: Var) -> bool:
    return term.sort.within(variable.sort) or (term.sort.is_whole and variable.sort.is_whole)


def membership(variables: Sequence[Term], domain: Term) -> Term | None:
    """That the variables are a member of the domain, where arithmetic can say so."""
    assert isinstance(domain, App)
    if domain.op == "..":
        low, high = domain.parts
        return ops.all_of(ops.compare(low, "<=", variables[0]), ops.compare(variables[0], "<=", high))
    return domain.symbol.contains(domain.parts, variables[0]) if isinstance(domain.symbol, Function) else None


def opened(existential: Bind, taken: set[str]) -> Term | None:
    """The body, about new names for the objects that the formula says exist."""
    names = [fresh(variable.name, variable.sort, taken) for variable in existential.variables]
    inside = membership(names, existential.domain) if existential.domain else ops.TRUE
    return inside and ops.all_of(inside, substitute(existential.body, dict(zip(existential.variables, names))))


def unfolding(term: Term) -> Term | None:
    """One step of what a recursive function, an `if`, a sum or a product means."""
    equals = ops.RELATIONS["="]
    match term:
        case App(_, args) if isinstance(term.symbol, Definition):
            body = term.symbol.unfolded(args)
            same = ops.IFF(term, body) if term.sort is BOOL else equals(term, body)
            # Where the call is defined so is its body, and the other way about.
            alike = ops.all_of(ops.IFF(defined(term), defined(body)), ops.implication(defined(body), same))
            return plain(ops.implication(accepts(term), alike))
        case App("if", (condition, chosen, otherwise)):
            return ops.all_of(
                ops.implication(condition, equals(term, chosen)), ops.any_of(condition, equals(term, otherwise))
            )
        case Bind("sum" | "prod" as kind, (index,), App("..", (low, high))) if low.sort.is_whole and high.sort.is_whole:
            shorter = Bind.of(kind, (index,), ops.RANGE(low, ops.SUB(high, ops.ONE)), term.body, term.guard)
            step = (ops.ADD if kind == "sum" else ops.MUL)(shorter, substitute(summand(term), {index: high}))
            empty, is_empty = ops.ZERO if kind == "sum" else ops.ONE, ops.compare(high, "<", low)
            return ops.all_of(ops.any_of(is_empty, equals(term, step)), ops.implication(is_empty, equals(term, empty)))
    return None
