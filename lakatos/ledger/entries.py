"""A statement as the ledger keeps it, and the record that is reported about it."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lakatos.kernel.evidence import EXACT, Attempt, Claim, Evidence
from lakatos.kernel.obligations import Witness, refutes, world_of
from lakatos.kernel.status import Status, Verdict
from lakatos.language.definedness import conditions
from lakatos.language.normal_form import digest, normal_form
from lakatos.language.statements import Statement

OUR_LANGUAGE, TPTP = "lakatos", "tptp"


@dataclass(frozen=True)
class Entry:
    """One wording of a statement under one name. Entries with the same key share their evidence."""

    key: str
    name: str
    text: str
    definitions: str = ""
    """The `def` lines that the text needs."""
    language: str = OUR_LANGUAGE
    context: str = ""
    """The digest of the theory, table or plug-in that it is read with, if any."""
    details: dict[str, Any] = field(default_factory=dict)
    """`variables` (each one's place in the normal form), `conditions`, a fact's `source`, a generator's notes."""

    @staticmethod
    def of(statement: Statement, **notes: Any) -> Entry:
        goal = statement.goal
        key, order = normal_form(goal)
        details = {"variables": {variable.name: order.index(variable) for variable in goal.variables}, **notes}
        if needed := conditions(goal.body):
            details["conditions"] = list(map(str, needed))
        if statement.source is not None:
            details["source"] = statement.source
        definitions = "\n".join(definition.text for definition in statement.definitions)
        context = getattr(statement.vocabulary, "context", "")
        return Entry(
            key, statement.name or f"s_{key[:10]}", statement.text, definitions, OUR_LANGUAGE, context, details
        )

    @property
    def source_text(self) -> str:
        return f"{self.definitions}\n{self.text}" if self.definitions else self.text

    @cached_property
    def wording(self) -> str:
        return digest(self.source_text)

    def named(self, witness: tuple[Any, ...]) -> dict[str, Any]:
        return {name: witness[place] for name, place in self.details.get("variables", {}).items()}

    def ordered(self, witness: dict[str, Any]) -> tuple[Any, ...]:
        places = self.details["variables"]
        return tuple(witness[name] for name in sorted(places, key=places.__getitem__))


def refutation(entry: Entry, statement: Statement, witness: Witness, stage: str) -> Evidence | None:
    """The evidence that a witness gives, if the kernel confirms it. Raises `Undecided` if the kernel cannot tell."""
    if (cites := refutes(statement, witness)) is None:
        return None
    kept = world_of(statement).kept(statement.goal.variables, witness)
    return Evidence(Claim.FALSE, stage, EXACT, entry.ordered(dict(witness)), kept, cites)


@dataclass(frozen=True)
class Record:
    """What is known about a statement."""

    name: str
    statement: str
    status: Status
    checked_by: list[str]
    witness: dict[str, Any] | None
    defined_where: list[str]
    cites: list[str]
    assumes: list[str]
    seconds: float
    stage: str | None
    """What settled it."""
    tried: list[str]
    """For a statement that is not settled, what each stage did."""
    extra: dict[str, Any]
    """Further fields of the JSON form: a first-order proof's `premises`, a generator's notes."""
    entry: Entry = field(repr=False, compare=False)
    verdict: Verdict = field(repr=False, compare=False)
    attempts: list[Attempt] = field(repr=False, compare=False)

    @property
    def has_verdict(self) -> bool:
        return self.status not in (Status.OPEN, Status.CONFLICT)

    @property
    def can_certify(self) -> bool:
        """Whether there is a verdict on the statement itself for an assistant to check."""
        return self.has_verdict and not self.assumes

    def to_dict(self) -> dict[str, Any]:
        fields = vars(self)
        needed = {"definitions": self.entry.definitions} if self.entry.definitions else {}
        return {name: fields[name] for name in _PLAIN_FIELDS} | needed | self.extra

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def __str__(self) -> str:
        from lakatos.display.terminal import record_lines

        return record_lines(self)

    def _repr_html_(self) -> str:
        from lakatos.display.notebook import record_html

        return record_html(self)


_PLAIN_FIELDS = tuple(
    name for name in Record.__dataclass_fields__ if name not in ("extra", "entry", "verdict", "attempts")
)
