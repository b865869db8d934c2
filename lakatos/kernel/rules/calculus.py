"""Derivatives, for the mean value theorem."""

from __future__ import annotations

from lakatos.domains.estimates import ESTIMATES, X
from lakatos.domains.registry import builtin
from lakatos.kernel.context import Rejected
from lakatos.language import operators as ops
from lakatos.language.operators import ADD, DIV, MUL, NEG, ONE, SUB, ZERO
from lakatos.language.terms import App, Term, Var, substitute


def derivative(term: Term, x: Var, needs: list[Term]) -> Term:
    """The derivative in x. It appends to `needs` conditions under which the term is differentiable at x."""
    if x not in term.free:
        return ZERO
    if term is x:
        return ONE
    inner = [derivative(part, x, needs) for part in term.parts] if isinstance(term, App) and term.op != "if" else []
    match term:
        case App("+" | "-"):
            return term.symbol(*inner)
        case App("neg"):
            return NEG(inner[0])
        case App("*", (a, b)):
            return ADD(MUL(inner[0], b), MUL(a, inner[1]))
        case App("/", (a, b)):
            needs.append(ops.compare(b, "!=", ZERO))
            return DIV(SUB(MUL(inner[0], b), MUL(a, inner[1])), ops.power(b, 2))
        case App("^", (base, exponent)) if isinstance(n := exponent.constant, int):
            needs.append(ops.compare(base, "!=", ZERO) if n < 0 else ops.TRUE)
            return ops.product([exponent, ops.power(base, n - 1), inner[0]]) if n else ZERO
        case App("^", (base, exponent)):
            needs.append(ops.compare(base, ">", ZERO))
            by_base = DIV(MUL(exponent, inner[0]), base)
            return MUL(term, ADD(by_base, MUL(inner[1], builtin("log")(base))) if x in exponent.free else by_base)
        case App(op, (argument,)) if op in ESTIMATES and (slope := ESTIMATES[op].slope):
            needs.append(ops.compare(argument, ">", ZERO) if op == "log" else ops.TRUE)
            return MUL(substitute(slope, {X: argument}), inner[0])
    raise Rejected(f"{term} has no known derivative")
