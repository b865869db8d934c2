"""The chain: cheap falsification over whole batches in this process, then a task in the pool for each survivor.

Only this process writes the ledger, and a record is handed out only after what it rests on is on disk.
"""

from __future__ import annotations

import itertools
import math
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from lakatos.arithmetic.limits import Undecided, within
from lakatos.kernel.evidence import EXACT, LEAN, Attempt, Claim, Evidence
from lakatos.kernel.obligations import truth_claim, world_of
from lakatos.kernel.status import Status
from lakatos.language.statements import Statement
from lakatos.ledger.entries import OUR_LANGUAGE, Entry, Record, refutation
from lakatos.ledger.records import records_of
from lakatos.ledger.store import Finding, Ledger
from lakatos.processes.workers import Pool, Worker
from lakatos.verifiers.hollow import quantifies_over_undefined
from lakatos.verifiers.lemmas import Shelf
from lakatos.verifiers.numeric.search import quick_witness
from lakatos.verifiers.pursuit import Task, pursue
from lakatos.verifiers.turns import Question

WORKER_MODULES = ("lakatos.verifiers.turns", "lakatos.verifiers.z3_stage")
_BATCH = 1000
_BATCH_SECONDS = 0.5
_BATCH_BITS = 2**17
"""This process cannot be killed at a deadline, so it leaves long numbers to the workers."""
_LEDGER_LEMMAS = 2000
_MOST_WAITING = 5000

Certifier = Callable[[Statement, Record], Callable[[Worker], list[Finding]] | None]
"""Gives the work that has a proof assistant check a verdict, or None if there is none to do."""


@dataclass(frozen=True)
class Options:
    timeout: float = 10
    seed: int = 0
    trusted: Mapping[str, str] = field(default_factory=dict)
    """The names of the facts that count as citations, by key."""
    exact_only: bool = False
    """Goes on looking for a certificate after a solver's proof."""
    cite: bool = True
    """Whether a proof may use published theorems."""
    certifier: Certifier | None = None
    only_stages: Collection[str] | None = None
    deadline: float = math.inf
    """On the monotonic clock. No statement's time runs past it."""


class Item(NamedTuple):
    place: int
    statement: Statement
    entry: Entry


