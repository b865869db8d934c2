"""Equations that take an atom towards its normal form.

Sums, factorials, powers and recursive definitions are unfolded as far as the constant in their argument allows. After
an induction has written `n` as `m + 1`, its hypothesis and its goal are therefore polynomials in the same atoms.
"""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from lakatos.arithmetic import primes
from lakatos.arithmetic.polynomials import as_root
from lakatos.kernel.canonical import canonical, expanded
from lakatos.kernel.classical import plain
from lakatos.language import operators as ops
from lakatos.language.definitions import Definition
from lakatos.language.sorts import NAT, REAL, Sort
from lakatos.language.terms import App, Bind, Term, Var, rebuilt, substitute, subterms
from lakatos.lean.carriers import carrier, needs_field, signature_of
from lakatos.lean.proofs.forms import vector
from lakatos.lean.proofs.identities import equality
from lakatos.lean.proofs.script import OMEGA, apply

if TYPE_CHECKING:
    from lakatos.lean.proofs.facts import Facts

Equation = tuple[Term, str, Sort]
"""What the atom equals, the proof, and the type in which it is stated."""
_MOST_UNFOLDINGS = 40
_LARGEST_SPLIT_BASE = 10**6


def resolved(facts: Facts, term: Term) -> Term:
    """A whole term, multiplied out over the variables that stand for nothing else."""
    while values := {v: facts.values[v][0] for v in term.free if v in facts.values}:
        term = substitute(term, values)
    return expanded(term)


def _least(term: Term) -> Fraction | None:
    """The constant of a polynomial whose other terms cannot be negative."""
    rest = ((key, c) for key, c in vector(term).items() if key != ())
    is_bounded = all(c > 0 and isinstance(key, tuple) and all(carrier(a) is NAT for a, _ in key) for key, c in rest)
    return vector(term).get((), Fraction(0)) if is_bounded else None


def _reaches(term: Term, bound: int) -> bool:
    return (least := _least(term)) is not None and bound <= least <= _MOST_UNFOLDINGS


def _less(term: Term, amount: Term) -> Term:
    return expanded(ops.SUB(term, amount))


def equation(facts: Facts, atom: Term) -> Equation | None:
    if isinstance(atom, Var):
        return facts.values.get(atom)
    if root := as_root(atom):
        return _root(facts, atom, root[0])
    match atom:
        case App("^", (base, exponent)):
            found = _power(facts, base, exponent) if exponent.sort.is_whole else None
            return found and (*found, facts.field)
        case App("if", _):
            found = _branch(facts, atom) or _respelled(facts, atom)
        case _ if not atom.free and not needs_field(atom) and canonical(atom).constant is not None:
            found = canonical(atom), "by decide +kernel"
        case Bind():
            found = _aggregate(facts, atom)
        case App("%" | "floor" | "abs" | "min" | "max"):
            found = _respelled(facts, atom)
        case _:
            found = _call(facts, atom)
    if found is None:
        return None
    sort = max(carrier(atom), carrier(found[0]), key=lambda sort: sort.rank)
    return found[0], facts.script.have(facts.words.comparison(atom, "=", found[0], sort), found[1]), sort


def _root(facts: Facts, atom: Term, radicand: Term) -> Equation | None:
    assert isinstance(atom, App)
    wanted = as_root(facts.words.shaped(canonical(plain(atom))))
    if wanted is None or (inside := facts.normal(wanted[0])) is radicand:
        return None
    function = f"fun t : {facts.words.type_name(REAL)} => {facts.words.root(atom, 't')[0]}"
    return atom.symbol(inside, *atom.parts[1:]), apply("congrArg", function, equality(facts, radicand, inside)), REAL


def _power(facts: Facts, base: Term, exponent: Term) -> tuple[Term, str] | None:
    whole = resolved(facts, exponent)
    if (least := _least(whole)) is None:
        return None

    def natural(term: Term) -> str:
        return facts.words.argument(term, NAT)

    if exponent.sort is not NAT:
        if least >= 0:
            return ops.POW(base, whole), apply("power_of_int", "_", natural(whole), OMEGA)
        more, less = _less(whole, ops.number(least)), ops.number(-least)
        proof = apply("power_of_less", facts.divisor(base), natural(more), natural(less), OMEGA)
        return ops.DIV(ops.POW(base, more), ops.POW(base, less)), proof
    key = next((key for key in vector(whole) if isinstance(key, tuple) and key), None)
    first = ops.product(ops.power(*factor) for factor in key) if key else whole
    if first is not exponent and least >= 0 and max(vector(whole).values(), default=0) <= _MOST_UNFOLDINGS:
        rest = _less(whole, first)
        proof = apply("power_split", "_", natural(first), natural(rest), OMEGA)
        return ops.MUL(ops.POW(base, first), ops.POW(base, rest)), proof
    return _base(facts, base, exponent)


