"""What is known about one earlier theorem of a library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Precedent:
    listed: tuple[int, ...]
    """The premises that a goals file gave for it or, failing that, those that its proof used."""
    used: tuple[int, ...] | None = None
    """The premises of E's proof, if there is one."""
    clauses: tuple[str, ...] = ()
    """That proof, as hints."""
    completion: Mapping[str, float] = field(default_factory=dict)
    """How much of each similar proof a short run on this theorem matched."""
    helped: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """For each of those proofs, the places of its clauses that this proof subsumes."""
