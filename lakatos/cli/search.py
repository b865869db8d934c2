import time
from pathlib import Path
from typing import Annotated

import typer

from lakatos.cli.options import DEFAULT_LEDGER, Budget, Cluster, Jobs, Json, LedgerFile, Seed

_PROBLEMS = ("no-square", "no-isosceles", "no-sphere")


def _completions(incomplete: str) -> list[str]:
    return [name for name in _PROBLEMS if name.startswith(incomplete)]


def search(
    problem: Annotated[
        str, typer.Argument(help=f"{', '.join(_PROBLEMS)}, or your own Python file.", autocompletion=_completions)
    ],
    size: Annotated[int, typer.Option(min=1, metavar="N", help="The number of vertices, or the side of the grid.")],
    method: Annotated[str, typer.Option(metavar="NAME", help="local, patternboost, or auto for both.")] = "auto",
    budget: Budget = 60,
    target: Annotated[float | None, typer.Option(metavar="SCORE", help="Stop on reaching this score.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The time for one call of your functions.")] = 1,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Where to draw it.  [default: beside the ledger]")
    ] = None,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep the state here, to go on from it later.")
    ] = None,
    as_json: Json = False,
    ledger: LedgerFile = DEFAULT_LEDGER,
    jobs: Jobs = None,
    seed: Seed = 0,
    cluster: Cluster = None,
) -> None:
    """Search for an extremal graph, set of points or object of your own."""
    start = time.monotonic()
    from lakatos.api.searching import run
    from lakatos.api.session import Session
    from lakatos.cli.output import note
    from lakatos.display.terminal import printable, record_lines
    from lakatos.extremal.request import Request

    with Session(ledger, jobs, seed, cluster=cluster) as session:
        found = run(session, Request(problem, size, method, budget, target, timeout, out, checkpoint), start, note)
    for fault, times in found.faults.items():
        note(f"Passed over, {times:,} times: {fault}")
    print(found.to_json() if as_json else f"{record_lines(found.record)}\n{printable(str(found))}")
