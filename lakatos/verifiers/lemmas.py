"""Chooses, for a statement, the facts of its run and the proved statements of the ledger that may help to prove it."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

from lakatos.kernel.evidence import Claim
from lakatos.kernel.status import Status
from lakatos.ledger.entries import Entry, Record

_MOST_PROVED, _MOST_ALGEBRAIC = 12, 3
_MOST_PRECEDENTS = 100
_CALLED = re.compile(r"(\w+|`[^`]+`)\(")
_NAME = re.compile(r"[^\W\d]\w*|`[^`]+`")
_COEFFICIENT = re.compile(r"(?<![\w^])\d+\*")


def _functions(entry: Entry) -> frozenset[str]:
    return frozenset(_CALLED.findall(entry.source_text)) | ({"^"} if re.search(r"\^[^\d]", entry.text) else set())


def _shapes(entry: Entry) -> frozenset[str]:
    """Its products, powers and quotients, without names and coefficients: `3*a*b^2` is `_*_^2`."""
    pieces = _COEFFICIENT.sub("", _NAME.sub("_", entry.text)).split()
    return frozenset(piece.lstrip("-(") for piece in pieces if re.search(r"_\)*[*/^]|/\(*_", piece))


class Shelf:
    """The main thread adds to it while the tasks read it."""

    def __init__(self) -> None:
        self._proved: list[tuple[Entry, frozenset[str]]] = []
        self._algebraic: list[tuple[Entry, frozenset[str]]] = []
        """Those that call no function, with their shapes. What Z3 has proved unaided it needs no lemma for."""
        self._facts: list[tuple[Entry, bool]] = []
        self._certificates = defaultdict[str, deque[tuple[str, Any]]](lambda: deque(maxlen=_MOST_PRECEDENTS))

    def add_proved(self, records: Sequence[Record]) -> None:
        """The records are newest first."""
        for record in reversed(records):
            for proof in record.verdict.basis:
                if proof.claim in (Claim.TRUE, Claim.NEVER_FALSE):
                    self._certificates[proof.stage].appendleft((record.entry.key, proof.certificate))
        for record in records:
            if record.status is Status.PROVED and not record.verdict.trusted:
                if names := _functions(record.entry):
                    self._proved.append((record.entry, names))
                elif record.stage != "z3" and (shapes := _shapes(record.entry)):
                    self._algebraic.append((record.entry, shapes))

    def add_fact(self, record: Record, is_trusted: bool) -> None:
        if record.status in (Status.OPEN, Status.CONDITIONAL, Status.PROVED):
            self._facts.append((record.entry, is_trusted or record.status is Status.PROVED))

    @property
    def fact_count(self) -> int:
        return len(self._facts)

    def precedents(self, entry: Entry, stage: str) -> tuple[Any, ...]:
        """The certificates of a stage's latest proofs of other statements."""
        return tuple(certificate for key, certificate in self._certificates[stage].copy() if key != entry.key)

    def for_entry(self, entry: Entry, fact_count: int) -> tuple[list[Entry], list[Entry]]:
        """The firm lemmas, and those among the first facts that are still open."""

        def is_usable(other: Entry) -> bool:
            return other.key != entry.key and other.context in ("", entry.context)

        def likeliest(found: list[tuple[Entry, frozenset[str]]], mine: frozenset[str], most: int) -> list[Entry]:
            found.sort(key=lambda item: (-len(item[1] & mine) / len(item[1] | mine), len(item[0].text)))
            return [other for other, _ in found if is_usable(other)][:most]

        names, shapes = _functions(entry), _shapes(entry)
        firm = [other for other, is_firm in self._facts[:fact_count] if is_firm and is_usable(other)]
        firm += likeliest([item for item in self._proved if item[1] & names], names, _MOST_PROVED)
        # Trying lemmas takes time from the provers, so one must make up half of the statement.
        contained = [item for item in self._algebraic if item[1] <= shapes and 2 * len(item[1]) >= len(shapes)]
        firm += likeliest(contained, shapes, _MOST_ALGEBRAIC)
        unproved = [other for other, is_firm in self._facts[:fact_count] if not is_firm and is_usable(other)]
        return list({other.key: other for other in firm}.values()), unproved
