"""`probe`: finds what can be learned of a target, explains it by a rule, and sends exact rules through the chain."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lakatos.api.results import KEPT_PROBES
from lakatos.api.session import LedgerPath, Session, positive_seconds
from lakatos.domains.arrays import Floats
from lakatos.domains.loading import load_world
from lakatos.domains.registry import World
from lakatos.errors import LakatosError
from lakatos.generators.checking import settled
from lakatos.generators.discovery.request import names_in
from lakatos.language import operators as ops
from lakatos.language.normal_form import digest
from lakatos.language.sorts import BOOL
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import Term
from lakatos.learning.clock import Clock
from lakatos.learning.probe import subjects
from lakatos.learning.probe.contest import Split
from lakatos.learning.probe.examples import Target
from lakatos.learning.probe.investigation import Investigation, models_named
from lakatos.learning.probe.labelling import N
from lakatos.learning.probe.results import Probe
from lakatos.learning.probe.subjects import LEAST_EXAMPLES, R, Request, Subject
from lakatos.ledger.entries import Entry, Record
from lakatos.ledger.store import DEFAULT_PATH, Ledger
from lakatos.processes.workers import Worker
from lakatos.verifiers.numeric.vectorised import TRUE, UNKNOWN, Frame

_LABELLING_SHARE = 0.25
_WINDING_UP_SECONDS = 2.5
_SECONDS_FOR_A_CONJECTURE = 5


def _column(frame: Frame, term: Term) -> Floats:
    values = frame(term)
    return np.where(values == UNKNOWN, np.nan, values == TRUE) if term.sort is BOOL else values


def _checked(session: Session, subject: Subject, world: World, formulas: Sequence[Term], end: float) -> list[Record]:
    """Each formula is claimed for every n from 1, or every row, that meets the condition."""
    bounds = [ops.compare(N, ">=", ops.ONE)] if subject.variable is N else []
    goals = (Goal.of(formula, (subject.variable,), ()) for formula in formulas)
    general = (
        Goal(goal.variables, (), goal.conclusion).assuming(*bounds, subject.where, *goal.hypotheses) for goal in goals
    )
    worded = [(s, Entry.of(s, generator="probe")) for s in (Statement(goal.formula, world) for goal in general)]
    if not worded:
        return []
    before = time.monotonic()
    if subject.variable is N:  # A worker's start must not come out of the first conjecture's time.
        session.pool.submit(Worker.wait_until_ready).result()
    return settled(session, worded, end + time.monotonic() - before, _SECONDS_FOR_A_CONJECTURE)


def run(session: Session, request: Request, began: float) -> Probe:
    """The budget counts from `began`, by time.monotonic."""
    budget, models = positive_seconds(request.budget, "budget"), models_named(request.models)
    clock = Clock.of(budget, began, _WINDING_UP_SECONDS).leaving(budget / 2)
    world = load_world(request.table, plugins=request.plugins, decimal=request.decimal)
    drawing, shuffling = np.random.default_rng(session.seed).spawn(2)
    session.ledger.names(1)  # A ledger that cannot be used should say so before the work, not after.
    session.progress.start("Labelling")
    if world.table:
        frame = Frame({R: np.arange(len(world.table))}, len(world.table))
        subject = subjects.rows(request, world, partial(_column, frame), drawing)
    else:
        subject = subjects.integers(request, world, session.pool, drawing, clock.after(_LABELLING_SHARE))
    if (count := len(subject.items)) < LEAST_EXAMPLES:
        found = f"only {count} examples were found that have a value" + " and meet the condition" * bool(request.where)
        raise LakatosError(f"{found}; a probe needs at least {LEAST_EXAMPLES}")
    values = shuffling.permutation(subject.values) if request.shuffle else subject.values
    target, labels = Target.of(subject.target, values, Split.ends(count)[0])
    examples = subject.inputs.examples(subject.items, labels)
    question = {
        "target": str(subject.target),
        "where": str(subject.where) if request.where else None,
        "population": subject.population,
        "inputs": subject.described_inputs,
        "shuffle": bool(request.shuffle),
        "seed": session.seed,
        "budget": budget,
    }
    # Threads that wait for each other are many times slower on a busy machine, so half the cores are left free.
    threads = max(session.cores // 2, 1)
    study = Investigation(
        target, subject.inputs, examples, models, clock, session.seed, threads, session.progress, subject.notes
    )
    result = study.run(question, lambda formulas, end: _checked(session, subject, world, formulas, end))
    session.progress.close()
    result = replace(result, seconds=round(time.monotonic() - began, 2))
    session.ledger.add_context(KEPT_PROBES + digest(result.to_json()), result.to_dict())
    return result


def kept_probes(ledger: Ledger) -> list[dict[str, Any]]:
    """The result of every probe that was run with this ledger, oldest first, as `--json` printed it."""
    return ledger.contexts(KEPT_PROBES)


def probe(
    target: str,
    *,
    using: str | Sequence[str] = (),
    ledger: LedgerPath = DEFAULT_PATH,
    jobs: int | None = None,
    seed: int = 0,
    progress: bool = False,
    cluster: str | None = None,
    session: Session | None = None,
    **options: Any,
) -> Probe:
    """Finds what can be learned of an expression in n, or of a column of `table` (a file or a pandas DataFrame).

    The options are `where`, `encoding`, `budget`, `primes`, `without`, `base`, `max`, `examples`, `models`, `shuffle`,
    `table`, `using`, `decimal` and `plugins`, as on the command line.
    """
    with nullcontext(session) if session else Session(ledger, jobs, seed, progress, cluster=cluster) as active:
        return run(active, Request(target, using=names_in(using), **options), time.monotonic())
