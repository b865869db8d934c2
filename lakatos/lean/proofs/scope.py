"""Formulas in a proof: taking them apart into facts, proving them from facts, and finding a contradiction."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from lakatos.arithmetic.limits import check_time
from lakatos.language import operators as ops
from lakatos.language.sorts import Sort, widest
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Bind, Term, Var, substitute
from lakatos.lean.carriers import carrier
from lakatos.lean.proofs import signed
from lakatos.lean.proofs.facts import Facts, difference, is_linear, oriented
from lakatos.lean.proofs.identities import Zero, equality, removable
from lakatos.lean.proofs.script import Script, apply, block, bullet, names_in, wrapped
from lakatos.lean.proofs.signed import Sign
from lakatos.lean.translation import Words
from lakatos.provers.assistants import Stuck

_FROM_DIFFERENCE = {"<": "lt_of_sub_pos", "<=": "le_of_sub_nonneg", "=": "eq_of_sub_eq_zero", "!=": "ne_of_sub_nonzero"}
_MOST_SPLITS = 5
Ending = Callable[["Scope"], str]
"""Adds facts to a scope, and gives the last tactics of a proof of `False`."""


class Clause(NamedTuple):
    proof: str
    left: Term
    right: Term


def _rest(formula: App) -> Term:
    """All operands but the first: Lean nests them to the right."""
    return formula.symbol(*formula.parts[1:]) if len(formula.parts) > 2 else formula.parts[1]


def sort_of(comparison: Term) -> Sort:
    return widest(*map(carrier, comparison.parts))


class Scope(Facts):
    def __init__(self, words: Words, field: Sort, script: Script):
        super().__init__(words, field, script)
        self.variables: dict[str, Var] = {}
        """By the names that the certificate uses."""
        self.supposed: list[tuple[Term, str]] = []
        """The hypotheses and the denied conclusion of the statement at hand, with their names."""
        self.clauses: list[Clause] = []
        self.others: dict[Term, str] = {}
        """The formulas that are no comparisons and cannot be taken apart."""
        self.lemmas: dict[str, tuple[Goal, str]] = {}
        self.open_ends: list[str] = []
        """Proofs of `False`."""

    def assume(self, formula: Term, proof: str) -> None:
        self._take_apart(formula, proof)
        while found := self._unit():
            self._take_apart(*found)

    def _unit(self) -> tuple[Term, str] | None:
        clauses, self.clauses = self.clauses, []
        try:
            for clause in clauses:
                for side, case, other in (("left", clause.left, clause.right), ("right", clause.right, clause.left)):
                    with suppress(Stuck):
                        denial = self.prove(ops.NOT(case), Scope.contradiction)
                        clauses.remove(clause)
                        return other, apply(f"Or.resolve_{side}", clause.proof, denial)
            return None
        finally:
            self.clauses = clauses

    def _take_apart(self, formula: Term, proof: str) -> None:
        check_time()
        match formula:
            case App("false"):
                self.open_ends.append(proof)
            case App("and", (first, *_)):
                self._take_apart(first, f"{wrapped(proof)}.1")
                self._take_apart(_rest(formula), f"{wrapped(proof)}.2")
            case App("or", (first, *_)):
                self.clauses.append(Clause(proof, first, _rest(formula)))
            case App("->", (premise, conclusion)):
                self.clauses.append(
                    Clause(apply("(Classical.em _).symm.imp_right", proof), ops.NOT(premise), conclusion)
                )
            case App("not", (inner,)) if denied := self.denied(inner, proof):
                self._take_apart(*denied)
            case App(op, (left, right)) if op in ops.COMPARE:
                sort = sort_of(formula)
                if sort.is_whole and not proof.isalnum():
                    proof = self.script.have(self.words.formula(formula), proof, is_kept=True)
                with suppress(Stuck):
                    self.add(*self.in_field(left, op, right, proof, sort))
            case Bind("exists", (variable,), None, body):
                witness, name = self.declare(variable), self.script.name()
                self.script.tactic(f"obtain ⟨{self.words.leaf(witness)[0]}, {name}⟩ := id {wrapped(proof)}")
                self._take_apart(substitute(body, {variable: witness}), name)
            case _:
                if opposite := self.others.get(ops.NOT(formula)):
                    self.open_ends.append(apply(wrapped(opposite), proof))
                self.others[formula] = proof

    def denied(self, formula: Term, proof: str) -> tuple[Term, str] | None:
        """The negation, moved inwards."""
        match formula:
            case App("true"):
                return ops.FALSE, apply(wrapped(proof), "trivial")
            case App("not", (inner,)):
                return inner, apply("Classical.not_not.mp", proof)
            case App("and", (first, *_)):
                either = ops.OR(ops.NOT(first), ops.NOT(_rest(formula)))
                return either, apply("Classical.not_and_iff_not_or_not.mp", proof)
            case App("or", (first, *_)):
                return ops.AND(ops.NOT(first), ops.NOT(_rest(formula))), apply("not_or.mp", proof)
            case App("->", (premise, conclusion)):
                return ops.AND(premise, ops.NOT(conclusion)), apply("Classical.not_imp.mp", proof)
            case App("=" | "!=" as op):
                return ops.negation(formula), proof if op == "=" else apply("Classical.not_not.mp", proof)
            case App(op) if op in ops.COMPARE:
                is_strict, sort = op in ("<", ">"), sort_of(formula)
                whole = f"{sort}.not_{'lt' if is_strict else 'le'}.mp"
                lemma = whole if sort.is_whole else "le_of_not_gt" if is_strict else "lt_of_not_ge"
                return ops.negation(formula), apply(lemma, proof)
            case Bind("exists", variables, None, body):
                return Bind.of("forall", variables, None, ops.NOT(body)), apply("not_exists.mp", proof)
        if formula in self.others:
            return ops.FALSE, apply(wrapped(proof), self.others[formula])
        return None

    def declare(self, variable: Var) -> Var:
        """A new Lean variable for one that a formula binds."""
        new = self.new_variable("k" if variable.sort.is_whole else "x", variable.sort)
        self.variables.setdefault(variable.name, new)
        return new

    def prove(self, formula: Term, ending: Ending | None = None) -> str:
        """The name of a fact that states the formula."""
        tactics = self.inner().conclude(formula, ending or Scope.close)
        is_whole = ops.is_comparison(formula) and sort_of(formula).is_whole
        is_term = tactics.startswith("exact ") and "\n" not in tactics
        proof = tactics.removeprefix("exact ") if is_term else block(tactics)
        return self.script.have(self.words.formula(formula), proof, is_kept=is_whole)

    def conclude(self, formula: Term, ending: Ending, is_statement: bool = False) -> str:
        """All the tactics of this scope, when its goal is the formula."""
        match formula:
            case App("false"):
                return self.script.ending(ending(self))
            case App("and", parts) if not is_statement:
                return self.script.ending(f"exact ⟨{', '.join(self.prove(part, ending) for part in parts)}⟩")
            case Bind("forall", (variable,), domain, body) if not is_statement:
                index = self.declare(variable)
                self.script.tactic(f"intro {self.words.leaf(index)[0]}")
                if domain:
                    self._enter(formula, index)
                return self.conclude(substitute(body, {variable: index}), ending)
        outer, name = self.script, self.script.name()
        self.script = outer.inner()
        is_denial = isinstance(formula, App) and formula.op in ("not", "!=")
        supposed = ops.negation(formula) if is_denial else ops.NOT(formula)
        direct = self.inner()
        self.supposed += [(supposed, name)] * is_statement
        self.assume(supposed, name)
        last = ending(self)
        if ending in (Scope.close, Scope.contradiction) and self._is_linear(formula, last):
            return outer.ending("omega")
        for scope in (direct, self) if ops.is_comparison(formula) and sort_of(formula) is self.field else ():
            with suppress(Stuck):
                tactics = scope.script.ending(f"exact {scope._directly(formula, name)}")
                if name not in names_in(tactics):
                    return outer.ending(tactics)
        opening = f"intro {name}" if is_denial else f"refine Classical.byContradiction fun {name} => ?_"
        return outer.ending(f"{opening}\n{self.script.ending(last)}")

    def _is_linear(self, formula: Term, last: str) -> bool:
        inner = formula.parts[0] if isinstance(formula, App) and formula.op == "not" else formula
        is_for_omega = ops.is_comparison(inner) and is_linear(ops.SUB(*inner.parts))
        return is_for_omega and last.startswith("exact ") and names_in(last) <= self.linear

    def _directly(self, comparison: Term, denial: str) -> str:
        assert isinstance(comparison, App)
        left, op, right = oriented(comparison.parts[0], comparison.op, comparison.parts[1])
        term, sign = difference(left, op, right)
        value = self.normal(term)
        for found in (*self.signs.known(value), self.signs.by_shape(value, False)):
            if found and found.implies(sign) and denial not in names_in(found.proof):
                proof = self.carried(term, found, sign)
                return proof if sign.of(term) == (left, op, right) else apply(_FROM_DIFFERENCE[op], proof)
        raise Stuck

    def _enter(self, quantified: Bind, index: Var) -> None:
        if not (isinstance(domain := quantified.domain, App) and domain.op == ".."):
            raise Stuck
        self.script.tactic(f"intro {(member := self.script.name())}")
        self.script.tactic(f"replace {member} := {self.words.membership(quantified)}.mp {member}")
        for bound in (ops.RELATIONS["<="](domain.parts[0], index), ops.RELATIONS["<="](index, domain.parts[1])):
            if not sort_of(bound).is_whole:
                raise Stuck
            self.assume(bound, self.script.have(self.words.formula(bound), "by omega", is_kept=True))

    def contradiction(self, is_thorough: bool = False) -> str:
        if self.open_ends:
            return f"exact {self.open_ends[0]}"
        for search in (self._opposites, partial(self._absurdity, False), self._unequal):
            with suppress(Stuck):
                return f"exact {search()}"
        if not is_thorough:
            raise Stuck
        with suppress(Stuck):
            return f"exact {self._opposites(True)}"
        return f"exact {self._absurdity(True)}"

    def _opposites(self, is_thorough: bool = False) -> str:
        for fact in reversed(self.usable):
            shape = self.signs.afresh(fact.value) if is_thorough else self.signs.by_shape(fact.value, False)
            for other in (*self.signs.known(fact.value), shape):
                if other and (both := signed.total([fact.signed, other.scaled(-1)])) and both.sign is Sign.POSITIVE:
                    return self._zero_is_positive(both)
                if other and {fact.signed.sign, other.sign} == {Sign.ZERO, Sign.NONZERO}:
                    nonzero, zero = (
                        self.stated(fact.signed.term, s, s.sign) for s in _nonzero_first(fact.signed, other)
                    )
                    return f"{nonzero} {zero}"
        raise Stuck

    def _zero_is_positive(self, found: signed.Signed) -> str:
        return apply("not_pos_zero", apply("pos_of_eq", found.proof, equality(self, ops.ZERO, found.term)))

    def _absurdity(self, with_products: bool) -> str:
        return self._zero_is_positive(self.signs.absurdity(with_products))

    def _unequal(self) -> str:
        """A term that is said not to be zero, and is by the equations or by two bounds."""
        equations = [fact for fact in self.usable if fact.signed.sign is Sign.ZERO]
        zeros = [Zero(fact.signed.term, fact.signed.proof, removable(fact.value, ops.ZERO)) for fact in equations]
        for fact in reversed(self.usable):
            term, name = fact.signed.term, fact.signed.proof
            if fact.signed.sign is Sign.NONZERO and term not in self.nonzero:
                with suppress(Stuck):
                    return apply(name, equality(self, term, ops.ZERO, zeros))
                with suppress(Stuck):
                    bounds = [self.show(side, Sign.NONNEGATIVE) for side in (term, ops.NEG(term))]
                    return apply(name, apply("zero_of_nonneg", *bounds))
        raise Stuck

    def close(self, splits: int = _MOST_SPLITS) -> str:
        """A contradiction, in each case of the disjunctions if need be."""
        with suppress(Stuck):
            return self.contradiction(True)
        if not (self.clauses and splits):
            raise Stuck
        clause = self.clauses.pop()
        return self.by_cases(clause, lambda case: case.close(splits - 1), lambda case: case.close(splits - 1))

    def by_cases(self, clause: Clause, *endings: Ending) -> str:
        name, cases = self.script.name(), []
        for formula, ending in zip((clause.left, clause.right), endings):
            case = self.inner()
            case.assume(formula, name)
            cases.append(bullet(case.script.ending(ending(case))))
        return "\n".join([f"obtain {name} | {name} := id {wrapped(clause.proof)}", *cases])

    def either(self, formula: Term) -> Clause:
        return Clause(apply("Classical.em", self.words.formula(formula)), formula, ops.NOT(formula))


def _nonzero_first(a: signed.Signed, b: signed.Signed) -> tuple[signed.Signed, signed.Signed]:
    return (a, b) if a.sign is Sign.NONZERO else (b, a)
