"""The rule that computes a status from evidence. Nothing else decides one, and none is ever stored.

It is a least fixed point: a proof counts in full once all its assumptions are proved, is void once one of them is
falsified, and proves nothing if it rests on itself.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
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

    proofs: list[Evidence]
    trusted: list[str]


_NEVER_FALSE = (Claim.TRUE, Claim.NEVER_FALSE, Claim.NO_CASE, Claim.NOWHERE_DEFINED)
_OPEN = Verdict(Status.OPEN)


class Judge:
    """Verdicts over one state of a ledger. `trusted` holds the keys of facts that count as citations.

    It remembers nothing, so no verdict depends on what was asked before.
    """

    def __init__(self, evidence_of: Callable[[str], Sequence[Evidence]], trusted: Collection[str] = ()):
        self.evidence_of, self.trusted = evidence_of, trusted

    def verdict(self, key: str, evidence: Sequence[Evidence] | None = None) -> Verdict:
        """The verdict on a statement, from all its evidence or from the part that is given."""
        evidence = self.evidence_of(key) if evidence is None else evidence
        if not evidence:
            return _OPEN
        if all(item.claim is Claim.FALSE and item.checker == EXACT and not item.assumes for item in evidence):
            best = min(evidence, key=_preference)  # By far the commonest case, so it is spared the rest.
            return Verdict(Status.FALSIFIED, (best,), (EXACT,), best.cites)
        return _Case(self, key, evidence).verdict()


class _Case:
    """One statement's evidence, and what can be established without that statement."""

    def __init__(self, judge: Judge, key: str, evidence: Sequence[Evidence]):
        self.evidence_of, self.key, self.evidence = judge.evidence_of, key, evidence
        assumed = self._reachable(other for item in evidence for other in item.assumes)
        usable = [other for other in assumed if other != key and not self._is_refuted(other)]
        self.established = _least_fixed_point({other: self.evidence_of(other) for other in usable}, judge.trusted)

    def verdict(self) -> Verdict:
        evidence = self.evidence
        firm = [item for item in evidence if not self._unproved(item)]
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
        resting = [item for item in evidence if item.claim in _NEVER_FALSE and self._is_alive(item)]
        if not resting:
            return _OPEN
        best = min(resting, key=lambda item: len(self._unproved(item)))
        return self._conclude(Status.CONDITIONAL, [[best]], not defined and best.claim is not Claim.TRUE)

    def _is_refuted(self, key: str) -> bool:
        return any(item.claim is Claim.FALSE for item in self.evidence_of(key))

    def _unproved(self, item: Evidence) -> list[str]:
        return [key for key in item.assumes if key not in self.established]

    def _is_alive(self, item: Evidence) -> bool:
        """Whether what it still needs is neither refuted nor derived from this statement."""
        return not any(map(self._is_refuted, item.assumes)) and self.key not in self._reachable(self._unproved(item))

    def _reachable(self, keys: Iterable[str]) -> list[str]:
        found = list(dict.fromkeys(keys))
        seen = set(found)
        for key in found:
            new = {other for item in self.evidence_of(key) for other in item.assumes} - seen
            seen |= new
            found += new
        return found

    def _support(self, item: Evidence) -> _Support:
        seen, support = set[str](), _Support([item], [])
        for proof in support.proofs:
            for key in proof.assumes:
                if key in self.established and key not in seen:
                    seen.add(key)
                    if lemma := self.established[key]:
                        support.proofs.append(lemma)
                    else:
                        support.trusted.append(key)
        return support

    def _conclude(self, status: Status, parts: list[list[Evidence]], only_where_defined: bool = False) -> Verdict:
        """Each part is a claim that the status needs, as the list of the evidence for it."""
        basis = list({id(best): best for best in (min(part, key=_preference) for part in parts)}.values())
        supports = [self._support(item) for item in basis]
        support = [proof for found in supports for proof in found.proofs]
        # A checker is named if it has confirmed every part, and a solver also if the basis cannot do without it.
        confirming = [
            {
                item.checker
                for item in part
                if all(proof.checker == item.checker for proof in self._support(item).proofs)
            }
            for part in parts
        ]
        checkers = set.intersection(*confirming) | ({proof.checker for proof in support} - {EXACT, LEAN, MIZAR})
        return Verdict(
            status,
            tuple(basis),
            tuple(sorted(checkers or {EXACT}, key=lambda name: (name in (LEAN, MIZAR), name != EXACT, name))),
            tuple(sorted({name for proof in support for name in proof.cites})),
            tuple(dict.fromkeys(key for found in supports for key in found.trusted)),
            tuple(dict.fromkeys(key for item in basis for key in self._unproved(item))),
            only_where_defined,
        )


def _least_fixed_point(
    ledger: Mapping[str, Sequence[Evidence]], trusted: Collection[str]
) -> dict[str, Evidence | None]:
    """The statements that are never false, each with a proof from those before it, or with None if it is trusted.

    The best proof that is ready goes first, and trust is called on only when none is.
    """
    established: dict[str, Evidence | None] = {}
    ready: list[tuple[object, str, int]] = []
    waiting = defaultdict[str, list[tuple[str, int]]](list)

    def offer(key: str, place: int) -> None:
        proof = ledger[key][place]
        if missing := [other for other in proof.assumes if other not in established]:
            waiting[missing[0]].append((key, place))
        elif proof.claim in _NEVER_FALSE:
            heapq.heappush(ready, (_preference(proof), key, place))

    for key, evidence in ledger.items():
        for place in range(len(evidence)):
            offer(key, place)
    on_trust = sorted(key for key in ledger if key in trusted)
    while ready or on_trust:
        if ready:
            _, key, place = heapq.heappop(ready)
            established.setdefault(key, ledger[key][place])
        else:
            established.setdefault(key := on_trust.pop(), None)
        for offered in waiting.pop(key, ()):
            offer(*offered)
    return established


def _preference(item: Evidence) -> tuple[bool, int, int, bool]:
    """An assistant confirms a verdict but is not its basis; next, the less a proof needs, the better."""
    return item.checker in (LEAN, MIZAR), len(item.assumes), len(item.cites), item.checker != EXACT
