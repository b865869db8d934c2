"""The loop of conjectures and refutations in one space: each counterexample joins the data, and the generators rerun.

How much is done depends on counts alone, so a seed gives the same statements on any machine that keeps to the budget.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lakatos.arithmetic.limits import OutOfTime, check_time
from lakatos.generators.sample import Sample
from lakatos.generators.selection import Choice, Selector
from lakatos.generators.space import Brief, Candidate, Generator, Space
from lakatos.language.terms import subterms

ROUNDS = 3
_KEPT_COUNTEREXAMPLES = 4


@dataclass
class Refinement:
    space: Space
    counts: Mapping[Generator, int]
    """How many candidates each generator may try in all."""
    seed: Sequence[int]
    discarded: Counter[str] = field(default_factory=Counter)
    refuted: list[tuple[Candidate, Sample]] = field(default_factory=list)
    """The candidates that failed, each with points at which it did."""
    chosen: list[Choice] = field(default_factory=list)
    """The best statements that have passed every trial."""
    is_cut_short: bool = False

    def __post_init__(self) -> None:
        self.data = self.space.data(self._rng(0))
        self.selector = Selector(self.space, self.data, self._rng(1))
        self.pool: dict[Candidate, None] = {}
        self._passed: set[Candidate] = set()
        self._seen: set[Candidate] = set()

    def _rng(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([*self.seed, *purpose])

    @cached_property
    def _trials(self) -> list[Sample]:
        return list(self.space.trials(self._rng(2)))

    def generate(self, round_: int) -> None:
        standing = [choice.candidate for choice in self.chosen]
        try:
            for place, (generator, total) in enumerate(self.counts.items()):
                count, rng = (total + ROUNDS - 1 - round_) // ROUNDS, self._rng(3, round_, place)
                brief = Brief(self.space, self.data, count, rng, standing, round_, self.discarded)
                for candidate in generator.run(brief) if count else ():
                    self._admit(replace(candidate, generator=generator.name))
        except OutOfTime:
            self.is_cut_short = True

    def _admit(self, candidate: Candidate) -> None:
        if candidate in self._seen:
            self.discarded["duplicates"] += 1
        elif set(self.space.targets).isdisjoint(subterms(candidate.conclusion)):
            self.discarded["trivial"] += 1
        elif len(rows := np.flatnonzero(self.data.fails(candidate.hypotheses, candidate.conclusion))):
            self.refuted.append((candidate, self.data.rows(rows[:1])))
        else:
            self.pool[candidate] = None
        self._seen.add(candidate)

    def refute(self) -> None:
        """Chooses and tests finalists until all of those chosen have passed. Past the deadline, no new one enters."""
        try:
            while True:
                finalists = self.selector.choose(list(self.pool), self.space.quota)
                untested = [choice.candidate for choice in finalists if choice.candidate not in self._passed]
                if not untested:
                    self.chosen = finalists
                    return
                self._test(untested)
        except OutOfTime:
            self.is_cut_short = True
            self.chosen = self.selector.choose([c for c in self.pool if c in self._passed], self.space.quota)

    def _test(self, candidates: Iterable[Candidate]) -> None:
        standing, found = list(candidates), []
        for trial in self._trials:
            check_time()
            # A fresh copy holds the shared subterms of this batch, and lets go of them afterwards.
            trial = trial.changed({})
            for candidate in list(standing):
                if len(rows := np.flatnonzero(trial.fails(candidate.hypotheses, candidate.conclusion))):
                    spread = np.unique(np.linspace(0, len(rows) - 1, _KEPT_COUNTEREXAMPLES).astype(int))
                    found.append((candidate, trial.rows(rows[spread])))
                    standing.remove(candidate)
        self._passed.update(standing)
        self._learn(found)

    def _learn(self, found: list[tuple[Candidate, Sample]]) -> None:
        if not found:
            return
        self.refuted += found
        for candidate, _ in found:
            del self.pool[candidate]
        new = Sample.joined([self.data.rows(np.arange(0)), *(points for _, points in found)])
        self.data = Sample.joined([self.data, new])
        for candidate in list(self.pool):
            if len(rows := np.flatnonzero(new.fails(candidate.hypotheses, candidate.conclusion))):
                self.refuted.append((candidate, new.rows(rows[:1])))
                del self.pool[candidate]
