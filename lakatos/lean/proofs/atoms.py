"""What is known about an atom from its shape alone."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from lakatos.arithmetic.polynomials import as_root
from lakatos.language import operators as ops
from lakatos.language.sorts import NAT
from lakatos.language.terms import App, Term, Var
from lakatos.lean.carriers import carrier
from lakatos.lean.proofs.identities import Zero
from lakatos.lean.proofs.script import apply
from lakatos.lean.proofs.signed import Sign
from lakatos.lean.translation import root_name
from lakatos.provers.assistants import Stuck

if TYPE_CHECKING:
    from lakatos.lean.proofs.facts import Facts

_ROOT_DIGITS = 6


def introduce(facts: Facts, atom: Term) -> Zero | None:
    """Adds its facts, and gives the equation that lowers its powers. Raises `Stuck` if more may be known later."""
    if root := as_root(atom):
        return _root(facts, atom, *root)
    match atom:
        case App("^", (base, exponent)):
            return _power(facts, atom, base, facts.words.argument(exponent, NAT)) if exponent.sort is NAT else None
        case App("factorial"):
            facts.add(*facts.in_field(ops.ONE, "<=", atom, "factorial_bound _", NAT))
        case App("%", (_, modulus)) if isinstance(modulus.constant, int) and modulus.constant > 0:
            for left, op, right in ((ops.ZERO, "<=", atom), (atom, "<", modulus)):
                bound = f"show {facts.words.comparison(left, op, right, carrier(atom))} by omega"
                facts.add(*facts.in_field(left, op, right, bound, carrier(atom)))
        case _ if carrier(atom) is NAT:
            name = facts.state(atom, Sign.NONNEGATIVE, "natCast_nonneg _")
            facts.linear |= {name} if isinstance(atom, Var) else set()
    return None


def _power(facts: Facts, atom: Term, base: Term, exponent: str) -> Zero | None:
    if base.constant == -1:
        square = ops.SUB(ops.MUL(atom, atom), ops.ONE)
        return Zero(square, facts.state(square, Sign.ZERO, f"sub_eq_zero_of_eq (power_of_minus_one {exponent})"), atom)
    with suppress(Stuck):
        excess = facts.show(ops.SUB(base, ops.ONE), Sign.NONNEGATIVE)
        facts.state(ops.SUB(atom, ops.ONE), Sign.NONNEGATIVE, apply("one_le_power", excess, exponent))
    for sign in (Sign.POSITIVE, Sign.NONNEGATIVE):
        with suppress(Stuck):
            facts.state(atom, sign, apply(f"pow_{sign.value}", facts.show(base, sign), exponent))
            return None
    facts.state(atom, Sign.NONZERO, apply("pow_ne_zero", exponent, facts.show(base, Sign.NONZERO)))
    return None


def _root(facts: Facts, atom: Term, radicand: Term, degree: int) -> Zero:
    spec, equation = facts.words.root_spec(atom), ops.SUB(ops.power(atom, degree), radicand)
    if root_name(atom) == "cbrt":
        zero = Zero(equation, facts.state(equation, Sign.ZERO, f"sub_eq_zero_of_eq ({spec} _)"), atom)
        with suppress(Stuck):
            facts.state(atom, Sign.POSITIVE, f"cube_root_pos ({spec} _) {facts.show(radicand, Sign.POSITIVE)}")
        return zero
    spec = f"({spec} _ {facts.show(radicand, Sign.NONNEGATIVE)})"
    weak = facts.state(atom, Sign.NONNEGATIVE, f"{spec}.1")
    with suppress(Stuck):
        facts.state(atom, Sign.POSITIVE, f"root_pos {spec} {facts.show(radicand, Sign.POSITIVE)}")
    facts.met[atom] = zero = Zero(equation, facts.state(equation, Sign.ZERO, f"sub_eq_zero_of_eq {spec}.2"), atom)
    if radicand.constant:
        _enclose(facts, atom, degree, weak, zero)
    return zero


def _enclose(facts: Facts, atom: Term, degree: int, weak: str, zero: Zero) -> None:
    """Puts the root of a number between two close fractions."""
    value = Fraction(zero.term.parts[1].constant or 0)
    middle = round(float(value) ** (1 / degree) * 10**_ROOT_DIGITS)
    low, high = (ops.number(Fraction(middle + step, 10**_ROOT_DIGITS)) for step in (-1, 1))
    for less, more, sign in ((low, atom, weak), (atom, high, facts.show(high, Sign.NONNEGATIVE))):
        gap = (value - (low.constant or 0) ** degree) if less is low else (high.constant or 0) ** degree - value
        if gap > 0 and (found := facts.signs.best(ops.number(gap))):
            powers = facts.stated(ops.SUB(ops.power(more, degree), ops.power(less, degree)), found, Sign.POSITIVE)
            facts.state(ops.SUB(more, less), Sign.POSITIVE, apply("lt_of_power_lt", str(degree), sign, powers))
