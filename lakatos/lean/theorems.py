"""The Lean theorem that a claim about a statement amounts to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lakatos.kernel.evidence import Claim
from lakatos.kernel.obligations import Witness
from lakatos.language import operators as ops
from lakatos.language.definedness import conditions, defined, holds, is_total
from lakatos.language.definitions import Definition, definitions_in
from lakatos.language.sorts import NAT, REAL, Sort
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import Num, Term, subterms
from lakatos.lean.carriers import signature_of
from lakatos.lean.names import numbered
from lakatos.lean.translation import Words
from lakatos.provers.assistants import Unsupported, not_false, true


@dataclass(frozen=True)
class Premise:
    """Something that a proof takes from elsewhere."""

    key: str
    """What a certificate calls it."""
    name: str
    goal: Goal
    """Shaped."""
    reference: str | None = None
    """The theorem that proves it. With none it is a hypothesis."""


@dataclass(frozen=True)
class Theorem:
    claim: Claim
    words: Words
    goal: Goal
    """Shaped. For FALSE, what is denied."""
    definedness: Goal | None = None
    """What the proof must show as well, for the statement is only true if its terms have values."""
    witness: Sequence[Term] | None = None
    premises: Sequence[Premise] = field(default=())

    @property
    def terms(self) -> list[Term]:
        return [self.goal.formula, *(self.witness or ()), *(premise.goal.formula for premise in self.premises)]

    @property
    def names(self) -> list[str]:
        """Of the hypotheses."""
        return [
            numbered("h", place + 1) for place in range(len(self.goal.hypotheses) * (self.claim is not Claim.FALSE))
        ]

    @property
    def parameters(self) -> Mapping[str, str]:
        assumed = {premise.name: self.words.closed(premise.goal) for premise in self.premises if not premise.reference}
        return self.words.parameters(*self.terms) | assumed

    @property
    def signature(self) -> str:
        """All that stands between the theorem's name and `:=`."""
        words, goal = self.words, self.goal
        binders = [f"({name} : {kind})" for name, kind in self.parameters.items()]
        if self.claim is Claim.FALSE:
            return " ".join([*binders, f": ¬({words.closed(goal)})"])
        binders += words.binders(goal.variables)
        binders += [f"({name} : {words.formula(h)})" for name, h in zip(self.names, goal.hypotheses)]
        return " ".join([*binders, ":", words.formula(goal.conclusion)])

    @property
    def recursions(self) -> list[Recursion]:
        found = dict.fromkeys(d for term in self.terms for d in definitions_in(term) if d.decreasing)
        return [Recursion(self.words, definition) for definition in found]


@dataclass(frozen=True)
class Recursion:
    """A user's recursive definition."""

    words: Words
    definition: Definition

    @property
    def name(self) -> str:
        return self.words.definition_name(self.definition)

    @property
    def sorts(self) -> list[Sort]:
        parameters, result = signature_of(self.definition)
        if not result.is_number:
            raise Unsupported("a recursive predicate")
        return [*(parameter.sort for parameter in parameters), result]

    @property
    def _body(self) -> Term:
        parameters = signature_of(self.definition)[0]
        return self.words.shaped(self.definition.unfolded(parameters))

    @property
    def equation(self) -> str:
        parameters, base = signature_of(self.definition)[0], self.definition.base
        domain = (ops.compare(ops.number(base), "<=", self.definition.whole_parameter),) if base else ()
        return self.words.closed(Goal(parameters, domain, ops.RELATIONS["="](self.definition(*parameters), self._body)))

    @property
    def declarations(self) -> str:
        words, base, result = self.words, self.definition.base, self.sorts[-1]
        falling, body = words.leaf(self.definition.whole_parameter)[0], words.argument(self._body, result)
        # An integer falls until it passes one of the numbers in the definition.
        least = sum(abs(int(part.value)) for part in subterms(self._body) if isinstance(part, Num)) + 1
        measure = falling if self.definition.whole_parameter.sort is NAT else f"({falling} + {least}).toNat"
        head = " ".join([self.name, *words.binders(signature_of(self.definition)[0]), ":", words.type_name(result)])
        return (
            f"{'noncomputable ' * (REAL in self.sorts)}def {head} :=\n"
            f"  {f'if {falling} < {base} then 0 else ' * bool(base)}{body}\n"
            f"termination_by {measure}\ndecreasing_by all_goals omega\n\n"
            f"theorem {self.name}_eq : {self.equation} := by\n"
            f"  intros\n  rw [{self.name}{', if_neg (by omega)' * bool(base)}]"
        )


def _given(goal: Goal) -> tuple[Term, ...]:
    return tuple(part for hypothesis in goal.hypotheses for part in ops.operands("and", true(hypothesis)))


def where_defined(words: Words, goal: Goal) -> Goal:
    """That the goal is never false, shaped."""
    needed = [] if is_total(goal.conclusion) else ops.operands("and", defined(goal.conclusion))
    hypotheses = dict.fromkeys([*_given(goal), *needed])
    return words.shaped_goal(Goal(goal.variables, tuple(hypotheses), goal.conclusion))


def theorems_for(words: Words, statement: Statement, claim: Claim, witness: Witness | None = None) -> list[Theorem]:
    """The ways to state the claim. The last needs nothing beside it, and any before it is plainer."""
    goal = statement.goal
    given = _given(goal)
    if claim is Claim.FALSE:
        denied = words.shaped_goal(Goal(goal.variables, given, not_false(goal.conclusion)))
        is_numeric = all(v.sort.is_number and v.name in (witness or {}) for v in goal.variables)
        values = [words.shaped(statement.term((witness or {})[v.name])) for v in goal.variables if is_numeric]
        return [Theorem(claim, words, denied, witness=values if is_numeric else None)]
    if claim is Claim.NOWHERE_DEFINED:
        return [Theorem(claim, words, words.shaped_goal(Goal(goal.variables, (), ops.NOT(defined(goal.body)))))]
    if claim is Claim.NO_CASE:
        return [Theorem(claim, words, words.shaped_goal(Goal(goal.variables, given, ops.FALSE)))]
    if claim is Claim.NEVER_FALSE or is_total(goal.body):
        return [Theorem(claim, words, where_defined(words, goal))]
    always = Goal(goal.variables, tuple(filter(is_total, goal.hypotheses)), ops.all_of(*conditions(goal.body)))
    guarded = Goal(goal.variables, tuple(map(not_false, goal.hypotheses)), holds(goal.conclusion))
    plain = Theorem(claim, words, words.shaped_goal(goal), words.shaped_goal(always))
    return [plain, Theorem(claim, words, words.shaped_goal(guarded))]
