"""What a proof knows about the signs of terms, all read in one ordered field."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, Self

from lakatos.arithmetic.limits import Undecided
from lakatos.arithmetic.polynomials import atoms_of, divisors_in, is_arithmetic
from lakatos.language import operators as ops
from lakatos.language.sorts import INT, NAT, Sort, widest
from lakatos.language.terms import App, Term, Var, rebuilt
from lakatos.lean.carriers import carrier
from lakatos.lean.names import OURS
from lakatos.lean.proofs import atoms, rewriting
from lakatos.lean.proofs.forms import direction, vector
from lakatos.lean.proofs.identities import ALGEBRA, Zero, equality
from lakatos.lean.proofs.script import Script, apply
from lakatos.lean.proofs.signed import Sign, Signed
from lakatos.lean.proofs.signs import Signs
from lakatos.lean.translation import Words
from lakatos.provers.assistants import Stuck

_DIFFERENCES = {
    "<": (Sign.POSITIVE, "sub_pos_of_lt", "lt"),
    "<=": (Sign.NONNEGATIVE, "sub_nonneg_of_le", "le"),
    "=": (Sign.ZERO, "sub_eq_zero_of_eq", "eq"),
    "!=": (Sign.NONZERO, "sub_ne_zero_of_ne", "ne"),
}


class Fact(NamedTuple):
    signed: Signed
    """The term as Lean has it."""
    value: Term
    """Its normal form."""


class Rule(NamedTuple):
    replacement: Term
    zero: Zero


def oriented(left: Term, op: str, right: Term) -> tuple[Term, str, Term]:
    return (right, ops.MIRRORED[op], left) if op in (">", ">=") else (left, op, right)


def difference(left: Term, op: str, right: Term) -> tuple[Term, Sign]:
    """The term whose sign an oriented comparison gives."""
    more, less = (right, left) if op in ("<", "<=") else (left, right)
    return more if less is ops.ZERO else ops.SUB(more, less), _DIFFERENCES[op][0]


def is_linear(term: Term) -> bool:
    """Whether `omega` reads all of it."""
    return carrier(term).is_whole and all(
        isinstance(key, tuple) and sum(e for _, e in key) <= 1 and all(isinstance(atom, Var) for atom, _ in key)
        for key in vector(term)
    )


class Facts:
    def __init__(self, words: Words, field: Sort, script: Script):
        self.words, self.field, self.script = words, field, script
        self.usable: list[Fact] = []
        self.by_direction: dict[Hashable, tuple[Signed, ...]] = {}
        self.waiting: list[Signed] = []
        """Facts with a divisor that is not yet known to differ from zero."""
        self.nonzero: dict[Term, str] = {}
        self.linear: set[str] = set()
        """The names of the facts that `omega` knows too."""
        self.values: dict[Var, tuple[Term, str, Sort]] = {}
        """Variables that stand for terms, each with the name and the type of its equation."""
        self.abbreviations: dict[Term, Var] = {}
        self.rules: dict[Term, Rule | None] = {}
        self.met: dict[Term, Zero | None] = {}
        """The atoms whose own facts are in, with the equation of a root or an abbreviation."""
        self.signs = Signs(self)

    def inner(self) -> Self:
        other = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict | set):
                setattr(other, name, value.copy())
        other.script, other.signs = self.script.inner(), Signs(other)
        return other

    def text(self, term: Term) -> str:
        return self.words.number(term, self.field)[0]

    def applied(self, head: str, variables: Sequence[Var], proofs: Sequence[str]) -> str:
        return " ".join([head, *(self.words.leaf(variable)[0] for variable in variables), *proofs])

    def new_variable(self, letter: str, sort: Sort) -> Var:
        return Var.of(OURS + self.script.name(letter), sort)

    def have(self, term: Term, sign: Sign, proof: str) -> str:
        return self.script.have(self.words.comparison(*sign.of(term), self.field), proof)

    def add(self, term: Term, sign: Sign, name: str) -> None:
        waiting, self.waiting = [Signed(Fraction(1), term, sign, name), *self.waiting], []
        for fact in waiting:
            try:
                for divisor in divisors_in(fact.term):
                    self.divisor(divisor)
                self._file(fact)
            except (Stuck, Undecided):
                self.waiting.append(fact)
        match term:
            case App("*", (a, b)) if sign in (Sign.POSITIVE, Sign.NONZERO):
                product = Signed(Fraction(1), term, sign, name).weakened(Sign.NONZERO).proof
                for factor, side in ((a, "left"), (b, "right")):
                    self.state(factor, Sign.NONZERO, apply(f"{side}_ne_zero_of_mul", product))

    def state(self, term: Term, sign: Sign, proof: str) -> str:
        self.add(term, sign, name := self.have(term, sign, proof))
        return name

    def _file(self, fact: Signed) -> None:
        value = self.normal(fact.term)
        scale, key = direction(value)
        self.usable.append(Fact(fact, value))
        self.by_direction[key] = (*self.by_direction.get(key, ()), fact.scaled(1 / scale))
        self.signs = Signs(self)

    def in_field(self, left: Term, op: str, right: Term, proof: str, sort: Sort) -> tuple[Term, Sign, str]:
        """A comparison in any type, as the sign of a term in the field."""
        left, op, right = oriented(left, op, right)
        (term, sign), (_, lemma, word) = difference(left, op, right), _DIFFERENCES[op]
        if sort is self.field:
            proof = proof if sign.of(term) == (left, op, right) else apply(lemma, proof)
            return term, sign, proof if proof.isalnum() else self.have(term, sign, proof)
        if not sort.is_whole:
            raise Stuck
        term, sign = (ops.SUB(term, ops.ONE), Sign.NONNEGATIVE) if op == "<" else (term, sign)
        cast = apply(f"{'nat' if sort is NAT else 'int'}_{word}", proof)
        name = self.have(term, sign, apply(f"{sign.value}_of_eq", cast, ALGEBRA if sort is NAT else "by cast_identity"))
        self.linear |= {name} if is_linear(term) else set()
        return term, sign, name

    def name(self, value: Term, sort: Sort) -> Var:
        """A variable for the value: Lean's instance of a formula at a variable is the one that we print."""
        value = rewriting.resolved(self, value) if sort.is_whole else value
        named = (v for v, (term, *_) in self.values.items() if term is value)
        for candidate in (value, *named):
            if isinstance(candidate, Var) and candidate.sort is sort:
                return candidate
        if sort is NAT and carrier(value) is not NAT:
            self.show(value, Sign.NONNEGATIVE)
        variable, name = self.new_variable("m" if sort.is_whole else "x", sort), self.script.name()
        wide = widest(sort, carrier(value))
        witness = "_, rfl" if wide is sort else f"{self.words.argument(value, sort)}, by omega"
        self.obtain(variable, name, self.words.comparison(variable, "=", value, wide), witness)
        self.values[variable] = value, name, wide
        return variable

    def obtain(self, variable: Var, name: str, formula: str, witness: str) -> None:
        spelled, kind = self.words.leaf(variable)[0], self.words.type_name(variable.sort)
        self.script.tactic(f"obtain ⟨{spelled}, {name}⟩ : ∃ {spelled} : {kind}, {formula} := ⟨{witness}⟩")

    def define(self, variable: Var, value: Term, name: str) -> None:
        """From now on a whole variable is read as the value, which it is known to equal."""
        self.values[variable] = value, name, widest(variable.sort, carrier(value))
        assert self.values[variable][2].within(INT)
        self.rules = {}
        self._file_again()

    def abbreviate(self, term: Term) -> None:
        """From now on the term is one atom, which identities multiply out only as far as they must."""
        found, variable, name = self.signs.best(term), self.new_variable("x", self.field), self.script.name()
        gap = ops.SUB(variable, term)
        self.obtain(variable, name, self.words.comparison(gap, "=", ops.ZERO, self.field), "_, sub_eq_zero_of_eq rfl")
        self.met[variable] = Zero(gap, name, variable)
        if found and found.scale > 0:
            self.add(variable, found.sign, self.stated(variable, found, found.sign))
        self.abbreviations[term] = variable
        self._file_again()

    def _file_again(self) -> None:
        facts = [fact.signed for fact in self.usable]
        self.usable, self.by_direction = [], {}
        for fact in facts:
            with suppress(Stuck):
                self._file(fact)

    def rule(self, atom: Term) -> Rule | None:
        if atom not in self.rules:
            self.rules[atom] = None
            with suppress(Stuck):
                if found := rewriting.equation(self, atom):
                    replacement, proof, sort = found
                    term, _, name = self.in_field(atom, "=", replacement, proof, sort)
                    self.rules[atom] = Rule(replacement, Zero(term, name, atom))
        return self.rules[atom]

    def normal(self, term: Term) -> Term:
        """The term over atoms that no rule rewrites."""
        if term.constant is not None:
            return term
        if is_arithmetic(term):
            return self.abbreviations.get(term) or rebuilt(term, self.normal)
        return self.normal(rule.replacement) if (rule := self.rule(term)) else term

    def meet(self, atom: Term) -> None:
        if atom not in self.met:
            self.met[atom] = None
            try:
                self.met[atom] = atoms.introduce(self, atom)
            except Stuck:
                del self.met[atom]

    def relations(self, terms: Iterable[Term]) -> list[Zero]:
        """The rules for the terms' atoms, and the equations of their roots, outermost first."""
        found, rules, roots = atoms_of(terms), [], []
        for atom in found:
            if rule := self.rule(atom):
                rules.append(zero := rule.zero)
            else:
                self.meet(atom)
                if (root := self.met.get(atom)) is None:
                    continue
                roots.append(zero := root)
            found += [other for other in atoms_of([zero.term]) if other not in found]
        return [*rules, *sorted(roots, key=lambda root: -root.term.depth)]

    def divisor(self, term: Term) -> str:
        if term not in self.nonzero:
            if term.constant and not term.parts:
                return apply("numeral_ne_zero", str(term.constant), ALGEBRA)
            self.nonzero[term] = self.show(term, Sign.NONZERO)
        return self.nonzero[term]

    def show(self, term: Term, sign: Sign) -> str:
        """The name of a fact that this very term has the sign."""
        if not (found := self.signs.showing(self.normal(term), sign)):
            raise Stuck
        return self.stated(term, found, sign)

    def stated(self, term: Term, found: Signed, sign: Sign, zeros: Sequence[Zero] = ()) -> str:
        proof = self.carried(term, found, sign, zeros)
        return proof if " " not in proof and found.term is not ops.ONE else self.have(term, sign, proof)

    def carried(self, term: Term, found: Signed, sign: Sign, zeros: Sequence[Zero] = ()) -> str:
        """Carries a sign over to a term of the same value."""
        found = found.weakened(sign).upright()
        found, n = found.absorbing(found.scale.numerator), found.scale.denominator
        target = term if n == 1 else ops.MUL(ops.number(n), term)
        if n == 1 and term is found.term:
            return found.proof
        proof = apply(f"{sign.value}_of_eq", found.proof, equality(self, target, found.term, zeros))
        return proof if n == 1 else apply(f"unscale_{sign.value}", str(n), proof)
