"""Proofs by listing: the points of a finite box, or the residues of a statement that repeats."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from flint import fmpq_poly

from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import Ring, to_fraction
from lakatos.kernel.rules.boxes import BY_POINTS
from lakatos.language import operators as ops
from lakatos.language.sorts import INT, NAT, Sort
from lakatos.language.terms import App, Term, Var, rebuilt, substitute
from lakatos.lean.carriers import carrier, needs_field
from lakatos.lean.proofs.facts import is_linear
from lakatos.lean.proofs.forms import vector
from lakatos.lean.proofs.scope import Scope, sort_of
from lakatos.lean.proofs.script import OMEGA, apply
from lakatos.lean.proofs.signed import Sign
from lakatos.provers.assistants import Stuck

_MOST_POINTS = 200_000
_MOST_CASES = 6


def bounds(scope: Scope, variable: Var) -> tuple[float, float]:
    """What the facts about a whole variable alone say."""
    low, high, key = 0 if variable.sort is NAT else -math.inf, math.inf, ((variable, 1),)
    excluded = set()
    for fact in scope.usable:
        found = vector(fact.signed.term)
        if fact.signed.proof in scope.linear and found.keys() - {()} == {key}:
            edge, sign = -found.get((), Fraction(0)) / found[key], fact.signed.sign
            if sign is Sign.NONZERO:
                excluded.add(edge)
                continue
            low = max(low, math.ceil(edge)) if sign is Sign.ZERO or found[key] > 0 else low
            high = min(high, math.floor(edge)) if sign is Sign.ZERO or found[key] < 0 else high
    while low in excluded:
        low += 1
    return low, high


def _listed(scope: Scope, formulas: Sequence[tuple[Term, str]], box: Mapping[Var, tuple[int, int]]) -> str:
    """Has Lean's kernel try every point."""
    if math.prod(high - low + 1 for low, high in box.values()) > _MOST_POINTS:
        raise Stuck
    binders, arguments = [], []
    for variable, (low, high) in box.items():
        name, count = scope.words.leaf(variable)[0], max(high - low + 1, 0)
        if variable.sort is NAT:
            binders.append(f"∀ {name} ∈ List.range' {low} {count}, ")
            arguments += [name, "List.mem_range'_1.mpr (by omega)"]
        else:
            binders.append(f"∀ {name} ∈ (List.range {count}).map (fun i : Nat => (i : Int) + {low}), ")
            arguments += [name, f"List.mem_map.mpr ⟨({name} - {low}).toNat, List.mem_range.mpr (by omega), by omega⟩"]
    claims = "".join(f"({scope.words.formula(formula)}) → " for formula, _ in formulas)
    table = scope.script.have(f"{''.join(binders)}{claims}False", "by decide +kernel")
    return f"exact {apply(table, *arguments, *(name for _, name in formulas))}"


def by_points(scope: Scope) -> str:
    variables = sorted({v for formula, _ in scope.supposed for v in formula.free}, key=str)
    ranges = {v: bounds(scope, v) for v in variables if v.sort.is_whole and v not in scope.values}
    box = {v: (int(low), int(high)) for v, (low, high) in ranges.items() if high - low < math.inf}
    formulas = [formula for formula, _ in scope.supposed]
    if formulas and len(box) == len(variables) and not needs_field(*formulas):
        return _listed(scope, scope.supposed, box)
    for variable, (low, high) in box.items():
        if high - low < _MOST_CASES:
            return _by_values(scope, variable, low, high)
    raise Stuck


def _by_values(scope: Scope, variable: Var, low: int, high: int) -> str:
    """Beside a variable that cannot be listed, each value is a case of its own."""
    equal = ops.RELATIONS["="](variable, ops.number(low))

    def at_low(case: Scope) -> str:
        case.define(variable, ops.number(low), case.script.have(case.words.formula(equal), OMEGA, is_kept=True))
        with suppress(Stuck):
            return case.close()
        return by_points(case)

    if low >= high:
        return at_low(scope)
    return scope.by_cases(scope.either(equal), at_low, lambda case: _by_values(case, variable, low + 1, high))


def by_boxes(scope: Scope, variables: Sequence[Var], tree: Any) -> str:
    if tree != BY_POINTS:
        with suppress(Stuck):
            return scope.close()
    with suppress(Stuck):
        return by_points(scope)
    if isinstance(tree, str):
        raise Stuck
    place, cut, *halves = tree
    at = Fraction(cut) // 1 if variables[place].sort.is_whole else Fraction(cut)
    endings = (partial(by_boxes, variables=variables, tree=half) for half in halves)
    return scope.by_cases(scope.either(ops.RELATIONS["<="](variables[place], ops.number(at))), *endings)


