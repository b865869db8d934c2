"""A goal as a set of two-valued formulas that have no model if the goal is never false. Z3 and E both start here.

Every formula is true of the intended functions, whatever values these take where they are undefined. Functions
are otherwise unknown, so a model of the set proves nothing.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undecided, Undefined, within
from lakatos.domains.declarations import Fact, Function
from lakatos.domains.registry import builtin_world, facts_about
from lakatos.kernel.evaluation import evaluate
from lakatos.language import operators as ops
from lakatos.language.definedness import accepts, defined, fails, holds, is_opaque
from lakatos.language.definitions import Definition
from lakatos.language.reader import read_statement
from lakatos.language.sorts import BOOL, Sort
from lakatos.language.statements import Goal
from lakatos.language.terms import QUANTIFIERS, App, Bind, Term, Var, fresh, per_term, rebuilt, substitute, subterms
from lakatos.verifiers.instances import bindings, ground_calls, instance, is_call
from lakatos.verifiers.stage import Lemma

_UNROLLED = 40
_UNFOLDINGS = 2
_POWER_FACTS = [
    "forall x, y in Real: (x > 0 -> x^y > 0) and (y = 0 or x = 1 -> x^y = 1)",
    "forall x, y in Real: (y = 1 -> x^y = x) and (x = 0 and y > 0 -> x^y = 0)",
    "forall x, y in Real: x >= 1 and y >= 1 -> x^y >= 1 + y*(x - 1)",
    "forall x, y, z in Real: x > 0 and y < z -> (x > 1 -> x^y < x^z) and (x < 1 -> x^y > x^z)",
    "forall x, y, z in Real: z = y + 1 and (x > 0 or y >= 0) -> x^z = x*x^y",
    "forall x, w, y in Real: 0 <= x < w and y > 0 -> x^y < w^y",
]


class Premise(NamedTuple):
    formula: Term
    origin: Fact | Lemma | None = None
    """The fact or lemma of which it is an instance; None if it comes from the goal or from evaluation."""

    @property
    def needs_credit(self) -> bool:
        return isinstance(self.origin, Lemma) or (self.origin is not None and self.origin.source is not None)


def credits(premises: Iterable[Premise]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What a proof from these premises cites, and what it assumes."""
    origins = list({id(p.origin): p.origin for p in premises if p.needs_credit}.values())
    return tuple(o.name for o in origins if isinstance(o, Fact)), tuple(o.key for o in origins if isinstance(o, Lemma))


def membership(variables: Sequence[Term], domain: Term) -> Term | None:
    """That the variables are a member of the domain, where arithmetic can say so."""
    assert isinstance(domain, App)
    if domain.op == "..":
        return ops.all_of(
            ops.compare(domain.parts[0], "<=", variables[0]), ops.compare(variables[0], "<=", domain.parts[1])
        )
    return domain.symbol.contains(domain.parts, variables[0]) if isinstance(domain.symbol, Function) else None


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
        case Bind(kind, (variable,), App("..", (low, high)), body) if kind not in ("min", "max"):
            if (
                low.constant is not None
                and high.constant is not None
                and (high.constant - low.constant) * body.size < _UNROLLED * 50
                and high.constant - low.constant < _UNROLLED
            ):
                neutral = ops.ONE if kind == "prod" else ops.ZERO
                body = ops.IF(term.guard, body, neutral) if term.guard else body
                members = range(math.ceil(low.constant), math.floor(high.constant) + 1)
                items = [plain(substitute(body, {variable: ops.number(k)})) for k in members]
                if kind in QUANTIFIERS:
                    return (ops.all_of if kind == "forall" else ops.any_of)(*items)
                return ops.product(items) if kind == "prod" else ops.combination((1, item) for item in items)
    return rebuilt(term, plain)


def never_false(formula: Term) -> Term:
    return plain(ops.negation(fails(formula)))


def _skolemised(formula: Term, taken: set[str]) -> Term:
    """Names the objects that the formula says exist, so that facts can be instantiated at them."""
    match formula:
        case App("and" | "or" as op, parts):
            return (ops.all_of if op == "and" else ops.any_of)(*(_skolemised(part, taken) for part in parts))
        case Bind("exists", variables, domain, body):
            names = [fresh(v.name, v.sort, taken) for v in variables]
            if inside := membership(names, domain) if domain else ops.TRUE:
                return ops.all_of(inside, _skolemised(substitute(body, dict(zip(variables, names))), taken))
    return formula


