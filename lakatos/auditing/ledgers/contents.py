"""What a ledger holds, read without believing it: each entry's key is worked out again from its text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lakatos.auditing.claims import Outcome
from lakatos.auditing.ledgers.sources import Setting, Settings, sources_of
from lakatos.auditing.replay import MALFORMED
from lakatos.auditing.weighing import Ruling
from lakatos.domains.registry import World
from lakatos.errors import InputError, LakatosError
from lakatos.kernel.evidence import Evidence
from lakatos.kernel.status import Verdict
from lakatos.language.reader import read_statement, read_statements
from lakatos.language.statements import Statement
from lakatos.ledger.entries import TPTP, Entry
from lakatos.ledger.hearings import Hearing
from lakatos.ledger.store import Ledger

if TYPE_CHECKING:
    from lakatos.auditing.ledgers.first_order import Posed

_CHANGED = Ruling(Outcome.FAILS, "the statement, or a definition that it uses, has changed since it was recorded")


@dataclass
class Item:
    """An entry, and what it turned out to be."""

    entry: Entry
    is_superseded: bool
    flaw: Ruling | None = None
    """Why its key's evidence says nothing about it."""
    setting: Setting | None = None
    uses: frozenset[str] = field(default_factory=frozenset)
    posed: Posed | None = None

    def statement(self) -> Statement:
        assert self.setting is not None
        return read_statement(self.entry.source_text, self.setting.world)


class Contents:
    def __init__(self, ledger: Ledger, given: World):
        self.ledger = ledger
        try:
            entries = [entry for page in ledger.pages() for entry in page]
            if not all(isinstance(e.details, dict) and _are_texts([*vars(e).values()][:6]) for e in entries):
                raise TypeError
        except MALFORMED:
            raise LakatosError(f"{ledger.path} is damaged: one of its statements cannot be read") from None
        latest = ledger.latest_keys(entry.name for entry in entries)
        self.items = [Item(entry, latest.get(entry.name, entry.key) != entry.key) for entry in entries]
        self.by_key: dict[str, list[Item]] = defaultdict(list)
        for item in self.items:
            self.by_key[item.entry.key].append(item)
        self.damaged: set[str] = set()
        """The keys whose evidence is not even of the right shape."""
        self._evidence: dict[str, list[Evidence]] = {}
        self._fetch(list(self.by_key))
        self._settings = Settings(ledger, {entry.context for entry in entries if entry.language != TPTP}, given)
        self._hearing = Hearing(lambda keys: {key: self.evidence(key) for key in keys}, ())

    def _fetch(self, keys: list[str]) -> None:
        try:
            found = self.ledger.evidence(keys)
            if not all(_are_texts([e.checker, *e.cites, *e.assumes]) for items in found.values() for e in items):
                raise TypeError
            self._evidence |= found
        except MALFORMED:
            if len(keys) == 1:
                self.damaged.add(keys[0])
                self._evidence[keys[0]] = []
            else:
                self._fetch(keys[::2])
                self._fetch(keys[1::2])

    def evidence(self, key: str) -> list[Evidence]:
        if key not in self._evidence:
            self._fetch([key])
        return self._evidence[key]

    def claimed(self, entry: Entry) -> Verdict:
        """What `status` says."""
        return self._hearing.verdict(entry.key, entry.wording)

    def sound(self, key: str) -> list[Item]:
        return [item for item in self.by_key.get(key, ()) if not item.flaw]

    def name(self, key: str) -> str:
        return self.by_key[key][-1].entry.name if key in self.by_key else key

    def examined(self) -> Iterator[tuple[Item, Statement | None]]:
        """Each item once it has been read, with its statement if that is sound and of our language."""
        for item in self.items:
            statement = None
            try:
                statement = self._first_order(item) if item.entry.language == TPTP else self._ours(item)
            except InputError as error:
                item.flaw = Ruling(Outcome.UNKNOWN, f"it cannot be read: {error.message}")
            except LakatosError as error:
                item.flaw = Ruling(Outcome.UNKNOWN, str(error))
            except MALFORMED:
                item.flaw = Ruling(Outcome.FAILS, "what it is to be read with is damaged")
            yield item, None if item.flaw else statement

    def _ours(self, item: Item) -> Statement | None:
        entry = item.entry
        item.setting = self._settings.of(entry.context)
        if item.setting is None:
            item.flaw = Ruling(Outcome.FAILS, "the description of its table, b-file or plug-in has been changed")
            return None
        statement = item.statement()
        own = Entry.of(statement)
        item.uses = sources_of(statement) if entry.context else frozenset()
        if own.key != entry.key or own.details["variables"] != entry.details.get("variables"):
            item.flaw = _CHANGED
        elif own.text != entry.text and not _shows_it_all(entry, item.setting.world):
            item.flaw = Ruling(Outcome.FAILS, f"the text that it shows is not the statement, which is: {own.text}")
        elif own.details.get("conditions") != entry.details.get("conditions"):
            item.flaw = Ruling(Outcome.FAILS, "the conditions under which it is defined have been changed")
        return statement

    def _first_order(self, item: Item) -> Statement | None:
        from lakatos.auditing.ledgers.first_order import Posed

        item.posed = Posed.of(self.ledger, item.entry)
        if item.posed is None:
            item.flaw = Ruling(Outcome.FAILS, "the formula, or its theory, has changed since it was recorded")
        return None


def _shows_it_all(entry: Entry, world: World) -> bool:
    """A reader sees the text, so no part of the statement may stand among the definitions."""
    return not entry.text[:1].isspace() and not any(read_statements(entry.definitions, world))


def _are_texts(values: Sequence[object]) -> bool:
    return all(isinstance(value, str) for value in values)
