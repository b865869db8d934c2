import json
from pathlib import Path
from typing import Annotated

import typer

from lakatos.cli.options import DEFAULT_LEDGER, DecimalMark, Json, LedgerFile, Plugins, Statuses


def report(
    page: Annotated[Path, typer.Argument(metavar="PAGE.html", help="The file to write.")],
    names: Annotated[list[str] | None, typer.Argument(help="The statements.  [default: all]")] = None,
    only: Statuses = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The table to plot from, if it is not beside the ledger.")
    ] = None,
    decimal: DecimalMark = None,
    plugins: Plugins = None,
    as_json: Json = False,
    ledger: LedgerFile = DEFAULT_LEDGER,
) -> None:
    """Write the ledger as one HTML page that works offline."""
    from lakatos.api.reporting import report
    from lakatos.cli.output import BAD_INPUT_OR_CONFLICT, note

    done = report(
        page,
        names or (),
        status=only or (),
        table=table,
        decimal=decimal,
        plugins=plugins or (),
        ledger=ledger,
        progress=True,
    )
    if as_json:
        print(json.dumps({"path": str(done.path), "count": done.count, "notes": done.notes}))
    note(done)
    raise typer.Exit(BAD_INPUT_OR_CONFLICT if done.conflicts else 0)
