import time
from pathlib import Path
from typing import Annotated

import typer

from lakatos.cli.options import DEFAULT_LEDGER, Budget, Cluster, Jobs, Json, LedgerFile, Seed, Timeout

_SUBJECTS = "primes, integers, reals, graphs, groups; or a table, b-file, graph6 file, plug-in or TPTP theory."
_SAMPLES_SHOWN = 40


def discover(
    subject: Annotated[str, typer.Argument(help=_SUBJECTS)],
    target: Annotated[str | None, typer.Option(metavar="NAME", help="The invariant or column to explain.")] = None,
    using: Annotated[str, typer.Option(metavar="A,B,...", help="The only others to use.", show_default=False)] = "",
    near: Annotated[str | None, typer.Option(metavar="FORMULA", help="Explore around this inequality.")] = None,
    generator: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Only this one: oracle, bounds, implications, identities, neural..."),
    ] = None,
    budget: Budget = 30,
    timeout: Timeout = 10,
    candidates: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many to try.  [default: by the budget]")
    ] = None,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="The most statements to show.")] = None,
    degree: Annotated[int, typer.Option(metavar="N", help="Of the symmetric polynomials, for primes and reals.")] = 3,
    facts: Annotated[bool, typer.Option(help="Let proofs cite published theorems.")] = True,
    plugin: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Python that adds functions.")] = None,
    decimal: Annotated[str | None, typer.Option(metavar="MARK", help="A table's decimal mark: . or ,")] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="What `lakatos train` made, to sample from.")
    ] = None,
    temperature: Annotated[float | None, typer.Option(metavar="T", help="Of a model's samples.")] = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="Of sampling, proving and retraining.")] = None,
    as_json: Json = False,
    ledger: LedgerFile = DEFAULT_LEDGER,
    jobs: Jobs = None,
    seed: Seed = 0,
    cluster: Cluster = None,
) -> None:
    """Make conjectures, and show the best that survive."""
    began = time.monotonic()
    from lakatos.api.discovery import run
    from lakatos.api.session import Session
    from lakatos.cli.output import Printer, note, note_missing_stages
    from lakatos.generators.discovery.request import Request

    if top is None and not as_json and Request(subject, generator=generator, model=model).is_sampled:
        top = _SAMPLES_SHOWN
    request = Request(
        subject,
        budget,
        target,
        using,
        near,
        generator,
        candidates,
        top,
        degree,
        facts,
        plugin or (),
        decimal,
        timeout,
        model,
        temperature,
        rounds,
    )
    with Session(ledger, jobs, seed, progress=True, cluster=cluster) as session:
        found = run(session, request, began)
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
