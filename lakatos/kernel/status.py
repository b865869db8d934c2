"""The rule that computes a status from evidence. Nothing else decides one, and none is ever stored.

It is a least fixed point: a proof counts in full once all its assumptions are proved, is void once one of them is
falsified, and proves nothing if it rests on itself.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from lakatos.kernel.evidence import EXACT, LEAN, MIZAR, Claim, Evidence


class Status(StrEnum):
    FALSIFIED = "falsified"
    OPEN = "open"
    CONDITIONAL = "conditional"
    PROVED = "proved"
    VACUOUS = "vacuous"
    CONFLICT = "conflict"


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    basis: tuple[Evidence, ...] = ()
    """The evidence that gives the status."""
    checked_by: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    trusted: tuple[str, ...] = ()
    """Keys of the statements that were taken on trust."""
    assumes: tuple[str, ...] = ()
    """Keys of the unproved statements that it rests on."""
    only_where_defined: bool = False

    @property
    def is_true(self) -> bool:
        """Proved, or vacuous because its hypotheses never hold."""
        return self.status is Status.PROVED or (self.status is Status.VACUOUS and not self.only_where_defined)


class _Support(NamedTuple):
    """All that a piece of evidence rests on, itself included, as far as that is proved or trusted."""

    keys: set[str]
    proofs: list[Evidence]
    trusted: list[str]


_NEVER_FALSE = (Claim.TRUE, Claim.NEVER_FALSE, Claim.NO_CASE, Claim.NOWHERE_DEFINED)
_OPEN = Verdict(Status.OPEN)


class Judge:
    """Verdicts over one state of a ledger. `trusted` holds the keys of facts that count as citations."""

    def __init__(self, evidence_of: Callable[[str], Sequence[Evidence]], trusted: Collection[str] = ()):
        self.evidence_of, self.trusted = evidence_of, trusted
        self._established: dict[str, Evidence] = {}
        """For each statement known never to be false, a proof from statements that were established before it."""
        self._visited: set[str] = set()

    def verdict(self, key: str, evidence: Sequence[Evidence] | None = None) -> Verdict:
        """The verdict on a statement, from all its evidence or from the part that is given."""
        evidence = self.evidence_of(key) if evidence is None else evidence
        if not evidence:
            return _OPEN
        if any(item.assumes for item in evidence):
            self._establish(key)
        elif all(item.claim is Claim.FALSE and item.checker == EXACT for item in evidence):
            best = min(evidence, key=_preference)  # By far the commonest case, so it is spared the rest.
            return Verdict(Status.FALSIFIED, (best,), (EXACT,), best.cites)
        firm = [item for item in evidence if self._is_firm(key, item)]
        against = [item for item in firm if item.claim is Claim.FALSE]
        # A counterexample outweighs a proof from a fact that was only taken on trust.
        in_favour = [
            item for item in firm if item.claim in _NEVER_FALSE and not (against and self._support(item).trusted)
        ]
        if against:
            status = Status.CONFLICT if in_favour else Status.FALSIFIED
            return self._conclude(status, [against, in_favour] if in_favour else [against])

        def claiming(*claims: Claim) -> list[Evidence]:
            return [item for item in firm if item.claim in claims]

        if nowhere := claiming(Claim.NOWHERE_DEFINED):
            return self._conclude(Status.VACUOUS, [nowhere], only_where_defined=True)
        if no_case := claiming(Claim.NO_CASE):
            return self._conclude(Status.VACUOUS, [no_case])
        defined = claiming(Claim.DEFINED, Claim.TRUE)
        if in_favour:
            if defined:
                return self._conclude(Status.PROVED, [in_favour, defined])
            return self._conclude(Status.CONDITIONAL, [in_favour], only_where_defined=True)
        resting = [item for item in evidence if item.claim in _NEVER_FALSE and self._is_alive(key, item)]
        if not resting:
            return _OPEN
        best = min(resting, key=lambda item: len(self._unproved(item)))
        return self._conclude(Status.CONDITIONAL, [[best]], not defined and best.claim is not Claim.TRUE)

    def _is_refuted(self, key: str) -> bool:
        return any(item.claim is Claim.FALSE for item in self.evidence_of(key))

    def _counts(self, key: str) -> bool:
        return (key in self.trusted or key in self._established) and not self._is_refuted(key)

    def _unproved(self, item: Evidence) -> list[str]:
        return [key for key in item.assumes if not self._counts(key)]

    def _is_firm(self, key: str, item: Evidence) -> bool:
        """Whether all that the evidence assumes is proved, and proved without this statement."""
        return not item.assumes or (not self._unproved(item) and key not in self._support(item).keys)

    def _is_alive(self, key: str, item: Evidence) -> bool:
        pending = self._unproved(item)
        return bool(pending) and not any(map(self._is_refuted, item.assumes)) and key not in self._reachable(pending)

    def _reachable(self, keys: Iterable[str]) -> list[str]:
        found = list(dict.fromkeys(keys))
        seen = set(found)
        for key in found:
            new = {other for item in self.evidence_of(key) for other in item.assumes} - seen
            seen |= new
            found += sorted(new)
        return found

    def _establish(self, key: str) -> None:
        waiting = [other for other in reversed(self._reachable([key])) if other not in self._visited]
        self._visited.update(waiting)
        progress = True
        while progress:
            progress = False
            for other in waiting:
                proofs = [e for e in self.evidence_of(other) if e.claim in _NEVER_FALSE and not self._unproved(e)]
                if proofs and other not in self._established:
                    self._established[other], progress = min(proofs, key=_preference), True

    def _support(self, item: Evidence) -> _Support:
        keys, support, trusted = set[str](), [item], []
        for proof in support:
            for key in proof.assumes:
                if key not in keys and self._counts(key):
                    keys.add(key)
                    if key in self._established:
                        support.append(self._established[key])
                    else:
                        trusted.append(key)
        return _Support(keys, support, trusted)

    def _conclude(self, status: Status, parts: list[list[Evidence]], only_where_defined: bool = False) -> Verdict:
        """Each part is a claim that the status needs, as the list of the evidence for it."""
        basis = list({id(best): best for best in (min(part, key=_preference) for part in parts)}.values())
        supports = [self._support(item) for item in basis]
        support = [proof for found in supports for proof in found.proofs]
        # A checker is named if it has confirmed every part, or if the basis cannot do without it.
        confirming = [
            {
                item.checker
                for item in part
                if all(proof.checker == item.checker for proof in self._support(item).proofs)
            }
            for part in parts
        ]
        checkers = set.intersection(*confirming) | {proof.checker for proof in support if proof.checker != EXACT}
        return Verdict(
            status,
            tuple(basis),
            tuple(sorted(checkers or {EXACT}, key=lambda name: (name in (LEAN, MIZAR), name != EXACT, name))),
            tuple(sorted({name for proof in support for name in proof.cites})),
            tuple(dict.fromkeys(key for found in supports for key in found.trusted)),
            tuple(dict.fromkeys(key for item in basis for key in self._unproved(item))),
            only_where_defined,
        )


def _preference(item: Evidence) -> tuple[bool, int, int, bool]:
    """An assistant confirms a verdict but is not its basis; next, the less a proof needs, the better."""
    return item.checker in (LEAN, MIZAR), len(item.assumes), len(item.cites), item.checker != EXACT
