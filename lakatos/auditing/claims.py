"""What is claimed, and what an audit makes of it."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from lakatos.auditing.reports.words import ABOUT_MODELS
from lakatos.kernel.status import Status


class Outcome(StrEnum):
    """From the worst to the best."""

    FAILS = "fails"
    OUTDATED = "outdated"
    """Claimed open, but it is settled."""
    UNKNOWN = "unknown"
    """Neither confirmed nor refuted."""
    FLAGGED = "flagged"
    """True to the letter, but a reader should look: its hypotheses never hold, say."""
    STANDS = "stands"

    @property
    def rank(self) -> int:
        return _WORST_FIRST.index(self)


_WORST_FIRST = list(Outcome)


@dataclass(frozen=True)
class Audited:
    """One claim after its audit."""

    name: str
    claimed: str
    found: str
    """The status that the audit itself arrived at, or a word for what it met instead, such as `missing`."""
    outcome: Outcome
    why: str
    trust: tuple[str, ...] = ()
    """What must be trusted for `found`: checkers as in `checked_by`, then the names of citations and axioms."""
    extra: dict[str, Any] = field(default_factory=dict)
    """Further fields of the JSON form, such as `statement`, `witness` and `line`."""

    @property
    def stands(self) -> bool | None:
        return None if self.outcome is Outcome.UNKNOWN else self.outcome in (Outcome.STANDS, Outcome.FLAGGED)

    def to_dict(self) -> dict[str, Any]:
        plain = {"name": self.name, "claimed": self.claimed, "found": self.found, "stands": self.stands}
        return plain | {"why": self.why, "outcome": self.outcome, "trust": list(self.trust)} | self.extra

    def to_json(self) -> str:
        return json.dumps(self.to_dict())


@dataclass(frozen=True)
class Row:
    """A claim of a report. Whatever the report does not give is empty."""

    name: str
    statement: str
    claimed: Status
    file: str = ""
    line: int = 0
    witness: Any = None
    """A cell's text, or JSON."""
    proof: Any = None
    definitions: str = ""
    """The `def` lines that the statement needs."""
    language: str = ""
    """`lakatos`, `tptp` or `lean`."""
    declaration: str = ""
    """The Lean declaration that is said to prove it, if that has another name."""
    problem: str = ""
    """The TPTP file that holds its axioms."""
    assumes: tuple[str, ...] = ()
    """The names of the rows on which a conditional claim rests."""
    premises: tuple[str, ...] | None = None
    """The axioms that a first-order proof is said to use. Even an empty list says that the claim has a theory."""
    word: str = ""
    """The status as the report has it, which may say more than `claimed`."""

    @property
    def is_about_models(self) -> bool:
        """The status is SZS's `Satisfiable` or `Unsatisfiable`, which speak of formulas as axioms."""
        return self.word in ABOUT_MODELS
