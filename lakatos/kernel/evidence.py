"""What the ledger keeps about a statement. It is plain data, so that it can be stored, sent and replayed."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

EXACT, LEAN, MIZAR = "exact", "lean", "mizar"


class Claim(StrEnum):
    TRUE = "true"
    """True at every point."""
    NEVER_FALSE = "never false"
    """True wherever it is defined."""
    DEFINED = "defined"
    """Defined at every point."""
    NO_CASE = "no case"
    """Its hypotheses, or its theory's axioms, never hold."""
    NOWHERE_DEFINED = "nowhere defined"
    FALSE = "false"


@dataclass(frozen=True, slots=True)
class Evidence:
    claim: Claim
    stage: str
    """What found it."""
    checker: str
    """What checked it, and so must be trusted: exact, z3, sympy, e, lean or mizar."""
    witness: tuple[Any, ...] | None = None
    """For FALSE, a value for each leading universal variable, in the order of the normal form."""
    certificate: Any = None
    """JSON, in the words of the statement for which it was found."""
    cites: tuple[str, ...] = ()
    """Names of the published theorems that it uses."""
    assumes: tuple[str, ...] = ()
    """Keys of the ledger's statements that it uses, proved or not."""
    wording: str = ""
    """Which wording of the statement it was found for. The ledger fills this in."""
    tool: str = ""
    seed: int = 0
    limit: float = 0
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Attempt:
    """Work that settled nothing. It is no evidence; it tells a reader how much was tried, and where."""

    stage: str
    note: str
    seconds: float = 0
