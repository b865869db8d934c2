"""Which candidates are worth showing: the Dalmatian rule, for statements of any shape.

A statement is informative as far as it rules things out. So the data is copied with one wrong value in each row, and a
statement is kept only if it rejects wrong values that the others, and what the functions mean, would let through.
One that follows from the others rejects nothing new.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lakatos.domains.registry import facts_about
from lakatos.generators.sample import Sample
from lakatos.generators.space import Candidate, Random, Space
from lakatos.generators.wording import op_of
from lakatos.language.sorts import BOOL, NAT
from lakatos.language.terms import Term, substitute
from lakatos.verifiers.instances import bindings, ground_calls
from lakatos.verifiers.numeric.vectorised import FALSE, TRUE, UNKNOWN, Array

_POINTS = 6000
_LEAST_GAIN = 3
CLOSING = 6
"""How much more it counts to close the last gap around a value than to narrow a wide one."""


class Choice(NamedTuple):
    candidate: Candidate
    merit: float
    """The share of the wrong values that it is the first to reject, for its length."""


def _wrong_values(data: Sample, targets: Sequence[Term], rng: Random) -> Sample:
    """Each point once with a target too large, and half the sample later with the same target too small.

    Half of the errors are as small as they can be; the rest run up to several times the value.
    """
    count = _POINTS * min(max(len(targets) // 6, 1), 5)
    copy = data.rows(np.tile(rng.integers(data.size, size=count), 2))
    owner, sign = np.tile(rng.integers(len(targets) or 1, size=count), 2), np.repeat([1, -1], count)
    size = np.tile(10 ** np.where(rng.random(count) < 0.5, rng.uniform(-4, -1, count), rng.uniform(-1, 0.3, count)), 2)
    changed = {}
    for index, target in enumerate(targets):
        value = copy(target)
        if target.sort is BOOL:
            changed[target] = np.where(owner == index, TRUE - value, value)
            continue
        known = value[np.abs(value) < 1e100]
        scale = np.minimum(np.abs(value), 1.5 * known.std() if len(known) else 0)
        step = scale * np.abs(np.expm1(sign * size)) + 4 * copy.radii.get(target, 0)
        step = np.maximum(np.rint(step), 1) if copy.is_whole(target) else np.where(value == 0, size, step)
        moved = np.maximum(value + sign * step, 0) if target.sort is NAT else value + sign * step
        changed[target] = np.where(owner == index, moved, value)
    return copy.changed(changed)


class Selector:
    def __init__(self, space: Space, data: Sample, rng: Random):
        self.space = space
        self._wrong = _wrong_values(data.rows(np.flatnonzero(data.where(*space.hypotheses))), space.targets, rng)
        self._rejections: dict[Candidate, Array] = {}
        self._lengths: dict[Candidate, float] = {}
        self._obvious = np.zeros(self._wrong.size, dtype=bool)
        for target in (target for target in space.targets if space.is_table and target.sort.is_number):
            wrong, true = self._wrong(target), data(target)
            self._obvious |= (wrong < np.fmin.reduce(true)) | (wrong > np.fmax.reduce(true))
        calls = [call for call in ground_calls([*data.known]) if call in data.known]
        measured = {call.symbol for call in calls if call in space.targets}
        meanings = [fact for fact in facts_about(calls) if fact.source is None]
        for formula in (substitute(f.goal.body, b) for f in meanings for b in bindings(f.goal, calls, f.function)):
            # A call that is not a column would be computed afresh, and so give the true value away.
            if all(call in data.known for call in ground_calls([formula]) if call.free and call.symbol in measured):
                self.take_for_granted(formula)

    def coverage(self, candidates: Sequence[Candidate]) -> float:
        """The share of the wrong values, of those that are not obviously so, which the statements reject."""
        rejected = np.bitwise_or.reduce([self._rejected(candidate) for candidate in candidates])
        return float(np.bitwise_count(rejected & ~np.packbits(self._obvious)).sum() / np.count_nonzero(~self._obvious))

    def take_for_granted(self, formula: Term) -> None:
        """What this rejects earns a candidate nothing."""
        truths = self._wrong(formula)
        # Floats cannot tell that b <= a + b when b is huge, and that must not make monotonicity look like news.
        self._obvious |= truths != TRUE if self.space.variables[0].sort.is_number else truths == FALSE

    def _rejected(self, candidate: Candidate) -> Array:
        if candidate not in self._rejections:
            rejected = self._wrong.fails(candidate.hypotheses, candidate.conclusion)
            self._rejections[candidate] = np.packbits(rejected)
            self._lengths[candidate] = candidate.complexity(self.space)
        return self._rejections[candidate]

    def choose(self, pool: Sequence[Candidate], quota: int) -> list[Choice]:
        """Greedily, by what each adds for its length; then without those that later choices have made needless."""
        if not pool:
            return []
        rejected = np.array([self._rejected(candidate) for candidate in pool]) & ~np.packbits(self._obvious)
        lengths = np.array([self._lengths[candidate] for candidate in pool])
        alive, covered = np.arange(len(pool)), np.zeros_like(rejected[0])
        is_sampled = not self.space.variables[0].sort.is_number
        # Long statements about objects are many, and one that adds little has most likely been fitted to the sample.
        needed = _LEAST_GAIN * (2 ** (lengths - 3) if is_sampled else np.ones(len(pool)))
        merits: dict[int, float] = {}
        while len(merits) < quota:
            gains = np.bitwise_count(rejected[alive] & ~covered).sum(axis=1)
            alive, gains = alive[gains > 0], gains[gains > 0]
            closing = rejected[alive] & ~covered & np.roll(rejected[alive] | covered, len(covered) // 2, axis=1)
            gains += CLOSING * np.bitwise_count(closing).sum(axis=1)
            is_enough = gains >= needed[alive]
            if (
                not is_enough.any()
                and len(merits) < quota // 3
                and not self.space.is_table
                and needed.max() > _LEAST_GAIN
            ):
                needed = np.maximum(needed / 2, _LEAST_GAIN)
                continue
            if not is_enough.any():
                break
            scores = is_enough * gains / lengths[alive] ** 2
            best = int(alive[scores.argmax()])
            merits[best] = float(scores.max()) / self._wrong.size
            covered |= rejected[best]
            if self.space.is_table and op_of(pool[best].conclusion) == "=":
                # Where a gap silences an equation, its own consequences would pass for news.
                covered |= np.packbits(self._wrong(pool[best].formula) == UNKNOWN)
            for old in list(merits)[:-1]:
                others = [index for index in merits if index != old]
                if _is_needless(rejected[old], rejected[others], lengths[others] <= lengths[old] + 1):
                    merits[best] = max(merits[best], merits.pop(old))
        return sorted((Choice(pool[index], merit) for index, merit in merits.items()), key=lambda c: -c.merit)


def _is_needless(own: Array, others: Array, is_short: Array) -> bool:
    """One other statement says as much, or those that are hardly longer do so together."""
    together = np.bitwise_or.reduce(others[is_short], axis=0, keepdims=True)
    return bool(((own & ~np.concatenate([others, together])) == 0).all(axis=1).any())
