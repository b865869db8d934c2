"""Authors that write a token at a time, under the grammar."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence

import numpy as np

from lakatos.generators.neural.authors import Fits
from lakatos.generators.neural.corpus import Corpus, Example
from lakatos.generators.neural.grammar import Grammar, Slot
from lakatos.generators.neural.laws import Law, Word
from lakatos.generators.neural.lexicon import END, THEOREM, Lessons, Lexicon, is_spare
from lakatos.learning.ngrams import Ngrams
from lakatos.learning.sampling import sample
from lakatos.learning.transformer import LanguageModel

CONTEXT = 192
LONGEST_SAMPLE = 80
_LONGEST_PREMISE = 56
_ROWS_ON_CPU, _ROWS_ON_ACCELERATOR = 256, 1024


class Writer:
    def __init__(self, model: LanguageModel, lexicon: Lexicon, training: Corpus, held_out: Corpus):
        self.model, self.lexicon, self.training, self.held_out = model, lexicon, training, held_out

    def grammar(self, fits: Fits, spares: Sequence[Word] = ()) -> Grammar:
        words = self.lexicon.words
        usable = [word in spares if is_spare(word) else bool(word.kind) and fits(word) for word in words]
        return Grammar(words, np.array(usable))

    def _written(
        self,
        grammar: Grammar,
        prompt: list[int],
        kind: str,
        longest: int,
        count: int,
        temperature: float,
        seed: int,
        deadline: float = math.inf,
    ) -> list[Law]:
        end, rows = self.lexicon.tokens[END], _ROWS_ON_CPU if self.model.device.type == "cpu" else _ROWS_ON_ACCELERATOR
        length = min(len(prompt) + longest, self.model.context)
        laws: list[Law] = []
        for start in range(0, count, rows):
            written = sample(
                self.model,
                [prompt] * min(rows, count - start),
                length,
                end=end,
                temperature=temperature,
                allowed=grammar.following([Slot(kind), end], length),
                seed=seed << 32 | start,
            )
            laws += [tuple(self.lexicon.words[token] for token in tokens[:-1]) for tokens in written if tokens]
            if time.monotonic() > deadline or not laws:
                break
        return laws

    def conjectures(
        self, kind: str, fits: Fits, count: int, temperature: float, seed: int, deadline: float = math.inf
    ) -> list[Law]:
        prompt = [self.lexicon.tokens[THEOREM]]
        return self._written(self.grammar(fits), prompt, kind, LONGEST_SAMPLE, count, temperature, seed, deadline)

    def premises(self, law: Law, count: int, seed: int) -> list[Law]:
        spares = self.lexicon.strangers(law)
        prompt = self.lexicon.encoded([THEOREM, *(spares.get(word, word) for word in law), END])
        if prompt is None:
            return []
        # Of a long theorem, the conclusion says most about its proof.
        prompt[1:] = prompt[1:][_LONGEST_PREMISE - self.model.context :]
        grammar = self.grammar(lambda _: True, list(spares.values()))
        meanings = {spare: word for word, spare in spares.items()}
        written = self._written(grammar, prompt, law[0].kind, _LONGEST_PREMISE, count, 1.0, seed)
        return [tuple(meanings.get(word, word) for word in guess) for guess in written]


class NgramWriter(Writer):
    def __init__(self, training: Corpus, held_out: Corpus):
        lexicon = Lexicon().covering(training)
        self._ngrams = Ngrams(len(lexicon.words), CONTEXT)
        super().__init__(self._ngrams, lexicon, training, held_out)
        self._count(training)

    def _count(self, corpus: Corpus) -> None:
        self._ngrams.count(Lessons(corpus, self.lexicon, CONTEXT).drawn(np.random.default_rng(0))[0])

    def learn(self, examples: Sequence[Example], seconds: float) -> None:
        self.training.examples += examples
        self._count(Corpus(list(examples)))
