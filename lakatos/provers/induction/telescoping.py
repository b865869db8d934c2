"""Sums whose summand changes with the upper end, such as those of binomial coefficients.

Gosper's algorithm finds a potential whose differences are the summand for n less a multiple of that for n - 1, as in
the method of Wilf and Zeilberger. SymPy only proposes it; the kernel checks each difference.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from lakatos.arithmetic.polynomials import Ring
from lakatos.kernel.canonical import canonical
from lakatos.kernel.certificates import telescoping
from lakatos.kernel.context import Rejected
from lakatos.language import operators as ops
from lakatos.language.sorts import INT
from lakatos.language.terms import App, Bind, Term, Var, fresh, substitute, subterms
from lakatos.provers.draft import Draft, written
from lakatos.provers.induction.recurrences import shifted
from lakatos.provers.induction.steps import finish
from lakatos.provers.inequalities.targets import factored


def moving_sums(formula: Term, n: Var) -> list[Bind]:
    sums = (part for part in subterms(formula) if isinstance(part, Bind) and part.kind == "sum" and not part.guard)
    return [
        part
        for part in sums
        if n in part.body.free and isinstance(part.domain, App) and part.domain.op == ".." and part.free <= formula.free
    ]


def _to_sympy(term: Term, symbols: dict[Var, Any]) -> Any:
    import sympy

    if term.constant is not None:
        return sympy.Rational(term.constant.numerator, term.constant.denominator)
    if isinstance(term, Var):
        return symbols.setdefault(term, sympy.Symbol(f"x{len(symbols)}", integer=term.sort.is_whole or None))
    rules = {"+": sympy.Add, "*": sympy.Mul, "^": sympy.Pow, "binomial": sympy.binomial, "factorial": sympy.factorial}
    rules |= {"-": lambda a, b: a - b, "/": lambda a, b: a / b, "neg": lambda a: -a}
    if not (isinstance(term, App) and term.op in rules):
        raise Rejected("the summand is not hypergeometric")
    return rules[term.op](*(_to_sympy(part, symbols) for part in term.parts))


def _from_sympy(value: Any, symbols: dict[Var, Any]) -> Term:
    import sympy

    ring = Ring(symbols)
    try:
        parts = [sympy.Poly(part, *symbols.values(), domain="QQ") for part in sympy.fraction(sympy.cancel(value))]
    except sympy.polys.polyerrors.BasePolynomialError:
        raise Rejected("a ratio is not a rational function") from None
    return factored(ring, *(sum(ring.context.term(c.p, m) / c.q for m, c in part.terms()) for part in parts))


def by_telescoping(draft: Draft, n: Var) -> None:
    """For a step of induction in which the goal equates one such sum with a closed form."""
    import sympy
    from sympy.concrete.gosper import gosper_term

    literal = ops.operands("and", draft.supposed)[-1]
    if len(sums := moving_sums(literal, n)) != 1 or sums[0] not in literal.parts:
        raise Rejected("the goal is not the value of one sum")
    total, k, symbols = sums[0], fresh("j", INT, set(draft.context.variables)), dict[Var, Any]()
    body = substitute(total.body, {total.variables[0]: k})
    before = {n: shifted(n, -1)}
    value, now, earlier = (
        _to_sympy(term, symbols) for term in (literal.parts[literal.parts[0] is total], body, substitute(body, before))
    )
    size, index = _to_sympy(n, symbols), _to_sympy(k, symbols)
    ratio = sympy.combsimp(value / value.subs(size, size - 1)) if value else sympy.Integer(0)
    rest = sympy.factor(1 - ratio * sympy.combsimp(earlier / now))
    factor = gosper_term(rest * now, index) if rest else sympy.Integer(0)
    if factor is None:
        raise Rejected("the difference does not telescope")
    smaller = canonical(substitute(total, before))
    assert isinstance(smaller, Bind) and smaller.domain is not None
    shorter = Bind.of("sum", total.variables, smaller.domain, total.body)
    weighted = [(ops.ONE, shorter), (ops.NEG(_from_sympy(ratio, symbols)), smaller)]
    step = written(
        {
            "rule": "telescope",
            "index": k,
            "sums": weighted,
            "potential": ops.MUL(_from_sympy(factor * rest, symbols), body),
        }
    )
    _, members, termwise, _ = telescoping(draft.context, step)
    steps = draft.subproof(termwise, partial(finish, with_solver=False), new=k, given=members)
    if steps is not None:
        draft.step(**step, steps=steps)
        finish(draft, False)
