"""k nearest neighbours: a goal needs what the theorems most like it needed."""

from collections.abc import Collection, Mapping

import numpy as np

from lakatos.provers.first_order.selection.index import Floats, Positions, dense_row, incidence


class Usage:
    """Which formulas go with each theorem. Every question about a goal leaves the goal's own entry out."""

    def __init__(self, premises: Mapping[int, Collection[int]], library_size: int) -> None:
        self.theorems: Positions = np.array(list(premises), dtype=np.intp)
        self.rows = {theorem: row for row, theorem in enumerate(premises)}
        self.matrix = incidence(premises.values(), {position: position for position in range(library_size)})
        self.by_premise = self.matrix.T.tocsr()
        self.totals: Floats = self.matrix.sum(axis=0)

    def counts(self, goal: int) -> Floats:
        """How many theorems have each formula."""
        return self.totals - dense_row(self.matrix, self.rows[goal]) if goal in self.rows else self.totals

    def weights(self, goal: int, closeness: Floats, k: int) -> Floats:
        """The closeness of the k closest theorems, and 0 for the others."""
        weights = np.where(self.theorems == goal, 0, closeness[self.theorems]).astype(np.float32)
        if len(weights) > k:
            weights[np.argpartition(weights, -k)[:-k]] = 0
        return weights

    def votes(self, goal: int, closeness: Floats, k: int) -> Floats:
        """For each formula, the weighted share of the k closest theorems that have it."""
        weights = self.weights(goal, closeness, k)
        shares: Floats = self.by_premise @ weights / max(float(weights.sum()), 1e-9)
        return shares
