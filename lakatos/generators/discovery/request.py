"""What `discover` is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lakatos.errors import LakatosError
from lakatos.generators.catalogue import SAMPLERS

_HIGHEST_DEGREE = 6
_MOST_ROUNDS = 1000


def names_in(using: str | Sequence[str]) -> list[str]:
    """A comma inside brackets or backticks separates nothing."""
    if not isinstance(using, str):
        return list(using)
    names = [""]
    for piece in using.split(","):
        is_open = names[-1].count("(") > names[-1].count(")") or names[-1].count("`") % 2
        names[-1:] = [f"{names[-1]},{piece}"] if is_open else [names[-1], piece]
    return [name.strip() for name in names if name.strip()]


@dataclass(frozen=True)
class Request:
    subject: Any
    budget: float = 30
    target: str | None = None
    using: str | Sequence[str] = ()
    near: str | None = None
    generator: str | None = None
    candidates: int | None = None
    top: int | None = None
    degree: int = 3
    facts: bool = True
    plugins: str | Path | Sequence[str | Path] = ()
    decimal: str | None = None
    timeout: float = 10
    model: str | Path | None = None
    temperature: float | None = None
    rounds: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.degree <= _HIGHEST_DEGREE:
            raise LakatosError(f"the degree must be from 1 to {_HIGHEST_DEGREE}")
        if any(count is not None and count < 1 for count in (self.candidates, self.top)):
            raise LakatosError("the numbers of candidates and of statements to show must be at least 1")
        if not self.is_sampled and (self.model, self.temperature, self.rounds) != (None, None, None):
            raise LakatosError("--model, --temperature and --rounds go with --generator neural")
        if self.rounds is not None and not 1 <= self.rounds <= _MOST_ROUNDS:
            raise LakatosError(f"the rounds must be from 1 to {_MOST_ROUNDS:,}")

    @property
    def is_sampled(self) -> bool:
        """Whether the conjectures are to come from a language model or one of its controls."""
        return self.generator in SAMPLERS or (self.generator is None and self.model is not None)

    @property
    def names(self) -> list[str]:
        return names_in(self.using)
