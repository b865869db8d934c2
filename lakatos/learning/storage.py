"""A model in one safetensors file, with its shape, its training state and its owner's notes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import astuple
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save as serialised
from torch import OutOfMemoryError

from lakatos.errors import InputError
from lakatos.files import write_atomically
from lakatos.learning.training import Point, Trainer
from lakatos.learning.transformer import LanguageModel, Shape, Transformer

FORMAT = 1
DAMAGED = "this is not a model that Lakatos wrote, or it is damaged"


def save(trainer: Trainer, path: Path, notes: Mapping[str, Any] | None = None) -> None:
    """`notes` is anything that JSON can hold."""
    model = trainer.model
    tensors = {f"weights.{name}": weights.detach() for name, weights in model.named_parameters()}
    tensors |= {f"optimiser.{name}": state for name, state in trainer.optimiser.state.items()}
    header = {
        "format": FORMAT,
        **model.description,
        "training": {"seed": trainer.seed, "rate": trainer.rate, "decay": trainer.optimiser.decay},
        "curve": [astuple(point) for point in trainer.curve],
        "notes": notes or {},
    }
    plain = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, serialised(plain, {"lakatos": json.dumps(header)}))


def _built(description: Mapping[str, Any]) -> LanguageModel:
    if "base" in description:
        from lakatos.learning.pretrained import Pretrained

        return Pretrained.described(description)
    return Transformer(Shape(**description["shape"]))


def load(path: Path) -> tuple[Trainer, dict[str, Any]]:
    """The trainer, ready to go on, and the notes. The model is `trainer.model`, on the best device."""
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["lakatos"])
            if header["format"] != FORMAT:
                raise InputError(
                    f"this model has format {header['format']}, and this version reads {FORMAT}", str(path)
                )
            trainer = Trainer(_built(header), **header["training"])
            for name, weights in trainer.model.named_parameters():
                weights.detach().copy_(file.get_tensor(f"weights.{name}"))
            for name, state in trainer.optimiser.state.items():
                state.copy_(file.get_tensor(f"optimiser.{name}"))
        trainer.curve = [Point(*point) for point in header["curve"]]
        return trainer, header["notes"]
    except OSError as error:
        raise InputError(error.strerror or str(error), str(path)) from None
    except OutOfMemoryError:
        raise InputError("the GPU has no room for this model", str(path)) from None
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
        raise InputError(DAMAGED, str(path)) from None
