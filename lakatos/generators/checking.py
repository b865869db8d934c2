"""Hands what the generators made to the kernel and the chain, which alone give verdicts."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Protocol

from lakatos.arithmetic.limits import Undecided, within
from lakatos.display.progress import Progress
from lakatos.generators.space import Space
from lakatos.generators.trials import Failure
from lakatos.kernel.evidence import Claim, Evidence
from lakatos.kernel.status import Status
from lakatos.language.statements import Statement
from lakatos.ledger.entries import Entry, Record, refutation
from lakatos.ledger.records import records_of
from lakatos.ledger.store import Ledger
from lakatos.processes.workers import Pool
from lakatos.verifiers.chain import Chain, Item, Options
from lakatos.verifiers.numeric.search import Search

_WITNESS_SECONDS = 0.02


class Bench(Protocol):
    """A session, as the packages below `api` see it."""

    pool: Pool
    seed: int
    cores: int
    progress: Progress

    @property
    def ledger(self) -> Ledger: ...


def _refutation(space: Space, failure: Failure) -> tuple[Entry, list[Evidence]] | None:
    """The kernel's confirmation of a failure that was seen in floats."""
    statement = failure.candidate.statement(space)
    witness = Search(statement.goal, space.world).written(failure.points.exact_point(0))
    entry = Entry.of(statement, generator=failure.candidate.generator)
    with suppress(Undecided), within(_WITNESS_SECONDS):
        if found := refutation(entry, statement, witness, "numeric"):
            return entry, [found]
    return None


def falsified(session: Bench, space: Space, failures: Iterable[Failure], deadline: float) -> list[Record]:
    """Enters the failures that the kernel confirms before the deadline."""
    confirmed = [found for f in failures if time.monotonic() < deadline and (found := _refutation(space, f))]
    if space.world.context:
        session.ledger.add_context(space.world.context, space.world.recipe)
    known = session.ledger.evidence(entry.key for entry, _ in confirmed)
    session.ledger.add(item for item in confirmed if all(e.claim is not Claim.FALSE for e in known[item[0].key]))
    return records_of(session.ledger, [entry for entry, _ in confirmed])


def settled(
    session: Bench, worded: Sequence[tuple[Statement, Entry]], deadline: float, timeout: float, cite: bool = True
) -> list[Record]:
    """The records, in order, after the chain has shared the time until the deadline among the statements."""
    entries = [entry for _, entry in worded]
    session.ledger.add((entry, ()) for entry in entries)
    # Some end early, so each may have a little more than its even share.
    share = (deadline - time.monotonic()) * min(1.2 * session.pool.jobs / max(len(entries), 1), 1)
    options = Options(min(max(share, 0.05), timeout), session.seed, deadline=deadline, cite=cite)
    chain = Chain(session.ledger, session.pool, options)
    if all(variable.sort.name == "Row" for statement, _ in worded for variable in statement.goal.variables):
        # The screen has seen every row, and what was read off a table's contents has no proof.
        return chain.screen([Item(place, *pair) for place, pair in enumerate(worded)])
    for _ in session.progress.advancing(filter(None, chain.settle(statement for statement, _ in worded))):
        pass
    return records_of(session.ledger, entries)


def was_not_reached(record: Record) -> bool:
    """Whether the time ran out before any prover saw it."""
    return record.status is Status.OPEN and {line.partition(":")[0] for line in record.tried} - {"numeric"} == {"chain"}
