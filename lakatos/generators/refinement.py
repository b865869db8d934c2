"""The loop of conjectures and refutations in one space: each counterexample joins the data, and the generators rerun.

How much is done depends on counts alone, so a seed gives the same statements on any machine that keeps to the budget.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lakatos.arithmetic.limits import OutOfTime
from lakatos.generators.consequences import instances, iterations
from lakatos.generators.sample import Sample
from lakatos.generators.selection import Choice, Selector
from lakatos.generators.space import Brief, Candidate, Generator, Space
from lakatos.generators.trials import Failure, Trials
from lakatos.generators.wording import op_of
from lakatos.language import operators as ops
from lakatos.language.terms import Term, subterms

ROUNDS = 3
_PROBED_POINTS = 200
_MERIT_OF_EXACT = 0.1


@dataclass
class Refinement:
    space: Space
    counts: Mapping[Generator, int]
    """How many candidates each generator may try in all."""
    data: Sample
    trials: Trials
    seed: Sequence[int]
    discarded: Counter[str] = field(default_factory=Counter)
    refuted: list[Failure] = field(default_factory=list)
    pool: dict[Candidate, None] = field(default_factory=dict)
    """The candidates that hold on the data."""
    is_cut_short: bool = False

    def __post_init__(self) -> None:
        self.selector = Selector(self.space, self.data, np.random.default_rng([*self.seed, 0]))
        self._exact: list[Choice] = []
        self._selected: list[Choice] = []
        self._memories: dict[int, dict[object, object]] = {}
        self._probe = self.data.rows(np.arange(min(self.data.size, _PROBED_POINTS)))
        self._by_slack: dict[object, Candidate] = {}
        self._seen: set[Candidate] = set()

    @property
    def chosen(self) -> list[Choice]:
        """The best statements that have passed every trial."""
        return [*self._exact, *self._selected]

    @property
    def standing(self) -> int:
        """How many candidates have not failed."""
        return len(self.pool) + len(self._exact)

    def generate(self, round_: int) -> None:
        best = [choice.candidate for choice in self.chosen]
        try:
            for place, (generator, total) in enumerate(self.counts.items()):
                count = (total + ROUNDS - 1 - round_) // ROUNDS
                rng = np.random.default_rng([*self.seed, 1, round_, place])
                memory = self._memories.setdefault(place, {})
                brief = Brief(self.space, self.data, count, rng, best, round_, memory, self.discarded)
                for candidate in generator.run(brief) if count else ():
                    self._admit(replace(candidate, generator=generator.name), generator.is_exact)
        except OutOfTime:
            self.is_cut_short = True

    def _admit(self, candidate: Candidate, is_exact: bool) -> None:
        if candidate in self._seen:
            self.discarded["duplicates"] += 1
        elif is_exact:
            self._exact.append(Choice(candidate, _MERIT_OF_EXACT / (1 + len(self._exact)) ** 2))
            self.selector.take_for_granted(candidate.formula)
        elif set(self.space.targets).isdisjoint(subterms(candidate.conclusion)):
            self.discarded["trivial"] += 1
        elif len(rows := np.flatnonzero(self.data.fails(candidate.hypotheses, candidate.conclusion))):
            self.refuted.append(Failure(candidate, self.data.rows(rows[:1])))
        else:
            self._pool_shortest(candidate)
        self._seen.add(candidate)

    def _pool_shortest(self, candidate: Candidate) -> None:
        """Polynomials can be written in many ways; inequalities with proportional slack are one inequality."""
        self.pool[candidate] = None
        if not self.space.variables[0].sort.is_number or not ops.is_comparison(candidate.conclusion):
            return
        slack = np.nan_to_num(self._probe.gap(candidate.conclusion))
        if not slack.any():
            return
        key = (
            candidate.hypotheses,
            op_of(candidate.conclusion) in "<>",
            np.round(slack / np.abs(slack).max(), 7).tobytes(),
        )
        if (earlier := self._by_slack.setdefault(key, candidate)) is not candidate and earlier in self.pool:
            self._by_slack[key], longer = sorted((earlier, candidate), key=lambda c: c.complexity(self.space))
            del self.pool[longer]
            self.discarded["duplicates"] += 1

    def defer_to(self, other: Refinement) -> None:
        """What follows at once from the other's statements is not chosen."""
        variables = other.space.variables
        for candidate, _ in other.chosen:
            if len(variables) < len(self.space.variables):
                following = iterations(candidate, variables, self.space)
            else:
                following = instances(candidate, variables, self.space, self.data)
            for formula in following:
                self.selector.take_for_granted(formula)

    def refute(self, is_last: bool) -> None:
        """Chooses and tests finalists until all of those chosen have passed. Past the deadline, no new one enters."""
        try:
            while True:
                finalists = self.selector.choose(list(self.pool), self.space.quota)
                candidates = [choice.candidate for choice in finalists]
                # Climbing is dear, so it waits until the finalists have passed everything else.
                failures = self.trials.failures(candidates) or self.trials.climbed(candidates)
                if not self._learn(failures or self.trials.ties_broken(candidates, self.data)):
                    self._selected = finalists
                    break
            if is_last:
                self._generalise()
        except OutOfTime:
            self.is_cut_short = True
            self._selected = self.selector.choose(self.trials.passed(self.pool), self.space.quota)

    def _generalise(self) -> None:
        """Does without each of the space's own hypotheses where a finalist turns out not to need it."""
        for hypothesis in self.space.hypotheses if self.space.neighbours else ():
            wider = {
                choice: replace(choice.candidate, hypotheses=tuple(h for h in kept if h is not hypothesis))
                for choice in self._selected
                if hypothesis in (kept := choice.candidate.hypotheses)
            }
            trying = [c for c in wider.values() if self._holds_without(hypothesis, c)]
            self.trials.failures(trying)
            self.trials.climbed(self.trials.passed(trying), outside=hypothesis)
            passed = self.trials.passed(trying)
            self._selected = [Choice(wider[c], c.merit) if wider.get(c) in passed else c for c in self._selected]

    def _holds_without(self, hypothesis: Term, wider: Candidate) -> bool:
        """It must also be defined at the new cases, but for the odd one at which an invariant is out of reach."""
        new = self.data.where(*wider.hypotheses) & ~self.data.where(hypothesis)
        is_defined = (new & ~self.data.where(wider.conclusion)).sum() <= new.sum() / 100
        return is_defined and not self.data.fails(wider.hypotheses, wider.conclusion).any()

    def _learn(self, failures: list[Failure]) -> bool:
        if not failures:
            return False
        self.refuted += failures
        for candidate, _ in failures:
            del self.pool[candidate]
        new = Sample.joined([self.data.rows(np.arange(0)), *(points for _, points in failures)])
        self.data = Sample.joined([self.data, new])
        for candidate in list(self.pool):
            if len(rows := np.flatnonzero(new.fails(candidate.hypotheses, candidate.conclusion))):
                self.refuted.append(Failure(candidate, new.rows(rows[:1])))
                del self.pool[candidate]
        return True
