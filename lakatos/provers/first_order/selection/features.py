"""What is known about a goal and a candidate premise, as a row of numbers.

No column names a symbol or a formula, so what is learned about one part of a library carries to the others.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lakatos.provers.first_order.selection.index import Floats, FormulaIndex, Positions, dense_row, row_extremes
from lakatos.provers.first_order.selection.neighbours import Usage
from lakatos.provers.first_order.selection.sine import Sine

SHORTLIST = 600


@dataclass(frozen=True)
class Candidates:
    """The premises worth ranking for one goal. The scores and the rows of `features` follow `positions`."""

    positions: Positions
    sine_scores: Floats
    knn_scores: Floats
    features: Floats


class Describer:
    """`listed` has the premises that a person or a file gave for a theorem; `used`, those that E's proof needed."""

    def __init__(self, index: FormulaIndex, names: Sequence[str]) -> None:
        self.index = index
        self.sines = [Sine(index, tolerance) for tolerance in (1.0, 1.5, 3.0)]
        self.symbol_weight = index.symbols @ index.symbol_rarity + 1e-3
        self.shape_weight = index.shapes @ index.shape_rarity + 1e-3
        # Libraries mark definitions, typings and theorems by how their names begin.
        self.families = np.unique([re.sub(r"[\d_].*", "", name) for name in names], return_inverse=True)[1]
        self.remember({}, {})

    def remember(self, listed: Mapping[int, Collection[int]], used: Mapping[int, Collection[int]]) -> None:
        self.listed = Usage(listed, self.index.size)
        self.used = Usage(used, self.index.size)
        self.listed_when_proved = Usage({theorem: listed[theorem] for theorem in used}, self.index.size)

    def describe(self, goal: int, permitted: Positions) -> Candidates:
        index = self.index
        similarity = index.similarity(goal)
        goal_symbols = dense_row(index.symbols, goal)
        shared = index.symbols @ (goal_symbols * index.symbol_rarity)
        covered = shared / self.symbol_weight
        nearby = 1 / (1 + np.abs(np.arange(index.size) - goal) / 20)
        closeness = similarity**2 * (1 + nearby)
        votes = self.listed.votes(goal, closeness, 40)
        depths = np.stack([sine.depths(goal, permitted) for sine in self.sines])
        sine_scores = (covered + similarity + nearby / 2)[permitted] - depths.mean(axis=0) / 2
        used_votes = self.used.votes(goal, closeness, 40)
        knn_scores = (votes / 2 + used_votes + similarity * (1 + covered) / 2 + nearby / 8)[permitted]
        kept = np.sort(np.argsort(-(knn_scores + sine_scores / 8), kind="stable")[:SHORTLIST])
        positions = permitted[kept]

        by_symbols = (index.unit_symbols @ dense_row(index.unit_symbols, goal)).astype(np.float32)
        listings, uses = self.listed.counts(goal), self.used.counts(goal)
        chances = self.listed_when_proved.counts(goal)
        # A second look, from the premises that seem likeliest so far: what else goes with them?
        likely = np.zeros(index.size, np.float32)
        likely[positions] = (similarity * covered + votes * np.minimum(1, 10 / (1 + listings)))[positions] ** 2
        companions = np.zeros(index.size, np.float32)
        companions[self.listed.theorems] = self.listed.matrix @ likely
        whole_library = [
            similarity,
            by_symbols,
            covered,
            shared / self.symbol_weight[goal],
            self.symbol_weight - shared,
            index.shapes @ (dense_row(index.shapes, goal) * index.shape_rarity) / self.shape_weight,
            index.unit_symbols @ dense_row(index.concluded, goal),
            index.concluded @ ((1 - goal_symbols) * index.symbol_rarity),
            votes,
            self.listed.votes(goal, closeness**2, 6),
            self.listed.votes(goal, by_symbols**2, 150),
            self.listed.votes(goal, nearby**2, 12),
            self.listed.votes(goal, companions**2, 20),
            self.used.votes(goal, companions * closeness, 20),
            self.used.votes(goal, by_symbols**2, 150),
            index.unit_shapes @ (likely @ index.unit_shapes) / (likely.sum() + 1e-9),
            index.shapes @ (1 - dense_row(index.shapes, goal)),
            used_votes,
            (used_votes + 0.01) / (self.listed_when_proved.votes(goal, closeness, 40) + 0.05),
            listings / max(len(self.listed.theorems), 1),
            listings / (1 + self._theorems_after()),
            chances,
            (uses + 0.3) / (chances + 1),
            self.families,
        ]
        columns = [column[positions] for column in whole_library]
        columns += [*depths[:, kept], knn_scores[kept], _ranks(knn_scores[kept]), _ranks(similarity[positions])]
        columns += [goal - positions, *index.measures[positions].T]
        columns += self._symbol_reach(goal_symbols, positions, votes, similarity)
        columns += [np.full(len(kept), value) for value in (*index.measures[goal, :3], similarity[positions].max())]
        return Candidates(positions, sine_scores[kept], knn_scores[kept], np.stack(columns, axis=1, dtype=np.float32))

    def _theorems_after(self) -> Floats:
        earlier = np.cumsum(np.bincount(self.listed.theorems, minlength=self.index.size))
        return (len(self.listed.theorems) - earlier).astype(np.float32)

    def _symbol_reach(self, goal_symbols: Floats, positions: Positions, *scores: Floats) -> list[Floats]:
        """How likely a candidate's least likely symbol is to turn up, by way of the goal or of better candidates."""
        symbols = self.index.symbols[positions]
        by_symbol = symbols.T.tocsr()
        columns = [row_extremes(np.minimum, symbols, self.index.occurrences, 0)]
        for score in scores:
            reach = np.maximum(goal_symbols, row_extremes(np.maximum, by_symbol, score[positions], 0))
            columns.append(row_extremes(np.minimum, symbols, reach, 0))
        return columns


def _ranks(scores: Floats) -> Floats:
    return np.argsort(np.argsort(-scores, kind="stable")).astype(np.float32)