def _base(facts: Facts, base: Term, exponent: Term) -> tuple[Term, str] | None:
    """A number's power is a product of powers of primes, and any other base is multiplied out."""
    if base is ops.ONE:
        return base, "power_of_one _"
    wanted, value = expanded(facts.normal(base)), base.constant
    if wanted is not base:
        return ops.POW(wanted, exponent), apply("congrArg", "· ^ _", equality(facts, base, wanted))
    if isinstance(value, Fraction):
        top, bottom = ops.number(value.numerator), ops.number(value.denominator)
        proof = apply("power_of_quotient", "_", "_", "_", facts.divisor(bottom), "rfl")
        return ops.DIV(ops.POW(top, exponent), ops.POW(bottom, exponent)), proof
    if value and 1 < abs(value) <= _LARGEST_SPLIT_BASE:
        factor = -1 if value < 0 else primes.factorisation(value)[0][0]
        if factor != value:
            powers = (ops.POW(ops.number(part), exponent) for part in (factor, value // factor))
            return ops.MUL(*powers), "power_of_product _ _ _ (by ring_identity)"
    return None


def _call(facts: Facts, atom: Term) -> tuple[Term, str] | None:
    assert isinstance(atom, App)
    wanted = rebuilt(atom, lambda argument: resolved(facts, argument) if carrier(argument).is_whole else argument)
    if wanted is not atom:
        return wanted, "by congr 1 <;> omega"
    if isinstance(atom.symbol, Definition):
        return _recursion(facts, atom, atom.symbol)
    if not (atom.parts and _reaches(n := atom.parts[0], 1)):
        return None
    before = _less(n, ops.ONE)
    if atom.op == "factorial":
        return ops.MUL(ops.ADD(before, ops.ONE), atom.symbol(before)), "factorial_step (by omega)"
    if atom.op == "harmonic":
        last = facts.name(before, NAT)
        return ops.ADD(atom.symbol(last), ops.DIV(ops.ONE, ops.ADD(last, ops.ONE))), "harmonic_step (by omega)"
    if atom.op == "fibonacci" and _reaches(n, 2):
        return ops.ADD(atom.symbol(before), atom.symbol(_less(before, ops.ONE))), "fibonacci_step (by omega)"
    return None


def _truth(facts: Facts, condition: Term) -> bool | None:
    """Of a comparison of whole numbers that their constants decide."""
    match condition:
        case App("and" | "or" as op, parts):
            verdicts, decisive = {_truth(facts, part) for part in parts}, op == "or"
            return decisive if decisive in verdicts else None if None in verdicts else not decisive
        case App(op, (left, right)) if op in ops.COMPARE and carrier(ops.SUB(left, right)).is_whole:
            for way, gap in ((1, ops.SUB(left, right)), (-1, ops.SUB(right, left))):
                gap = resolved(facts, gap)
                if (least := _least(gap)) is not None:
                    values = (
                        [least]
                        if gap.constant is not None
                        else [least, max(least, Fraction(0)), max(least, Fraction(1))]
                    )
                    if len(found := {bool(ops.COMPARE[op](way * value, 0)) for value in values}) == 1:
                        return found.pop()
    return None


def _branch(facts: Facts, atom: Term) -> tuple[Term, str] | None:
    if (truth := _truth(facts, atom.parts[0])) is None:
        return None
    chosen = atom.parts[1 if truth else 2]
    return chosen, "if_pos (by omega)" if truth else "if_neg (by omega)"


def _recursion(facts: Facts, atom: Term, definition: Definition) -> tuple[Term, str] | None:
    parameters = signature_of(definition)[0]
    body = facts.words.shaped(definition.unfolded(atom.parts))
    conditions = (part.parts[0] for part in subterms(body) if isinstance(part, App) and part.op == "if")
    falling = atom.parts[parameters.index(definition.whole_parameter)]
    if not _reaches(falling, definition.base or 0) or any(_truth(facts, condition) is None for condition in conditions):
        return None
    names = tuple(facts.name(argument, parameter.sort) for argument, parameter in zip(atom.parts, parameters))
    spelled = (facts.words.leaf(name)[0] for name in names)
    step = apply(f"{facts.words.definition_name(definition)}_eq", *spelled, *[OMEGA] * bool(definition.base))
    return facts.words.shaped(definition.unfolded(names)), f"Eq.trans (by congr 1 <;> omega) ({step})"


def _respelled(facts: Facts, atom: Term) -> tuple[Term, str] | None:
    values = {v: resolved(facts, v) for v in atom.free if v in facts.values}
    wanted = facts.words.shaped(canonical(plain(substitute(atom, values))))
    return None if wanted is atom else (wanted, "by grind")


def _aggregate(facts: Facts, atom: Bind) -> tuple[Term, str] | None:
    if atom.kind not in ("sum", "prod") or atom.guard or not (isinstance(atom.domain, App) and atom.domain.op == ".."):
        return None
    if not all(carrier(end).is_whole for end in atom.domain.parts):
        return None
    (index,), (low, high) = atom.variables, (resolved(facts, end) for end in atom.domain.parts)

    def up_to(end: Term) -> Term:
        return Bind.of(atom.kind, (index,), ops.RANGE(low, end), atom.body)

    length = _less(high, low)
    if length.constant is not None and length.constant < 0:
        return ops.ZERO if atom.kind == "sum" else ops.ONE, facts.words.emptying(atom)
    if _reaches(length, 0):
        last = facts.name(high, index.sort)
        shorter = Bind.of(atom.kind, (index,), ops.RANGE(atom.domain.parts[0], _less(high, ops.ONE)), atom.body)
        join = ops.ADD if atom.kind == "sum" else ops.MUL
        return join(shorter, substitute(atom.body, {index: last})), facts.words.peeling(atom, last)
    return None if up_to(high) is atom else (up_to(high), "by congr 2 <;> omega")
