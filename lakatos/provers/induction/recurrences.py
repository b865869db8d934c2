"""Relates the terms of a sequence that a context mentions, by unfolding each down to the earliest."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

from lakatos.kernel.canonical import canonical, expanded
from lakatos.language import operators as ops
from lakatos.language.definitions import Definition
from lakatos.language.terms import App, Bind, Rational, Term, subterms
from lakatos.provers.draft import Draft

_MAX_STEPS = 24
_MAX_GAP = 8
_STEP_FACTS = {"factorial": "factorial_step", "harmonic": "harmonic_step", "primepi": "primepi_step"}


def shifted(term: Term, by: int) -> Term:
    return expanded(ops.ADD(term, ops.number(by)))


def positions(term: Term) -> Iterator[tuple[Hashable, Term]]:
    """For each sequence that the term is a member of: what names the sequence, and the term's index in it."""
    match term:
        case Bind("sum" | "prod" as kind, _, App("..", (low, high))):
            yield (kind, low, term.body, term.guard), high
        case App("^", (base, exponent)) if exponent.constant is None and base.constant is None:
            yield base, exponent
        case App("binomial", (n, k)):
            yield ("across", n), k
            yield ("down", k), n
        case App(op, (index,)) if op in (*_STEP_FACTS, "fibonacci"):
            yield op, index
        case App("def", args):
            yield from (
                ((term.symbol, i), index)
                for i, (v, index) in enumerate(zip(term.symbol.variables, args))
                if v is getattr(term.symbol, "decreasing", None)
            )


def is_sequence(term: Term) -> bool:
    is_exponential = isinstance(term, App) and term.op == "^" and term.parts[1].constant is None
    return bool(term.free) and (is_exponential or any(True for _ in positions(term)))


def _look_back(term: Term, index: Term) -> Rational:
    """How many places before it lies the earliest member that its recurrence uses."""
    if isinstance(term, App) and isinstance(symbol := term.symbol, Definition):
        calls = (
            part for part in subterms(symbol.unfolded(term.parts)) if isinstance(part, App) and part.symbol is symbol
        )
        return max(expanded(ops.SUB(index, other)).constant or 1 for call in calls for _, other in positions(call))
    return 2 if isinstance(term, App) and term.op == "fibonacci" else 1


def _step_down(family: Hashable, term: Term, index: Term) -> dict[str, Any]:
    before = shifted(index, -1)
    match term:
        case App("fibonacci"):
            fact, values = "fibonacci_step", [shifted(index, -2), before, index]
        case App("^", (base, _)):
            fact, values = "power_step", [base, before, index]
        case App("binomial", (n, k)):
            fact, values = (
                ("binomial_across", [n, before, k]) if family == ("across", n) else ("binomial_down", [before, n, k])
            )
        case App(op) if op in _STEP_FACTS:
            fact, values = _STEP_FACTS[op], [before, index]
        case _:
            return {"rule": "unfold", "term": term}
    return {"rule": "use", "fact": fact, "values": values}


def _wanted(draft: Draft, terms: list[Term]) -> Iterator[dict[str, Any]]:
    members = [(family, term, index) for term in terms for family, index in positions(term) if index.sort.is_whole]
    for family, term, index in members:
        gaps = [expanded(ops.SUB(index, other)).constant or 0 for name, _, other in members if name == family]
        if any(_look_back(term, index) <= gap <= _MAX_GAP for gap in gaps):
            yield _step_down(family, term, index)
    for term in terms:
        match term:
            case App("if", (condition, *_)) if draft.context.decide(condition) is not None:
                yield {"rule": "unfold", "term": term}
            case App("^", (base, exponent)) if base.constant == -1 and exponent.sort.is_whole:
                yield {"rule": "use", "fact": "power_of_minus_one", "values": [base, exponent]}
            case App("binomial", (n, k)) if n is k or k.constant is not None:
                yield {"rule": "use", "fact": "binomial_edges", "values": [n, k]}
            case App("binomial", (n, k)):
                # The corner that joins two entries of Pascal's triangle in different rows and columns.
                for other in terms:
                    if isinstance(other, App) and other.op == "binomial":
                        down, across = (expanded(ops.SUB(a, b)).constant or 0 for a, b in zip(term.parts, other.parts))
                        if 0 < down <= _MAX_GAP and across and -_MAX_GAP <= across <= _MAX_GAP:
                            yield _step_down(("down", k), term, n)


def relate(draft: Draft) -> None:
    taken: list[dict[str, Any]] = []
    while len(taken) < _MAX_STEPS and not draft.is_closed:
        formulas = [*draft.context.literals, *draft.context.clauses]
        known = set(draft.context.variables.values())
        terms = [canonical(term) for term in subterms(*formulas) if term.free and term.free <= known]
        if not (new := [step for step in _wanted(draft, terms) if step not in taken]):
            return
        for step in new:
            if step not in taken:
                taken.append(step)
                draft.step(**step)
