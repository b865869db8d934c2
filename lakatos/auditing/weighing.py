"""A claimed status against the one that the audit found."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from lakatos.auditing.claims import Audited, Outcome
from lakatos.display.terminal import witness_text
from lakatos.kernel.status import Status
from lakatos.ledger.entries import TPTP, Record


class Ruling(NamedTuple):
    outcome: Outcome
    why: str


def gravest(rulings: Iterable[Ruling]) -> Ruling:
    """The first of the worst."""
    return min(rulings, key=lambda ruling: ruling.outcome.rank)


def finding(record: Record) -> str:
    """What was found, as a clause."""
    is_first_order = record.entry.language == TPTP
    match record.status:
        case Status.FALSIFIED if record.witness:
            return f"it is false at {witness_text(record.witness)}"
        case Status.FALSIFIED:
            return "it does not follow from its axioms" if is_first_order else "it is false"
        case Status.VACUOUS if record.verdict.only_where_defined:
            return "it is vacuous: it is defined nowhere"
        case Status.VACUOUS:
            return f"it is vacuous: its {'axioms contradict each other' if is_first_order else 'hypotheses never hold'}"
        case Status.CONDITIONAL:
            limits = [f"assuming {', '.join(record.assumes)}"] * bool(record.assumes)
            if record.verdict.only_where_defined:
                limits.append(f"where {' and '.join(record.defined_where) or 'it is defined'}")
            return f"it is proved only {' and '.join(limits)}"
        case Status.CONFLICT:
            return "there is evidence both ways, so a tool or a cited theorem is at fault"
        case Status.OPEN:
            return "neither a proof nor a counterexample was found"
    return "it is proved"


def weigh(claimed: Status, record: Record) -> Ruling:
    outcome = _outcome(claimed, record)
    return Ruling(outcome, "outdated: " * (outcome is Outcome.OUTDATED) + finding(record))


def _outcome(claimed: Status, record: Record) -> Outcome:
    match claimed, record.status:
        case (Status.CONFLICT, _) | (_, Status.CONFLICT):
            return Outcome.FAILS
        case _, found if found is claimed:
            return Outcome.STANDS
        case (Status.OPEN, Status.CONDITIONAL) | (Status.CONDITIONAL, Status.PROVED):
            return Outcome.STANDS
        case Status.OPEN, _:
            return Outcome.OUTDATED
        case Status.PROVED, Status.VACUOUS:
            return Outcome.FLAGGED if record.verdict.is_true else Outcome.FAILS
        case Status.CONDITIONAL, Status.VACUOUS:
            return Outcome.FLAGGED
        case (_, Status.FALSIFIED) | (Status.FALSIFIED, Status.PROVED | Status.VACUOUS):
            return Outcome.FAILS
        case Status.FALSIFIED, Status.CONDITIONAL if not record.assumes:
            return Outcome.FAILS
    return Outcome.UNKNOWN


def contradictions(record: Record, clashes: Iterable[Sequence[str]], name: Callable[[str], str]) -> Iterator[Ruling]:
    """Each clash holds the keys of statements that cannot all be true."""
    key, assumed = record.entry.key, set(record.verdict.assumes)
    for clash in clashes:
        names = " and ".join(name(other) for other in clash if other != key)
        if key in clash:
            yield Ruling(Outcome.FAILS, f"it contradicts {names or 'itself'}")
        elif assumed.issuperset(clash):
            yield Ruling(Outcome.FAILS, f"it assumes {names}, which contradict each other")
        elif not assumed.isdisjoint(clash):
            yield Ruling(Outcome.FLAGGED, f"{finding(record)}, and {names} contradict each other")


def audited(name: str, claimed: str, record: Record, ruling: Ruling, *data: str, **extra: Any) -> Audited:
    """`data` names what else the verdict is only as good as, such as a row that was kept of a table."""
    trust = (*record.checked_by, *record.cites, *data)
    details = {"statement": record.statement, "witness": record.witness, "assumes": record.assumes, **extra}
    return Audited(name, claimed, record.status, ruling.outcome, ruling.why, trust, details)
