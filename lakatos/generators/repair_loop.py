"""`check --repair`: offers a false statement back mended, and tries a proved one without each of its hypotheses."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lakatos.domains.registry import World
from lakatos.errors import LakatosError
from lakatos.generators import repair
from lakatos.generators.checking import Bench, settled
from lakatos.generators.sample import Sample
from lakatos.generators.space import Space
from lakatos.generators.subjects.near import around
from lakatos.generators.trials import gathered
from lakatos.kernel.obligations import read_point, world_of
from lakatos.kernel.status import Status
from lakatos.language.reader import read_statement
from lakatos.language.statements import Goal, Statement
from lakatos.ledger.entries import OUR_LANGUAGE, Entry, Record
from lakatos.ledger.records import statement_in

_ROUNDS = 3
_OBJECTS = 6000
_LEAST_SAMPLING_SECONDS = 3


def _with_witnesses(data: Sample, space: Space, failures: Sequence[tuple[Statement, Record]]) -> Sample:
    points = [read_point(statement, record.witness) for statement, record in failures if record.witness]
    if not points or space.is_table:
        return data
    return Sample.joined([data, Sample.exactly(points, data.known)])


def _mended(session: Bench, statement: Statement, record: Record, timeout: float) -> list[Record]:
    goal, rng = statement.goal, np.random.default_rng(session.seed)
    try:
        space = around(world_of(statement), goal)
    except LakatosError:
        return []
    most = math.inf if goal.variables[0].sort.is_number else _OBJECTS
    deadline = time.monotonic() + max(timeout, _LEAST_SAMPLING_SECONDS)
    tables = gathered(space.data(rng), deadline)[0] + gathered(space.trials(rng), deadline, most)[0]
    data, failures = Sample.joined(tables), [(statement, record)]
    sampled = data.size
    for _ in range(_ROUNDS):
        data = _with_witnesses(data, space, failures)
        with np.errstate(all="ignore"):
            candidates = repair.repairs(space, goal, data, data.size - sampled)
        offers: dict[str, tuple[Statement, Entry]] = {}
        for candidate in candidates:
            formula = Goal(goal.variables, candidate.hypotheses, candidate.conclusion).formula
            offered = replace(statement, formula=formula, name=f"{record.name}.repair_{len(offers) + 1}", source=None)
            entry = Entry.of(offered, repairs=record.name, remark=candidate.remark)
            offers.setdefault(entry.key, (offered, entry))
        records = settled(session, list(offers.values()), math.inf, timeout)
        failures = [(s, r) for (s, _), r in zip(offers.values(), records) if r.status is Status.FALSIFIED]
        if not failures:
            break
    return [found for found in records if found.status not in (Status.FALSIFIED, Status.VACUOUS)]


def _generalised(session: Bench, statement: Statement, record: Record, timeout: float) -> list[Record]:
    goal, trials = statement.goal, []
    for place, hypothesis in enumerate(goal.hypotheses, 1):
        wider = Goal(goal.variables, tuple(h for h in goal.hypotheses if h is not hypothesis), goal.conclusion)
        tried = replace(statement, formula=wider.formula, name=f"{record.name}.without_{place}", source=None)
        trials.append((tried, Entry.of(tried, repairs=record.name)))
    records = settled(session, trials, math.inf, timeout)
    words = {
        Status.FALSIFIED: "the hypothesis {} is needed",
        Status.PROVED: "a generalisation: the hypothesis {} is not needed",
        Status.CONDITIONAL: "without the hypothesis {}",
    }
    return [
        replace(r, extra={**r.extra, "remark": words.get(r.status, "the hypothesis {} may not be needed").format(h)})
        for r, h in zip(records, goal.hypotheses)
    ]


def repairs(session: Bench, record: Record, timeout: float, world: World | None = None) -> list[Record]:
    """The statements that come of one verdict. Each names the original in `repairs`, and explains itself in `remark`.

    `world` is needed for a statement about a table or a plug-in's objects, which the ledger does not hold in full.
    """
    if record.entry.language != OUR_LANGUAGE or record.status not in (Status.FALSIFIED, Status.PROVED):
        return []
    statement = read_statement(record.entry.source_text, world) if world else statement_in(session.ledger, record.entry)
    return (_mended if record.status is Status.FALSIFIED else _generalised)(session, statement, record, timeout)