def counterexample_to(goal: Goal) -> Premise:
    taken = {part.name for part in subterms(goal.body, *goal.variables) if isinstance(part, Var)}
    return Premise(_skolemised(plain(ops.all_of(*map(holds, goal.hypotheses), fails(goal.conclusion))), taken))


def value_of(term: Term) -> Term:
    """What evaluation shows about a closed term: its value, or close rational bounds."""
    try:
        with within(0.05, 2**14):
            value = evaluate(term)
            if term.sort is BOOL:
                return ops.all_of(ops.DEFINED(term) if is_opaque(term) else ops.TRUE, term if value else ops.NOT(term))
            if isinstance(value, reals.Real):
                below = Fraction(reals.floor(value * 10**9), 10**9)
                bounds = (
                    ops.compare(ops.number(below), "<=", term),
                    ops.compare(term, "<", ops.number(below + Fraction(1, 10**9))),
                )
                return ops.all_of(*bounds)
            return ops.all_of(
                ops.DEFINED(term) if is_opaque(term) else ops.TRUE, ops.RELATIONS["="](term, ops.number(value))
            )
    except (Undefined, Undecided):
        return ops.TRUE


@cache
def _power_facts() -> list[Goal]:
    return [read_statement(text, builtin_world()).goal for text in _POWER_FACTS]


def _unfoldings(calls: Sequence[App]) -> Iterator[Premise]:
    """A recursive function equals its body, and is defined where its body is."""
    for call in calls:
        if isinstance(call.symbol, Definition):
            body = call.symbol.unfolded(call.parts)
            same = ops.IFF(call, body) if call.sort is BOOL else ops.RELATIONS["="](call, body)
            yield Premise(
                plain(ops.implication(ops.all_of(accepts(call), defined(body)), ops.all_of(defined(call), same)))
            )


def _lemma_instances(lemmas: Sequence[Lemma], formulas: list[Term]) -> Iterator[Premise]:
    calls = ground_calls(formulas)
    free = sorted({v for formula in formulas for v in formula.free}, key=lambda v: v.name)
    loose = list(dict.fromkeys([*free, *(arg for call in calls for arg in call.parts)]))
    for lemma in lemmas:
        fact = lemma.statement.goal
        yield from (Premise(never_false(instance(fact, b)), lemma) for b in bindings(fact, calls, None, loose))


def _fact_instances(calls: Sequence[App], most_variables: int) -> Iterator[Premise]:
    for fact in facts_about(calls):
        if len(fact.goal.variables) <= most_variables:
            yield from (
                Premise(never_false(instance(fact.goal, b)), fact) for b in bindings(fact.goal, calls, fact.function)
            )
    for goal in _power_facts() if any(call.op == "^" for call in calls) else ():
        if len(goal.variables) <= most_variables + 1:
            yield from (Premise(never_false(instance(goal, b))) for b in bindings(goal, calls, ops.POW))


def background(start: Sequence[Premise], lemmas: Sequence[Lemma] = (), samples: Sequence[Term] = ()) -> list[Premise]:
    """What is known about the terms of the premises, and about some closed `samples` of their functions."""
    found: dict[Term, Premise] = {premise.formula: premise for premise in start}

    def add(premises: Iterable[Premise]) -> None:
        for premise in list(premises):
            found.setdefault(premise.formula, premise)

    add(Premise(value_of(sample)) for sample in samples)
    add(_lemma_instances(lemmas, list(found)))
    for _ in range(_UNFOLDINGS):
        add(_unfoldings(ground_calls(list(found))))
    first = ground_calls(list(found))
    add(_fact_instances(first, 4))
    add(_fact_instances([call for call in ground_calls(list(found)) if call not in first], 1))
    closed = (part for part in subterms(*found) if not part.free and _is_worth_evaluating(part))
    add(Premise(value_of(part)) for part in closed)
    return [premise for premise in list(found.values())[len(start) :] if premise.formula is not ops.TRUE]


def _is_worth_evaluating(term: Term) -> bool:
    sort: Sort = term.sort
    named = isinstance(term, App) and isinstance(term.symbol, Function)
    return (sort.is_number or sort is BOOL) and (
        is_call(term) or named or (isinstance(term, Bind) and sort is not BOOL)
    )
