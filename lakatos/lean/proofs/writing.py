"""The proofs to try for a theorem: its certificate's translation, and Lean's own tactics."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from lakatos.arithmetic.limits import within
from lakatos.arithmetic.polynomials import atoms_of
from lakatos.kernel.certificates import Step
from lakatos.kernel.classical import fits
from lakatos.kernel.evidence import Claim
from lakatos.language.sorts import RAT, REAL
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import App
from lakatos.lean.carriers import needs_field
from lakatos.lean.layout import laid_out
from lakatos.lean.proofs.scope import Scope
from lakatos.lean.proofs.script import Script, block, renumbered
from lakatos.lean.proofs.steps import DEFINED, Translator
from lakatos.lean.theorems import Theorem
from lakatos.provers.assistants import NO_PROOF, Stuck, Unsupported

Certificates = Mapping[str, Sequence[Step]]
"""Steps, by the claim that they show."""
COMPUTE = "decide +kernel"
_MOST_INSTANCES = 9


class Writer:
    def __init__(self, statement: Statement, theorem: Theorem, certificates: Certificates, seconds: float):
        self.theorem, self.words, self.certificates, self.seconds = theorem, theorem.words, certificates, seconds
        self.translator = Translator(statement, theorem.words)
        self.steps = certificates.get(theorem.claim, certificates.get(Claim.NEVER_FALSE, ()))
        self.field = REAL if needs_field(*theorem.terms) else RAT

    @cached_property
    def _opening(self) -> Scope | None:
        """What every proof of the theorem begins with: its premises, and that its terms are defined."""
        scope = Scope(self.words, self.field, Script(itertools.count(len(self.theorem.names) + 1)))
        with suppress(*NO_PROOF), within(self.seconds):
            for premise in self.theorem.premises:
                scope.lemmas[premise.key] = premise.goal, premise.name
                if premise.reference:
                    scope.script.tactic(
                        f"have {premise.name} : {self.words.closed(premise.goal)} := {premise.reference}"
                    )
            if goal := self.theorem.definedness:
                self._show_defined(scope, goal)
            return scope
        return None

    def _after(self, opening: Scope, tactics: str) -> str:
        text = renumbered(f"{' '.join(self.theorem.names)}\n{opening.script.ending(tactics)}").partition("\n")[2]
        return block("\n".join(map(laid_out, text.splitlines())))

    def _show_defined(self, scope: Scope, goal: Goal) -> None:
        for steps in ((), self.certificates.get(Claim.DEFINED)):
            if steps is not None:
                try:
                    statement, tactics = self.words.closed(goal), self.translator.closed_proof(scope, goal, steps)
                except Stuck:
                    continue
                scope.lemmas[DEFINED] = goal, scope.script.have(statement, block(tactics), is_kept=True)
                return
        raise Stuck

    @property
    def is_defined(self) -> bool:
        """Whether there is a proof of what the theorem needs beside it."""
        return self._opening is not None

    def translated(self) -> str | None:
        theorem, is_false = self.theorem, self.theorem.claim is Claim.FALSE
        if self._opening is None or (is_false and theorem.witness is None):
            return None
        with suppress(*NO_PROOF), within(self.seconds):
            scope = self._opening.inner()
            if is_false:
                return self._after(self._opening, self._at_witness(scope))
            steps = self.steps or self._instances()
            return self._after(self._opening, self.translator.proof(scope, theorem.goal, theorem.names, steps))
        return None

    def _at_witness(self, scope: Scope) -> str:
        goal, name = self.theorem.goal, scope.script.name()
        scope.script.tactic(f"intro {name}")
        scope.lemmas[name] = goal, name
        self.translator.instantiate(scope, name, self.theorem.witness or ())
        return scope.script.ending(scope.close())

    def by_tactics(self) -> Iterator[str]:
        """One proof for each of Lean's tactics that might do."""
        theorem, goal = self.theorem, self.theorem.goal
        is_closed, is_real = not goal.variables, self.field is REAL
        if theorem.claim is not Claim.FALSE:
            tactics = [COMPUTE] * (is_closed and not is_real) + ["omega"] * (not is_real) + [*self.words.tactics]
            first = []
        elif theorem.witness is None:
            return
        else:
            try:
                values = [self.words.argument(value, v.sort) for v, value in zip(goal.variables, theorem.witness)]
            except Unsupported:
                return
            instance = " ".join(["h", *values])
            if not is_real:
                yield f"fun h => absurd ({instance}) (by {COMPUTE})" if values else f"by {COMPUTE}"
            tactics, first = [*self.words.tactics], ["intro h", f"have := {instance}"]
        if self._opening:
            yield from (self._after(self._opening, "\n".join([*first, tactic])) for tactic in tactics)

    def _instances(self) -> list[Step]:
        """Where there is no certificate: the premises, at the theorem's variables and at its functions' arguments."""
        goal, steps = self.theorem.goal, []
        arguments = (part for atom in atoms_of([goal.body]) if isinstance(atom, App) for part in atom.parts)
        terms = list(dict.fromkeys([*goal.variables, *arguments]))
        for premise in self.theorem.premises:
            options = [[term for term in terms if fits(term, own)] for own in premise.goal.variables]
            for values in itertools.islice(itertools.product(*options), _MOST_INSTANCES):
                steps.append({"rule": "use", "fact": premise.key, "values": list(map(str, values))})
        return [*steps, {"rule": "solver"}] if steps else []
