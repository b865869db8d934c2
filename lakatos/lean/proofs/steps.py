"""Follows a certificate step by step. A step with no translation is passed over, for the end may not need it."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from lakatos.arithmetic.limits import Undecided, check_time
from lakatos.kernel.canonical import canonical
from lakatos.kernel.certificates import Step
from lakatos.kernel.classical import plain
from lakatos.language import operators as ops
from lakatos.language.sorts import NAT, REAL
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import App, Bind, Term, Var, rebuilt, substitute, subterms
from lakatos.lean.carriers import carrier
from lakatos.lean.names import OURS
from lakatos.lean.proofs import finite
from lakatos.lean.proofs.facts import difference, oriented
from lakatos.lean.proofs.forms import tidy
from lakatos.lean.proofs.identities import Zero, removable
from lakatos.lean.proofs.induction import begin_induction, is_over_range, shift_variables
from lakatos.lean.proofs.scope import Ending, Scope
from lakatos.lean.proofs.script import apply, block, wrapped
from lakatos.lean.proofs.signed import Sign
from lakatos.lean.proofs.signs import stronger
from lakatos.lean.proofs.substitution import by_substitution
from lakatos.lean.translation import Words
from lakatos.provers.assistants import Stuck, Unsupported, moduli_in, substitution_terms

DEFINED = "defined"
"""The key, among a scope's lemmas, of the one that says that the statement's terms are defined."""
_END = Var.of(OURS, NAT)
_FEW_VARIABLES = 4
_PASSED_OVER = (Stuck, Unsupported, Undecided)


def _key(use: Step) -> str:
    return str(use.get("lemma") or use["fact"])


def _is_usable(scope: Scope, step: Step) -> bool:
    return step["rule"] == "use" and _key(step) in scope.lemmas


def _sums_in(conclusion: Term) -> list[Term]:
    """The sums of an inequality such as Hölder's. Multiplied out, its certificate would have thousands of terms."""
    sums = [term for term in subterms(conclusion) if isinstance(term, App) and term.op == "+" and term.sort is REAL]
    return [term for term in sums if not any(term in other.parts for other in sums)]


def _range_key(term: Bind) -> Term:
    assert term.domain
    return canonical(plain(Bind.of(term.kind, term.variables, ops.RANGE(term.domain.parts[0], _END), term.body)))


