"""Three rankings of a goal's premises: by SInE, by nearest neighbours, and by trees trained as in ATPboost."""

import time
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from lakatos.provers.first_order.selection.features import Describer
from lakatos.provers.first_order.selection.index import FormulaIndex, Positions
from lakatos.provers.first_order.trees import Examples, Model

_NEGATIVES = 150


class Selector:
    """The trees answer three questions, each from its own examples.

    Of all that precedes a goal: would a premise be `listed` for it, and would E's proof have `used` it? Of the
    premises listed for a goal: would E have `needed` this one?
    """

    def __init__(self, index: FormulaIndex, names: Sequence[str], seed: int) -> None:
        self.describer = Describer(index, names)
        self.seed = seed
        self.models: dict[str, Model] = {}

    def train(
        self,
        listed: Mapping[int, Collection[int]],
        used: Mapping[int, Collection[int]],
        theorems: Collection[int],
        questions: Collection[str],
        cpu_seconds: float,
    ) -> None:
        """Fit the trees to as many of `theorems` as the time allows. The describer must remember them already."""
        random = np.random.default_rng(self.seed)
        examples = {question: Examples() for question in ("listed", "used", "needed")}
        # Describing takes about half of the time, and fitting the rest.
        deadline = time.process_time() + cpu_seconds / 2
        for theorem in sorted(random.permutation(sorted(theorems)).tolist(), key=lambda theorem: theorem not in used):
            if time.process_time() > deadline:
                break
            if "needed" in questions and theorem in used and len(used[theorem]) < len(listed[theorem]):
                found = self.describer.describe(theorem, np.array(sorted(listed[theorem]), dtype=np.intp))
                examples["needed"].add(found.features, np.isin(found.positions, list(used[theorem])))
            if "used" in questions and theorem > 0:
                found = self.describer.describe(theorem, np.arange(theorem))
                are_listed = np.isin(found.positions, list(listed[theorem]))
                rows = are_listed | (random.random(len(are_listed)) < _NEGATIVES / len(are_listed))
                examples["listed"].add(found.features[rows], are_listed[rows])
                if theorem in used:
                    examples["used"].add(found.features[rows], np.isin(found.positions[rows], list(used[theorem])))
        for question in questions:
            if model := examples[question].fit(self.seed):
                self.models[question] = model

    def rank(self, goal: int, permitted: Positions, are_listed: bool) -> dict[str, list[int]]:
        """The best candidates first, under the name of each method that has what it needs."""
        found = self.describer.describe(goal, permitted)
        scores = {"sine": found.sine_scores}
        if len(self.describer.listed.theorems):
            scores["knn"] = found.knn_scores
        models = [self.models[question] for question in questions_for(are_listed) if question in self.models]
        if models:
            scores["trees"] = np.prod([model(found.features) for model in models], axis=0)
        return {name: found.positions[np.argsort(-score, kind="stable")].tolist() for name, score in scores.items()}


def questions_for(are_listed: bool) -> tuple[str, ...]:
    return ("needed",) if are_listed else ("listed", "used")
