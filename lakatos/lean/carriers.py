"""The type in which Lean computes a term as we do: the narrowest in which nothing is cut off or rounded."""

from __future__ import annotations

from lakatos.language.definitions import Definition
from lakatos.language.sorts import INT, NAT, RAT, REAL, Sort, widest
from lakatos.language.terms import App, Bind, Num, Term, Var, per_term, subterms


@per_term
def carrier(term: Term) -> Sort:
    """The narrowest sort in which Lean's operations compute a shaped term as ours do."""
    match term:
        case Num() | Var():
            return term.sort
        case App("+" | "*" | "-" | "neg" | "/" | "%" as op, parts):
            return widest({"-": INT, "neg": INT, "/": RAT}.get(op, NAT), *map(carrier, parts))
        case App("^", (base, exponent)):
            return widest(carrier(base), {NAT: NAT, INT: RAT}.get(exponent.sort, REAL))
        case App("if", (_, chosen, otherwise)):
            return widest(carrier(chosen), carrier(otherwise))
        case App("floor", (inner,)):
            return NAT if (quotient := whole_quotient(inner)) and carrier(quotient[0]) is NAT else INT
        case App("abs" | "min" | "max", parts):
            return widest(*map(carrier, parts))
        case App("def") if isinstance(term.symbol, Definition):
            return signature_of(term.symbol)[1]
        case Bind(_, _, _, body):
            return carrier(body)
    return term.sort


def whole_quotient(term: Term) -> tuple[Term, Term] | None:
    match term:
        case App("/", (top, bottom)) if carrier(top).is_whole and carrier(bottom) is NAT:
            return top, bottom
    return None


def signature_of(definition: Definition) -> tuple[tuple[Var, ...], Sort]:
    """A recursive definition's parameters and result, with the sorts that they have in Lean."""
    parameters = tuple(definition.whole_parameter if v is definition.decreasing else v for v in definition.variables)
    return parameters, definition(*parameters).sort


def needs_field(*terms: Term) -> bool:
    parts = (v for part in subterms(*terms) for v in (part.variables if isinstance(part, Bind) else (part,)))
    return any(carrier(part) is REAL for part in parts)
