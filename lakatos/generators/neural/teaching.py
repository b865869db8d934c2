"""A run of `train`: a model is made or taken up again, trained, and kept in its folder."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from lakatos.display.progress import Progress
from lakatos.errors import InputError, LakatosError
from lakatos.generators.neural import curves
from lakatos.generators.neural.corpus import Corpus
from lakatos.generators.neural.model import FILE, Design, Model
from lakatos.learning.training import Point

_CHECKPOINT_SECONDS = 60
_MEASUREMENTS = 30
_MEASURED_BATCHES = 4


@dataclass(frozen=True)
class Training:
    """What a run of `train` left in its folder. Steps and seconds include earlier runs; a loss is in nats a token."""

    model: str
    parameters: int
    device: str
    trained_on: int
    held_out: int
    steps: int
    seconds: float
    loss: float
    held_out_loss: float | None
    notes: Sequence[str]

    @staticmethod
    def of(model: Model, folder: Path, notes: Sequence[str]) -> Training:
        reached = model.trainer.reached
        return Training(
            str(folder),
            sum(weights.numel() for weights in model.model.parameters()),
            model.model.device.type,
            len(model.training),
            len(model.held_out),
            reached.steps,
            round(reached.seconds, 1),
            round(reached.loss, 4),
            round(model.held_out_curve[-1][1], 4) if model.held_out_curve else None,
            notes,
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        later = (
            "" if self.held_out_loss is None else f", and {self.held_out_loss:.2f} on the {self.held_out:,} held out"
        )
        length = f"{self.steps:,} steps in {self.seconds:.0f} s"
        return "\n".join(
            [
                f"{self.model}: {self.parameters:,} parameters on {self.device}, {length}",
                f"Loss {self.loss:.2f} on {self.trained_on:,} formulas and passages{later}; the curve is in loss.png",
                *self.notes,
            ]
        )


def model_in(folder: Path, training: Corpus, held_out: Corpus, design: Design, seed: int) -> Model:
    """The one that is there, with these corpora added, or else a new one."""
    if (folder / FILE).exists():
        model = Model.load(folder)
        if design.base and design.base != model.base:
            raise InputError(f"the model here did not start from {design.base}; choose another folder", str(folder))
        model.extend(training, held_out)
        return model
    if folder.is_file() or any((folder / name).exists() for name in curves.FILES):
        raise InputError("training would overwrite something here; choose another folder", str(folder))
    model = Model.new(training, held_out, design, seed)
    folder.mkdir(parents=True, exist_ok=True)
    return model


def teach(model: Model, folder: Path, deadline: float, steps: float, progress: Progress) -> None:
    batches, start = model.held_out_batches(_MEASURED_BATCHES), time.monotonic()
    watched = measured = saved = start

    def watch(_: Point) -> None:
        nonlocal watched, measured, saved
        progress.advance(time.monotonic() - watched)
        watched = time.monotonic()
        if watched - measured > (deadline - start) / _MEASUREMENTS:
            model.measure(batches)
            measured = time.monotonic()
        if watched - saved > _CHECKPOINT_SECONDS:
            model.save(folder)
            saved = time.monotonic()

    def keep() -> None:
        model.measure(batches)
        model.save(folder)
        curves.write_curves(folder, model.trainer.curve, model.held_out_curve)

    progress.start("Training (seconds)", round(deadline - start))
    try:
        model.fit(model.training, deadline, steps, watch=watch)
    except KeyboardInterrupt:
        keep()
        raise
    finally:
        progress.close()
    if not model.trainer.curve:
        raise LakatosError("the budget ended before training could begin; give a larger one")
    keep()
