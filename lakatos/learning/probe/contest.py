"""Trains each model in its share of the time, and has it answer the held-out examples."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lakatos.learning.clock import Clock
from lakatos.learning.probe.examples import Codes, Examples, Mask, Predictor
from lakatos.learning.probe.results import CurvePoint

_GROWTH, _FIRST_SIZE, _ANSWERED_AT_ONCE = 4, 1000, 2**15
Fit = Callable[[Examples, float], Predictor]
"""Fits a model by a deadline."""


class Split(NamedTuple):
    train: Examples
    validation: Examples
    test: Examples

    @staticmethod
    def ends(count: int) -> tuple[int, int]:
        """A large sample spares more for the test, whose interval is then what limits the answer."""
        train, validation = (0.5, 0.65) if count > 100_000 else (0.6, 0.75)
        return round(train * count), round(validation * count)

    @staticmethod
    def of(examples: Examples) -> Split:
        first, second = Split.ends(len(examples))
        return Split(examples[:first], examples[first:second], examples[second:])


def answers(predict: Predictor, examples: Examples, deadline: float) -> Codes:
    """For as many of the first examples as there is time for."""
    found: list[Codes] = []
    for start in range(0, len(examples), _ANSWERED_AT_ONCE):
        if not found or time.monotonic() < deadline:
            found.append(predict(examples[start : start + _ANSWERED_AT_ONCE]))
    return np.concatenate(found)


@dataclass
class Entrant:
    name: str
    predict: Predictor
    curve: list[CurvePoint]
    right_in_validation: Mask = field(init=False)
    answers: Codes = field(init=False)
    right: Mask = field(init=False)
    pace: float = field(init=False)
    """Answers a second."""

    def examined(self, split: Split, clock: Clock) -> Entrant:
        chosen = answers(self.predict, split.validation, clock.after(0.15))
        self.right_in_validation = chosen == split.validation.labels[: len(chosen)]
        began = time.monotonic()
        self.answers = answers(self.predict, split.test, clock.deadline)
        self.pace = len(self.answers) / max(time.monotonic() - began, 1e-6)
        self.right = self.answers == split.test.labels[: len(self.answers)]
        return self

    def leads(self, other: Entrant) -> bool:
        """By more than a standard error on the validation set, so that a simpler model wins a near tie."""
        count = min(len(self.right_in_validation), len(other.right_in_validation))
        ours, theirs = self.right_in_validation[:count], other.right_in_validation[:count]
        return bool(ours.sum() - theirs.sum() > np.sqrt((ours != theirs).sum()))


def on_growing_samples(name: str, fit: Fit, train: Examples, validation: Examples, deadline: float) -> Entrant:
    """Fits to more and more of the training set while there is time. That also gives the learning curve."""
    sizes, began, watched = [len(train)], time.monotonic(), validation[:_ANSWERED_AT_ONCE]
    while sizes[0] // _GROWTH >= min(_FIRST_SIZE, max(len(train) // 16, 10)):
        sizes.insert(0, sizes[0] // _GROWTH)
    curve, fitted = list[CurvePoint](), list[Predictor]()
    for count in sizes:
        start = time.monotonic()
        predict = fit(train[:count], deadline)
        seconds, accuracy = time.monotonic() - start, float((predict(watched) == watched.labels).mean())
        if curve and time.monotonic() > deadline and accuracy < curve[-1].accuracy:
            break  # It was cut short.
        fitted.append(predict)
        curve.append(CurvePoint(count, round(time.monotonic() - began, 2), accuracy))
        if time.monotonic() + 2 * seconds > deadline:
            break
    return Entrant(name, fitted[-1], curve)
