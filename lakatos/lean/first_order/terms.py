"""Substitution, matching and unification, on terms and on clauses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from lakatos.language.tptp.matching import Binding, match
from lakatos.language.tptp.syntax import FALSE, Apply, Connective, Formula, Quantified, Term, subterms

Path = tuple[int, ...]


class Literal(NamedTuple):
    atom: Apply
    is_positive: bool

    @property
    def negated(self) -> Literal:
        return Literal(self.atom, not self.is_positive)

    @property
    def is_equation(self) -> bool:
        return self.atom.symbol == "="

    @property
    def is_absurd(self) -> bool:
        """Whether it says that a term differs from itself."""
        return self.is_equation and not self.is_positive and self.atom.arguments[0] == self.atom.arguments[1]

    @property
    def readings(self) -> tuple[Literal, ...]:
        """An equation can be read from either side."""
        if not self.is_equation:
            return (self,)
        return self, Literal(Apply("=", self.atom.arguments[::-1]), self.is_positive)

    def mapped(self, change: Callable[[Term], Term]) -> Literal:
        return Literal(Apply(self.atom.symbol, tuple(map(change, self.atom.arguments))), self.is_positive)


Clause = tuple[Literal, ...]


def equation(left: Term, right: Term, is_positive: bool = True) -> Literal:
    return Literal(Apply("=", (left, right)), is_positive)


def clause_of(formula: Formula) -> Clause:
    """The literals of a universally closed disjunction."""
    if isinstance(formula, Quantified):
        return clause_of(formula.body)
    if isinstance(formula, Apply):
        return () if formula == FALSE else (Literal(formula, True),)
    if formula.operator == "~":
        return tuple(literal.negated for literal in clause_of(formula.operands[0]))
    return tuple(literal for operand in formula.operands for literal in clause_of(operand))


def unquantified(formula: Formula) -> tuple[list[str], Formula]:
    """Its leading universal variables, and the rest."""
    variables: list[str] = []
    while isinstance(formula, Quantified) and formula.quantifier == "!":
        variables += formula.variables
        formula = formula.body
    return variables, formula


def variables_of(clause: Iterable[Literal]) -> list[str]:
    return list(dict.fromkeys(part for literal in clause for part in subterms(literal.atom) if isinstance(part, str)))


def free_variables(formula: Formula) -> set[str]:
    if isinstance(formula, Apply):
        return {part for part in subterms(formula) if isinstance(part, str)}
    if isinstance(formula, Connective):
        return set().union(*map(free_variables, formula.operands))
    return free_variables(formula.body) - set(formula.variables)


def substitution(binding: Binding, otherwise: Term | None = None) -> Callable[[Term], Term]:
    """Replaces all variables at once. One that is not bound becomes `otherwise`, or stays."""

    def substitute(term: Term) -> Term:
        if isinstance(term, str):
            return binding.get(term, otherwise or term)
        return Apply(term.symbol, tuple(map(substitute, term.arguments))) if term.arguments else term

    return substitute


def positions(atom: Apply, path: Path = ()) -> Iterator[tuple[Path, Apply]]:
    """The terms inside it that are not variables, innermost and leftmost first."""
    for place, argument in enumerate(atom.arguments):
        if not isinstance(argument, str):
            yield from positions(argument, (*path, place))
            yield (*path, place), argument


def replaced_at(term: Apply, path: Path, new: Term) -> Apply:
    place, inner = path[0], term.arguments[path[0]]
    changed = replaced_at(inner, path[1:], new) if path[1:] and not isinstance(inner, str) else new
    return Apply(term.symbol, (*term.arguments[:place], changed, *term.arguments[place + 1 :]))


def replacement(old: Term, new: Term) -> Callable[[Term], Term]:
    def replace(term: Term) -> Term:
        if term == old:
            return new
        return term if isinstance(term, str) else Apply(term.symbol, tuple(map(replace, term.arguments)))

    return replace


def unifier(left: Term, right: Term) -> Binding | None:
    binding: dict[str, Term] = {}
    pending = [(left, right)]
    while pending:
        one, other = (binding.get(term, term) if isinstance(term, str) else term for term in pending.pop())
        if isinstance(other, str):
            one, other = other, one
        if isinstance(one, str):
            if (value := substitution(binding)(other)) == one:
                continue
            if one in subterms(value):
                return None
            binding = {name: substitution({one: value})(term) for name, term in binding.items()} | {one: value}
        elif isinstance(other, str) or one.symbol != other.symbol:
            return None
        else:
            pending += zip(one.arguments, other.arguments)
    return binding


def literal_matches(pattern: Literal, clause: Iterable[Literal], binding: Binding) -> Iterator[Binding]:
    for literal in clause:
        if literal.is_positive == pattern.is_positive and literal.atom.symbol == pattern.atom.symbol:
            for reading in literal.readings:
                if (extended := match(pattern.atom, reading.atom, binding)) is not None:
                    yield extended


def subsumptions(general: Sequence[Literal], special: Sequence[Literal], binding: Binding) -> Iterator[Binding]:
    """The bindings that turn each literal of one clause into a literal of the other."""
    if not general:
        yield binding
        return
    # The literal with the fewest matches goes first, or long clauses of unary literals take exponential time.
    options = [list(literal_matches(literal, special, binding)) for literal in general]
    place = min(range(len(general)), key=lambda at: len(options[at]))
    for extended in options[place]:
        yield from subsumptions([*general[:place], *general[place + 1 :]], special, extended)
