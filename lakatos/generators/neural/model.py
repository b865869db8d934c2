"""The transformer as an author: how it is trained, and kept in a folder."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lakatos.errors import InputError, LakatosError
from lakatos.generators.neural.corpus import Corpus, Example
from lakatos.generators.neural.laws import Word
from lakatos.generators.neural.lexicon import Lessons, Lexicon
from lakatos.generators.neural.writers import CONTEXT, Writer
from lakatos.learning import storage
from lakatos.learning.batches import Batch, by_length, epoch
from lakatos.learning.training import Point, Trainer, token_losses
from lakatos.learning.transformer import Shape, Transformer

FILE = "model.safetensors"
FORMAT = 1
_BATCH_TOKENS = 2048
_RATE, _BASE_RATE = 4e-3, 2e-4
_DROPOUT, _DECAY = 0.15, 0.4
"""A library is small, and a model that has it by heart writes little else."""
_MOST_EPOCHS, _FEWEST_STEPS = 200, 300
_LEARNING_EPOCHS = 4
_HEAD_WIDTH = 32


@dataclass(frozen=True)
class Design:
    """Of a new model: its size, or the model that it starts from."""

    width: int = 128
    layers: int = 4
    base: str | None = None

    @staticmethod
    def within(budget: float, examples: int) -> Design:
        """For a model that is trained and used in one run: a small one learns more in a short time."""
        return Design(96, 3) if budget >= 200 and examples >= 500 else Design(64, 2)


class Model(Writer):
    def __init__(self, trainer: Trainer, lexicon: Lexicon, training: Corpus, held_out: Corpus, base: str | None):
        super().__init__(trainer.model, lexicon, training, held_out)
        self.trainer, self.base = trainer, base
        self.held_out_curve: list[tuple[int, float]] = []
        """Steps, and the loss on what is held out."""

    @staticmethod
    def new(training: Corpus, held_out: Corpus, design: Design, seed: int) -> Model:
        lexicon = Lexicon().covering(training)
        if design.base:
            from lakatos.learning.pretrained import Pretrained

            spellings = [f" {word}" if word.kind else word.name for word in lexicon.words]
            trainer = Trainer(Pretrained.fetched(design.base, spellings, CONTEXT), seed, _BASE_RATE)
        elif design.width % _HEAD_WIDTH or not (0 < design.width <= 2048 and 0 < design.layers <= 48):
            raise LakatosError(f"the width must be a multiple of {_HEAD_WIDTH} up to 2,048, and the layers at most 48")
        else:
            shape = Shape(
                len(lexicon.words), CONTEXT, design.width, design.layers, design.width // _HEAD_WIDTH, _DROPOUT
            )
            trainer = Trainer(Transformer(shape, seed), seed, _RATE, _DECAY)
        return Model(trainer, lexicon, training, held_out, design.base)

    def extend(self, training: Corpus, held_out: Corpus) -> None:
        """Adds to what it is trained on. Nothing that it has already seen counts as held out."""
        seen = {(example.name, example.law): example for example in self.training.examples + training.examples}
        later = {(example.name, example.law): example for example in self.held_out.examples + held_out.examples}
        self.training = Corpus(list(seen.values()), training.passages)
        self.held_out = Corpus([example for key, example in later.items() if key not in seen], held_out.passages)
        known, self.lexicon = self.lexicon, self.lexicon.covering(training)
        if len(self.lexicon.words) > len(known.words):
            self.model.grow(len(self.lexicon.words))
            before = self.trainer
            self.trainer = Trainer(self.model, before.seed, before.rate, before.optimiser.decay)
            self.trainer.curve = before.curve

    def fit(
        self,
        corpus: Corpus,
        deadline: float,
        steps: float = math.inf,
        epochs: int = _MOST_EPOCHS,
        watch: Callable[[Point], None] | None = None,
    ) -> None:
        """Without a number of steps, a small corpus is not gone through more than `epochs` times."""
        lessons = Lessons(corpus, self.lexicon, self.model.context)
        random = np.random.default_rng([self.trainer.seed, self.trainer.reached.steps])
        first = lessons.drawn(random)
        if not first[0]:
            raise LakatosError(f"there is nothing to train on: no statement has from 2 to {CONTEXT - 2} symbols")

        def batches(sequences: list[list[int]], given: list[int]) -> Iterator[Batch]:
            while True:
                yield from epoch(sequences, _BATCH_TOKENS, random, given)
                sequences, given = lessons.drawn(random)

        if steps == math.inf:
            steps = epochs * len(by_length([len(sequence) for sequence in first[0]], _BATCH_TOKENS))
            steps = max(steps, _FEWEST_STEPS * epochs // _MOST_EPOCHS)
        self.trainer.run(batches(*first), deadline - time.monotonic(), steps, watch)

    def learn(self, examples: Sequence[Example], seconds: float) -> None:
        """As many old examples go with the new ones, so that the library is not forgotten."""
        old, random = self.training.examples, np.random.default_rng(len(self.training.examples))
        replayed = [old[index] for index in random.permutation(len(old))[: len(examples)]]
        self.extend(Corpus(list(examples)), Corpus())
        self.fit(Corpus([*replayed, *examples]), time.monotonic() + seconds, epochs=_LEARNING_EPOCHS)

    def held_out_batches(self, most: int) -> list[Batch]:
        random = np.random.default_rng(0)
        sequences, given = Lessons(self.held_out, self.lexicon, self.model.context).drawn(random)
        return list(epoch(sequences, _BATCH_TOKENS, random, given))[:most]

    def measure(self, batches: Sequence[Batch]) -> None:
        if batches:
            total = sum(float(token_losses(self.model, batch).sum()) for batch in batches)
            counted = sum(int(batch.counted.sum()) for batch in batches if batch.counted is not None)
            self.held_out_curve.append((self.trainer.reached.steps, total / counted))

    def save(self, folder: Path) -> None:
        spoken = (word for example in self.held_out.examples for word in example.law)
        numbers = Lexicon([*self.lexicon.words, *spoken]).tokens

        def rows(corpus: Corpus) -> list[Any]:
            return [[e.name, [numbers[word] for word in e.law], e.premises, e.is_theorem] for e in corpus.examples]

        notes = {
            "conjecturer": FORMAT,
            "base": self.base,
            "words": list(numbers),
            "vocabulary": len(self.lexicon.words),
            "training": rows(self.training),
            "held_out": rows(self.held_out),
            "held_out_curve": self.held_out_curve,
        }
        storage.save(self.trainer, folder / FILE, notes)

    @staticmethod
    def load(folder: Path) -> Model:
        path = folder if folder.is_file() else folder / FILE
        if not path.is_file():
            raise InputError(f"there is no {FILE} here; `lakatos train` makes one", str(folder))
        trainer, notes = storage.load(path)
        if notes.get("conjecturer") != FORMAT:
            raise InputError("this model was not made by this version's `lakatos train`", str(path))
        try:
            return Model._described(trainer, notes)
        except (LookupError, TypeError, ValueError):
            raise InputError(storage.DAMAGED, str(path)) from None

    @staticmethod
    def _described(trainer: Trainer, notes: dict[str, Any]) -> Model:
        words = [Word(name, kind, tuple(parts), tuple(binds), n) for name, kind, parts, binds, n in notes["words"]]

        def corpus(rows: list[Any]) -> Corpus:
            return Corpus([Example(n, tuple(words[t] for t in law), tuple(used), is_) for n, law, used, is_ in rows])

        lexicon = Lexicon(words[: notes["vocabulary"]])
        model = Model(trainer, lexicon, corpus(notes["training"]), corpus(notes["held_out"]), notes["base"])
        model.held_out_curve = [(steps, loss) for steps, loss in notes["held_out_curve"]]
        return model
