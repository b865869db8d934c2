"""Statements as a person would write them, and how much there is to read."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator

from lakatos.language import operators as ops
from lakatos.language.terms import App, Num, Rational, Term, Var, per_term, rebuilt

Weighted = tuple[Rational, Term]
_LENGTHS = {"+": 0.2, "-": 0.21, "neg": 0.2, "floor": 0.2, "ceil": 0.2, "*": 0.49, "not": 0.1}


def _is_decimal(value: Rational) -> bool:
    return (value.denominator > 12 or value.denominator == 10 or abs(value.numerator) > 30) and (
        value.denominator > 1 and 10**30 % value.denominator == 0
    )


def weighted_sum(parts: Iterable[Weighted]) -> Term:
    """Like `ops.combination`, but each term stays whole, so that a sample still knows it. A positive one goes first."""
    total: Term | None = None
    kept = [part for part in parts if part[0]]
    first = next((place for place, (coefficient, _) in enumerate(kept) if coefficient > 0), 0)
    for coefficient, term in (*kept[first : first + 1], *kept[:first], *kept[first + 1 :]):
        top, bottom = abs(coefficient.numerator), coefficient.denominator
        if _is_decimal(coefficient):
            piece: Term = Num.of(max(coefficient, -coefficient))
            piece = piece if term is ops.ONE else ops.MUL(piece, term)
        elif term is ops.ONE:
            piece = ops.number(max(coefficient, -coefficient))
        else:
            piece = term if top == 1 else ops.MUL(ops.number(top), term)
            piece = piece if bottom == 1 else ops.DIV(piece, ops.number(bottom))
        if total is None:
            total = piece if coefficient > 0 else ops.NEG(piece)
        else:
            total = (ops.ADD if coefficient > 0 else ops.SUB)(total, piece)
    return total or ops.ZERO


def nonnegative(parts: Iterable[Weighted]) -> Term:
    """That a sum is at least 0, with no minus sign, and with `<` in place of a spare 1 between integers."""
    parts = list(parts)
    is_whole = all(term.sort.is_whole and c.denominator == 1 for c, term in parts if c)
    is_strict = is_whole and (-1, ops.ONE) in parts
    lesser = weighted_sum((-c, term) for c, term in parts if c < 0 and not (is_strict and term is ops.ONE))
    return ops.RELATIONS["<" if is_strict else "<="](lesser, weighted_sum(part for part in parts if part[0] > 0))


def weighted_parts(total: Term) -> Iterator[Weighted]:
    """The inverse of `weighted_sum`."""
    for sign, term in ops.summands(total):
        factors = ops.operands("*", term)
        scale = math.prod(factor.constant for factor in factors if factor.constant is not None)
        yield sign * scale, ops.product(factor for factor in factors if factor.constant is None)


@per_term
def tidied(term: Term) -> Term:
    """Without the brackets that sums of sums and products of products do not need, and with plain factors first."""
    term = rebuilt(term, tidied)
    match term:
        case App("+", (left, App("+" | "-") as right)):
            return right.symbol(tidied(ops.ADD(left, right.parts[0])), right.parts[1])
        case App("*", (left, App("/", (top, bottom)))):
            return ops.DIV(tidied(ops.MUL(left, top)), bottom)
        case App("/", (App("/", (top, inner)), outer)) if top.free:
            return ops.DIV(top, tidied(ops.MUL(*((outer, inner) if outer.constant else (inner, outer)))))
        case App("*", _):
            return ops.product(sorted(ops.operands("*", term), key=lambda f: (bool(f.free), not isinstance(f, Var))))
    return term


def _digits(value: Rational) -> int:
    """As a whole number of the same length: 0.0037 is no harder to read than 37."""
    if _is_decimal(value):
        return int(str(abs(value.numerator) * 10**30 // value.denominator).rstrip("0")) * 2
    return abs(value.numerator) * value.denominator


def complexity(term: Term, quantities: Collection[Term], known: dict[Term, float] | None = None) -> float:
    """About one for each quantity and each operation that a reader has to take in. `known` remembers subterms."""
    if known is not None and term in known:
        return known[term]
    if term.constant is not None:
        length = 0.3 * math.log2(1 + _digits(term.constant))
    elif term in quantities or any(not part.sort.is_number for part in term.parts if isinstance(part, Var)):
        length = 1 + min(term.size, 20) / 20 * all(variable.sort.is_number for variable in term.free)
    else:
        op = op_of(term)
        length = 0.2 if op in ops.COMPARE else _LENGTHS.get(op, 0.5)
        length += sum(complexity(part, quantities, known) for part in term.parts)
    if known is not None:
        known[term] = length
    return length


def op_of(term: Term) -> str:
    return term.op if isinstance(term, App) else ""
