"""The exact check of a finite countermodel: every formula is evaluated at every point."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from lakatos.language.tptp.syntax import Apply, Connective, Formula, Term, denotes_itself, signature


@dataclass(frozen=True)
class FiniteModel:
    """A structure on 0..size-1. A table lists values with the last argument varying fastest; truth is 1."""

    size: int
    tables: Mapping[str, Sequence[int]]

    def interprets(self, formula: Formula) -> bool:
        return self.size > 0 and all(
            len(table := self.tables.get(symbol, ())) == self.size**use.arity
            and all(value in range(2 if use.is_predicate else self.size) for value in table)
            for symbol, use in signature(formula).items()
        )

    def satisfies(self, formula: Formula, values: Mapping[str, int]) -> bool:
        if isinstance(formula, Apply):
            if formula.symbol == "=":
                return self.value(formula.arguments[0], values) == self.value(formula.arguments[1], values)
            if formula.symbol in ("$true", "$false"):
                return formula.symbol == "$true"
            return self.value(formula, values) == 1
        if isinstance(formula, Connective):
            truths = (self.satisfies(operand, values) for operand in formula.operands)
            match formula.operator:
                case "~":
                    return not next(truths)
                case "=>":
                    return not next(truths) or next(truths)
                case "<=>":
                    return next(truths) == next(truths)
            return all(truths) if formula.operator == "&" else any(truths)
        points = product(range(self.size), repeat=len(formula.variables))
        truths = (self.satisfies(formula.body, {**values, **dict(zip(formula.variables, point))}) for point in points)
        return all(truths) if formula.quantifier == "!" else any(truths)

    def value(self, term: Term, values: Mapping[str, int]) -> int:
        if isinstance(term, str):
            return values[term]
        cell = 0
        for argument in term.arguments:
            cell = cell * self.size + self.value(argument, values)
        return self.tables[term.symbol][cell]


def is_countermodel(model: FiniteModel, theory: Iterable[Formula], statement: Formula) -> bool:
    """Whether the whole theory is true in the model, and the statement false."""
    fixed = [tuple(table) for symbol, table in model.tables.items() if denotes_itself(symbol)]
    return (
        len(set(fixed)) == len(fixed)
        and model.interprets(statement)
        and not model.satisfies(statement, {})
        and all(model.interprets(axiom) and model.satisfies(axiom, {}) for axiom in theory)
    )
