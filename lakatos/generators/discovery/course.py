"""The course of a run with the generators that fit statements to data: measure, generate, refute, check."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence

import numpy as np

from lakatos.arithmetic.limits import within
from lakatos.display.terminal import Tally
from lakatos.errors import LakatosError
from lakatos.generators.catalogue import generators_for
from lakatos.generators.checking import Bench, falsified, settled, was_not_reached
from lakatos.generators.discovery.request import Request
from lakatos.generators.discovery.results import Discovery, ranked
from lakatos.generators.discovery.spaces import spaces_of
from lakatos.generators.refinement import ROUNDS, Refinement
from lakatos.generators.sample import Sample
from lakatos.generators.space import Space
from lakatos.generators.tightness import tightness
from lakatos.generators.trials import Trials, gathered
from lakatos.kernel.status import Status
from lakatos.language.statements import Statement
from lakatos.learning.clock import Clock
from lakatos.ledger.entries import Entry, Record

_MEASURING = 0.25
_SAMPLING, _GENERATING, _CLIMBING, _REFUTING, _RECORDING = 0.55, 0.72, 0.8, 0.88, 0.9
"""By when each phase must be over, as a share of the time that measuring leaves. The chain gets all the rest."""
_SECONDS_FOR_LISTED_VALUES = 2.5
_MOST_EFFORT = 600
_MOST_RECORDED_FAILURES = 1000


def _loops(spaces: Sequence[Space], request: Request, seed: int, clock: Clock) -> list[Refinement]:
    """The amount of work depends on the request alone. The clock only ever cuts it short."""
    chosen = {space: found for space in spaces if (found := generators_for(space, request.generator))}
    if not chosen:
        raise LakatosError(
            f"{f'the generator {request.generator!r}' if request.generator else 'discover'} has nothing to work on here"
        )
    weights = sum(space.weight for space in chosen)
    paces = {space: {g: g.pace * space.weight / weights for g in found} for space, found in chosen.items()}
    total = sum(sum(shares.values()) for shares in paces.values())
    effort = request.candidates / total if request.candidates else min(request.budget, _MOST_EFFORT)
    loops, measured = [], clock.after(_MEASURING)
    for place, (space, shares) in enumerate(paces.items()):
        data_rng, trial_rng = np.random.default_rng([seed, place]).spawn(2)
        data, is_cut_short = gathered(space.data(data_rng), measured)
        if not any(table.where(*space.hypotheses).any() for table in data):
            raise LakatosError("no point was found at which the hypotheses hold")
        counts = {generator: max(round(pace * effort), 1) for generator, pace in shares.items()}
        trials = Trials(space, effort, trial_rng, clock.after(_CLIMBING))
        loops.append(Refinement(space, counts, Sample.joined(data), trials, (seed, place), is_cut_short=is_cut_short))
    return loops


def _refine(session: Bench, loops: Sequence[Refinement], clock: Clock) -> None:
    sampled, generated, refuted = map(clock.after, (_SAMPLING, _GENERATING, _REFUTING))
    session.progress.start("Conjecturing", ROUNDS * len(loops))
    general_first = sorted(loops, key=lambda loop: -len(loop.space.variables))
    for round_ in range(ROUNDS):
        for place, loop in enumerate(session.progress.advancing(general_first)):
            fewer = [other for other in loops if len(other.space.variables) < len(loop.space.variables)]
            for other in (*general_first[:place], *fewer) if round_ == ROUNDS - 1 else ():
                loop.defer_to(other)
            with within(generated - time.monotonic()):
                loop.generate(round_)
            if not round_:  # As late as can be, for on a first run the fast invariants are still being compiled.
                loop.trials.draw(sampled)
            with within(refuted - time.monotonic()):
                loop.refute(is_last=round_ == ROUNDS - 1)


def _finalists(loops: Sequence[Refinement], most: int | None) -> list[tuple[Statement, Entry]]:
    """Best first, and one wording of each."""
    found: dict[str, tuple[Statement, Entry]] = {}
    for loop, (candidate, _) in sorted(((lp, c) for lp in loops for c in lp.chosen), key=lambda pair: -pair[1].merit):
        statement = candidate.statement(loop.space)
        notes = {"tight": tightness(loop.space, loop.data, candidate), "remark": candidate.remark}
        entry = Entry.of(statement, generator=candidate.generator, **{k: v for k, v in notes.items() if v})
        found.setdefault(entry.key, (statement, entry))
    return list(found.values())[:most]


def _discovery(loops: Sequence[Refinement], refuted: Sequence[Record], records: Sequence[Record]) -> Discovery:
    dropped = sum((loop.discarded for loop in loops), Counter[str]())
    dropped["false on the data"] += sum(len(loop.refuted) for loop in loops) - len(refuted)
    dropped["implied or outranked"] += sum(loop.standing for loop in loops) - len(records)
    survivors = [record for record in records if record.status not in (Status.FALSIFIED, Status.VACUOUS)]
    # What is proved is known, or easy: it goes below what is new.
    survivors.sort(key=lambda record: (record.status is not Status.OPEN, bool(record.cites or record.assumes)))
    notes = list(loops[0].space.world.notes)
    if not survivors and dropped["no better than chance"]:
        notes.append("No pattern in the data is stronger than those that shuffled columns would show.")
    if any(loop.is_cut_short or loop.trials.is_cut_short for loop in loops):
        notes.append("The budget cut the search short, so a longer run may find other statements.")
    if untried := sum(map(was_not_reached, survivors)):
        notes.append(f"The provers had no time for {untried} of the open statements, which may be known or easy.")
    generated = dropped.total() + len(refuted) + len(records)
    return Discovery(ranked(survivors), generated, Tally([*refuted, *records]), dict(dropped.most_common()), notes)


def conjectured(session: Bench, request: Request, deadline: float) -> Discovery:
    spaces, clock = spaces_of(request, session.seed), Clock(deadline)
    session.ledger.names(1)  # A ledger that cannot be used should say so before the work, not after.
    session.progress.start("Measuring")
    with np.errstate(all="ignore"):  # A float that overflows is a point that says nothing.
        loops = _loops(spaces, request, session.seed, clock)
        until = clock.after(_RECORDING)
        _refine(session, loops, clock)
        finalists = _finalists(loops, request.top)
    most = _MOST_RECORDED_FAILURES // len(loops)
    refuted = [record for loop in loops for record in falsified(session, loop.space, loop.refuted[:most], until)]
    session.progress.start("Checking", len(finalists))
    if all(space.is_scarce for space in spaces):  # Once the listed values have been tried, time is of no more use.
        deadline = min(deadline, time.monotonic() + _SECONDS_FOR_LISTED_VALUES)
    records = settled(session, finalists, deadline, request.timeout, request.facts)
    session.progress.close()
    return _discovery(loops, refuted, records)
