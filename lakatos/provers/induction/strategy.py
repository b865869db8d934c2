"""The order in which the kinds of induction are tried: the shortest proofs first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from lakatos.provers.draft import Draft, Tactic
from lakatos.provers.induction.steps import by_induction, candidates, finish
from lakatos.provers.induction.strengthening import ways_to_strengthen
from lakatos.provers.induction.telescoping import by_telescoping, moving_sums


def _ways(draft: Draft) -> Iterator[Tactic]:
    yield partial(finish, with_solver=False)
    for n in candidates(draft)[:1]:
        if moving_sums(draft.supposed, n):
            yield partial(by_induction, with_solver=False, close=partial(by_telescoping, n=n))
    yield partial(by_induction, with_solver=False)
    yield from ways_to_strengthen(draft)
    yield partial(by_induction, with_solver=True)


def by_recursion(draft: Draft) -> None:
    for place, tactic in enumerate(_ways(draft)):
        if draft.attempt(tactic, 0.6 if place else 0.15):
            return
