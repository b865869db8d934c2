"""What a ledger has gained or lost against an earlier one. Only what the audit of each confirms is counted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lakatos.auditing.claims import Audited, Outcome
from lakatos.kernel.evidence import EXACT, LEAN, MIZAR
from lakatos.kernel.status import Status

SAME, NEW, GAINED, LOST, RESTATED = "same", "new", "gained", "lost", "restated"
_WORTH: dict[str, int] = {Status.CONDITIONAL: 1, Status.PROVED: 2, Status.VACUOUS: 2, Status.FALSIFIED: 2}


def compared(earlier: Sequence[Audited], later: Sequence[Audited]) -> Iterator[Audited]:
    """The later claims, each with its `before` and its `change`; then the earlier results that are gone."""
    by_key = {claim.extra["key"]: claim for claim in earlier if claim.found in tuple(Status)}
    by_name = {claim.name: claim for claim in earlier if "superseded" not in claim.extra}
    keys = {claim.extra["key"] for claim in later}
    for claim in later:
        namesake = None if "superseded" in claim.extra else by_name.get(claim.name)
        if namesake and namesake.extra["key"] != claim.extra["key"]:
            yield _restated(namesake, claim, namesake.extra["key"] in keys)
        elif before := by_key.get(claim.extra["key"]):
            yield _followed(before, claim)
        else:
            yield _marked(claim, None, NEW)
    names = {claim.name for claim in later}
    for claim in by_name.values():
        if claim.extra["key"] not in keys and claim.name not in names:
            is_loss = claim.found in _WORTH
            why = f"lost: it was {claim.found}, and is no longer there" if is_loss else "it is no longer there"
            gone = Audited(claim.name, claim.found, "missing", Outcome.FAILS if is_loss else Outcome.STANDS, why)
            yield _marked(
                replace(gone, extra={"statement": claim.extra["statement"]}), claim, LOST if is_loss else SAME
            )


def _marked(claim: Audited, before: Audited | None, change: str) -> Audited:
    return replace(claim, extra=claim.extra | {"before": before and before.found, "change": change})


def _noted(claim: Audited, outcome: Outcome, note: str) -> Audited:
    worst = min(outcome, claim.outcome, key=lambda each: each.rank)
    return replace(claim, outcome=worst, why=note if claim.outcome is Outcome.STANDS else f"{note}; {claim.why}")


def _restated(before: Audited, claim: Audited, is_kept: bool) -> Audited:
    is_loss = before.found in _WORTH and not is_kept and claim.found not in _WORTH
    note = f"its statement, a definition or its data has changed; it was {before.found} as: {before.extra['statement']}"
    return _marked(_noted(claim, Outcome.FAILS if is_loss else Outcome.FLAGGED, note), before, RESTATED)


def _followed(before: Audited, claim: Audited) -> Audited:
    then, now = _WORTH.get(before.found, 0), _WORTH.get(claim.found, 0)
    if now < then:
        return _marked(
            _noted(claim, Outcome.FAILS, f"lost: it was {before.found}, and is now {claim.found}"), before, LOST
        )
    if before.extra.get("source", claim.extra.get("source")) != claim.extra.get("source", before.extra.get("source")):
        claim = _noted(claim, Outcome.FLAGGED, f'its source was given as "{before.extra["source"]}"')
    strong = [checker for checker in (LEAN, MIZAR, EXACT) if (checker in before.trust) != (checker in claim.trust)]
    if now == then and strong and strong[0] in before.trust:
        return _marked(_noted(claim, Outcome.FLAGGED, f"it is no longer checked by {strong[0]}"), before, LOST)
    return _marked(claim, before, GAINED if now > then or strong else SAME)
