"""Whatever writes laws: the transformer, and its two controls."""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Protocol

from lakatos.errors import LakatosError
from lakatos.generators.neural.corpus import Corpus, Example
from lakatos.generators.neural.laws import Law, Word, end_of, generalisations, numbered

Fits = Callable[[Word], bool]


def checked_temperature(temperature: float) -> float:
    if temperature != 0 and not 0.01 <= temperature <= 100:
        raise LakatosError("the temperature must be 0, or from 0.01 to 100")
    return temperature


class Author(Protocol):
    training: Corpus
    held_out: Corpus

    def conjectures(
        self, kind: str, fits: Fits, count: int, temperature: float, seed: int, deadline: float = math.inf
    ) -> list[Law]:
        """Formulas of this kind, in words that fit. They may repeat, and there are none if the words do not suffice."""

    def premises(self, law: Law, count: int, seed: int) -> list[Law]:
        """Guesses at what a proof of the law would use."""

    def learn(self, examples: Sequence[Example], seconds: float) -> None:
        """Takes in some newly proved laws."""


class Mutator:
    """Changes one thing in a known theorem: a symbol, a variable, a term or a hypothesis."""

    def __init__(self, training: Corpus, held_out: Corpus):
        self.training, self.held_out = training, held_out
        self._alike: dict[object, list[Word]] = defaultdict(list)
        for word in (word for example in training.examples for word in example.law if word.number < 0):
            self._alike[word[1:]].append(word)

    def _mutated(self, law: Law, fits: Fits, lots: random.Random) -> Law:
        place = lots.randrange(len(law))
        word, end, way = law[place], end_of(law, place), lots.random()
        if way < 0.15:
            return lots.choice(generalisations(law) or [law])
        if way < 0.6 and word.number < 0 and not word.binds:
            other = lots.choice(self._alike.get(word[1:]) or [word])
            return (*law[:place], other if fits(other) else word, *law[place + 1 :])
        start = lots.choice([start for start, other in enumerate(law) if other.kind == word.kind])
        part = law[start : end_of(law, start)]
        is_movable = all(other.number < 0 or other.is_free for other in part)
        return numbered((*law[:place], *part, *law[end:])) if is_movable else law

    def conjectures(
        self, kind: str, fits: Fits, count: int, temperature: float, seed: int, deadline: float = math.inf
    ) -> list[Law]:
        lots = random.Random(seed)
        fitting = set(filter(fits, {word for example in self.training.examples for word in example.law}))
        usable = [e for e in self.training.examples if e.law[0].kind == kind and fitting.issuperset(e.law)]
        laws = [example.law for example in usable if example.is_theorem] or [example.law for example in usable]
        return [self._mutated(law, fitting.__contains__, lots) for law in lots.choices(laws, k=count)] if laws else []

    def premises(self, law: Law, count: int, seed: int) -> list[Law]:
        lots = random.Random(seed)
        return [self._mutated(law, lambda _: True, lots) for _ in range(count)]

    def learn(self, examples: Sequence[Example], seconds: float) -> None:
        self.training.examples += examples
