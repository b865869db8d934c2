"""`discover`: makes conjectures about a subject, and sends the best through the chain."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from lakatos.api.discovery_subjects import Request, spaces_of
from lakatos.api.results import Discovery
from lakatos.api.session import PROBLEM_SUFFIXES, LedgerPath, Session, positive_seconds
from lakatos.arithmetic.limits import Undecided, within
from lakatos.errors import LakatosError
from lakatos.generators.catalogue import generators_for
from lakatos.generators.refinement import ROUNDS, Refinement
from lakatos.generators.sample import Sample
from lakatos.generators.space import Candidate, Generator, Space
from lakatos.generators.tightness import tightness
from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.kernel.obligations import refutes
from lakatos.kernel.status import Status
from lakatos.language.statements import Statement
from lakatos.ledger.entries import Entry, Record
from lakatos.ledger.records import records_of
from lakatos.report.terminal import Tally
from lakatos.verifiers.chain import Chain, Options
from lakatos.verifiers.numeric.search import Search

_GENERATING, _REFUTING, _RECORDING = 0.6, 0.75, 0.8
"""The share of the budget by whose end each phase must be over. The chain gets all that they leave."""
_WINDING_UP_SECONDS = 1.0
_LONGEST_TIMEOUT = 10
_WITNESS_SECONDS = 0.02


def _counts(spaces: Sequence[Space], request: Request) -> list[dict[Generator, int]]:
    """The candidates that each generator may try in each space. They depend on the request alone, not on the clock."""
    chosen = [generators_for(space, request.generator) for space in spaces]
    weights = sum(space.weight * len(generators) for space, generators in zip(spaces, chosen))
    if not weights:
        raise LakatosError(f"the generator '{request.generator}' has nothing to work on in this subject")
    paces = [{g: g.pace * space.weight / weights for g in generators} for space, generators in zip(spaces, chosen)]
    seconds = request.candidates / sum(sum(p.values()) for p in paces) if request.candidates else request.budget
    return [{generator: max(round(pace * seconds), 1) for generator, pace in shares.items()} for shares in paces]


def _refine(session: Session, spaces: Sequence[Space], request: Request, start: float) -> list[Refinement]:
    counts = _counts(spaces, request)
    loops = [Refinement(s, c, (session.seed, place)) for place, (s, c) in enumerate(zip(spaces, counts)) if c]
    session.progress.start("Conjecturing", ROUNDS * len(loops))
    for round_ in range(ROUNDS):
        for loop in session.progress.advancing(loops):
            with within(start + _GENERATING * request.budget - time.monotonic()):
                loop.generate(round_)
            with within(start + _REFUTING * request.budget - time.monotonic()):
                loop.refute()
    return loops


def _refutation(space: Space, candidate: Candidate, points: Sample) -> tuple[Entry, list[Evidence]] | None:
    """The kernel's confirmation of a failure that was seen in floats."""
    statement, point = candidate.statement(space), points.exact_point(0)
    witness = Search(statement.goal, space.world).written(point)
    with suppress(Undecided), within(_WITNESS_SECONDS):
        if (cites := refutes(statement, witness)) is not None:
            entry = Entry.of(statement, generator=candidate.generator)
            return entry, [Evidence(Claim.FALSE, "numeric", EXACT, entry.ordered(dict(witness)), None, cites)]
    return None


def _record_refuted(session: Session, loops: Sequence[Refinement], deadline: float) -> list[Record]:
    failures = ((loop.space, *failure) for loop in loops for failure in loop.refuted if time.monotonic() < deadline)
    confirmed = list(filter(None, (_refutation(*failure) for failure in failures)))
    for world in {loop.space.world for loop in loops if loop.space.world.context}:
        session.ledger.add_context(world.context, world.recipe)
    session.ledger.add(confirmed)
    return records_of(session.ledger, [entry for entry, _ in confirmed])


def _finalists(loops: Sequence[Refinement]) -> list[tuple[Statement, Entry]]:
    """Best first, and one wording of each."""
    found: dict[str, tuple[Statement, Entry]] = {}
    for loop, (candidate, _) in sorted(((lp, c) for lp in loops for c in lp.chosen), key=lambda pair: -pair[1].merit):
        statement = candidate.statement(loop.space)
        notes = {"tight": tightness(loop.space, loop.data, candidate), "remark": candidate.remark}
        entry = Entry.of(statement, generator=candidate.generator, **{k: v for k, v in notes.items() if v})
        found.setdefault(entry.key, (statement, entry))
    return list(found.values())


def _settle(session: Session, finalists: Sequence[tuple[Statement, Entry]], deadline: float) -> list[Record]:
    entries = [entry for _, entry in finalists]
    session.ledger.add((entry, ()) for entry in entries)
    # Some end early, so each may have a little more than its even share.
    share = (deadline - time.monotonic()) * min(1.2 * session.pool.jobs / max(len(entries), 1), 1)
    options = Options(min(max(share, 0.05), _LONGEST_TIMEOUT), session.seed, deadline=deadline)
    session.progress.start("Checking", len(entries))
    events = Chain(session.ledger, session.pool, options).settle(statement for statement, _ in finalists)
    for _ in session.progress.advancing(filter(None, events)):
        pass
    return records_of(session.ledger, entries)


def run(session: Session, request: Request) -> Discovery:
    start, budget = time.monotonic(), positive_seconds(request.budget, "budget")
    if isinstance(request.subject, str | Path) and Path(request.subject).suffix.lower() in PROBLEM_SUFFIXES:
        from lakatos.api.first_order import discover_theory

        found: Discovery = discover_theory(session, Path(request.subject), budget)
        return found
    spaces = spaces_of(request)
    session.ledger  # noqa: B018  A ledger that cannot be opened should say so before the work, not after.
    loops = _refine(session, spaces, request, start)
    refuted = _record_refuted(session, loops, start + _RECORDING * budget)
    records = _settle(session, _finalists(loops), start + budget - min(_WINDING_UP_SECONDS, budget / 10))
    session.progress.close()
    dropped = sum((loop.discarded for loop in loops), Counter[str]())
    dropped["refuted by estimates alone"] = sum(len(loop.refuted) for loop in loops) - len(refuted)
    dropped["implied or outranked"] = sum(len(loop.pool) for loop in loops) - len(records)
    survivors = [record for record in records if record.status not in (Status.FALSIFIED, Status.VACUOUS)]
    # What is proved is known, or easy: it goes below what is new.
    survivors.sort(key=lambda record: (record.status is not Status.OPEN, bool(record.cites or record.assumes)))
    ranked = [replace(record, extra={**record.extra, "rank": rank}) for rank, record in enumerate(survivors, 1)]
    notes = ["The budget cut the search short, so another run may find other statements."]
    return Discovery(
        ranked,
        dropped.total() + len(refuted) + len(records),
        Tally([*refuted, *records]),
        dict(dropped.most_common()),
        notes if any(loop.is_cut_short for loop in loops) else [],
    )


def discover(
    subject: Any,
    *,
    ledger: LedgerPath = "lakatos.db",
    jobs: int | None = None,
    seed: int = 0,
    progress: bool = False,
    session: Session | None = None,
    **options: Any,
) -> Discovery:
    """Makes conjectures about a subject. The options are the fields of `Request`."""
    with nullcontext(session) if session else Session(ledger, jobs, seed, progress) as active:
        return run(active, Request(subject, **options))
