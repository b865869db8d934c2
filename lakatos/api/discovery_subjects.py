"""What `discover` is asked for, and the spaces of statements that this comes to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from lakatos.domains.registry import builtin_world
from lakatos.errors import LakatosError
from lakatos.generators.space import Space
from lakatos.generators.subjects import primes


@dataclass(frozen=True)
class Request:
    subject: Any
    budget: float = 30
    candidates: int | None = None
    generator: str | None = None
    degree: int = 3


def spaces_of(request: Request) -> list[Space]:
    if request.subject != "primes":
        raise LakatosError(f"there is no subject '{request.subject}'")
    return primes.spaces(builtin_world(), request.degree)
