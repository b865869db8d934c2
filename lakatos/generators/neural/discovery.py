"""`discover` with the generator `neural`, or one of its controls."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lakatos.display.terminal import Tally
from lakatos.errors import LakatosError
from lakatos.generators.checking import Bench
from lakatos.generators.discovery.request import Request
from lakatos.generators.discovery.results import Discovery, ranked
from lakatos.generators.neural import tptp
from lakatos.generators.neural.authors import Author, Mutator, checked_temperature
from lakatos.generators.neural.chain_judge import ChainJudge
from lakatos.generators.neural.corpus import Corpus, Example
from lakatos.generators.neural.loop import Judge, Loop, is_new_lemma
from lakatos.generators.neural.novelty import Novelty
from lakatos.generators.neural.theory import TheoryJudge
from lakatos.kernel.status import Status
from lakatos.language.tptp.syntax import Annotated
from lakatos.learning.clock import Clock
from lakatos.learning.extra import start_torch
from lakatos.ledger.entries import Record

TEMPERATURE = 0.8
ROUNDS = 3
_TRAINING_SHARE = 0.35
SECONDS_A_SAMPLE = 0.21
_FEWEST_TRIES = 1500
_SHORTEST_ROUND = 20


def author_for(name: str, model: str | Path | None, corpus: Corpus) -> Author:
    """The model, or a control. A control learns from what the model was trained on, or else from `corpus`."""
    corpora = corpus, Corpus()
    if model:
        from lakatos.generators.neural.model import Model

        loaded = Model.load(Path(model))
        if name == "neural":
            return loaded
        corpora = loaded.training, loaded.held_out
    if name == "mutation":
        return Mutator(*corpora)
    from lakatos.generators.neural.writers import NgramWriter

    return NgramWriter(*corpora)


def _author(session: Bench, request: Request, examples: list[Example], deadline: float) -> Author:
    """Without a model, one is trained on the subject, in part of the budget."""
    name = request.generator or "neural"
    if request.model or name != "neural":
        return author_for(name, request.model, Corpus(examples))
    from lakatos.generators.neural.model import Design, Model

    session.progress.start("Training")
    model = Model.new(Corpus(examples), Corpus(), Design.within(request.budget, len(examples)), session.seed)
    model.fit(model.training, Clock(deadline).leaving(request.budget / 4).after(_TRAINING_SHARE))
    return model


def _order(record: Record) -> tuple[object, ...]:
    """New lemmas first, varied and deep ones leading; then what is open; and last what says nothing new."""
    is_old = record.extra.get("novelty") != Novelty.NEW
    is_trivial = record.extra.get("novelty") == Novelty.TRIVIAL
    depth = len(record.extra.get("premises", ()))
    return is_trivial, is_old, record.status is not Status.PROVED, record.extra.get("akin", 0), -depth


def _notes(found: Sequence[tuple[int, Record]], rounds: int) -> list[str]:
    samples = [record for _, record in found if "generalises" not in record.extra]
    labels = Counter(record.extra.get("novelty") for record in samples)
    proved = sum(record.status is Status.PROVED for record in samples)
    lemmas = Counter(round_ for round_, record in found if is_new_lemma(record))
    wider = sum(is_new_lemma(record) and "generalises" in record.extra for _, record in found)
    return [
        f"Unseen samples tried: {len(samples):,}; proved: {proved:,} ({proved / max(len(samples), 1):.0%}); "
        + ", ".join(f"{labels[label]:,} {label}" for label in (Novelty.NEW, Novelty.REDISCOVERED, Novelty.TRIVIAL))
        + ".",
        f"New proved lemmas: {lemmas.total():,}, of which {wider:,} by dropping hypotheses"
        + (f"; by round, {', '.join(str(lemmas[r]) for r in range(1, rounds + 1))}." if rounds > 1 else "."),
    ]


def _explore(session: Bench, request: Request, author: Author, judge: Judge, deadline: float) -> Discovery:
    temperature = TEMPERATURE if request.temperature is None else request.temperature
    rounds = request.rounds or max(1, min(ROUNDS, int(request.budget // _SHORTEST_ROUND)))
    loop = Loop(author, judge, temperature, session.seed, request.candidates)
    until = Clock(deadline).leaving(request.budget / 4).deadline
    session.progress.start("Sampling and proving")
    found = list(session.progress.advancing(loop.run(rounds, until)))
    session.progress.close()
    if not loop.generated:
        raise LakatosError("the model was not trained on this subject's symbols")
    records = [replace(record, extra={**record.extra, "round": round_}) for round_, record in found]
    latest = {record.name: record for record in records}.values()  # An open sample may return as a generalisation.
    survivors = sorted((r for r in latest if r.status not in (Status.FALSIFIED, Status.VACUOUS)), key=_order)
    shown, dropped = ranked(survivors[: request.top]), dict(loop.dropped.most_common())
    return Discovery(shown, loop.generated, Tally(records), dropped, _notes(found, rounds))


def _prepare(session: Bench, request: Request) -> None:
    checked_temperature(request.temperature or 0)
    if request.model or request.generator != "mutation":
        start_torch(f"the generator '{request.generator or 'neural'}'", session.cores)
    session.ledger.names(1)  # A ledger that cannot be used should say so before the work, not after.


def sampled_in_theory(session: Bench, request: Request, axioms: Sequence[Annotated], deadline: float) -> Discovery:
    _prepare(session, request)
    author = _author(session, request, tptp.examples(axioms, {}), deadline)
    seconds = min(request.timeout, max(SECONDS_A_SAMPLE, request.budget / _FEWEST_TRIES))
    generator = request.generator or "neural"
    judge = TheoryJudge(
        session.ledger, session.pool, axioms, author.training.examples, generator, seconds, session.seed
    )
    judge.test_consistency(min(request.budget / 100, 3))
    found = _explore(session, request, author, judge, deadline)
    if judge.is_contradictory:
        return replace(
            found, records=[], notes=["The axioms contradict each other, so every statement follows from them."]
        )
    return found


def sampled(session: Bench, request: Request, deadline: float) -> Discovery:
    _prepare(session, request)
    judge = ChainJudge(session, request)
    examples = [Example(name, law) for name, law in judge.known]
    if not examples and not request.model:
        raise LakatosError("the ledger has nothing proved about this subject to learn from; give a model with --model")
    return _explore(session, request, _author(session, request, examples, deadline), judge, deadline)
