"""The SymPy stage: identities, by expanding a numerator to zero.

SymPy is asked for nothing else. Its `simplify` and `solveset` give wrong answers, so they are never called, and a
function that it might misread is an unknown to it.
"""

from __future__ import annotations

from typing import Any

from lakatos.domains.declarations import Function
from lakatos.language import operators as ops
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Term, Var
from lakatos.verifiers.stage import Failure, Outcome, Problem, Proof, Stage

_MAX_EXPONENT = 200


def _equalities(goal: Goal) -> list[App]:
    parts = ops.operands("and", goal.conclusion)
    found = [part for part in parts if isinstance(part, App) and part.op == "="]
    return found if len(found) == len(parts) else []


class _Translation:
    """Terms as a numerator and a denominator, which is not zero wherever the term is defined."""

    def __init__(self, goal: Goal):
        import sympy

        self.sympy, self.unknowns = sympy, dict[Term, Any]()
        self.positive = {
            h.parts[0] for h in goal.hypotheses if isinstance(h, App) and h.op == ">" and h.parts[1] is ops.ZERO
        }

    def value(self, term: Term) -> Any:
        top, bottom = self.fraction(term)
        return top / bottom

    def fraction(self, term: Term) -> tuple[Any, Any]:
        sympy, one = self.sympy, self.sympy.Integer(1)
        if term.constant is not None:
            return sympy.Rational(term.constant.numerator, term.constant.denominator), one
        match term:
            case App("+" | "-" | "*" | "/" as op, (left, right)):
                (a, b), (c, d) = self.fraction(left), self.fraction(right)
                if op in "*/":
                    return (a * c, b * d) if op == "*" else (a * d, b * c)
                return a * d + (c * b if op == "+" else -c * b), b * d
            case App("neg", (inner,)):
                top, bottom = self.fraction(inner)
                return -top, bottom
            case App("^", (base, exponent)) if isinstance(n := exponent.constant, int) and abs(n) <= _MAX_EXPONENT:
                top, bottom = self.fraction(base)
                return (top**n, bottom**n) if n >= 0 else (bottom**-n, top**-n)
            case App("^", (_, exponent)) if not exponent.free and exponent.sort.is_whole:
                pass  # SymPy would write the number out.
            case App("^", (base, exponent)) if (base.constant or 0) > 0 or base in self.positive:
                return sympy.exp(self.value(exponent) * sympy.log(self.value(base))), one
            case App("sqrt", (inner,)):
                return sympy.sqrt(self.value(inner)), one
            case App(_, args) if isinstance(term.symbol, Function) and "sympy" in term.symbol.spellings:
                function = getattr(sympy, term.symbol.spellings["sympy"])
                return function(*map(self.value, args)) if args else function, one
        if term not in self.unknowns:
            known = {"positive": True} if isinstance(term, Var) and term in self.positive else {"real": True}
            self.unknowns[term] = sympy.Symbol(f"x{len(self.unknowns)}", **known)
        return self.unknowns[term], one


def _run(problem: Problem) -> Outcome:
    if not (equalities := _equalities(problem.goal)):
        return Failure("it is no identity")
    translation = _Translation(problem.goal)
    sympy = translation.sympy
    for equality in equalities:
        top, _ = translation.fraction(ops.SUB(*equality.parts))
        if top.has(sympy.nan, sympy.zoo, sympy.oo) or sympy.expand(top.rewrite([sympy.sin, sympy.cos], sympy.exp)) != 0:
            return Failure("the sides do not expand to the same expression")
    return Proof(tool=f"SymPy {sympy.__version__}")


STAGE = Stage("sympy", _run, lambda problem: 0.5 * bool(_equalities(problem.goal)), checker="sympy", first_turn=1)
