import time
from pathlib import Path
from typing import Annotated

import typer

from lakatos.cli.options import DEFAULT_LEDGER, Budget, Cluster, Jobs, Json, LedgerFile, Seed

_TARGET = "An integer expression or a formula in n, such as 'mobius(n)^2'; with --table, a column."
_ENCODINGS = "digits, residues, legendre or several.  [default: residues; for a table, values]"
_MODELS = "Which of bayes, trees and transformer run beside the rules.  [default: all]"


def probe(
    target: Annotated[str, typer.Argument(metavar="EXPR", help=_TARGET)],
    where: Annotated[str | None, typer.Option(metavar="CONDITION", help="Only the examples that meet it.")] = None,
    encoding: Annotated[list[str] | None, typer.Option(metavar="A,B,...", help=_ENCODINGS)] = None,
    budget: Budget = 60,
    primes: Annotated[str, typer.Option(metavar="SET", help="As in 2,3,5 or 3..547 or 'first 20'.")] = "first 100",
    without: Annotated[list[str] | None, typer.Option(metavar="SET", help="Primes to withhold.")] = None,
    base: Annotated[int, typer.Option(metavar="N", help="Of the digits.")] = 1000,
    largest: Annotated[str | None, typer.Option("--max", metavar="N", help="The largest n.  [default: 10^13]")] = None,
    examples: Annotated[int | None, typer.Option(metavar="N", help="How many.  [default: by the budget]")] = None,
    models: Annotated[str | None, typer.Option(metavar="A,B,...", help=_MODELS)] = None,
    shuffle: Annotated[bool, typer.Option("--shuffle", help="Shuffle the labels, as a control.")] = False,
    table: Annotated[Path | None, typer.Option(metavar="FILE", help="Learn from its rows instead.")] = None,
    using: Annotated[str, typer.Option(metavar="A,B,...", help="The only columns to use.", show_default=False)] = "",
    decimal: Annotated[str | None, typer.Option(metavar="MARK", help="A table's decimal mark: . or ,")] = None,
    plugin: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Python that adds functions.")] = None,
    as_json: Json = False,
    ledger: LedgerFile = DEFAULT_LEDGER,
    jobs: Jobs = None,
    seed: Seed = 0,
    cluster: Cluster = None,
) -> None:
    """Find what models can learn of a function, and the rule that explains it."""
    began = time.monotonic()
    from lakatos.api.probing import run
    from lakatos.api.session import Session
    from lakatos.cli.output import Printer
    from lakatos.generators.discovery.request import names_in
    from lakatos.learning.probe.subjects import Request

    request = Request(
        target,
        where=where,
        encoding=encoding,
        budget=budget,
        primes=primes,
        without=",".join(without or ()),
        base=base,
        max=largest,
        examples=examples,
        models=models,
        shuffle=shuffle,
        table=table,
        using=names_in(using),
        decimal=decimal,
        plugins=plugin or (),
    )
    with Session(ledger, jobs, seed, progress=True, cluster=cluster) as session:
        found = run(session, request, began)
    print(found.to_json() if as_json else found)
    printer = Printer(as_json)
    for record in found.conjectures:
        printer.tally.add(record)
    raise typer.Exit(printer.exit_status)
