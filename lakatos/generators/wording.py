"""Statements as a person would write them, and how much there is to read."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from functools import reduce

from lakatos.language import operators as ops
from lakatos.language.terms import App, Rational, Term, per_term, rebuilt

Weighted = tuple[Rational, Term]


def weighted_sum(parts: Iterable[Weighted]) -> Term:
    """Like `ops.combination`, but each term stays whole, so that a sample still knows it. Negative ones go last."""
    total: Term | None = None
    for coefficient, term in sorted((part for part in parts if part[0]), key=lambda part: part[0] < 0):
        top, bottom = abs(coefficient.numerator), coefficient.denominator
        if term is ops.ONE:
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


def summands(term: Term, sign: Rational = 1) -> Iterator[Weighted]:
    """The inverse of `weighted_sum`."""
    match term:
        case _ if term.constant is not None:
            yield sign * term.constant, ops.ONE
        case App("+" | "-" as op, (left, right)):
            yield from summands(left, sign)
            yield from summands(right, sign if op == "+" else -sign)
        case App("neg", (inner,)):
            yield from summands(inner, -sign)
        case _:
            factors = ops.operands("*", term)
            scale = math.prod(factor.constant for factor in factors if factor.constant is not None)
            yield sign * scale, ops.product(factor for factor in factors if factor.constant is None)


@per_term
def tidied(term: Term) -> Term:
    """Without the brackets that sums of sums and products of products do not need."""
    term = rebuilt(term, tidied)
    match term:
        case App("+", (left, App("+" | "-") as right)):
            return right.symbol(tidied(ops.ADD(left, right.parts[0])), right.parts[1])
        case App("*", (left, App("/", (top, bottom)))):
            return ops.DIV(tidied(ops.MUL(left, top)), bottom)
        case App("*", _):
            return reduce(ops.MUL, [factor for factor in ops.operands("*", term) if factor is not ops.ONE] or [ops.ONE])
    return term


def complexity(term: Term, quantities: Collection[Term]) -> float:
    """About one for each quantity and each operation that a reader has to take in."""
    if term.constant is not None:
        return 0.3 * math.log2(1 + abs(term.constant.numerator) * term.constant.denominator)
    if term in quantities:
        return 1 + min(term.size, 20) / 20 if all(v.sort.is_number for v in term.free) else 1
    op = getattr(term, "op", "")
    own = 0.2 if op in ("+", "-", "neg", "floor", "ceil") or op in ops.COMPARE else 0.5
    return own + sum(complexity(part, quantities) for part in term.parts)
