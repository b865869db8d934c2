from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lakatos.cli.options import (
    DEFAULT_LEDGER,
    Cluster,
    DecimalMark,
    Jobs,
    Json,
    LedgerFile,
    Plugins,
    Require,
    Seed,
    SequenceFile,
    Timeout,
)
from lakatos.errors import InputError, LakatosError


class Checker(StrEnum):
    exact = "exact"
    lean = "lean"


def check(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Files of statements, TPTP problems, or Lean files with `sorry`.")
    ] = None,
    formulas: Annotated[
        list[str] | None, typer.Option("-e", "--formula", metavar="FORMULA", help="A statement.")
    ] = None,
    timeout: Timeout = 10,
    certify: Annotated[bool, typer.Option("--certify", help="Go on to have Lean's kernel check each verdict.")] = False,
    trust: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Count this fact as a citation.")] = None,
    require: Require = None,
    require_checker: Annotated[Checker | None, typer.Option(help="Exit 1 unless this checked every verdict.")] = None,
    repair: Annotated[
        bool, typer.Option("--repair", help="Offer a false statement back mended, and a true one without a hypothesis.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the Lean file here, with the proofs filled in.")
    ] = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV, TSV or Excel table, whose rows make the sort Row.")
    ] = None,
    decimal: DecimalMark = None,
    sequence: SequenceFile = None,
    graphs: Annotated[Path | None, typer.Option(metavar="FILE", help="Graphs to try first, in graph6.")] = None,
    plugins: Plugins = None,
    as_json: Json = False,
    ledger: LedgerFile = DEFAULT_LEDGER,
    jobs: Jobs = None,
    seed: Seed = 0,
    cluster: Cluster = None,
) -> None:
    """Find out which statements are true.

    Checking a Lean file runs it, and builds its imports. Lean code can do anything that you can, so check only files
    that you trust.
    """
    if not files and not formulas:
        raise LakatosError("give a file of statements, or one statement with -e")
    from lakatos.api.checking import CheckOptions, meets, settle
    from lakatos.api.session import Session
    from lakatos.cli.output import BAD_INPUT_OR_CONFLICT, Printer, note, note_missing_stages
    from lakatos.domains.loading import load_world
    from lakatos.kernel.status import Status

    printer, errors, unmet = Printer(as_json), 0, 0

    def on_error(error: InputError) -> None:
        nonlocal errors
        errors += 1
        note(error)

    options = CheckOptions(timeout, certify, trust or (), require_checker, repair, out)
    world = load_world(table, sequence, graphs, plugins or (), decimal)
    for remark in world.notes:
        note(remark)
    with Session(ledger, jobs, seed, progress=True, cluster=cluster) as session:
        for record in settle(session, [*(files or ()), *(formulas or ())], options, world, on_error):
            printer.record(record)
            is_citation = record.name in options.trust and record.status is Status.OPEN
            unmet += not (is_citation or "repairs" in record.extra or meets(record, require, require_checker))
    is_all_lean = not formulas and all(file.suffix.lower() == ".lean" for file in files or ())
    if not errors and not printer.tally.count():
        if not is_all_lean:
            raise LakatosError("there is no statement in the input")
        note("No theorem has a `sorry`.")
    printer.summary()
    if printer.tally.count(Status.OPEN) and not is_all_lean:
        note_missing_stages("E")
    if unmet:
        note(f"{unmet:,} of {printer.tally.count():,} did not meet the requirement.")
    raise typer.Exit(BAD_INPUT_OR_CONFLICT if errors else printer.exit_status or int(unmet > 0))
