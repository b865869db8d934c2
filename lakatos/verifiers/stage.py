"""What a stage of the chain is: it takes a goal and a deadline, and gives evidence or the reason that it has none."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from lakatos.domains.declarations import Fact
from lakatos.domains.registry import World
from lakatos.kernel.evidence import EXACT, Claim
from lakatos.kernel.obligations import Witness, world_of
from lakatos.language.statements import Goal, Statement


@dataclass(frozen=True)
class Lemma:
    """Another statement of the ledger that a proof may assume."""

    key: str
    name: str
    statement: Statement


@dataclass(frozen=True)
class Problem:
    """Show that `goal` is never false, or find a point where it is. It is the obligation for `claim`."""

    goal: Goal
    statement: Statement
    claim: Claim = Claim.NEVER_FALSE
    lemmas: Sequence[Lemma] = ()
    seed: int = 0
    precedents: Sequence[Any] = ()
    """For a stage that `learns`, the certificates of its latest proofs of other statements, newest first."""
    exact_only: bool = False
    """A certificate may leave no step to Z3."""
    notes: Sequence[str] = ()
    """What the stage said after its earlier turns at this statement, in any run."""
    citable: Collection[str] | None = None
    """The only published theorems that Z3 and E may be told, if that is limited."""

    def may_use(self, origin: Fact | Lemma | None) -> bool:
        is_citation = isinstance(origin, Fact) and origin.source is not None
        return self.citable is None or origin is None or not is_citation or origin.name in self.citable

    @property
    def is_about_truth(self) -> bool:
        """Whether the goal is the statement itself, rather than a side claim such as that it is defined."""
        return self.claim in (Claim.TRUE, Claim.NEVER_FALSE)

    @property
    def world(self) -> World:
        return world_of(self.statement)


@dataclass(frozen=True)
class Proof:
    certificate: Any = None
    cites: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    tool: str = ""


@dataclass(frozen=True)
class Counterexample:
    """A point for the kernel to examine."""

    witness: Witness


@dataclass(frozen=True)
class Failure:
    note: str
    needs_time: bool = False
    """Whether a longer turn might do better."""


Outcome = Proof | Counterexample | Failure


@dataclass(frozen=True)
class Stage:
    name: str
    run: Callable[[Problem], Outcome]
    """Runs in a worker. `limits.time_left()` says how long it has; it is killed soon after."""
    share: Callable[[Problem], float]
    """Its weight in the sharing of time for this problem; 0 if it does not apply."""
    checker: str = EXACT
    """Who vouches for its proofs. With `exact`, a proof counts only once the kernel has accepted its certificate."""
    proves: bool = True
    uses_lemmas: bool = False
    first_turn: float = 0.3
    """The most seconds that it gets before every other stage has had a turn."""
    needs: str | None = None
    """An outside program without which it does not run."""
    learns: bool = False
    """Whether its turns after the first are given `precedents`."""
