"""The search for a contradiction when the hints have run out: listing integers, multiplying facts, splitting cases."""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement

from lakatos.arithmetic import primes
from lakatos.language import operators as ops
from lakatos.language.sorts import NAT
from lakatos.language.terms import App, Bind, Term, Var, fresh, substitute
from lakatos.mizar.notation import typed
from lakatos.mizar.proofs.algebra import EQUALS, vector
from lakatos.mizar.proofs.context import Context
from lakatos.mizar.proofs.signs import ANY, NOT_ZERO, ZERO, Sign
from lakatos.mizar.proofs.steps import Step
from lakatos.mizar.translation import call
from lakatos.provers.assistants import Stuck

_MOST_LISTED = 64
_MOST_MULTIPLIED = 12
_DEEPEST_SPLIT = 5


def bounds(context: Context, variable: Term) -> tuple[Fraction | float, Fraction | float]:
    """What the facts about this variable alone say."""
    low: Fraction | float = Fraction(0) if typed(variable) is NAT else -math.inf
    high: Fraction | float = math.inf
    for sign in context.signs.known.values():
        weights = vector(sign.term)
        if weights.keys() - {ops.ONE} == {variable}:
            edge, side = -weights.get(ops.ONE, 0) / weights[variable], 1 if weights[variable] > 0 else -1
            low = max(low, edge) if -side not in sign.signs else low
            high = min(high, edge) if side not in sign.signs else high
    return low, high


def close(context: Context, room: int = _DEEPEST_SPLIT) -> Step | None:
    context.propagate()
    for method in (_by_algebra, _by_primes, _by_instances, _by_listing, _by_clearing, _by_products):
        if context.closed:
            break
        method(context)
    return context.closed or (_by_cases(context, room) if room else None)


def _by_algebra(context: Context) -> None:
    algebra = context.signs.algebra()
    for sign in list(context.signs.known.values()):
        if 0 not in sign.signs and not context.closed:
            with suppress(Stuck):
                context.learn(Sign(sign.term, ZERO, algebra.equal(sign.term, ops.ZERO)))


def _by_primes(context: Context) -> None:
    for literal, reasons in context.others.items():
        is_denied = isinstance(literal, App) and literal.op == "not"
        match literal.parts[0] if is_denied else literal:
            case App("isprime", (number,)) if isinstance(n := number.constant, int) and not context.closed:
                if primes.is_prime(n) == is_denied and (step := (_prime if is_denied else _not_prime)(context, n)):
                    context.closed = context.block.have(ops.FALSE, step, *reasons)


def _not_prime(context: Context, n: int) -> Step:
    claim, block = ops.NOT(call("isprime", ops.number(n))), context.block
    if n < 2:
        return block.have(claim, "INT_2:def 4")
    whole, factor = ops.number(n), ops.number(p := primes.factorisation(n)[0][0])
    product = block.have(EQUALS(whole, ops.MUL(factor, ops.number(n // p))))
    divides = Step(" divides ".join(f"({context.notation.term(t)})" for t in (factor, whole)), (product, "INT_1:def 3"))
    return block.have(claim, block.add(divides), "INT_2:def 4")


def _prime(context: Context, n: int) -> Step | None:
    """By trial division."""
    if (root := math.isqrt(n)) > _MOST_LISTED:
        return None
    whole, divisor, other = ops.number(n), fresh("d", NAT, context.taken), fresh("e", NAT, context.taken)
    small = ops.AND(ops.compare(divisor, ">", ops.ONE), ops.compare(ops.MUL(divisor, divisor), "<=", whole))
    product, limit = EQUALS(whole, ops.MUL(divisor, other)), ops.compare(divisor, "<=", ops.number(root))

    def refute(outer: Context) -> Step | None:
        inner, name = Context(outer.block, outer.notation, {}, outer.taken), outer.notation.name(divisor)
        given = inner.block.say(
            f"consider {name} being Element of NAT such that",
            f"{inner.notation.formula(small)} & {name} is prime & {name} divides {n}",
            *outer.others[ops.NOT(call("isprime", whole))],
            "NAT_4:14",
        )
        inner.assume(small, given)
        if not (step := inner.shown(limit, close)):
            return None
        inner.assume(limit, step)
        inner.assume(product, inner.consider(other, product, given, "NAT_D:def 3"))
        return close(inner)

    return context.shown(call("isprime", whole), refute)


def _by_instances(context: Context) -> None:
    """Each instance of a universal formula over a short range."""
    for formula, reasons in list(context.others.items()):
        if not isinstance(formula, Bind):
            continue
        index, body = formula.variables[0], formula.body
        guard = body.parts[0] if isinstance(body, App) and body.op in ("->", "not") else body
        match ops.operands("and", guard):
            case [App("<=", (low, first)), App("<=", (second, high)), *_] if first is second is index:
                least, most = (context.rewritten(end)[0].constant for end in (low, high))
                if least is not None and most is not None and most - least < _MOST_LISTED:
                    del context.others[formula]
                    for member in range(math.ceil(least), math.floor(most) + 1):
                        instance = substitute(body, {index: ops.number(member)})
                        context.assume(instance, context.block.have(instance, *reasons))
                    context.closed = close(context, 0)


def _by_listing(context: Context) -> None:
    ranges = {atom: bounds(context, atom) for atom in context.atoms if isinstance(atom, Var)}
    listable = [
        v for v, (low, high) in ranges.items() if low == high or (v.sort.is_whole and high - low < _MOST_LISTED)
    ]
    if not listable:
        return
    variable = min(listable, key=lambda v: ranges[v][1] - ranges[v][0])
    low, high = ranges[variable]
    if low < high:
        for value in range(math.ceil(low), math.floor(high)):
            above = ops.compare(variable, ">", ops.number(value))
            if context.closed or not (step := context.shown(above, close)):
                return
            context.assume(above, step)
    if not context.closed and (step := context.evident(EQUALS(variable, last := ops.number(Fraction(high))))):
        context.replace(variable, last, step)
        context.closed = close(context)


def _by_clearing(context: Context) -> None:
    signs, algebra = context.signs, context.signs.algebra()
    for known in list(signs.known):
        with suppress(Stuck):
            product, top, reasons = algebra.multiplied(known)
            if top is not known and (sign := signs.by_parts(product)).signs != ANY:
                context.learn(signs.moved(sign, top, *reasons))


def _by_products(context: Context) -> None:
    signs = context.signs
    facts = [*signs.known.values(), *(signs.of(atom) for atom in context.atoms)]
    small = {sign.term: sign for sign in facts if len(vector(sign.term)) <= 4 and not sign.signs >= NOT_ZERO}
    pairs = combinations_with_replacement(list(small)[:_MOST_MULTIPLIED], 2)
    context.closed = context.closed or signs.contradiction([signs.by_parts(ops.MUL(a, b)) for a, b in pairs])


def _by_cases(context: Context, room: int) -> Step | None:
    if context.clauses:
        cases, reasons = context.clauses.pop(0)
    elif unequal := [sign for sign in context.signs.known.values() if sign.signs == NOT_ZERO]:
        cases = [ops.RELATIONS[op](unequal[-1].term, ops.ZERO) for op in "<>"]
        reasons = (*unequal[-1].reasons, "XXREAL_0:1")
    else:
        return None
    for case in cases:
        if not (step := context.shown(ops.negation(case), lambda inner: close(inner, room - 1))):
            return None
        reasons = (*reasons, step)
    return context.block.have(ops.FALSE, *reasons)
