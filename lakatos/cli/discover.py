from typing import Annotated

import typer

from lakatos.cli.options import DEFAULT_LEDGER, Budget, Jobs, Json, LedgerFile, Seed


def discover(
    subject: Annotated[str, typer.Argument(help="primes, or a TPTP theory.")],
    generator: Annotated[str | None, typer.Option(metavar="NAME", help="Run only this generator.")] = None,
    budget: Budget = 30,
    candidates: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many to try.  [default: by the budget]")
    ] = None,
    as_json: Json = False,
    ledger: LedgerFile = DEFAULT_LEDGER,
    jobs: Jobs = None,
    seed: Seed = 0,
) -> None:
    """Make conjectures, and show the best that survive."""
    from lakatos.api.discovery import run
    from lakatos.api.discovery_subjects import Request
    from lakatos.api.session import Session
    from lakatos.cli.output import Printer, note, note_missing_stages

    with Session(ledger, jobs, seed, progress=True) as session:
        found = run(session, Request(subject, budget, candidates, generator))
    printer = Printer(as_json)
    if as_json:
        for record in found:
            printer.record(record)
        note("\n".join([found.funnel(), *found.notes]))
    else:
        printer.tally = found.tally
        print(found)
    note_missing_stages("E")
    raise typer.Exit(printer.exit_status)