class Translator:
    def __init__(self, statement: Statement, words: Words):
        self.statement, self.words = statement, words
        sums = (t for t in subterms(statement.goal.body) if isinstance(t, Bind) and is_over_range(t))
        self._sums = {_range_key(term): term for term in sums}
        self._rules: Mapping[str, Callable[[Scope, Step], None]] = {
            "have": self._have,
            "lemma": self._lemma,
            "use": self._use,
            "example": self._example,
            "unfold": self._unfold,
            "identity": self._identity,
            "difference substitution": self._substitution,
        }

    def _as_stated(self, term: Term) -> Term:
        """Sums as the statement spells them, where the certificate has its own spelling; and all taken as defined."""
        if isinstance(term, App) and term.op == "defined":
            return ops.TRUE
        if isinstance(term, Bind) and is_over_range(term) and (own := self._sums.get(_range_key(term))):
            return Bind.of(own.kind, own.variables, term.domain, own.body)
        term = rebuilt(term, self._as_stated)
        return ops.all_of(*term.parts) if isinstance(term, App) and term.op == "and" else term

    def read(self, scope: Scope, text: str) -> Term:
        named = {Var.of(name, variable.sort): variable for name, variable in scope.variables.items()}
        term = canonical(plain(self.statement.term(text, tuple(named))))
        return self.words.shaped(substitute(self._as_stated(term), named))

    def proof(
        self, scope: Scope, goal: Goal, names: Sequence[str], steps: Sequence[Step], is_lemma: bool = False
    ) -> str:
        """The tactics for a shaped goal whose variables, and hypotheses under these names, are in Lean's context."""
        scope.variables = {variable.name: variable for variable in goal.variables}
        leading = list(itertools.takewhile(lambda step: step["rule"] == "lemma", steps))
        for step in leading:
            self._apply(scope, step)
        steps = steps[len(leading) :]
        if steps and steps[0]["rule"] == "induction":
            begin_induction(scope, goal, names, scope.variables[steps[0]["variable"]])
        for hypothesis, name in zip(goal.hypotheses, names):
            scope.supposed.append((hypothesis, name))
            scope.assume(hypothesis, name)
        for total in _sums_in(goal.conclusion) if is_lemma and len(goal.variables) > _FEW_VARIABLES else ():
            scope.abbreviate(total)
        if DEFINED in scope.lemmas:
            defined, lemma = scope.lemmas[DEFINED]
            given = [name for hypothesis, name in zip(goal.hypotheses, names) if hypothesis in defined.hypotheses]
            scope.script.tactic(
                f"have {(name := scope.script.name())} := {scope.applied(lemma, goal.variables, given)}"
            )
            scope.assume(defined.conclusion, name)
        return scope.conclude(goal.conclusion, self.refuting(steps), is_statement=bool(steps))

    def refuting(self, steps: Sequence[Step]) -> Ending:
        def ending(scope: Scope) -> str:
            for step in steps:
                if _is_usable(scope, step):
                    texts = (text for use in steps if _is_usable(scope, use) for text in use["values"])
                    shift_variables(scope, self.statement.goal, [self.read(scope, text) for text in texts])
                self._apply(scope, step)
                if step["rule"] == "use" and any(variable.sort.is_whole for variable in scope.variables.values()):
                    with suppress(Stuck):
                        return scope.contradiction()
            last = steps[-1] if steps else {"rule": ""}
            if last["rule"] == "residues":
                return finite.by_residues(scope, moduli_in(self.read(scope, text) for text in last["formulas"]))
            if last["rule"] == "boxes":
                return finite.by_boxes(scope, [scope.variables[name] for name in last["variables"]], last["tree"])
            with suppress(Stuck):
                return scope.close()
            return "grind" if last["rule"] == "solver" else finite.by_points(scope)

        return ending

    def _apply(self, scope: Scope, step: Step) -> None:
        with suppress(*_PASSED_OVER):
            self._rules.get(step["rule"], lambda *_: None)(scope, step)
        check_time()

    def _have(self, scope: Scope, step: Step) -> None:
        formula = self.read(scope, step["formula"])
        if isinstance(formula, App) and ops.is_comparison(formula):
            term, sign = difference(*oriented(formula.parts[0], formula.op, formula.parts[1]))
            left, op, right = sign.of(tidy(term)[1])
            formula = formula if formula.size < 8 else ops.RELATIONS[op](left, right)
        scope.assume(formula, scope.prove(formula, self.refuting(step["steps"])))

    def _lemma(self, scope: Scope, step: Step) -> None:
        goal = self.words.shaped_goal(Goal.of(self._as_stated(self.statement.term(step["statement"]))))
        tactics = self.closed_proof(scope, goal, step["steps"])
        scope.lemmas[step["name"]] = goal, scope.script.have(self.words.closed(goal), block(tactics))

    def closed_proof(self, outer: Scope, goal: Goal, steps: Sequence[Step]) -> str:
        """The tactics for a shaped goal, from none of the facts around it."""
        scope = Scope(self.words, outer.field, outer.script.inner())
        names = [scope.script.name() for _ in goal.hypotheses]
        if goal.variables or names:
            scope.script.tactic(scope.applied("intro", goal.variables, names))
        return self.proof(scope, goal, names, steps, is_lemma=bool(steps))

    def _value(self, scope: Scope, value: Term, variable: Var) -> Term:
        is_literal = not variable.sort.is_whole and carrier(value) is variable.sort
        return value if is_literal else scope.name(value, variable.sort)

    def _use(self, scope: Scope, step: Step) -> None:
        if _key(step) in scope.lemmas:
            self.instantiate(scope, _key(step), [self.read(scope, text) for text in step["values"]])

    def instantiate(self, scope: Scope, key: str, given: Sequence[Term]) -> None:
        goal, name = scope.lemmas[key]
        values = {v: self._value(scope, value, v) for v, value in zip(goal.variables, given)}
        proof = " ".join([name, *(self.words.argument(value, variable.sort) for variable, value in values.items())])
        formula = substitute(goal.conclusion, values)
        for hypothesis in reversed(goal.hypotheses):
            formula = ops.IMPLIES(substitute(hypothesis, values), formula)
        with suppress(Stuck):
            while isinstance(formula, App) and formula.op == "->":
                proof, formula = f"{proof} {scope.prove(formula.parts[0])}", formula.parts[1]
        scope.script.tactic(f"have {(name := scope.script.name())} := {proof}")
        scope.assume(formula, name)

    def _example(self, scope: Scope, step: Step) -> None:
        for formula, proof in list(scope.others.items()):
            with suppress(Stuck):
                for text in step["values"]:
                    if not (isinstance(formula, Bind) and formula.kind == "forall" and not formula.domain):
                        raise Stuck
                    value = self._value(scope, self.read(scope, text), variable := formula.variables[0])
                    proof = apply(wrapped(proof), self.words.argument(value, variable.sort))
                    formula = substitute(formula.body, {variable: value})
                    if isinstance(formula, App) and formula.op == "not" and isinstance(inner := formula.parts[0], Bind):
                        formula, proof = scope.denied(inner, proof) or (formula, proof)
                scope.assume(formula, proof)

    def _unfold(self, scope: Scope, step: Step) -> None:
        """The normal form has unfolded all but an `if`."""
        term = scope.normal(self.read(scope, step["term"]))
        if isinstance(term, App) and term.op == "if":
            condition, *branches = term.parts
            for case, branch, lemma in zip((condition, ops.NOT(condition)), branches, ("if_pos", "if_neg")):
                formula = ops.IMPLIES(case, ops.RELATIONS["="](term, branch))
                scope.assume(formula, scope.script.have(self.words.formula(formula), f"fun h => {lemma} h"))

    def _identity(self, scope: Scope, step: Step) -> None:
        left, right = (scope.normal(self.read(scope, step[side])) for side in ("left", "right"))
        zeros = []
        for old, new in (
            map(scope.normal, (self.read(scope, text) for text in pair)) for pair in step.get("where", ())
        ):
            gap = ops.SUB(old, new)
            zeros.append(Zero(gap, scope.show(gap, Sign.ZERO), removable(gap, old)))
        if "modulo" in step:
            modulus = scope.normal(self.read(scope, step["modulo"]))
            zeros.append(Zero(modulus, scope.show(modulus, Sign.ZERO)))
        if found := stronger(scope.signs.by_shape(right, True), scope.signs.best(right)):
            if found.scale < 0:
                left, found = ops.NEG(left), found.scaled(-1)
            scale, term = tidy(left)
            scope.add(term, found.sign, scope.stated(term, found.scaled(1 / scale), found.sign, zeros))

    def _substitution(self, scope: Scope, step: Step) -> None:
        values = [self.read(scope, text) for text in step["values"].values()]
        by_substitution(scope, *substitution_terms(self.statement, step), values, step["tree"])
