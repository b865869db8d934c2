"""The rules of superposition, each with the Lean term that justifies it.

To prove a clause, its variables are fixed and each literal is assumed false. A derived clause passes these assumptions
down to instances of its parents, so Lean is given every instantiation and searches for nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import permutations, product
from typing import NamedTuple

from lakatos.language.tptp.matching import Binding, match
from lakatos.language.tptp.syntax import Apply, Term, subterms
from lakatos.lean.first_order.spelling import HOLE, Refuter, Spelling, applied, concludes, grouped
from lakatos.lean.first_order.terms import (
    Clause,
    Literal,
    Path,
    equation,
    literal_matches,
    positions,
    replaced_at,
    replacement,
    substitution,
    subsumptions,
    unifier,
    variables_of,
)


class Denied(NamedTuple):
    """Literals that are assumed false, each with the way to refute it."""

    spelling: Spelling
    refuters: Mapping[Literal, Refuter]

    def also(self, refuters: Mapping[Literal, Refuter]) -> Denied:
        return Denied(self.spelling, {**self.refuters, **refuters})

    def refute(self, literal: Literal, proof: str) -> str:
        if literal in self.refuters:
            return self.refuters[literal](proof)
        if literal.is_absurd:
            return applied(proof, "rfl")
        flipped = literal.readings[1]
        if literal.is_positive:
            return self.refuters[flipped](applied("Eq.symm", proof))
        return applied(proof, applied("Eq.symm", self.opposite(flipped)))

    def opposite(self, literal: Literal) -> str:
        """A proof that the literal is false."""
        prove = self.spelling.denial if literal.is_positive else self.spelling.affirmation
        return prove(lambda proof: self.refute(literal, proof))


def contradicting(proof: str) -> Refuter:
    """Refutes ¬A, given a proof of A."""
    return lambda denial: applied(denial, proof)


Instance = Callable[[Term], Term]


class Derived(NamedTuple):
    literals: Clause
    refute: Callable[[Instance, Denied], str]
    """A proof of False, when an instance of each literal is denied."""


def known(name: str, clause: Clause, suffix: str = "") -> Derived:
    """A clause that Lean has under a name. The suffix keeps its variables apart from those of other clauses."""
    rename = substitution({variable: variable + suffix for variable in variables_of(clause)})
    literals = tuple(literal.mapped(rename) for literal in clause)

    def refute(instance: Instance, denied: Denied) -> str:
        ground = [literal.mapped(instance) for literal in literals]
        conclusion = ground.pop() if concludes(clause) else None
        values = [denied.spelling.term(instance(variable)) for variable in variables_of(literals)]
        proof = applied(name, *values, *map(denied.opposite, ground))
        return denied.refute(conclusion, proof) if conclusion else proof

    return Derived(literals, refute)


def instantiated(parent: Derived, binding: Binding) -> Derived:
    if not binding:
        return parent
    substitute = substitution(binding)
    return Derived(
        tuple(literal.mapped(substitute) for literal in parent.literals),
        lambda instance, denied: parent.refute(lambda term: instance(substitute(term)), denied),
    )


def tidied(parent: Derived) -> Derived:
    """Without repeated literals, and without those of the form t ≠ t."""
    kept: list[Literal] = []
    for literal in parent.literals:
        if not literal.is_absurd and not any(reading in kept for reading in literal.readings):
            kept.append(literal)
    return Derived(tuple(kept), parent.refute)


def _without(clause: Clause, literal: Literal) -> Clause:
    readings = literal.readings
    return tuple(other for other in clause if other not in readings)


def resolved(main: Derived, literal: Literal, side: Derived) -> Derived:
    """Resolves a literal of one clause with its complement in another."""
    positive, negative = (main, side) if literal.is_positive else (side, main)

    def refute(instance: Instance, denied: Denied) -> str:
        atom = literal.mapped(instance).atom

        def use(proof: str) -> str:
            return negative.refute(instance, denied.also({Literal(atom, False): contradicting(proof)}))

        return positive.refute(instance, denied.also({Literal(atom, True): use}))

    rest = _without(main.literals, literal)
    return Derived(rest + tuple(new for new in _without(side.literals, literal.negated) if new not in rest), refute)


def rewritten(main: Derived, contexts: Mapping[int, Literal], side: Derived, rule: Literal) -> Derived:
    """Replaces one side of an equation by the other. A context is a literal of `main` with holes where it does so."""
    old, new = rule.atom.arguments
    literals = list(main.literals)
    for place, context in contexts.items():
        literals[place] = context.mapped(replacement(HOLE, new))

    def refute(instance: Instance, denied: Denied) -> str:
        def carried(place: int, equality: str) -> Refuter:
            hole = f"fun {HOLE.symbol} => {denied.spelling.term(contexts[place].mapped(instance).atom)}"
            congruence, after = applied("congrArg", hole, equality), literals[place].mapped(instance)
            if after.is_positive:
                return lambda proof: denied.refute(after, applied("Eq.mp", congruence, proof))
            return lambda proof: applied(proof, applied("Eq.mpr", congruence, denied.opposite(after)))

        def use(equality: str) -> str:
            refuters = {main.literals[place].mapped(instance): carried(place, equality) for place in contexts}
            return main.refute(instance, denied.also(refuters))

        return side.refute(instance, denied.also({equation(instance(old), instance(new)): use}))

    return Derived((*literals, *_without(side.literals, rule)), refute)


def rewritten_at(main: Derived, place: int, path: Path, side: Derived, rule: Literal) -> Derived:
    atom, is_positive = main.literals[place]
    return rewritten(main, {place: Literal(replaced_at(atom, path, HOLE), is_positive)}, side, rule)


def _rewritten_everywhere(main: Derived, side: Derived, rule: Literal) -> Derived:
    contexts = [literal.mapped(replacement(rule.atom.arguments[0], HOLE)) for literal in main.literals]
    return rewritten(main, {at: new for at, new in enumerate(contexts) if new != main.literals[at]}, side, rule)


def _redexes(main: Derived) -> list[tuple[int, Path, Apply]]:
    return [(place, *found) for place, literal in enumerate(main.literals) for found in positions(literal.atom)]


def superpositions(main: Derived, side: Derived) -> Iterator[Derived]:
    """Each way to resolve or paramodulate from a positive literal of `side` into `main`."""
    for rule in (reading for literal in side.literals if literal.is_positive for reading in literal.readings):
        if not rule.is_equation:
            for literal in main.literals:
                if not literal.is_positive and (binding := unifier(literal.atom, rule.atom)) is not None:
                    cut = literal.mapped(substitution(binding))
                    yield tidied(resolved(instantiated(main, binding), cut, instantiated(side, binding)))
            continue
        for place, path, term in _redexes(main):
            if (binding := unifier(term, rule.atom.arguments[0])) is not None:
                into, source = instantiated(main, binding), instantiated(side, binding)
                instance = rule.mapped(substitution(binding))
                yield tidied(_rewritten_everywhere(into, source, instance))
                yield tidied(rewritten_at(into, place, path, source, instance))


def simplifications(main: Derived, side: Derived) -> Iterator[Derived]:
    """Each way for an instance of `side` to cut a literal from `main`, or, if it is one equation, to rewrite it."""
    for literal, (at, cutting) in product(main.literals, enumerate(side.literals)):
        for start in literal_matches(cutting, [literal.negated], {}):
            others = side.literals[:at] + side.literals[at + 1 :]
            if (binding := next(subsumptions(others, _without(main.literals, literal), start), None)) is not None:
                cut = resolved(main, literal, instantiated(side, binding))
                yield Derived(_without(main.literals, literal), cut.refute)
    if len(side.literals) == 1 and side.literals[0].is_equation and side.literals[0].is_positive:
        for rule, (place, path, term) in product(side.literals[0].readings, _redexes(main)):
            old, new = rule.atom.arguments
            if (binding := match(old, term, {})) is not None and not (isinstance(old, str) and old in subterms(new)):
                yield rewritten_at(main, place, path, instantiated(side, binding), rule.mapped(substitution(binding)))


def equality_resolutions(main: Derived) -> Iterator[Derived]:
    for literal in main.literals:
        if literal.is_equation and not literal.is_positive:
            binding = unifier(*literal.atom.arguments)
            if binding is not None:
                yield tidied(instantiated(main, binding))


def factors(main: Derived) -> Iterator[Derived]:
    """Each way to merge two literals, with equality factoring: from s = t ∨ s = u, that t ≠ u ∨ s = u."""
    for pair in permutations(main.literals, 2):
        for first, second in product(*(literal.readings for literal in pair)):
            if first.is_positive == second.is_positive and (binding := unifier(first.atom, second.atom)) is not None:
                yield tidied(instantiated(main, binding))
            if all(literal.is_equation and literal.is_positive for literal in pair):
                binding = unifier(first.atom.arguments[0], second.atom.arguments[0])
                if binding is not None:
                    merged = (literal.mapped(substitution(binding)) for literal in (first, second))
                    yield tidied(_equality_factor(instantiated(main, binding), *merged))


def _equality_factor(main: Derived, dropped: Literal, kept: Literal) -> Derived:
    condition = equation(dropped.atom.arguments[1], kept.atom.arguments[1], False)

    def refute(instance: Instance, denied: Denied) -> str:
        def use(proof: str) -> str:
            chained = f"Eq.trans {grouped(proof)} {grouped(denied.opposite(condition.mapped(instance)))}"
            return denied.refute(kept.mapped(instance), chained)

        return main.refute(instance, denied.also({dropped.mapped(instance): use}))

    return Derived((condition, kept, *_without(main.literals, dropped)), refute)
