"""Follows a certificate's steps. Each is a hint: one that cannot be followed, or is not needed, is passed over."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from lakatos.arithmetic.polynomials import Ring
from lakatos.errors import InputError
from lakatos.kernel.certificates import INDUCTION_HYPOTHESIS
from lakatos.language import operators as ops
from lakatos.language.sorts import NAT
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import App, Bind, Term, Var, fresh, rebuilt, substitute
from lakatos.mizar.notation import typed
from lakatos.mizar.proofs.algebra import EQUALS
from lakatos.mizar.proofs.closing import bounds, close
from lakatos.mizar.proofs.cones import Cones
from lakatos.mizar.proofs.context import Context, opened
from lakatos.mizar.proofs.residues import by_periods, by_residues
from lakatos.mizar.proofs.rewriting import normal
from lakatos.mizar.proofs.signs import ANY
from lakatos.mizar.proofs.steps import Block, Step
from lakatos.mizar.theorems import Theorem, never_false
from lakatos.provers.assistants import Stuck, Unsupported, substitution_terms

Hint = Mapping[str, Any]


@dataclass(frozen=True)
class Guide:
    statement: Statement
    theorem: Theorem
    variables: tuple[Var, ...]
    """Those that hints may name."""
    facts: Mapping[str, tuple[Goal, Step]]
    """The lemmas and the induction hypothesis, by the names that hints give them."""

    def prove(self, context: Context, goal: Goal, hints: Sequence[Hint]) -> None:
        """Ends the context's block, whose thesis is the goal. Raises `Stuck`."""
        guide = replace(self, variables=(*self.theorem.parameters, *goal.variables))
        context.taken.update(variable.name for variable in goal.variables)
        while hints and hints[0]["rule"] == "lemma":
            guide, hints = guide._with_lemma(context, hints[0]), hints[1:]
        hints = by_periods(hints, goal, guide._read) or hints
        if hints and hints[0]["rule"] == "induction":
            for variable in goal.variables:
                if variable.name == hints[0]["variable"] and variable.sort is NAT:
                    return guide._by_induction(context, goal, variable, hints[1:])
        return guide._directly(context, goal, hints)

    def _directly(self, context: Context, goal: Goal, hints: Sequence[Hint]) -> None:
        if goal.variables:
            context.block.say("let", context.notation.declared(goal.variables, "be"))
        denied = [ops.negation(goal.conclusion)] * (goal.conclusion is not ops.FALSE)
        if goal.body is not ops.TRUE:
            given = [part for part in ops.operands("and", ops.all_of(*goal.hypotheses)) if part is not ops.TRUE]
            for formula, step in [(formula, context.block.say("assume", formula)) for formula in given + denied]:
                context.assume(formula, step)
        if not (end := context.block.have(ops.TRUE) if goal.body is ops.TRUE else self.refute(context, hints)):
            raise Stuck
        context.conclude(end)

    def _by_induction(self, context: Context, goal: Goal, n: Var, hints: Sequence[Hint]) -> None:
        rest = replace(goal, variables=tuple(variable for variable in goal.variables if variable is not n))
        notation, k = context.notation, fresh("k", NAT, context.taken)
        predicate, own, earlier = notation.name(fresh("Holds", NAT, context.taken)), notation.name(n), notation.name(k)
        notation.names[place := Var.of("\n", NAT)] = "$1"
        context.block.say(f"defpred {predicate}[Nat] means", substitute(rest.formula, {n: place}))
        before = f"for {earlier} being Nat st {earlier} < {own} holds {predicate}[{earlier}]"
        inner = context.inner(Block())
        inner.block.say("let", f"{own} be Nat")
        assumed = inner.block.say("assume", before)
        hypothesis = Goal(
            tuple(k if variable is n else variable for variable in goal.variables),
            (ops.RELATIONS["<"](k, n),),
            substitute(goal.body, {n: k}),
        )
        guide = replace(self, facts={**self.facts, INDUCTION_HYPOTHESIS: (hypothesis, assumed)})
        guide._directly(inner, rest, hints)
        step = context.block.add(Step(f"for {own} being Nat st {before} holds {predicate}[{own}]", proof=inner.block))
        everywhere = Step(f"for {own} being Nat holds {predicate}[{own}]", (step,), scheme="NAT_1:sch 4")
        context.block.say("thus", "thesis", context.block.add(everywhere))

    def _with_lemma(self, context: Context, hint: Hint) -> Guide:
        with suppress(Stuck, Unsupported):
            goal = never_false(Goal.of(self.statement.term(hint["statement"])), self.theorem.translation)
            own = replace(goal, variables=tuple(v for v in goal.variables if v not in self.theorem.parameters))
            inner = Context(Block(), context.notation, context.recurrences, context.taken)
            self.prove(inner, own, hint["steps"])
            step = context.block.add(Step(own.formula, proof=inner.block))
            return replace(self, facts={**self.facts, hint["name"]: (goal, step)})
        return self

    def refute(self, context: Context, hints: Sequence[Hint]) -> Step | None:
        guide = self
        for hint in hints:
            context.propagate()
            if context.closed:
                break
            if hint["rule"] == "lemma":
                guide = guide._with_lemma(context, hint)
            elif follow := _RULES.get(hint["rule"]):
                with suppress(Stuck, Unsupported, InputError):
                    follow(guide, context, hint)
        return close(context)

    def _read(self, text: str) -> Term:
        return self.statement.term(text, self.variables)

    def _term(self, context: Context, text: str) -> Term:
        term = context.rewritten(self.theorem.translation.term(self._read(text)))[0]
        context.meet(term)
        return term

    def _have(self, context: Context, hint: Hint) -> None:
        formula = self.theorem.translation.formula(self._read(hint["formula"]))
        if isinstance(formula, App) and formula.op in ops.COMPARE:
            formula = rebuilt(formula, lambda side: context.rewritten(side)[0])
        if step := context.shown(formula, lambda inner: self.refute(inner, hint["steps"])):
            context.assume(formula, step)

    def _identity(self, context: Context, hint: Hint) -> None:
        left, right = self._term(context, hint["left"]), self._term(context, hint["right"])
        signs = context.signs
        if (sign := signs.of(right)).signs == ANY:
            return
        algebra, others = signs.algebra(), [known.term for known in signs.known.values() if known.signs != {0}]
        sign = signs.moved(sign, left, *algebra.equal(left, right))
        context.record(sign)
        for other in others:
            with suppress(Stuck):
                if not context.closed and other is not left and (ratio := algebra.ratio(other, left)):
                    multiple = sign.scaled(ratio)
                    context.record(signs.moved(multiple, other, *algebra.equal(other, multiple.term)))

    def _use(self, context: Context, hint: Hint) -> None:
        if hint.get("fact") not in self.facts:
            return
        goal, step = self.facts[hint["fact"]]

        def values() -> dict[Var, Term]:
            found = (normal(self._term(context, text)) for text in hint["values"])
            return {v: value for v, value in zip(goal.variables, found) if v not in self.theorem.parameters}

        if unfit := [value for variable, value in values().items() if not typed(value).within(variable.sort)]:
            for natural in (ops.compare(value, ">=", ops.ZERO) for value in unfit):
                if not context.evident(natural) and (shown := context.shown(natural, close)):
                    context.assume(natural, shown)
            _count_from_bounds(context)
        if all(typed(value).within(variable.sort) for variable, value in values().items()):
            instance = substitute(goal.body, values())
            context.assume(instance, context.block.have(instance, step))

    def _example(self, context: Context, hint: Hint) -> None:
        values = [self._term(context, text) for text in hint["values"]]
        for formula, reasons in list(context.others.items()):
            for value in values:
                if not (isinstance(formula, Bind) and typed(value).within(formula.variables[0].sort)):
                    break
                formula = opened(substitute(formula.body, {formula.variables[0]: value}))
            else:
                context.assume(formula, context.block.have(formula, *reasons))

    def _difference_substitution(self, context: Context, hint: Hint) -> None:
        variables, terms = substitution_terms(self.statement, hint)
        values = [self._term(context, text) for text in hint["values"].values()]
        cones = Cones(Ring([*variables, *terms]), terms, values)
        for relation in (">=", ">"):
            claim = ops.RELATIONS[relation](cones.target, ops.ZERO)
            if context.glance() or not (step := context.shown(claim, lambda inner: cones.refute(inner, hint["tree"]))):
                return
            context.assume(claim, step)

    def _residues(self, context: Context, hint: Hint) -> None:
        formulas = list(map(self._read, hint["formulas"]))
        context.closed = close(context.inner(context.block), 0) or by_residues(context, formulas)


def _count_from_bounds(context: Context) -> None:
    """Writes a natural number that is at least 3 as `m + 3`, so that Mizar sees the one before it to be natural."""
    for variable in [atom for atom in context.atoms if isinstance(atom, Var) and atom.sort is NAT]:
        least = ops.number(math.floor(bounds(context, variable)[0]))
        if least.constant and (step := context.evident(ops.RELATIONS["<="](least, variable))):
            rest = fresh("m", NAT, context.taken)
            given = context.consider(rest, EQUALS(variable, ops.ADD(least, rest)), step, "NAT_1:10")
            context.replace(variable, ops.ADD(least, rest), given)


_RULES = {
    "have": Guide._have,
    "identity": Guide._identity,
    "use": Guide._use,
    "example": Guide._example,
    "difference substitution": Guide._difference_substitution,
    "residues": Guide._residues,
}
