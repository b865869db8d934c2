"""Statements of a ledger as theorems of a project, each with the best proof that Lean accepts."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace

from lakatos.kernel.evidence import LEAN
from lakatos.kernel.status import Status
from lakatos.lean.certify import Checking, Job, Text, certify, job_behind, statement_of
from lakatos.lean.names import NAMESPACE, theorem_name
from lakatos.lean.premises import assumed_keys, cited_goals
from lakatos.lean.project import Item, declaration
from lakatos.lean.session import LeanSession
from lakatos.lean.theorems import Premise, where_defined
from lakatos.lean.translation import Words
from lakatos.ledger.entries import Record
from lakatos.ledger.records import records_of, statement_in
from lakatos.ledger.store import Finding, Ledger
from lakatos.processes.workers import Pool
from lakatos.provers.assistants import Unsupported


@dataclass
class Export:
    """It is given each lemma before the statements whose proofs use it."""

    ledger: Ledger
    pool: Pool
    words: Words
    lean: LeanSession | None
    timeout: float
    checks_anew: bool
    """Whether Lean must see again even what it has accepted before."""
    lemmas: dict[str, tuple[Premise, list[str]]] = field(default_factory=dict)
    """The checked theorems that need no hypothesis, by key, each with the declarations that lead up to it."""
    _begun: dict[int, Future[tuple[Text | None, list[Finding]]]] = field(default_factory=dict)

    def begin(self, records: Iterable[Record]) -> None:
        """Starts side by side on those that rest on nothing. Definitions wait, so as to be named in order."""
        for record in records:
            is_alone = not (record.entry.definitions or any(e.cites or e.assumes for e in record.verdict.basis))
            if self.lean and record.can_certify and is_alone and (self.checks_anew or LEAN not in record.checked_by):
                with suppress(Unsupported):
                    self._begun[id(record)] = self._submitted(self.lean, self._job(record), record)

    def _job(self, record: Record) -> Job:
        return Job.of(statement_in(self.ledger, record.entry), record, self.words)

    def _submitted(self, lean: LeanSession, job: Job, record: Record) -> Future[tuple[Text | None, list[Finding]]]:
        return self.pool.submit(certify, Checking(lean, self.timeout), job, record)

    def item(self, record: Record, name: str) -> Item:
        try:
            job, before, text = self._proved(self._job(record), record)
            written = text or self._unchecked(job, record)
        except Unsupported as unsupported:
            place = "Mathlib" if self.words.library.has_mathlib else "core Lean"
            return Item(record, name, None, remark=f"Not stated here: we have no words in {place} for {unsupported}.")
        if text and text.goal and record.status is Status.PROVED:
            lemma = Premise(record.entry.key, "", text.goal, f"_root_.{NAMESPACE}.{name}")
            own = [*text.definitions, declaration(f"{NAMESPACE}.{name}", text)]
            self.lemmas[record.entry.key] = lemma, [*before, *own]
        given = [premise.name for premise in job.premises if not premise.reference]
        remark = f"What it rests on is taken as a hypothesis: {', '.join(given)}." * bool(given)
        return Item(records_of(self.ledger, [record.entry])[0], name, written, bool(text), remark)

    def _proved(self, job: Job, record: Record) -> tuple[Job, list[str], Text | None]:
        """The job with the premises that its proof takes, their declarations, and the text if Lean accepts one."""
        if not self.checks_anew and (text := self._as_checked_before(job, record)):
            return job, [], text
        resting, before = self._with_premises(job, record)
        # A proof that needs no hypothesis is better, and one from the lemmas before it is quicker.
        has_hypotheses = any(not premise.reference for premise in resting.premises)
        if resting.premises and not has_hypotheses and (text := self._from_premises(resting, record, before)):
            return resting, before, text
        if record.can_certify and (text := self._certified(job, record)):
            return job, [], text
        return resting, before, self._from_premises(resting, record, before) if has_hypotheses else None

    def _as_checked_before(self, job: Job, record: Record) -> Text | None:
        """Lean is spared a text that it has accepted, if that is still the text that we write."""
        for evidence in reversed(self.ledger.evidence([record.entry.key])[record.entry.key]):
            if (evidence.checker, evidence.claim, evidence.wording) == (LEAN, job.claim, record.entry.wording):
                stored = evidence.certificate["theorem"], evidence.certificate["proof"]
                for text, _ in job_behind(job.statement, record, evidence, self.words).texts(self.timeout):
                    if text[:2] == stored:
                        return text
        return None

    def _certified(self, job: Job, record: Record) -> Text | None:
        if not self.lean:
            return None
        text, findings = (self._begun.pop(id(record), None) or self._submitted(self.lean, job, record)).result()
        self.ledger.add([(record.entry, findings)])
        return text

    def _from_premises(self, job: Job, record: Record, before: list[str]) -> Text | None:
        if not (self.lean and record.has_verdict):
            return None
        return Checking(self.lean, self.timeout, before).first_accepted(job)

    def _with_premises(self, job: Job, record: Record) -> tuple[Job, list[str]]:
        """A premise that cannot be stated is left out, and Lean will say whether the proof can do without."""
        premises, before, taken = [], [], set[str]()
        cited = cited_goals(job.statement, (name for item in record.verdict.basis for name in item.cites))
        entries = [self.ledger.keyed(key) for key in assumed_keys(record)]
        given = [(entry.key, entry.name, statement_in(self.ledger, entry).goal) for entry in entries]
        for key, name, goal in (*given, *((name, name, goal) for name, goal in cited)):
            spelled = theorem_name(f"given_{name}", taken)
            if key in self.lemmas:
                premises.append(replace(self.lemmas[key][0], name=spelled))
                before += self.lemmas[key][1]
                continue
            with suppress(Unsupported):
                self.words.closed(shaped := where_defined(self.words, goal))
                premises.append(Premise(key, spelled, shaped))
        return replace(job, premises=premises), list(dict.fromkeys(before))

    def _unchecked(self, job: Job, record: Record) -> Text:
        """With no Lean to ask, it has the likeliest proof."""
        if not self.lean and record.has_verdict and (texts := list(job.texts(self.timeout))):
            return min(texts, key=lambda found: found[1])[0]
        stated = statement_of(job.writer(self.timeout).theorem)
        if self.lean:
            Checking(self.lean, self.timeout).require_readable(self.words, stated)
        return stated
