"""Says of each statement of a ledger whether the status that it shows is borne out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from lakatos.auditing.bench import Bench, scratch_ledger
from lakatos.auditing.claims import Audited, Outcome
from lakatos.auditing.facts import Clash
from lakatos.auditing.ledgers.assistants import replay_assistants
from lakatos.auditing.ledgers.assumptions import attack_assumptions
from lakatos.auditing.ledgers.contents import Contents, Item
from lakatos.auditing.ledgers.index import with_index_checked
from lakatos.auditing.ledgers.replaying import Results, replay_all
from lakatos.auditing.ledgers.theories import Theories
from lakatos.auditing.weighing import Ruling, audited, contradictions, finding, gravest, weigh
from lakatos.kernel.evidence import LEAN, MIZAR, Claim, Evidence
from lakatos.kernel.status import Status, Verdict
from lakatos.ledger.entries import Record
from lakatos.ledger.records import records_of
from lakatos.ledger.store import Ledger


def audit_ledger(path: Path, problem: Path | None, bench: Bench) -> list[Audited]:
    with Ledger(path, read_only=True) as ledger, scratch_ledger() as confirmed:
        before, contents = set(ledger.summary.listed()), Contents(ledger, bench.world)
        index = [row for row in ledger.summary.listed() if row in before]  # Another command may be writing.
        results = replay_all(contents, bench, confirmed)
        _settle_the_doubted(contents, bench, confirmed, results)
        replay_assistants(contents, bench, confirmed, results)
        clashes = attack_assumptions(contents, bench, confirmed)
        return with_index_checked(list(_Court(contents, confirmed, results, clashes, problem).all()), index)


def _settle_the_doubted(contents: Contents, bench: Bench, confirmed: Ledger, results: Results) -> None:
    """Where evidence could be neither confirmed nor rejected, or only an assistant gives any, we try for ourselves."""
    doubted = []
    for key in contents.by_key:
        outcomes = [found.holds for _, found in results.get(key, ())]
        if None in outcomes or (contents.evidence(key) and not outcomes):
            doubted += [item for item in contents.sound(key) if item.setting and item.setting.is_complete][:1]
    bench.settle(confirmed, [item.statement() for item in doubted], bench.timeout)


class _Court:
    def __init__(
        self, contents: Contents, confirmed: Ledger, results: Results, clashes: Sequence[Clash], problem: Path | None
    ):
        self.contents, self.results, self.clashes = contents, results, clashes
        sound = [item for item in contents.items if not item.flaw]
        self.records = dict(zip(map(id, sound), records_of(confirmed, [item.entry for item in sound])))
        self.false = {r.entry.key for r in self.records.values() if r.status in (Status.FALSIFIED, Status.CONFLICT)}
        self.theories = Theories([(item, self.records[id(item)]) for item in sound if item.posed], problem)

    def all(self) -> Iterator[Audited]:
        for item in self.contents.items:
            entry, claimed = item.entry, self.contents.claimed(item.entry)
            extra = {"key": entry.key} | ({"superseded": True} if item.is_superseded else {})
            extra |= {"source": entry.details["source"]} if "source" in entry.details else {}
            if item.flaw:
                found = "changed" if item.flaw.outcome is Outcome.FAILS else "unreadable"
                yield Audited(entry.name, claimed.status, found, *item.flaw, extra={"statement": entry.text, **extra})
                continue
            record = self.records[id(item)]
            ruling = gravest(self._rulings(item, claimed, record))
            data = (
                item.setting.taken_on_trust(record, item.uses)
                if item.setting
                else self.theories.taken_on_trust(item, record)
            )
            yield audited(entry.name, claimed.status, record, ruling, *data, **extra)

    def _rulings(self, item: Item, claimed: Verdict, record: Record) -> Iterator[Ruling]:
        """All that there is to say."""
        key, results = item.entry.key, self.results.get(item.entry.key, [])
        if key in self.contents.damaged:
            yield Ruling(Outcome.FAILS, "its evidence is damaged, and cannot be read")
        if record.status is Status.OPEN:
            for evidence in self.contents.evidence(key):
                if evidence.assumes and evidence.claim is not Claim.DEFINED and (why := self._void(key, evidence)):
                    yield Ruling(Outcome.FAILS, why)
        besides = f"; in fact {finding(record)}" * (record.status is not Status.OPEN)
        yield from (Ruling(Outcome.FAILS, found.why + besides) for _, found in results if found.holds is False)
        yield from contradictions(record, self.clashes, self.contents.name)
        if item.setting and not item.is_superseded:
            yield from item.setting.rulings(item.entry, claimed, item.uses)
        doubts = {evidence.checker: found.why for evidence, found in results if found.holds is None}
        outcome, why = weigh(claimed.status, record)
        if outcome is Outcome.UNKNOWN:
            yield self._unconfirmed(claimed, record, list(doubts.values()))
        elif "source" in item.entry.details and record.status is Status.FALSIFIED and outcome is Outcome.OUTDATED:
            yield Ruling(Outcome.FAILS, f"it is given as a fact, but {finding(record)}")
        elif outcome is Outcome.OUTDATED and self.contents.evidence(key):
            yield Ruling(Outcome.FLAGGED, f"the ledger shows it as open, but {finding(record)}")
        for checker in claimed.checked_by:
            if checker in (LEAN, MIZAR) and checker not in record.checked_by and checker in doubts:
                yield Ruling(Outcome.UNKNOWN, f"{doubts[checker]}; apart from that, {finding(record)}")
        if doubted := [found.why for e, found in results if found.holds is None and any(e is b for b in claimed.basis)]:
            yield Ruling(Outcome.FLAGGED, f"{doubted[0]}; but by the audit's own search {finding(record)}")
        yield from (Ruling(Outcome.FLAGGED, found.why) for _, found in results if found.holds and found.why)
        yield from self.theories.rulings(item, record)
        if outcome is Outcome.FAILS or claimed.status is not Status.OPEN:
            yield Ruling(outcome, why)
        else:
            is_fact = "source" in item.entry.details
            yield Ruling(
                Outcome.STANDS, "a fact that nothing proves; it is not trusted" if is_fact else "no verdict is claimed"
            )

    def _void(self, key: str, evidence: Evidence) -> str | None:
        if fallen := [self.contents.name(other) for other in evidence.assumes if other in self.false]:
            return f"its proof rests on {', '.join(fallen)}, which has been falsified"
        paths = [[other] for other in evidence.assumes]
        seen = set(evidence.assumes)
        for path in paths:
            if path[-1] == key:
                return f"its proof goes in a circle: {' assumes '.join(map(self.contents.name, [key, *path]))}"
            further = {other for item in self.contents.evidence(path[-1]) for other in item.assumes} - seen
            seen |= further
            paths += [[*path, other] for other in sorted(further)]
        return None

    def _unconfirmed(self, claimed: Verdict, record: Record, doubts: Sequence[str]) -> Ruling:
        if doubts:
            return Ruling(Outcome.UNKNOWN, doubts[0])
        pending = list(record.verdict.assumes or (key for evidence in claimed.basis for key in evidence.assumes))
        for key in pending:
            if key in self.false or any(found.holds is False for _, found in self.results.get(key, ())):
                return Ruling(Outcome.FAILS, f"its proof rests on {self.contents.name(key)}, which does not stand")
            pending += {other for item in self.contents.evidence(key) for other in item.assumes}.difference(pending)
        if pending:
            return Ruling(Outcome.UNKNOWN, f"it rests on {self.contents.name(pending[0])}, which is not confirmed")
        return Ruling(Outcome.UNKNOWN, finding(record))
