"""Laws as Horn clauses, and the quick test for those that are instances of others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from lakatos.language.tptp.matching import Binding, match
from lakatos.language.tptp.printer import show_formula, show_term
from lakatos.language.tptp.syntax import (
    Apply,
    Connective,
    Formula,
    Quantified,
    Term,
    atoms,
    joined,
    negation,
    subterms,
    universal_closure,
)

VARIABLES = ("X", "Y", "Z")


class Law(NamedTuple):
    """With no conclusion, it says that the hypotheses never hold together."""

    hypotheses: tuple[Apply, ...]
    conclusion: Apply | None

    @property
    def atoms(self) -> tuple[Apply, ...]:
        return (*self.hypotheses, self.conclusion) if self.conclusion else self.hypotheses

    @property
    def size(self) -> int:
        return sum(map(size_of, self.atoms))

    @property
    def formula(self) -> Formula:
        given = joined("&", self.hypotheses)
        if self.conclusion is None:
            return universal_closure(negation(given))
        return universal_closure(Connective("=>", (given, self.conclusion)) if self.hypotheses else self.conclusion)

    @property
    def text(self) -> str:
        return show_formula(self.formula)

    def normalised(self) -> Law:
        """With its variables named in order of appearance."""
        names = dict(zip(variables_of(*self.atoms), VARIABLES))

        def renamed(atom: Apply) -> Apply:
            return Apply(atom.symbol, tuple(_substituted(argument, names) for argument in atom.arguments))

        return Law(tuple(map(renamed, self.hypotheses)), self.conclusion and renamed(self.conclusion))

    def subsumes(self, other: Law) -> bool:
        """Whether `other` is an instance of this law, perhaps with more hypotheses."""
        if self.conclusion and not other.conclusion:
            return False
        conclusion = (other.conclusion,) if self.conclusion and other.conclusion else ()
        choices = permutations(other.hypotheses, len(self.hypotheses))
        return any(_match_atoms(self.atoms, (*chosen, *conclusion), {}) for chosen in choices)

    def shrinks(self, term: Term) -> bool:
        """Whether this is an equation that rewrites the whole term to one of lower rank."""
        if self.hypotheses or not self.conclusion or self.conclusion.symbol != "=":
            return False
        for left, right in permutations(self.conclusion.arguments):
            binding = match(left, term, {})
            if binding is not None and rank(_substituted(right, binding)) < rank(term):
                return True
        return False


def laws_in(formula: Formula) -> Iterator[Law]:
    """The parts of an axiom that are plainly Horn clauses."""
    match formula:
        case Apply():
            yield Law((), formula)
        case Quantified("!", _, body):
            yield from laws_in(body)
        case Connective("&", operands):
            yield from (law for operand in operands for law in laws_in(operand))
        case Connective("<=>", (left, right)):
            yield from laws_in(joined("&", (Connective("=>", (left, right)), Connective("=>", (right, left)))))
        case Connective("=>", (given, rest)) if hypotheses := _conjuncts(given):
            yield from (Law(hypotheses + law.hypotheses, law.conclusion) for law in laws_in(rest))
        case Connective("~", (denied,)) if hypotheses := _conjuncts(denied):
            yield Law(hypotheses, None)
        case Connective("|", literals):
            denials = [law for literal in literals for law in laws_in(literal) if not law.conclusion]
            affirmed = [literal for literal in literals if isinstance(literal, Apply)]
            if len(affirmed) <= 1 and len(denials) + len(affirmed) == len(literals):
                yield Law(tuple(atom for law in denials for atom in law.hypotheses), next(iter(affirmed), None))


def _conjuncts(formula: Formula) -> tuple[Apply, ...]:
    parts = formula.operands if isinstance(formula, Connective) and formula.operator == "&" else (formula,)
    found = tuple(part for part in parts if isinstance(part, Apply))
    return found if len(found) == len(parts) else ()


def size_of(term: Term) -> int:
    return 1 if isinstance(term, str) else 1 + sum(map(size_of, term.arguments))


def depth_of(term: Term) -> int:
    return 1 if isinstance(term, str) else 1 + max(map(depth_of, term.arguments), default=0)


def widest_term(formula: Formula) -> int:
    return max((size_of(term) for atom in atoms(formula) for term in atom.arguments), default=0)


def is_equation(formula: Formula) -> bool:
    while isinstance(formula, Quantified) and formula.quantifier == "!":
        formula = formula.body
    return isinstance(formula, Apply) and formula.symbol == "="


def rank(term: Term) -> tuple[int, str]:
    """Smaller terms first. Capitals sort before small letters, so a product nests to the right."""
    return size_of(term), show_term(term)


def variables_of(*terms: Term) -> list[str]:
    return list(dict.fromkeys(part for term in terms for part in subterms(term) if isinstance(part, str)))


def _substituted(term: Term, binding: Binding) -> Term:
    if isinstance(term, str):
        return binding.get(term, term)
    return Apply(term.symbol, tuple(_substituted(argument, binding) for argument in term.arguments))


def _match_atoms(patterns: Sequence[Apply], targets: Sequence[Apply], binding: Binding) -> bool:
    if not patterns:
        return True
    readings = [targets[0], Apply("=", targets[0].arguments[::-1])] if targets[0].symbol == "=" else [targets[0]]
    matches = (match(patterns[0], reading, binding) for reading in readings)
    return any(found is not None and _match_atoms(patterns[1:], targets[1:], found) for found in matches)
