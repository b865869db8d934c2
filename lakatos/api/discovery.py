"""`discover`: makes conjectures about a subject, and sends the best through the chain."""

from __future__ import annotations

import json
import time
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from lakatos.api.results import KEPT_DISCOVERIES
from lakatos.api.session import LedgerPath, Session, positive_seconds
from lakatos.errors import LakatosError
from lakatos.generators.discovery.course import conjectured
from lakatos.generators.discovery.request import Request
from lakatos.generators.discovery.results import Discovery
from lakatos.language.normal_form import digest
from lakatos.language.tptp.reader import PROBLEM_SUFFIXES
from lakatos.learning.clock import Clock
from lakatos.ledger.store import DEFAULT_PATH

_WINDING_UP_SECONDS = 1.0


def _of_theory(session: Session, request: Request, deadline: float) -> Discovery:
    from lakatos.api.first_order import axioms_of
    from lakatos.generators.theories.exploration import explored

    if request.target or request.names or request.near or (request.generator and not request.is_sampled):
        raise LakatosError("a theory takes no --target, --using or --near, and no generator but neural or its controls")
    axioms = axioms_of(Path(request.subject))
    if request.is_sampled:
        from lakatos.generators.neural.discovery import sampled_in_theory

        return sampled_in_theory(session, request, axioms, deadline)
    return explored(session, request, axioms, deadline)


def _discovered(session: Session, request: Request, deadline: float) -> Discovery:
    if isinstance(request.subject, str | Path) and Path(request.subject).suffix.lower() in PROBLEM_SUFFIXES:
        return _of_theory(session, request, deadline)
    if request.is_sampled:
        from lakatos.generators.neural.discovery import sampled

        return sampled(session, request, deadline)
    return conjectured(session, request, deadline)


def run(session: Session, request: Request, began: float) -> Discovery:
    """The budget counts from `began`, by time.monotonic. The ledger keeps the funnel too, for the report."""
    budget = positive_seconds(request.budget, "budget")
    positive_seconds(request.timeout, "timeout")
    deadline = Clock.of(budget, began, _WINDING_UP_SECONDS).leaving(budget / 2).deadline
    found = _discovered(session, request, deadline)
    subject = Path(request.subject).name if isinstance(request.subject, str | Path) else "a DataFrame"
    kept = {"version": 1, "subject": subject, "seed": session.seed, **found.outcome}
    session.ledger.add_context(KEPT_DISCOVERIES + digest(json.dumps(kept)), kept)
    return found


def discover(
    subject: Any,
    *,
    ledger: LedgerPath = DEFAULT_PATH,
    jobs: int | None = None,
    seed: int = 0,
    progress: bool = False,
    session: Session | None = None,
    cluster: str | None = None,
    **options: Any,
) -> Discovery:
    """Makes conjectures about a subject: a name, the path of a table, b-file or theory, or a pandas DataFrame.

    The options are `budget`, `target`, `using`, `near`, `generator`, `candidates`, `top`, `degree`, `facts`,
    `plugins`, `decimal`, `timeout`, `model`, `temperature` and `rounds`, as on the command line.
    """
    with nullcontext(session) if session else Session(ledger, jobs, seed, progress, cluster) as active:
        return run(active, Request(subject, **options), time.monotonic())
