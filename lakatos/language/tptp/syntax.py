"""First-order formulas. A variable is its name; a symbol is spelled as TPTP prints it, with quotes only if needed."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias


class Apply(NamedTuple):
    """A function or predicate with its arguments. Equality is the symbol `=`."""

    symbol: str
    arguments: "tuple[Term, ...]" = ()


class Connective(NamedTuple):
    """`~` has one operand, `=>` and `<=>` two, `&` and `|` two or more."""

    operator: str
    operands: "tuple[Formula, ...]"


class Quantified(NamedTuple):
    """`!` is for all and `?` is there exists."""

    quantifier: str
    variables: tuple[str, ...]
    body: "Formula"


Term: TypeAlias = str | Apply
Formula: TypeAlias = Apply | Connective | Quantified

TRUE = Apply("$true")
FALSE = Apply("$false")
LOGICAL_SYMBOLS = frozenset({"=", TRUE.symbol, FALSE.symbol})


class Symbol(NamedTuple):
    """How a symbol is used."""

    arity: int
    is_predicate: bool


class Annotated(NamedTuple):
    """A named formula of a file. It is closed: the variables of a clause are bound by `!`."""

    name: str
    role: str
    formula: Formula
    file: str = ""
    line: int = 0


def negation(formula: Formula) -> Formula:
    return Connective("~", (formula,))


def joined(operator: str, operands: tuple[Formula, ...]) -> Formula:
    """The conjunction or disjunction of any number of formulas."""
    if not operands:
        return TRUE if operator == "&" else FALSE
    return operands[0] if len(operands) == 1 else Connective(operator, operands)


def atoms(formula: Formula) -> Iterator[Apply]:
    pending = [formula]
    while pending:
        part = pending.pop()
        if isinstance(part, Apply):
            yield part
        elif isinstance(part, Connective):
            pending.extend(reversed(part.operands))
        else:
            pending.append(part.body)


def subterms(term: Term) -> Iterator[Term]:
    """The term and all the terms inside it, outermost and leftmost first."""
    pending = [term]
    while pending:
        part = pending.pop()
        yield part
        if not isinstance(part, str):
            pending.extend(reversed(part.arguments))


def signature(formula: Formula) -> dict[str, Symbol]:
    """The symbols that a model must interpret."""
    return {
        part.symbol: Symbol(len(part.arguments), part is atom)
        for atom in atoms(formula)
        for part in subterms(atom)
        if not isinstance(part, str) and part.symbol not in LOGICAL_SYMBOLS
    }


def universal_closure(open_formula: Formula) -> Formula:
    """Bind the variables of a formula without quantifiers, in order of appearance."""
    variables = dict.fromkeys(part for atom in atoms(open_formula) for part in subterms(atom) if isinstance(part, str))
    return Quantified("!", tuple(variables), open_formula) if variables else open_formula


def denotes_itself(symbol: str) -> bool:
    """Numerals and "distinct objects": TPTP takes any two of them to be unequal."""
    return symbol[0] in '"-0123456789'
