"""One key for statements that differ only by renaming, reordering or rescaling.

A number term becomes a linear combination of products of atoms; a comparison becomes the difference of its sides,
scaled to coprime integers. Products of sums are not multiplied out, and a term that cancels is remembered if it can
be undefined. Equal keys imply the same truth value, in all three of Kleene's values, at corresponding points.
"""

from __future__ import annotations

import math
from fractions import Fraction
from hashlib import blake2b
from typing import NamedTuple

from lakatos.language import operators as ops
from lakatos.language.definedness import is_total
from lakatos.language.definitions import Definition
from lakatos.language.sorts import BOOL
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Bind, Rational, Symbol, Term, Var, replace_symbol

_TIES_FOLLOWED = 8
_MAX_SEARCHED_VARIABLES = 12
_MAX_POWER = 64
_COMMUTATIVE = ("min", "max", "gcd", "lcm")

_Labels = tuple[tuple[Var, str], ...]
_Product = tuple[tuple[str, int], ...]
"""Atoms with their positive exponents, sorted."""


class _Sum(NamedTuple):
    terms: dict[_Product, Rational]
    partial: frozenset[str]
    """The atoms that went into it and can be undefined."""


class NormalForm(NamedTuple):
    key: str
    variables: tuple[Var, ...]
    """The goal's variables, in an order that corresponds between statements with this key."""


def normal_form(goal: Goal) -> NormalForm:
    """Labels the variables one at a time, each time with the choice that spells the goal first in the alphabet."""
    orders: list[tuple[Var, ...]] = [goal.variables if len(goal.variables) > _MAX_SEARCHED_VARIABLES else ()]
    best = None
    while best is None or len(orders[0]) < len(goal.variables):
        longer = [(*order, v) for order in orders for v in goal.variables if v not in order] or orders
        if len(longer[0]) == len(goal.variables) - 1:
            longer = [(*order, *(v for v in goal.variables if v not in order)) for order in longer]
        spelled = [_spell_goal(goal, order) for order in longer]
        best = min(spelled)
        orders = [order for order, text in zip(longer, spelled) if text == best][:_TIES_FOLLOWED]
    return NormalForm(digest(best), orders[0])


def digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


def _short(text: str) -> str:
    return text if len(text) < 200 else f"#{digest(text)}"


def _spell_goal(goal: Goal, order: tuple[Var, ...]) -> str:
    labels = tuple([(v, f"${order.index(v)}" if v in order else f"?{v.sort}") for v in goal.variables])
    hypotheses = sorted({_formula(hypothesis, labels) for hypothesis in goal.hypotheses})
    return f"{[v.sort.name for v in order]}{'&'.join(hypotheses)}=>{_formula(goal.conclusion, labels)}"


def _spell(term: Term, labels: _Labels) -> str:
    if term.sort is BOOL:
        return _formula(term, labels)
    return _spell_sum(*_sum(term, labels)) if term.sort.is_number else _atom(term, labels)


def _spell_sum(terms: dict[_Product, Rational], partial: frozenset[str]) -> str:
    spelled = ["".join([str(terms[product]), *[f"*{a}^{e}" for a, e in product]]) for product in sorted(terms)]
    if partial:
        spelled += sorted(f"!{atom}" for atom in partial.difference(a for product in terms for a, _ in product))
    return f"({'+'.join(spelled)})"


def _formula(formula: Term, labels: _Labels) -> str:
    key = ("formula", labels)
    if key not in formula.memo:
        formula.memo[key] = _short(_connect(formula, labels))
    text: str = formula.memo[key]
    return text


def _connect(formula: Term, labels: _Labels) -> str:
    match formula:
        case App(">" | ">=" as op, (left, right)):
            return _comparison(right, ops.MIRRORED[op], left, labels)
        case App(op, (left, right)) if op in ops.RELATIONS:
            return _comparison(left, op, right, labels)
        case App("and" | "or" as op):
            return f"{op}({','.join(sorted({_formula(part, labels) for part in ops.operands(op, formula)}))})"
        case App("<->", parts):
            return f"iff({','.join(sorted(_formula(part, labels) for part in parts))})"
        case App("not", (inner,)) if ops.negation(inner) is not formula:
            return _formula(ops.negation(inner), labels)
    return _atom(formula, labels)


def _comparison(left: Term, op: str, right: Term, labels: _Labels) -> str:
    terms, partial = _added(_sum(right, labels), _sum(left, labels), -1)
    if not any(terms):
        # Nothing but a constant is left. Keeping the sides keeps different identities different statements.
        sides = [_atom(side, labels) for side in (left, right)]
        return f"{op}{sides if op[0] == '<' else sorted(sides)}"
    scale = _content(terms)
    if op[0] != "<" and terms[max(terms)] < 0:
        scale = -scale
    return f"0{op}{_spell_sum(_divided(terms, scale), partial)}"


