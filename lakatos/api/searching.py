"""`search`: looks for the best object of a problem, has the kernel check it, and enters it in the ledger."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from lakatos.api.session import LedgerPath, Session, positive_seconds
from lakatos.errors import InputError
from lakatos.extremal import drawing
from lakatos.extremal.construction import Construction
from lakatos.extremal.request import Request
from lakatos.extremal.search import Search
from lakatos.ledger.store import DEFAULT_PATH


def run(session: Session, request: Request, start: float, say: Callable[[str], None] = lambda _: None) -> Construction:
    """The budget counts from `start`, on the monotonic clock."""
    positive_seconds(request.budget, "budget")
    positive_seconds(request.timeout, "timeout")
    if request.out and not drawing.can_replace(Path(request.out)):
        raise InputError("this would be overwritten, and no search drew it; choose another --out", str(request.out))
    with TemporaryDirectory(prefix="lakatos-", ignore_cleanup_errors=True) as scratch:
        (notes := Path(scratch, "notes")).mkdir()
        problem, method = request.posed(notes), request.chosen_method()
        posed = Search(request, problem, method, session.ledger, session.pool, session.seed)
        return posed.run(Path(scratch), start, say)


def search(
    problem: str | Path,
    size: int,
    *,
    method: str = "auto",
    budget: float = 60,
    target: float | None = None,
    timeout: float = 1,
    out: str | Path | None = None,
    checkpoint: str | Path | None = None,
    ledger: LedgerPath = DEFAULT_PATH,
    jobs: int | None = None,
    seed: int = 0,
    cluster: str | None = None,
    session: Session | None = None,
) -> Construction:
    """The best object found within `budget` seconds, or the first to reach `target`.

    `problem` is no-square, no-isosceles, no-sphere or a Python file, one call of which may take `timeout` seconds.
    `out` is where to draw the object. A `checkpoint` folder is kept, so that a later call goes on from it.
    """
    with nullcontext(session) if session else Session(ledger, jobs, seed, cluster=cluster) as active:
        return run(active, Request(problem, size, method, budget, target, timeout, out, checkpoint), time.monotonic())