class Chain:
    def __init__(self, ledger: Ledger, pool: Pool, options: Options):
        self.ledger, self.pool, self.options = ledger, pool, options
        self.shelf = Shelf()
        self._has_read_ledger = False
        self._running: dict[Future[list[Finding]], list[Item]] = {}
        self._twins: dict[str, list[Item]] = {}
        """The statements being pursued, by key: one task serves every wording."""
        self._certified: set[int] = set()
        self._done: deque[tuple[int, Record]] = deque()

    def settle(self, statements: Iterable[Statement]) -> Iterator[tuple[int, Record] | None]:
        """Each statement's place and record as it is settled, and None now and then while there is nothing new.

        A fact is settled before anything after it is pursued, for those may assume it.
        """
        numbered = enumerate(statements)
        while batch := self._next_batch(numbered):
            for is_fact, run in itertools.groupby(batch, key=lambda item: item.statement.source is not None):
                for items in ([item] for item in run) if is_fact else [list(run)]:
                    self._start(items, self.screen(items))
                    self._collect(0)
                    yield from self._drain(lambda: is_fact and items[0].entry.key in self._twins)  # noqa: B023
                    if is_fact:
                        self.shelf.add_fact(self.records(items)[0], items[0].entry.key in self.options.trusted)
            yield from self._drain(lambda: len(self._running) > _MOST_WAITING)
        yield from self._drain(lambda: bool(self._running))

    @staticmethod
    def _next_batch(numbered: Iterator[tuple[int, Statement]]) -> list[Item]:
        return [Item(place, statement, Entry.of(statement)) for place, statement in itertools.islice(numbered, _BATCH)]

    def _drain(self, must_wait: Callable[[], bool]) -> Iterator[tuple[int, Record] | None]:
        while True:
            while self._done:
                yield self._done.popleft()
            if not must_wait():
                return
            self._collect(_BATCH_SECONDS)
            yield None

    def records(self, items: Sequence[Item]) -> list[Record]:
        return records_of(self.ledger, [item.entry for item in items], self.options.trusted)

    def screen(self, items: Sequence[Item]) -> list[Record]:
        """Enters the statements in the ledger, with a counterexample for each that has an easy one."""
        known = self.ledger.evidence(item.entry.key for item in items)
        batch: list[tuple[Entry, Sequence[Finding]]] = []
        for _, statement, entry in items:
            if entry.context and not any(entry.context == earlier.context for earlier, _ in batch[-1:]):
                self.ledger.add_context(entry.context, world_of(statement).recipe)
            is_settled = any(not item.assumes and item.claim is not Claim.DEFINED for item in known[entry.key])
            found = [] if is_settled or time.monotonic() > self.options.deadline else self._glance(statement, entry)
            known[entry.key] += found
            batch.append((entry, found))
        self.ledger.add(batch)
        return self.records(items)

    def _glance(self, statement: Statement, entry: Entry) -> list[Evidence]:
        start, seed = time.perf_counter(), self.options.seed
        # The first suspect is nearly always a counterexample, so at first only the kernel's check evaluates it.
        for is_hasty, seconds in ((True, _BATCH_SECONDS / 5), (False, _BATCH_SECONDS)):
            if (witness := quick_witness(statement.goal, world_of(statement), seed, is_hasty)) is None:
                break
            with suppress(Undecided), within(seconds, _BATCH_BITS):
                if found := refutation(entry, statement, witness, "numeric"):
                    return [replace(found, seed=seed, seconds=round(time.perf_counter() - start, 5))]
        return []

    def _is_settled(self, record: Record) -> bool:
        if record.status in (Status.OPEN, Status.CONDITIONAL):
            return False
        return not self.options.exact_only or EXACT in record.checked_by or record.status is Status.CONFLICT

    def _start(self, items: Sequence[Item], records: Sequence[Record]) -> None:
        for item, record in zip(items, records):
            if item.entry.key in self._twins:
                self._twins[item.entry.key].append(item)
            elif self._is_settled(record):
                self._finish(item, record)
            else:
                self._twins[item.entry.key] = twins = [item]
                self._running[self.pool.submit(self._pursue, self._task(item, record))] = twins

    def _task(self, item: Item, record: Record) -> Task:
        if not self._has_read_ledger:
            self._has_read_ledger = True
            self.shelf.add_proved(records_of(self.ledger, self.ledger.with_proofs(OUR_LANGUAGE, _LEDGER_LEMMAS)))
        _, statement, entry = item
        options = self.options
        # A rerun draws other random points than the runs before it.
        seed = options.seed + 1000 * len(record.attempts)
        firm = () if record.assumes else record.verdict.basis
        return Task(
            Question(entry, truth_claim(statement.goal), world_of(statement).handover, seed=seed, cite=options.cite),
            options.timeout,
            has_hypotheses=bool(statement.goal.hypotheses),
            known={evidence.claim for evidence in firm},
            lemmas=partial(self.shelf.for_entry, entry, self.shelf.fact_count),
            only_stages=options.only_stages,
            precedents=partial(self.shelf.precedents, entry),
            end=options.deadline,
            attempts=record.attempts,
            wants_certificates=options.exact_only,
            basis=firm,
            may_be_hollow=quantifies_over_undefined(statement),
        )

    def _pursue(self, worker: Worker, task: Task) -> list[Finding]:
        left = self.options.deadline - time.monotonic()
        if left <= 0:
            return [Attempt("chain", "the budget ran out before its turn")]
        return pursue(worker, replace(task, timeout=min(task.timeout, left)))

    def _collect(self, seconds: float) -> None:
        if not self._running:
            return
        # Tasks finish roughly in order, so only the oldest are watched.
        watched = list(itertools.islice(self._running, 64 * self.pool.jobs))
        finished = wait(watched, seconds, FIRST_COMPLETED).done
        # A task that failed, as when a cluster is lost, raises only once the others' results are safe and handed out.
        sound = [future for future in watched if future in finished and future.exception() is None]
        results = [(self._running.pop(future), future.result()) for future in sound or finished]
        if results:
            self.ledger.add((items[0].entry, findings) for items, findings in results)
        for items, _ in results:
            if self._twins.get(items[0].entry.key) is items:
                del self._twins[items[0].entry.key]
            records = self.records(items)
            self.shelf.add_proved(records[:1])
            for item, record in zip(items, records):
                self._finish(item, record)

    def _finish(self, item: Item, record: Record) -> None:
        certifier = self.options.certifier
        if certifier and item.place not in self._certified and LEAN not in record.checked_by:
            self._certified.add(item.place)
            if work := certifier(item.statement, record):
                self._running[self.pool.submit(work)] = [item]
                return
        self._done.append((item.place, record))
