"""Statements about remainders: a case for each residue of a variable, or induction by the period of its powers."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lakatos.kernel.certificates import INDUCTION_HYPOTHESIS
from lakatos.language import operators as ops
from lakatos.language.sorts import NAT
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Term, Var, fresh, subterms
from lakatos.mizar.notation import DIV, MOD
from lakatos.mizar.proofs.algebra import EQUALS
from lakatos.mizar.proofs.closing import close
from lakatos.mizar.proofs.context import Context
from lakatos.mizar.proofs.steps import Block, Step
from lakatos.provers.assistants import moduli_in

_MOST_CASES = 128
_LONGEST_PERIOD = 48


def by_residues(context: Context, formulas: Sequence[Term]) -> Step | None:
    modulus = math.lcm(*moduli_in(formulas))
    variables = sorted({v for formula in formulas for v in formula.free}, key=str)
    variables = [variable for variable in variables if variable.sort.is_whole and variable not in context.values]
    return _each(context, variables, modulus) if 1 < modulus ** len(variables) <= _MOST_CASES else None


def _each(context: Context, variables: Sequence[Var], modulus: int) -> Step | None:
    if not variables or context.glance():
        return close(context)
    variable, block, n = variables[0], context.block, ops.number(modulus)
    whole = fresh("q", variable.sort, context.taken)
    named = context.consider(whole, EQUALS(whole, DIV(variable, n)))
    rest = MOD(variable, n)
    split = block.have(EQUALS(variable, ops.ADD(ops.MUL(whole, n), rest)), named, "INT_1:59")
    least = block.have(ops.RELATIONS[">="](rest, ops.ZERO), "INT_1:57")
    for residue in map(ops.number, range(modulus)):
        inner = context.inner(Block())
        given = inner.block.say("assume", EQUALS(rest, residue))
        value = ops.ADD(ops.MUL(whole, n), residue)
        inner.replace(variable, value, inner.block.have(EQUALS(variable, value), split, given))
        if not (end := _each(inner, variables[1:], modulus)):
            return None
        inner.conclude(end)
        excluded = block.add(Step(ops.RELATIONS["!="](rest, residue), proof=inner.block))
        above = block.have(ops.RELATIONS[">"](rest, residue), least, excluded, "XXREAL_0:1")
        least = block.have(ops.RELATIONS[">="](rest, ops.ADD(residue, ops.ONE)), above, "INT_1:7")
    return block.have(ops.FALSE, least, "INT_1:58")


def by_periods(
    hints: Sequence[Mapping[str, Any]], goal: Goal, read: Callable[[str], Term]
) -> list[Mapping[str, Any]] | None:
    """The hints for an induction that goes back by a whole period, if the certificate lists powers modulo a number."""
    if len(hints) != 1 or hints[0]["rule"] != "residues":
        return None
    formulas = list(map(read, hints[0]["formulas"]))
    powers = [part for part in subterms(*formulas) if isinstance(part, App) and part.op == "^" and part.parts[1].free]
    bases, exponents = ({power.parts[side] for power in powers} for side in (0, 1))
    n = exponents.pop() if len(exponents) == 1 else None
    if not (isinstance(n, Var) and n.sort is NAT and all(isinstance(base.constant, int) for base in bases)):
        return None
    modulus, values = math.lcm(*moduli_in(formulas)), [int(base.constant or 0) for base in bases]
    edges = [part.constant for hypothesis in goal.hypotheses for part in hypothesis.parts if part.constant is not None]
    start = max([modulus.bit_length() - 1, *(math.floor(edge) + 1 for edge in edges)])
    is_bare = any(n in part.parts for part in subterms(*formulas) if part not in powers)
    for period in range(modulus if is_bare else 1, _LONGEST_PERIOD + 1, modulus if is_bare else 1):
        if all(pow(value, start + period, modulus) == pow(value, start, modulus) for value in values):
            back = [f"{variable} - {period}" if variable is n else str(variable) for variable in goal.variables]
            return [
                {"rule": "induction", "variable": n.name},
                {"rule": "have", "formula": f"{n} >= {start + period}", "steps": []},
                {"rule": "use", "fact": INDUCTION_HYPOTHESIS, "values": back},
            ]
    return None
