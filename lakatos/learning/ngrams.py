"""An n-gram model with Witten-Bell smoothing: the control that shows what the transformer adds."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lakatos.learning.transformer import Decoding, LanguageModel

ORDER = 8


class Ngrams(LanguageModel):
    def __init__(self, vocabulary: int, context: int):
        super().__init__()
        self.vocabulary, self.context = vocabulary, context
        self._counts: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        self._chances = lru_cache(2**14)(self._smoothed)

    @property
    def device(self) -> torch.device:
        return torch.device("cpu")

    def count(self, sequences: Iterable[Sequence[int]]) -> None:
        self._chances.cache_clear()
        for sequence in sequences:
            for place in range(1, len(sequence)):
                for start in range(max(0, place - ORDER + 1), place + 1):
                    self._counts[tuple(sequence[start:place])][sequence[place]] += 1

    def _smoothed(self, history: tuple[int, ...]) -> NDArray[np.float32]:
        shorter = self._chances(history[1:]) if history else np.full(self.vocabulary, 1 / self.vocabulary, np.float32)
        if not (counts := self._counts.get(history)):
            return shorter
        chances = shorter * np.float32(len(counts))
        chances[list(counts)] += np.array(list(counts.values()), np.float32)
        return chances / np.float32(counts.total() + len(counts))

    def after(self, histories: Iterable[Sequence[int]]) -> Tensor:
        return torch.as_tensor(np.array([self._chances(tuple(history[1 - ORDER :])) for history in histories])).log()

    def decoding(self, length: int) -> Decoding:
        return _Decoding(self)


class _Decoding:
    def __init__(self, model: Ngrams):
        self._model = model
        self._last = torch.empty(0, dtype=torch.long)

    def read(self, tokens: Tensor) -> Tensor:
        self._last = torch.cat([self._last, tokens], 1)[:, -ORDER:]
        return self._model.after(self._last.tolist())

    def keep(self, rows: Tensor) -> None:
        self._last = self._last[rows]
