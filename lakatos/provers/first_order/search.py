"""One goal, within its time: try the tactics in turn, look for a refutation between them, and check for vacuity."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from lakatos.provers.first_order.cores import SEARCHES
from lakatos.provers.first_order.eprover import SATURATED, ERun
from lakatos.provers.first_order.experience import Experience
from lakatos.provers.first_order.hints.clauses import proof_clauses
from lakatos.provers.first_order.hints.guidance import Guide
from lakatos.provers.first_order.library import Goal
from lakatos.provers.first_order.outcome import Outcome, Proof, Trial
from lakatos.provers.first_order.portfolio import FEW_PREMISES, PREDICTED, Tactic, rounds
from lakatos.provers.first_order.precedents import Precedent
from lakatos.provers.first_order.runs import SHORTEST_RUN, Runs
from lakatos.provers.first_order.strategies import PLAIN, UNGUIDED, e_options

_TACTICS_BEFORE_REFUTING = 5
_SPREAD = 0.55
"""How far a draw moves a premise: by a factor of about e^0.55 in rank."""
FORMULAS_A_SECOND = 2000
_PLAIN_OPTIONS = e_options(PLAIN)


@dataclass(frozen=True)
class Plan:
    goal: Goal
    order: Sequence[Tactic]
    theory: Sequence[int] | None = None
    """What a countermodel must satisfy. With None, only a proof is looked for."""
    barred: Collection[int] = ()
    own_hints: Sequence[str] = ()
    seed: int = 0
    has_model: bool = False
    """The theory is known to have one, so no proof from it is vacuous."""


class Search:
    def __init__(self, runs: Runs, experience: Experience, plan: Plan) -> None:
        self.runs, self.plan, self.library, self.experience = runs, plan, experience.library, experience
        self.goal = plan.goal.position
        self.permitted = [at for at in plan.goal.permitted if at not in plan.barred]
        self.rankings = experience.rankings(plan.goal, plan.barred)
        self.guide = Guide(runs, experience, self.goal, plan.own_hints)
        self.outcome = Outcome()
        self.time_given: dict[object, float] = {}
        self.saturated: list[set[int]] = []
        self.model_size = 1
        self.random = random.Random(plan.seed)

    def run(self) -> Outcome:
        outcome, runs = self.outcome, self.runs
        limit, for_vacuity = runs.limit, 0 if self.plan.has_model else min(max(runs.limit / 50, 2.2 * SHORTEST_RUN), 2)
        runs.limit -= min(for_vacuity, limit / 4)
        self._pursue()
        runs.limit = limit
        if for_vacuity and (found := outcome.proof or outcome.disproof):
            self._look_for_contradiction(found, for_vacuity)
        if outcome.proof:
            outcome.precedent = self._precedent(outcome.proof)
        outcome.seconds = runs.spent
        return outcome

    def _pursue(self) -> None:
        for scale, tactics in rounds(self.plan.order):
            trials_before = len(self.outcome.trials)
            for place, tactic in enumerate(tactics, 1):
                self._try(tactic, scale)
                if self._is_over():
                    return
                if self.is_unprovable:
                    break
                if place % (4 * _TACTICS_BEFORE_REFUTING) == min(_TACTICS_BEFORE_REFUTING, len(tactics)):
                    self._refute(scale)
            else:
                if len(self.outcome.trials) > trials_before:
                    continue
            # No proof is left to find, so the rest of the time goes to a refutation.
            self._refute(max(1.0, self.runs.left / 0.2))
            return

    @property
    def is_unprovable(self) -> bool:
        return any(len(premises) == len(self.permitted) for premises in self.saturated)

    def _is_over(self) -> bool:
        outcome = self.outcome
        is_settled = outcome.contradiction or outcome.disproof or outcome.countermodel
        return bool(is_settled or (outcome.proof and outcome.proof.is_plain)) or self.runs.left < SHORTEST_RUN

    def _best(self, count: int, selection: str = "", is_drawn: bool = False) -> list[int]:
        if count >= len(self.permitted):
            return self.permitted
        if selection == PREDICTED and selection not in self.rankings:
            self.rankings[selection] = self.experience.predicted(self.plan.goal, self.plan.barred)
        # Among given premises, neighbours vote for what every list has rather than for what this goal needs.
        methods = (selection, "trees", "knn" if self.plan.goal.given is None else "sine", "sine")
        ranking = next(self.rankings[name] for name in methods if name in self.rankings)
        if is_drawn:
            lots = {at: (place + 2) * self.random.lognormvariate(0, _SPREAD) for place, at in enumerate(ranking)}
            ranking = sorted(ranking, key=lots.__getitem__)
        return sorted(ranking[:count])

    def _is_new(self, run: object, seconds: float) -> bool:
        """Tactics often come to the same run, which is worth making again only with more time."""
        if self.time_given.get(run, 0) >= seconds:
            return False
        self.time_given[run] = seconds
        return True

    def _try(self, tactic: Tactic, scale: float) -> None:
        start, seconds = self.runs.spent, tactic.seconds * scale
        premises = self._best(tactic.count(len(self.permitted)), tactic.selection, tactic.is_drawn)
        is_guided = tactic.guidance not in UNGUIDED
        run = (tactic.engine, tactic.guidance, tactic.source, *premises)
        if self._is_over() or any(known.issuperset(premises) for known in self.saturated):
            return
        if not self._is_new(run, seconds):
            return
        if tactic.engine in SEARCHES:
            core = self.runs.core(premises, self.goal, tactic.engine, seconds, self.plan.seed + int(scale))
            proof = None if core is None else self._from_core(core, scale)
            note = "no core" if core is None else "a core, from which E found no proof"
        else:
            options = e_options(tactic.engine, tactic.guidance)
            if is_guided:
                ended = self.guide.run(tactic, premises, seconds)
            else:
                ended = self.runs.e(self.library.problem(premises, self.goal), seconds, options)
            if ended.status in SATURATED:
                self.saturated.append(set(premises))
            proof, note = self._proof(ended, premises, options), ended.status
            if proof and not proof.is_plain:
                proof = self._plain(proof.premises, scale) or proof
        if proof and not proof.is_plain and not self.outcome.proof:
            proof = self._plain(proof.premises, 4 * scale) or proof
        if proof:
            self._keep(proof, tactic)
        note = f"{note} with {len(premises)} premises"
        self.outcome.trials.append(Trial(tactic.name, proof is not None, note, self.runs.spent - start))

    def _keep(self, proof: Proof, tactic: Tactic) -> None:
        outcome = self.outcome
        if not proof.refutation.uses_conjecture and all(map(self.library.is_asserted, proof.premises)):
            outcome.proof, outcome.contradiction, outcome.tactic = None, proof, tactic.name
        elif proof.is_plain or not outcome.proof:
            outcome.proof, outcome.tactic = proof, tactic.name
            # A proof that anyone can find again is worth a little more search, but not all of a long limit.
            self.runs.limit = min(self.runs.limit, 2 * self.runs.spent + 1.5)

    def _proof(self, run: ERun, offered: Sequence[int], options: Sequence[str]) -> Proof | None:
        used = self.library.spelled(run.premises)
        if not run.proof or not set(used) <= set(offered):
            return None
        return Proof(run.proof, used, options, options == _PLAIN_OPTIONS and len(used) == len(offered))

    def _plain(self, premises: Sequence[int], scale: float) -> Proof | None:
        """A proof by `--auto` from these premises, and again from those that it used, until it uses them all."""
        proof, seconds = None, 0.12 * scale
        while not (proof and proof.is_plain) and self._is_new(("plain", *premises), seconds):
            run = self.runs.e(self.library.problem(premises, self.goal), seconds, _PLAIN_OPTIONS)
            if not (shorter := self._proof(run, premises, _PLAIN_OPTIONS)):
                break
            proof, premises = shorter, shorter.premises
        return proof

    def _from_core(self, core: Sequence[int], scale: float) -> Proof | None:
        if proof := self._plain(core, scale):
            return proof
        for strategy in () if self.outcome.proof else ("goal", "relevance"):
            if self._is_new((strategy, "none", "", *core), 0.06 * scale):
                run = self.runs.e(self.library.problem(core, self.goal), 0.06 * scale, e_options(strategy))
                if proof := self._proof(run, core, e_options(strategy)):
                    return self._plain(proof.premises, scale) or proof
        return None

    def _asserted(self) -> list[int]:
        """The premises, or the likeliest of them, that the theory itself asserts."""
        return list(filter(self.library.is_asserted, self._best(FEW_PREMISES)))

    def _refute(self, scale: float) -> None:
        outcome, theory = self.outcome, self.plan.theory
        if theory is None or outcome.proof or self._is_over():
            return
        start, premises = self.runs.spent, self._asserted()
        if len(theory) <= FORMULAS_A_SECOND * 0.2 * scale:
            tried = self.runs.countermodel(theory, self.goal, 0.18 * scale, self.model_size)
            outcome.countermodel, self.model_size = tried.model, tried.next_size
        note = f"no countermodel with fewer than {self.model_size} elements, and " * (self.model_size > 1)
        if not outcome.countermodel:
            run = self.runs.e(self.library.problem(premises, self.goal, negated=True), 0.03 * scale, _PLAIN_OPTIONS)
            found = self._proof(run, premises, _PLAIN_OPTIONS)
            if found and not found.refutation.uses_conjecture:
                outcome.contradiction = found
            # A goal that logic alone denies, such as $false, asks if the theory is consistent. Only a model shows that.
            elif found and (found.premises or not theory):
                outcome.disproof = found
        if outcome.countermodel or outcome.disproof or outcome.contradiction:
            outcome.tactic = "refutation"
        else:
            outcome.trials.append(Trial("refutation", False, f"{note}no disproof", self.runs.spent - start))

    def _look_for_contradiction(self, found: Proof, seconds: float) -> None:
        used = tuple(filter(self.library.is_asserted, found.premises))
        choices = [
            premises for premises in dict.fromkeys([used, tuple(sorted({*used, *self._asserted()}))]) if premises
        ]
        for premises in choices:
            # Even with the time used up, no verdict goes out without this look.
            self.runs.extend_to(SHORTEST_RUN * 1.1)
            run = self.runs.e(self.library.problem(premises, None), seconds / len(choices), _PLAIN_OPTIONS)
            if run.proof:
                self.outcome.proof = self.outcome.disproof = None
                self.outcome.contradiction = self._proof(run, premises, _PLAIN_OPTIONS)
                return

    def _precedent(self, proof: Proof) -> Precedent:
        clauses, given = proof_clauses(proof.refutation), self.plan.goal.given
        has_time = self.runs.left > 0.1
        vector, helped = self.guide.review(self._best(48), clauses) if has_time else (self.guide.vector, {})
        return Precedent(proof.premises if given is None else given, proof.premises, clauses, vector, helped)
