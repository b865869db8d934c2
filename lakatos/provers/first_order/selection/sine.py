"""SInE: a formula is brought in by its rarest symbols, and brings in its others."""

import numpy as np

from lakatos.provers.first_order.selection.index import Floats, FormulaIndex, Positions, dense_row, row_extremes

UNREACHED = 7


class Sine:
    """A symbol triggers a formula if it is at most `tolerance` times as common as the formula's rarest."""

    def __init__(self, index: FormulaIndex, tolerance: float) -> None:
        self.index = index
        rarest = row_extremes(np.minimum, index.symbols, index.occurrences, 0)
        limits = np.repeat(tolerance * rarest, np.diff(index.symbols.indptr))
        self.triggers = index.symbols.copy()
        self.triggers.data *= index.occurrences[index.symbols.indices] <= limits
        self.triggers.eliminate_zeros()
        self.by_symbol = index.symbols.T.tocsr()
        # Such as "there are two things": no symbol could bring it in.
        self.always = (rarest == 0) & (index.measures[:, 2] + index.measures[:, 4] > 0)

    def depths(self, goal: int, permitted: Positions) -> Floats:
        """For each permitted formula, the step at which it comes in, from 1 to UNREACHED."""
        depths = np.full(self.index.size, UNREACHED, np.float32)
        waiting = np.zeros(self.index.size, bool)
        waiting[permitted] = True
        symbols = dense_row(self.index.symbols, goal)
        for step in range(1, UNREACHED):
            reached = waiting & ((self.triggers @ symbols > 0) | self.always)
            if not reached.any():
                break
            depths[reached] = step
            waiting &= ~reached
            symbols = self.by_symbol @ reached.astype(np.float32)
        return depths[permitted]
