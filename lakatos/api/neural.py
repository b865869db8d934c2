"""`train` and `complete`. Torch is imported only once they run."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lakatos.api.session import positive_seconds
from lakatos.display.progress import Progress
from lakatos.errors import LakatosError
from lakatos.generators.neural.authors import checked_temperature
from lakatos.learning.clock import Clock
from lakatos.learning.extra import require_neural, start_torch

if TYPE_CHECKING:
    from lakatos.generators.neural.completion import Completion
    from lakatos.generators.neural.teaching import Training

File = str | Path
_WINDING_UP_SECONDS = 2.5


def train(
    corpus: File | Sequence[File],
    *more: File,
    out: File,
    base: str | Path | None = None,
    budget: float = 600,
    steps: int | None = None,
    held_out: float = 0.1,
    width: int = 128,
    layers: int = 4,
    jobs: int | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Training:
    """Trains a model on files or folders, and keeps it in the folder `out`. One that is already there goes on."""
    budget, folder = positive_seconds(budget, "budget"), Path(out)
    clock = Clock.of(budget, time.monotonic(), _WINDING_UP_SECONDS)
    if not 0 <= held_out < 1 or (steps is not None and steps < 1):
        raise LakatosError("the share that is held out must be at least 0 and below 1, and the steps at least 1")
    require_neural("training")
    from lakatos.generators.neural.corpus import chronological
    from lakatos.generators.neural.sources import Sources
    from lakatos.mizar.reading import read_article

    sources = Sources([Path(path) for path in (*([corpus] if isinstance(corpus, str | Path) else corpus), *more)])
    training, later = chronological(sources.corpora(read_article), held_out)
    if not len(training):
        raise LakatosError("there is nothing to train on in these files; of a ledger, only what is proved is taken")
    start_torch("training", jobs, seed)
    from lakatos.generators.neural.model import Design
    from lakatos.generators.neural.teaching import Training, model_in, teach

    model = model_in(folder, training, later, Design(width, layers, str(base) if base else None), seed)
    if before := model.trainer.reached.steps:
        sources.notes.append(f"It went on from step {before:,} of the model that was there.")
    teach(model, folder, clock.leaving(budget / 4).deadline, steps or math.inf, Progress(progress))
    return Training.of(model, folder, sources.notes)


def complete(
    prefix: str,
    *,
    model: File,
    count: int = 10,
    temperature: float | None = None,
    language: str | None = None,
    jobs: int | None = None,
    seed: int = 0,
) -> list[Completion]:
    """Ways to finish a partial statement, likeliest first: by beam search, or sampled if a temperature is given."""
    if not 1 <= count <= 1000:
        raise LakatosError("the count must be from 1 to 1,000")
    if temperature is not None:
        checked_temperature(temperature)
    start_torch("completion", jobs, seed)
    from lakatos.generators.neural.completion import Completer
    from lakatos.generators.neural.model import Model

    return Completer(Model.load(Path(model)), count, temperature, seed).complete(prefix, language)
