"""What a search on one goal comes back with."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lakatos.kernel.first_order import FiniteModel
from lakatos.provers.first_order.precedents import Precedent
from lakatos.provers.first_order.proof import Refutation


class Trial(NamedTuple):
    name: str
    won: bool
    note: str
    seconds: float


class Proof(NamedTuple):
    refutation: Refutation
    premises: tuple[int, ...]
    options: Sequence[str]
    """Those of the run of E that printed it."""
    is_plain: bool = False
    """Whether `--auto` has been seen to find it from exactly these premises."""


@dataclass
class Outcome:
    """At most one of `proof`, `contradiction`, `disproof` and `countermodel` is set."""

    proof: Proof | None = None
    contradiction: Proof | None = None
    disproof: Proof | None = None
    countermodel: FiniteModel | None = None
    precedent: Precedent | None = None
    tactic: str = ""
    trials: list[Trial] = field(default_factory=list)
    seconds: float = 0
