"""The options that several commands share."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_LEDGER = Path("lakatos.db")


class StatusName(StrEnum):
    falsified = "falsified"
    open = "open"
    conditional = "conditional"
    proved = "proved"
    vacuous = "vacuous"
    conflict = "conflict"


Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines, and nothing else, on standard output.")]
LedgerFile = Annotated[Path, typer.Option("--ledger", metavar="PATH", help="The ledger.")]
Jobs = Annotated[int | None, typer.Option(min=1, metavar="N", help="Worker processes.  [default: all cores]")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on the Dask cluster with this scheduler.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The seed of every random choice.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="The time for one statement.")]
Budget = Annotated[float, typer.Option(metavar="SECONDS", help="The time for the whole command.")]
Statuses = Annotated[
    list[StatusName] | None,
    typer.Option(
        "--status", metavar="STATUS", case_sensitive=False, help=f"Only this status: {', '.join(StatusName)}."
    ),
]
Require = Annotated[
    StatusName | None,
    typer.Option("--require", metavar="STATUS", case_sensitive=False, help="Exit 1 unless all have this status."),
]
DecimalMark = Annotated[
    str | None, typer.Option("--decimal", metavar="MARK", help='"." or ",", if the table leaves a doubt.')
]
SequenceFile = Annotated[
    Path | None, typer.Option("--sequence", metavar="FILE", help="An OEIS b-file, which gives a(n).")
]
Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE", help="A Python file that adds functions or sorts. It is run."),
]
