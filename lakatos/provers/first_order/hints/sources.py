"""Where a goal's watchlist comes from. No source ever offers the goal's own proof."""

from collections import Counter
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from lakatos.provers.first_order.library import Library
from lakatos.provers.first_order.precedents import Precedent
from lakatos.provers.first_order.selection.index import FormulaIndex

SOURCES = ("article", "frequency", "knn-clauses", "knn-proofs", "second-round", "scored")
PROOFS_WATCHED = 16
CLAUSES_WATCHED = 256

Watched: TypeAlias = dict[str, tuple[str, ...]]
"""Clauses under the name of the proof that they come from."""


class Archive:
    """The proofs of a library at one moment."""

    def __init__(self, library: Library, index: FormulaIndex, precedents: Mapping[int, Precedent]) -> None:
        self.library, self.index = library, index
        self.proofs = {theorem: precedent for theorem, precedent in precedents.items() if precedent.clauses}
        self.frequency = Counter(clause for precedent in self.proofs.values() for clause in precedent.clauses)

    def others(self, goal: int) -> list[int]:
        """A theorem that is stated twice has one proof, whatever it is called."""
        return [theorem for theorem in self.proofs if self.library.texts[theorem] != self.library.texts[goal]]

    def nearest(self, goal: int, count: int) -> dict[int, float]:
        theorems = np.array(self.others(goal), dtype=np.intp)
        similarity = self.index.similarity(goal)[theorems]
        best = np.argsort(-similarity, kind="stable")[:count]
        return dict(zip(theorems[best].tolist(), similarity[best].tolist()))

    def watched(self, goal: int, source: str) -> Watched:
        match source:
            case "article":
                return self._whole(self._same_article(goal))
            case "frequency":
                return self._commonest(dict.fromkeys(self.others(goal), 1.0))
            case "knn-clauses":
                return self._commonest({theorem: near**2 for theorem, near in self.nearest(goal, 64).items()})
            case "second-round":
                return self._whole(self._helpful(goal))
        return self._whole(list(self.nearest(goal, PROOFS_WATCHED)))

    def _whole(self, theorems: list[int]) -> Watched:
        return {self.library.names[theorem]: self.proofs[theorem].clauses for theorem in theorems[:PROOFS_WATCHED]}

    def _commonest(self, weights: Mapping[int, float]) -> Watched:
        votes: dict[str, float] = {}
        for theorem, weight in weights.items():
            for clause in self.proofs[theorem].clauses:
                votes[clause] = votes.get(clause, 0) + weight
        return {"": tuple(sorted(votes, key=lambda clause: -votes[clause])[:CLAUSES_WATCHED])} if votes else {}

    def _same_article(self, goal: int) -> list[int]:
        article = self._article(goal)
        fellows = [theorem for theorem in self.others(goal) if self._article(theorem) == article]
        return sorted(fellows, key=lambda theorem: abs(theorem - goal))

    def _article(self, position: int) -> tuple[str, str]:
        """The file, and what follows a label such as `t12_` in the name."""
        label, _, rest = self.library.names[position].partition("_")
        return self.library.entries[position].file, rest if label[-1:].isdigit() else ""

    def _helpful(self, goal: int) -> list[int]:
        """The nearest proofs, joined by those whose clauses turned up in the proofs of the nearest theorems."""
        nearest, others = self.nearest(goal, 2 * PROOFS_WATCHED), set(self.others(goal))
        scores = {theorem: near**2 for theorem, near in nearest.items()}
        for neighbour, near in nearest.items():
            for name, places in self.proofs[neighbour].helped.items():
                if (theorem := self.library.positions.get(name, -1)) in others:
                    share = len(places) / len(self.proofs[theorem].clauses)
                    scores[theorem] = scores.get(theorem, 0) + near**2 * share
        return sorted(scores, key=lambda theorem: -scores[theorem])
