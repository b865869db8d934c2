"""A statement as it was worded, and the goal that it comes to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from lakatos.language import operators as ops
from lakatos.language.definedness import is_total
from lakatos.language.definitions import Definition, definitions_in, expand
from lakatos.language.parser import parse_term
from lakatos.language.printer import show
from lakatos.language.terms import App, Bind, Term, Var, substitute
from lakatos.language.vocabulary import Vocabulary


@dataclass(frozen=True)
class Goal:
    """For all values of the variables, the hypotheses imply the conclusion."""

    variables: tuple[Var, ...]
    hypotheses: tuple[Term, ...]
    conclusion: Term

    @staticmethod
    def of(formula: Term, variables: tuple[Var, ...] = (), hypotheses: tuple[Term, ...] = ()) -> Goal:
        """Moves the leading universal variables and premises out of a formula that has no abbreviations."""
        while True:
            match formula:
                case App("not", (Bind("exists", bound, None, body),)):
                    formula = Bind.of("forall", bound, None, ops.NOT(body))
            if isinstance(formula, App) and formula.op == "->":
                hypotheses += tuple(ops.operands("and", formula.parts[0]))
                formula = formula.parts[1]
                continue
            if not (isinstance(formula, Bind) and formula.kind == "forall"):
                break
            variable, domain = formula.variables[0], formula.domain
            if any(other.name == variable.name for other in variables):
                break
            if isinstance(domain, App) and domain.op == ".." and is_total(domain):
                low, high = domain.parts
                hypotheses += (ops.compare(variable, ">=", low), ops.compare(variable, "<=", high))
            elif domain is not None:
                break
            variables, formula = (*variables, variable), formula.body
        return Goal(variables, hypotheses, formula)

    @cached_property
    def body(self) -> Term:
        return ops.implication(ops.all_of(*self.hypotheses), self.conclusion)

    @property
    def formula(self) -> Term:
        return ops.for_all(self.variables, self.body)

    def concluding(self, conclusion: Term) -> Goal:
        return Goal.of(conclusion, self.variables, self.hypotheses)

    def assuming(self, *formulas: Term) -> Goal:
        added = (part for formula in formulas for part in ops.operands("and", formula) if part is not ops.TRUE)
        return Goal(self.variables, tuple(dict.fromkeys((*self.hypotheses, *added))), self.conclusion)

    def at(self, values: Mapping[Var, Term]) -> Goal:
        """The goal with some variables replaced by terms."""
        kept = tuple(variable for variable in self.variables if variable not in values)
        return Goal(kept, tuple(substitute(h, values) for h in self.hypotheses), substitute(self.conclusion, values))

    def __str__(self) -> str:
        return show(self.formula)


@dataclass(frozen=True)
class Statement:
    formula: Term
    vocabulary: Vocabulary
    name: str | None = None
    source: str | None = None
    """For a `fact`, where it is said to come from, which may be empty. None for any other statement."""

    @cached_property
    def goal(self) -> Goal:
        return Goal.of(expand(self.formula))

    @property
    def text(self) -> str:
        return show(self.formula)

    @cached_property
    def definitions(self) -> list[Definition]:
        return definitions_in(self.formula)

    def term(self, text: str, variables: tuple[Var, ...] = ()) -> Term:
        """Reads a term that may use the statement's definitions."""
        return expand(parse_term(text, self.vocabulary, variables))
