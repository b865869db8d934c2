"""The theory of a ledger's first-order statement: against the ledger's own verdicts, and against the auditor's file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from lakatos.auditing.claims import Outcome
from lakatos.auditing.ledgers.contents import Item
from lakatos.auditing.ledgers.first_order import Posed
from lakatos.auditing.weighing import Ruling
from lakatos.kernel.status import Status
from lakatos.language.tptp.printer import show_formula
from lakatos.language.tptp.reader import read_tptp
from lakatos.ledger.entries import Record
from lakatos.provers.first_order.library import POSTULATED_ROLES, Library, denial_of


class Theories:
    def __init__(self, settled: Sequence[tuple[Item, Record]], problem: Path | None):
        self.problem, self.file = problem, Library(read_tptp(problem) if problem else [])
        self._by_identity: dict[tuple[str, str], Record] = {i.posed.identity: r for i, r in settled if i.posed}
        self._by_key = {item.entry.key: (item.posed, record) for item, record in settled if item.posed}
        denied = [entry for entry in self.file.entries if entry.role == "negated_conjecture"]
        self._denial = show_formula(denial_of(denied)) if denied else None

    def _is_about_file(self, item: Item) -> bool:
        """A superseded statement is about an earlier state of the file."""
        names = item.posed.library.names if item.posed and not item.is_superseded else ()
        return not self.file.positions.keys().isdisjoint(names)

    def taken_on_trust(self, item: Item, record: Record) -> list[str]:
        is_unseen = item.posed and record.checked_by and not self._is_about_file(item)
        return ["the theory kept in the ledger"] if is_unseen else []

    def rulings(self, item: Item, record: Record) -> Iterator[Ruling]:
        if item.posed is None or record.status is Status.OPEN:
            return
        file, is_compared = self.file, self._is_about_file(item)
        place = limit = len(file.names)
        if is_compared and item.entry.name in file.positions:
            place = file.positions[item.entry.name]
            is_denial = file.entries[place].role == "negated_conjecture" and item.entry.text == self._denial
            if file.texts[place] != item.entry.text and not is_denial:
                yield Ruling(Outcome.FAILS, f"{self.problem} states it otherwise: {file.texts[place]}")
            # A theorem may use what precedes it, and a conjecture any axiom.
            limit = place if file.is_asserted(place) else limit
        yield from self._foreign_premises(item.entry.key, limit if is_compared else None)
        if is_compared and "countermodel" in record.verdict.basis[0].certificate:
            yield from self._missing_axioms(item.posed, place, limit)

    def _foreign_premises(self, start: str, limit: int | None) -> Iterator[Ruling]:
        """Of the proof, and of the proofs of its lemmas. It may use the file's first `limit` formulas."""
        file, keys = self.file, [start]
        for key in keys:
            posed, record = self._by_key[key]
            library, lemmas = posed.library, [used for evidence in record.verdict.basis for used in evidence.assumes]
            for name in record.extra["premises"]:
                if (at := library.positions.get(name)) is None or not library.is_asserted(at):
                    continue
                # A library's theorem is a premise whether or not it is proved.
                own = self._by_identity.get((library.texts[at], library.prefix_digests[at]))
                there = file.positions.get(name, len(file.names))
                # An axiom need not follow from those before it, and a contradiction may well come of a false theorem.
                is_needed = library.entries[at].role not in POSTULATED_ROLES and record.status is not Status.VACUOUS
                if own and own.status is Status.FALSIFIED and is_needed:
                    yield Ruling(Outcome.FAILS, f"its proof rests on {name}, which has been falsified")
                elif limit is None or (
                    there < limit and file.is_asserted(there) and file.texts[there] == library.texts[at]
                ):
                    continue
                elif own and own.status is Status.PROVED:  # A law that was discovered, and then used.
                    lemmas.append(own.entry.key)
                else:
                    yield Ruling(Outcome.FAILS, f"its proof uses {name}, which {self.problem} does not give it")
            keys += [lemma for lemma in dict.fromkeys(lemmas) if lemma in self._by_key and lemma not in keys]

    def _missing_axioms(self, posed: Posed, place: int, limit: int) -> Iterator[Ruling]:
        """What follows a conjecture in a library is no part of its theory, but the ledger must know of it."""
        file, library = self.file, posed.library
        asserted = list(filter(library.is_asserted, range(len(library.names))))
        known = {library.texts[at] for at in asserted}
        satisfied = {library.texts[at] for at in asserted if at < posed.goal.theory_size}
        for at in filter(file.is_asserted, range(limit)):
            if file.texts[at] not in (satisfied if at < place else known):
                yield Ruling(Outcome.UNKNOWN, f"its countermodel was found without {file.names[at]} of {self.problem}")
                return
