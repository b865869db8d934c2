"""Checks a certificate that a goal is never false."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from lakatos.arithmetic.limits import Undefined, citations
from lakatos.kernel.evaluation import evaluate
from lakatos.language.statements import Goal, Statement


class Rejected(Exception):
    """The certificate does not show what it should."""


def check_certificate(
    statement: Statement, goal: Goal, certificate: Any, lemmas: Mapping[str, Statement]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names that the certificate cites and the keys that it assumes. Raises `Rejected` if it is no proof."""
    if certificate != {"rule": "evaluate"} or goal.body.free:
        raise Rejected("not a certificate for this goal")
    with citations() as cited:
        try:
            if not evaluate(goal.body):
                raise Rejected("the goal is false")
        except Undefined:
            pass
    return tuple(sorted(cited)), ()