def _content(terms: dict[_Product, Rational]) -> Rational:
    top = math.gcd(*[c.numerator for c in terms.values()])
    bottom = math.lcm(*[c.denominator for c in terms.values()])
    return top if bottom == 1 else Fraction(top, bottom)


def _divided(terms: dict[_Product, Rational], scale: Rational) -> dict[_Product, Rational]:
    return terms if scale == 1 else {product: c // scale for product, c in terms.items()}


def _added(first: _Sum, second: _Sum, factor: Rational) -> _Sum:
    terms = dict(first.terms)
    for product, coefficient in second.terms.items():
        if total := terms.get(product, 0) + factor * coefficient:
            terms[product] = total
        else:
            terms.pop(product, None)
    return _Sum(terms, first.partial | second.partial)


_NOTHING = _Sum({}, frozenset())


def _single(atom: str, total: bool, coefficient: Rational = 1) -> _Sum:
    return _Sum({((atom, 1),): coefficient}, frozenset() if total else frozenset([atom]))


def _as_product(value: _Sum) -> tuple[Rational, _Product]:
    """A sum of several terms is one atom, with its content and sign taken out."""
    if len(value.terms) < 2:
        return next(((c, product) for product, c in value.terms.items()), (0, ()))
    scale = _content(value.terms) * (1 if value.terms[max(value.terms)] > 0 else -1)
    return scale, ((_short(_spell_sum(_divided(value.terms, scale), frozenset())), 1),)


def _multiplied(first: _Sum, second: _Sum) -> _Sum:
    partial = first.partial | second.partial
    for constant, other in ((first, second), (second, first)):
        if not any(constant.terms):
            return _added(_Sum({}, partial), other, constant.terms.get((), 0))
    (a, left), (b, right) = _as_product(first), _as_product(second)
    exponents = dict(left)
    for atom, exponent in right:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return _Sum({tuple(sorted(exponents.items())): a * b}, partial)


def _sum(term: Term, labels: _Labels) -> _Sum:
    if term.constant is not None:
        return _Sum({(): term.constant}, frozenset()) if term.constant else _NOTHING
    found: _Sum | None = term.memo.get(labels)
    if found is None:
        found = term.memo[labels] = _arithmetic(term, labels)
    return found


def _arithmetic(term: Term, labels: _Labels) -> _Sum:
    match term:
        case App("+" | "-" as op, (left, right)):
            return _added(_sum(left, labels), _sum(right, labels), 1 if op == "+" else -1)
        case App("neg", (inner,)):
            return _added(_NOTHING, _sum(inner, labels), -1)
        case App("*", (left, right)):
            return _multiplied(_sum(left, labels), _sum(right, labels))
        case App("/", (top, bottom)) if bottom.constant:
            return _added(_NOTHING, _sum(top, labels), 1 / Fraction(bottom.constant))
        case App("/", (top, bottom)) if (divisor := _sum(bottom, labels)).terms:
            scale, product = _as_product(divisor)
            inverse = _single(_short(f"1/{_spell_sum({product: 1}, divisor.partial)}"), False, 1 / Fraction(scale))
            return _multiplied(_sum(top, labels), inverse)
        case App("^", (base, exponent)) if isinstance(power := exponent.constant, int) and 1 <= power <= _MAX_POWER:
            inner_sum = _sum(base, labels)
            scale, product = _as_product(inner_sum)
            if power == 1 or not scale:
                return inner_sum
            if abs(scale.numerator) + scale.denominator < 2**64:
                return _Sum({tuple((atom, e * power) for atom, e in product): scale**power}, inner_sum.partial)
    return _single(_atom(term, labels), is_total(term))


def _atom(term: Term, labels: _Labels) -> str:
    if isinstance(term, Var):
        return next(label for variable, label in reversed(labels) if variable is term)
    if isinstance(term, Bind):
        inner = labels + tuple((v, f"@{len(labels) + i}") for i, v in enumerate(term.variables))
        domain = _spell(term.domain, labels) if term.domain else term.variables[0].sort.name
        return _short(f"{term.kind}[{domain};{_spell(term.body, inner)};{_formula(term.guard or ops.TRUE, inner)}]")
    if not isinstance(term, App):
        return str(term.constant)
    args = [_spell(arg, labels) for arg in term.parts]
    name = _definition(term.symbol) if isinstance(term.symbol, Definition) else repr(term.symbol.identity)
    return _short(f"{name}({','.join(sorted(args) if term.op in _COMMUTATIVE else args)})")


def _definition(symbol: Definition) -> str:
    """A recursive function is known by its body and its domain, not by its name."""
    if _definition not in symbol.body.memo:
        itself = Symbol("", symbol.body.sort)
        itself.opaque = True
        labels = tuple((v, f"%{i}") for i, v in enumerate(symbol.variables))
        body = _spell(replace_symbol(symbol.expanded_body, symbol, itself), labels)
        symbol.body.memo[_definition] = f"def{digest(body + _formula(symbol.condition or ops.TRUE, labels))}"
    name: str = symbol.body.memo[_definition]
    return name