class _Congruences:
    """Proofs that terms are the same at the variables and at their residues, and the periods that those need."""

    def __init__(self, scope: Scope, residues: Mapping[Var, Var]):
        self.scope, self.residues = scope, residues
        self.periods, self.lead_in = dict.fromkeys(residues, 1), 0
        self.equations: dict[Term, str] = {}

    def of_value(self, term: Term) -> None:
        match term:
            case _ if not term.free or term in self.equations:
                return
            case App("%", (dividend, modulus)) if isinstance(modulus.constant, int) and modulus.constant > 0:
                self.equations[term] = self.modulo(dividend, modulus.constant, carrier(term))
            case App("gcd", (a, b)):
                self.equations[term] = self._gcd(a, b)
            case App(_, parts):
                for part in parts:
                    self.of_value(part)
            case _:
                raise Stuck

    def _need(self, term: Term, period: int) -> None:
        for variable in term.free:
            self.periods[variable] = math.lcm(self.periods[variable], period)

    def modulo(self, term: Term, modulus: int, sort: Sort) -> str:
        check_time()
        word = f"{sort.name.lower()}_mod"
        match term:
            case _ if not term.free:
                return "rfl"
            case App("+" | "-" | "*" | "neg" as op, parts):
                name = {"+": "add", "-": "sub", "*": "mul"}.get(op, op)
                return apply(f"{word}_{name}", *(self.modulo(part, modulus, sort) for part in parts))
            case App("^", (base, exponent)) if not exponent.free:
                return apply(f"{word}_pow", self.modulo(base, modulus, sort))
            case App("^", (base, exponent)) if isinstance(base.constant, int) and is_linear(exponent):
                start, period = _cycle(base.constant, modulus)
                self._need(exponent, period)
                self.lead_in = max(self.lead_in, start)
                return apply(f"{word}_period", str(start), str(period), "by decide +kernel", OMEGA)
            case Var():
                self._need(term, modulus)
                return OMEGA
        self.of_value(term)
        return "by simp only [*]"

    def _gcd(self, a: Term, b: Term) -> str:
        ring = Ring([a, b])
        if len(ring.atoms) != 1 or not isinstance(variable := ring.atoms[0], Var):
            raise Stuck
        layers = (ring.in_powers_of(ring.fraction(term)[0], variable) for term in (a, b))
        f, g = (fmpq_poly([layer[(0,)] for layer in found]) for found in layers)
        common, u, v = f.xgcd(g)
        if common != 1:
            raise Stuck
        modulus = math.lcm(int(u.denom()), int(v.denom()))
        weights = [
            ops.combination(
                (to_fraction(c * modulus), ops.power(variable, i) if i else ops.ONE) for i, c in enumerate(w)
            )
            for w in (u.coeffs(), v.coeffs())
        ]
        weights += [substitute(weight, self.residues) for weight in weights]
        spelled = (self.scope.words.argument(weight, INT) for weight in weights)
        proofs = (self.modulo(term, modulus, INT) for term in (a, b))
        return apply("gcd_of_mod", str(modulus), *spelled, *proofs, "by ring_identity", "by ring_identity")


def _cycle(base: int, modulus: int) -> tuple[int, int]:
    """Where the powers begin to repeat, and their period."""
    seen: dict[int, int] = {}
    value = 1 % modulus
    while value not in seen:
        check_time()
        seen[value], value = len(seen), value * base % modulus
    return seen[value], len(seen) - seen[value]


def _periodic(scope: Scope, residues: Mapping[Var, Var], moduli: Sequence[int]) -> list[tuple[Term, str]]:
    """What is supposed, and its equations modulo the numbers that the certificate takes them by."""
    found = list(scope.supposed)
    for formula, _ in scope.supposed:
        if (
            isinstance(formula, App)
            and formula.op == "="
            and formula.free <= residues.keys()
            and sort_of(formula).is_whole
        ):
            with suppress(Stuck):
                _Congruences(scope, residues).of_value(formula)
                continue
            for modulus in map(ops.number, moduli):
                reduced = rebuilt(formula, lambda side: ops.MOD(side, modulus))  # noqa: B023
                found.append((reduced, scope.script.have(scope.words.formula(reduced), OMEGA)))
    return found


def by_residues(scope: Scope, moduli: Sequence[int]) -> str:
    variables = sorted({v for formula, _ in scope.supposed for v in formula.free if v.sort.is_whole}, key=str)
    residues = {v: scope.new_variable("r", v.sort) for v in variables}
    congruences, formulas = _Congruences(scope, residues), []
    for formula, name in _periodic(scope, residues, moduli):
        if formula.free <= residues.keys():
            with suppress(Stuck):
                _Congruences(scope, residues).of_value(formula)
                congruences.of_value(formula)
                formulas.append((formula, name))
    box = {}
    for variable, residue in residues.items():
        x, r, period = scope.words.leaf(variable)[0], scope.words.leaf(residue)[0], congruences.periods[variable]
        low = bounds(scope, variable)[0]
        if low == -math.inf:
            box[residue] = 0, period - 1
            claim, witness = f"0 ≤ {r} ∧ {r} < {period} ∧ {x} % {period} = {r}", f"{x} % {period}, by omega"
        else:
            start = max(int(low), congruences.lead_in)
            box[residue] = int(low), start + period - 1
            claim = f"{int(low)} ≤ {r} ∧ {r} < {start + period} ∧ {x} % {period} = {r} % {period}"
            inside = f"({x} - {start}) % {period} + {start}" if start else f"{x} % {period}"
            witness = f"{inside}, by omega"
            if start > low:
                claim += f" ∧ ({r} = {x} ∨ {start} ≤ {x} ∧ {start} ≤ {r})"
                witness = f"if {x} < {start} then {x} else {inside}, by split <;> omega"
        scope.obtain(residue, scope.script.name(), claim, witness)
    equations = []
    for term, proof in congruences.equations.items():
        equal = scope.words.comparison(term, "=", substitute(term, residues), carrier(term))
        equations.append(scope.script.have(equal, proof, is_kept=True))
    moved = [
        (substitute(formula, residues), f"by simpa only [{', '.join(f'← {e}' for e in equations)}] using {name}")
        for formula, name in formulas
    ]
    if not (moved and equations):
        raise Stuck
    return _listed(scope, moved, box)
