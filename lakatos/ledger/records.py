"""Records, computed from what a ledger holds."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from lakatos.domains.registry import world_from
from lakatos.errors import LakatosError
from lakatos.kernel.evidence import Attempt, Claim
from lakatos.kernel.status import Status
from lakatos.language.reader import read_statement
from lakatos.language.statements import Statement
from lakatos.language.vocabulary import suggestion
from lakatos.ledger.entries import TPTP, Entry, Record
from lakatos.ledger.hearings import Hearing
from lakatos.ledger.store import Ledger

_KEPT_DETAILS = ("variables", "conditions")


class Reading(Hearing):
    """One look at a ledger, with the evidence of some statements fetched in advance.

    `trusted` maps the keys of the facts that count as citations to their names.
    """

    def __init__(self, ledger: Ledger, entries: Sequence[Entry], trusted: Mapping[str, str] | None = None):
        self.ledger, self.trusted = ledger, trusted or {}
        super().__init__(ledger.evidence, (entry.key for entry in entries), self.trusted)
        self._attempts = ledger.attempts(self.heard)

    def record(self, entry: Entry) -> Record:
        with self.ledger.decoding():
            return self._record(entry)

    def _record(self, entry: Entry) -> Record:
        evidence, attempts = self.evidence(entry.key), self._attempts[entry.key]
        verdict = self.verdict(entry.key, entry.wording)
        first = verdict.basis[0] if verdict.basis else None
        extra = {name: value for name, value in entry.details.items() if name not in _KEPT_DETAILS}
        if entry.language == TPTP:
            extra["premises"] = list((first.certificate or {}).get("premises", [])) if first else []
        return Record(
            name=entry.name,
            statement=entry.text,
            status=verdict.status,
            checked_by=list(verdict.checked_by),
            witness=entry.named(first.witness) if first and first.claim is Claim.FALSE and first.witness else None,
            defined_where=list(entry.details.get("conditions", [])) if verdict.only_where_defined else [],
            cites=[*verdict.cites, *(self.trusted[key] for key in verdict.trusted)],
            assumes=[self.ledger.keyed(key).name for key in verdict.assumes],
            seconds=round(sum(item.seconds for item in evidence) + sum(item.seconds for item in attempts), 4),
            stage=first.stage if first else None,
            tried=_latest_notes(attempts) if verdict.status in (Status.OPEN, Status.CONDITIONAL) else [],
            extra=extra,
            entry=entry,
            verdict=verdict,
            attempts=attempts,
        )


def _latest_notes(attempts: Sequence[Attempt]) -> list[str]:
    return list({attempt.stage: f"{attempt.stage}: {attempt.note}" for attempt in attempts}.values())


def records_of(ledger: Ledger, entries: Sequence[Entry], trusted: Mapping[str, str] | None = None) -> list[Record]:
    return list(map(Reading(ledger, entries, trusted).record, entries))


def all_records(
    ledger: Ledger, trusted: Mapping[str, str] | None = None, statuses: Collection[str] = ()
) -> Iterator[Record]:
    """Oldest first. With `statuses`, only the records that have one of them."""
    ids = ledger.summary.ids(statuses) if statuses and not trusted else None
    for page in ledger.pages() if ids is None else ledger.pages_of(ids):
        latest = ledger.latest_keys(entry.name for entry in page)
        for record in records_of(ledger, page, trusted):
            if latest.get(record.name, record.entry.key) != record.entry.key:
                record.extra["superseded"] = True
            if not statuses or record.status in statuses:
                yield record


def counts(ledger: Ledger) -> Mapping[tuple[Status, str | None], int]:
    """How many statements have each status, by the stage that gave it."""
    return ledger.summary.counts() or Counter((record.status, record.stage) for record in all_records(ledger))


def first_and_conflicting(ledger: Ledger, first: int) -> Iterator[Record]:
    """The oldest records, and then every conflict among the others."""
    oldest = list(itertools.islice(all_records(ledger), first))
    yield from oldest
    listed = [record.entry for record in oldest]
    yield from (record for record in all_records(ledger, statuses=[Status.CONFLICT]) if record.entry not in listed)


def statement_in(ledger: Ledger, entry: Entry, kept: Any = None) -> Statement:
    """Reads an entry of our own language back. `kept` is what a counterexample keeps of a table."""
    return read_statement(entry.source_text, world_from(ledger.context(entry.context) if entry.context else None, kept))


def find(ledger: Ledger, name: str) -> Entry:
    if entry := ledger.named(name):
        return entry
    raise LakatosError(f"{ledger.path} has no statement named '{name}'{suggestion(name, ledger.names(5000))}")
