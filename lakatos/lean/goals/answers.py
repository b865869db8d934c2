"""Settles all the theorems of a Lean file, and makes their records."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lakatos.kernel.evidence import LEAN, Claim, Evidence
from lakatos.lean.goals.reading import has_type_variables
from lakatos.lean.goals.search import Answer, Asking, Query, Search
from lakatos.lean.goals.vacuity import contradictions
from lakatos.lean.records import theorem_record
from lakatos.ledger.entries import Entry, Record
from lakatos.ledger.store import Ledger
from lakatos.processes.workers import Pool
from lakatos.verifiers.chain import Chain, Options

_Waiting = list[tuple[Search, Asking[None], Query]]


def answers(
    searches: Sequence[Search], ledger: Ledger, pool: Pool, options: Options
) -> Iterator[tuple[int, Record] | None]:
    """Each theorem's place and record as it is settled, and None now and then while there is nothing new."""
    stated = [search for search in searches if search.theorem.proposition]
    found = contradictions(pool, [s.theorem.proposition or {} for s in stated], options.timeout, options.seed)
    vacuous = {search.theorem.place: record for search, record in zip(stated, found)}
    waiting: _Waiting = []

    def advance(search: Search, work: Asking[None], answer: Answer | None) -> tuple[int, Record] | None:
        try:
            waiting.append((search, work, work.send(answer) if answer else next(work)))
        except StopIteration:
            return search.theorem.place, _record(search, vacuous.get(search.theorem.place))
        return None

    for search in searches:
        yield advance(search, search.run(), None)
    while waiting:
        turn = _next_turn(waiting)
        # A certificate is for a statement that is only a means, and must cite nothing that Lean would lack.
        with Ledger(":memory:") as scratch:
            chain = Chain(ledger, pool, options)
            if turn[0][2].wants_certificate:
                chain = Chain(scratch, pool, replace(options, exact_only=True, cite=False))
            for event in chain.settle([query.statement for _, _, query in turn]):
                if event is None:
                    yield None
                    continue
                (search, work, _), key = turn[event[0]], event[1].entry.key
                yield advance(search, work, (event[1], chain.ledger.evidence([key])[key]))


def _next_turn(waiting: _Waiting) -> _Waiting:
    """Takes out questions of one kind. A certificate fits one wording only, so other wordings of a statement wait."""
    kind = min(query.wants_certificate for _, _, query in waiting)
    turn: _Waiting = []
    later: _Waiting = []
    wordings: dict[str, str] = {}
    for item in waiting:
        entry = Entry.of(item[2].statement) if kind else None
        fits = item[2].wants_certificate == kind and (
            not entry or wordings.setdefault(entry.key, entry.wording) == entry.wording
        )
        (turn if fits else later).append(item)
    waiting[:] = later
    return turn


def _record(search: Search, contradiction: Record | None) -> Record:
    theorem, ours = search.theorem, search.record
    extra: dict[str, object] = {"file": str(search.file.path), "line": theorem.line}
    evidence: list[Evidence] = []
    if search.reading:
        extra["reading"] = Entry.of(search.reading.statement).source_text
    else:
        extra["outside"] = search.outside
    if search.is_proved:
        evidence = [Evidence(Claim.TRUE, search.proofs[-1].stage, LEAN)]
        if contradiction:
            evidence += [Evidence(Claim.NO_CASE, evidence[0].stage, checker) for checker in contradiction.checked_by]
        extra["proof"] = "\n".join(edit.text for edit in search.edits)
        extra["tactics"] = "\n".join(proof.tactics for proof in search.proofs)
    elif ours and search.is_false:
        evidence = [replace(item, assumes=()) for item in ours.verdict.basis]
        evidence += [Evidence(Claim.FALSE, LEAN, LEAN)] * search.is_refutation_checked
    elif ours and ours.verdict.is_true:
        where = " of the real numbers" * has_type_variables(theorem.proposition or {})
        extra["remark"] = f"true{where}, by {' and '.join(ours.checked_by)}, but we found no proof that Lean accepts"
    elif not search.reading:
        extra["remark"] = f"outside our fragment: {search.outside}"
    return theorem_record(
        theorem.name,
        theorem.text,
        evidence,
        seconds=search.lean_seconds + (ours.seconds if ours else 0),
        tried=ours.tried if ours and not evidence else [],
        extra=extra,
        witness=ours.witness if ours and not search.is_proved else None,
        attempts=ours.attempts if ours else [],
    )
