"""A goal as a set of two-valued formulas that have no model if the goal is never false. Z3 and E both start here.

Every formula is true of the intended functions, whatever values these take where they are undefined. Functions
are otherwise unknown, so a model of the set proves nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undecided, Undefined, within
from lakatos.domains.declarations import Fact, Function
from lakatos.domains.general_facts import GENERAL_FACTS
from lakatos.domains.registry import facts_about
from lakatos.kernel.classical import counterexample, instance, opened, plain, unfolding
from lakatos.kernel.evaluation import evaluate
from lakatos.language import operators as ops
from lakatos.language.definedness import defined, is_opaque
from lakatos.language.sorts import BOOL
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Bind, Symbol, Term, Var, subterms
from lakatos.verifiers.instances import bindings, ground_calls, is_call, occurrences
from lakatos.verifiers.stage import Lemma

_UNFOLDINGS = 2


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


def _skolemised(formula: Term, taken: set[str]) -> Term:
    """Names the objects that the formula says exist, so that facts can be instantiated at them."""
    match formula:
        case App("and" | "or" as op, parts):
            return (ops.all_of if op == "and" else ops.any_of)(*(_skolemised(part, taken) for part in parts))
        case Bind("exists") if body := opened(formula, taken):
            return _skolemised(body, taken)
    return formula


def counterexample_to(goal: Goal) -> Premise:
    taken = {part.name for part in subterms(goal.body, *goal.variables) if isinstance(part, Var)}
    return Premise(_skolemised(counterexample(goal), taken))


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


def _extremal(term: Bind) -> Term:
    """Over a domain that is not empty, a least or greatest value is one of the values, and bounds them all."""
    if not term.free.isdisjoint(term.variables):
        return ops.TRUE
    guard = term.guard or ops.TRUE

    def over(kind: str, formula: Term) -> Term:
        return Bind.of(kind, term.variables, term.domain, formula)

    attained = over("exists", ops.all_of(guard, ops.compare(term, "=", term.body)))
    bounding = over(
        "forall", ops.implication(guard, ops.compare(term, "<=" if term.kind == "min" else ">=", term.body))
    )
    # An undefined domain may be endless: every number divides 0.
    is_finite = plain(defined(term.domain)) if term.domain else ops.FALSE
    return ops.implication(ops.all_of(is_finite, over("exists", guard)), ops.all_of(attained, bounding))


def _lemma_instances(lemmas: Sequence[Lemma], formulas: list[Term]) -> Iterator[Premise]:
    calls = ground_calls(formulas)
    free = sorted({v for formula in formulas for v in formula.free}, key=lambda v: v.name)
    loose = list(dict.fromkeys([*free, *(arg for call in calls for arg in call.parts)]))
    for lemma in lemmas:
        fact = lemma.statement.goal
        # A lemma that calls no function has no trigger, and a nonlinear problem drowns in guessed instances.
        found = [] if ground_calls([fact.body]) else occurrences(fact, formulas)
        yield from (Premise(instance(fact, b), lemma) for b in found or bindings(fact, calls, None, loose))


@lru_cache(maxsize=2**12)
def _fact_at(fact: Fact, *values: Term) -> Premise:
    """Statements of one run share most of their calls, and so most of these."""
    return Premise(instance(fact.goal, dict(zip(fact.goal.variables, values))), fact)


def _instances_of(fact: Fact, calls: Sequence[App], function: Symbol) -> Iterator[Premise]:
    for values in bindings(fact.goal, calls, function):
        yield _fact_at(fact, *(values[variable] for variable in fact.goal.variables))


def _fact_instances(calls: Sequence[App], most_variables: int) -> Iterator[Premise]:
    for fact in facts_about(calls):
        if len(fact.goal.variables) <= most_variables:
            yield from _instances_of(fact, calls, fact.function)
    for fact in GENERAL_FACTS.values() if any(call.op == "^" for call in calls) else ():
        if len(fact.goal.variables) <= most_variables + 1:
            yield from _instances_of(fact, calls, ops.POW)


def background(start: Sequence[Premise], lemmas: Sequence[Lemma] = (), samples: Sequence[Term] = ()) -> list[Premise]:
    """What is known about the terms of the premises, and about some closed `samples` of their functions."""
    found: dict[Term, Premise] = {premise.formula: premise for premise in start}

    def add(premises: Iterable[Premise]) -> None:
        for premise in list(premises):
            found.setdefault(premise.formula, premise)

    add(Premise(value_of(sample)) for sample in samples if _is_worth_evaluating(sample))
    add(_lemma_instances(lemmas, list(found)))
    for _ in range(_UNFOLDINGS):
        add(Premise(step) for call in ground_calls(list(found)) if (step := unfolding(call)))
    add(Premise(_extremal(part)) for part in subterms(*found) if isinstance(part, Bind) and part.kind in ("min", "max"))
    first = ground_calls(list(found))
    add(_fact_instances(first, 4))
    add(_fact_instances([call for call in ground_calls(list(found)) if call not in first], 1))
    closed = (part for part in subterms(*found) if not part.free and _is_worth_evaluating(part))
    add(Premise(value_of(part)) for part in closed)
    return [premise for premise in list(found.values())[len(start) :] if premise.formula is not ops.TRUE]


def _is_worth_evaluating(term: Term) -> bool:
    if not isinstance(term, App):
        return isinstance(term, Bind) and term.sort.is_number
    is_unknown = is_call(term) or isinstance(term.symbol, Function) or (term.op == "^" and term.constant is None)
    return is_unknown and (term.sort.is_number or term.sort is BOOL)
