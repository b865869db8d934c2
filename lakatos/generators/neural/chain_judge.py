"""Judges a model's samples in our own language, with the chain that every other conjecture goes through."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lakatos.errors import LakatosError
from lakatos.generators.checking import Bench, settled, was_not_reached
from lakatos.generators.discovery.request import Request
from lakatos.generators.discovery.spaces import spaces_of
from lakatos.generators.neural import statements
from lakatos.generators.neural.laws import Law, Word, generalisations, split
from lakatos.generators.neural.ledgers import proved_in
from lakatos.generators.neural.loop import is_new_lemma
from lakatos.generators.neural.novelty import Label, Labeller, Novelty
from lakatos.kernel.status import Status
from lakatos.language.sorts import Sort
from lakatos.language.statements import Statement
from lakatos.language.terms import App, Term, subterms
from lakatos.ledger.entries import Entry, Record
from lakatos.verifiers.chain import Chain, Item, Options

_BATCH = 32
_SECONDS_A_SURVIVOR = 0.5


def _functions(terms: Sequence[Term]) -> set[str]:
    return {part.symbol.name for part in subterms(*terms) if isinstance(part, App)}


class ChainJudge:
    """The subject fixes the sorts of the variables, and `using` and `target` the functions."""

    kind = statements.CLAIM

    def __init__(self, session: Bench, request: Request):
        if request.near:
            raise LakatosError("--near applies only to the oracle")
        self.session, self.request = session, request
        spaces = spaces_of(request, session.seed)
        self.world = spaces[0].world
        sorts = {variable.sort for space in spaces for variable in space.variables}
        self._sorts = {name for name, sort in self.world.sorts.items() if any(_is_like(sort, other) for other in sorts)}
        terms = [term for space in spaces for term in (*space.quantities, *space.properties, *space.hypotheses)]
        targets = [term for space in spaces for term in space.targets]
        self._using = _functions([*terms, *targets]) if request.names else None
        self._targets = _functions(targets) if request.target else None
        facts = [(fact.name, statements.law_of(fact.goal)) for fact in self.world.facts.values()]
        proved = [(example.name, example.law) for example in proved_in(session.ledger)]
        self.known = [(name, law) for name, law in (*facts, *proved) if law and self._is_about(law)]

    def _is_about(self, law: Law) -> bool:
        return law[0].kind == self.kind and all(map(self.fits, law))

    def fits(self, word: Word) -> bool:
        is_used = self._using is None or not statements.is_function(word) or word.name in self._using
        return is_used and (word.name in self._sorts or not word.is_free) and statements.has_meaning(word, self.world)

    def is_wanted(self, law: Law) -> bool:
        is_aimed = self._targets is None or any(
            word.name in self._targets for word in filter(statements.is_function, law)
        )
        return is_aimed and any(word.is_free for word in split(law)[1])

    def settled(self, laws: Sequence[Law], labeller: Labeller, deadline: float) -> Iterator[tuple[Law, Record]]:
        for start in range(0, len(laws), _BATCH):
            if time.monotonic() > deadline:
                return
            batch = laws[start : start + _BATCH]
            records = self._records([(law, "") for law in batch], labeller, deadline)
            proved = {record.name: law for law, record in zip(batch, records) if is_new_lemma(record)}
            widest = self._generalised(proved, labeller, deadline)
            for law, record in zip(batch, records):
                if found := widest.get(record.name):
                    notes = Label(Novelty.TRIVIAL, (found[1].name,)).notes
                    yield from [(law, replace(record, extra=record.extra | notes)), found]
                elif not was_not_reached(record):  # Most samples are false, so an untested one is no survivor.
                    yield law, record

    def _generalised(self, laws: dict[str, Law], labeller: Labeller, deadline: float) -> dict[str, tuple[Law, Record]]:
        """Each named law without those hypotheses, from the last to the first, that the provers can do without."""
        widest: dict[str, tuple[Law, Record]] = {}
        for place in reversed(range(max((len(split(law)[0]) for law in laws.values()), default=0))):
            reached = {name: widest[name][0] if name in widest else law for name, law in laws.items()}
            tries = [
                (wider, name) for name, law in reached.items() for wider in generalisations(law)[place : place + 1]
            ]
            for (wider, name), record in zip(tries, self._records(tries, labeller, deadline)):
                if record.status is Status.PROVED:
                    widest[name] = wider, record
        return widest

    def _records(self, laws: Sequence[tuple[Law, str]], labeller: Labeller, deadline: float) -> list[Record]:
        """Each law comes with the name of the one that it generalises, if any."""
        session, request = self.session, self.request
        items = [self._item(place, law, origin, labeller) for place, (law, origin) in enumerate(laws)]
        records = Chain(session.ledger, session.pool, Options(seed=session.seed, deadline=deadline)).screen(items)
        survivors = [item for item in items if records[item.place].status is Status.OPEN]
        until = min(deadline, time.monotonic() + _SECONDS_A_SURVIVOR * (1 + len(survivors) / session.pool.jobs))
        worded = [(item.statement, item.entry) for item in survivors]
        for item, record in zip(survivors, settled(session, worded, until, request.timeout, request.facts)):
            records[item.place] = record
        return records

    def _item(self, place: int, law: Law, origin: str, labeller: Labeller) -> Item:
        statement = Statement(statements.formula_of(law, self.world), self.world)
        notes = {"remark": f"generalises {origin}", "generalises": origin} if origin else {}
        entry = Entry.of(statement, generator=self.request.generator or "neural", **notes | labeller(law).notes)
        return Item(place, statement, entry)


def _is_like(sort: Sort, other: Sort) -> bool:
    return sort == other or (sort.is_number and other.is_number and sort.is_whole == other.is_whole)
