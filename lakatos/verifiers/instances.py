"""Instances of known facts and lemmas at the terms that a goal mentions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence

from lakatos.kernel.classical import fits
from lakatos.language.operators import is_comparison
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Bind, Symbol, Term, Var, subterms

Binding = Mapping[Var, Term]
MAX_INSTANCES = 60


def is_call(term: Term) -> bool:
    """Whether the term applies something that a solver knows nothing about: a function, or a variable power."""
    if not isinstance(term, App):
        return False
    return bool(term.symbol.variables) or (term.op == "^" and term.parts[1].constant is None)


def ground_calls(formulas: Sequence[Term]) -> list[App]:
    """The calls that mention no variable bound inside the formulas."""
    free = frozenset().union(*(formula.free for formula in formulas))
    return [part for part in subterms(*formulas) if isinstance(part, App) and is_call(part) and part.free <= free]


def match(pattern: Term, term: Term, binding: Binding) -> Binding | None:
    if isinstance(pattern, Var):
        if pattern in binding:
            return binding if binding[pattern] is term else None
        return {**binding, pattern: term} if fits(term, pattern) else None
    if not pattern.free or isinstance(pattern, Bind):
        return binding if pattern is term else None
    if not (isinstance(pattern, App) and isinstance(term, App) and pattern.symbol is term.symbol):
        return None
    found: Binding | None = binding if len(pattern.parts) == len(term.parts) else None
    for part, other in zip(pattern.parts, term.parts):
        found = None if found is None else match(part, other, found)
    return found


def _triggers(fact: Goal, owner: Symbol | None) -> list[list[App]]:
    """Sets of calls that between them hold every variable of the fact."""
    calls = [call for call in ground_calls([fact.body]) if call.free]
    calls.sort(key=lambda call: (call.symbol is not owner, call.size - len(call.parts), -len(call.free)))
    covers = []
    for first in calls[:1] if owner else calls[:4]:
        cover, held = [first], set(first.free)
        for call in calls:
            if not call.free <= held:
                cover.append(call)
                held |= call.free
        covers.append(cover)
    return covers


def bindings(fact: Goal, calls: Sequence[App], owner: Symbol | None, loose: Sequence[Term] = ()) -> list[Binding]:
    """Values for the fact's variables: from its calls where they match, and from `loose` for the rest."""

    def matched(cover: Sequence[App], binding: Binding) -> Iterator[Binding]:
        if not cover:
            rest = [v for v in fact.variables if v not in binding]
            for values in itertools.product(*([term for term in loose if fits(term, v)] for v in rest)):
                yield {**binding, **dict(zip(rest, values))}
            return
        for call in calls:
            if (found := match(cover[0], call, binding)) is not None:
                yield from matched(cover[1:], found)

    covers: list[list[App]] = [*_triggers(fact, owner), []]
    found = itertools.chain.from_iterable(itertools.islice(matched(cover, {}), MAX_INSTANCES) for cover in covers)
    return list({tuple(binding[v] for v in fact.variables): binding for binding in found}.values())


def occurrences(fact: Goal, formulas: Sequence[Term]) -> list[Binding]:
    """Values at which a side of the fact's conclusion is, as it is written, a term of the formulas."""
    free = frozenset().union(*(formula.free for formula in formulas))
    sides = fact.conclusion.parts if is_comparison(fact.conclusion) else ()
    patterns = [side for side in sides if side.parts and side.free == {*fact.variables}]
    found = (match(pattern, part, {}) for pattern in patterns for part in subterms(*formulas) if part.free <= free)
    return list(itertools.islice(filter(None, found), MAX_INSTANCES))
