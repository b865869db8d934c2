import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lakatos.cli.options import DEFAULT_LEDGER, Json, LedgerFile, Statuses, Timeout

_LISTED = 40


class Format(StrEnum):
    lean = "lean"
    mizar = "mizar"
    tptp = "tptp"
    smt2 = "smt2"
    latex = "latex"
    csv = "csv"
    jsonl = "jsonl"


def status(only: Statuses = None, as_json: Json = False, ledger: LedgerFile = DEFAULT_LEDGER) -> None:
    """List the ledger's statements with their statuses."""
    from lakatos.cli.output import Printer
    from lakatos.ledger.records import all_records, counts, first_and_conflicting
    from lakatos.ledger.store import Ledger

    printer, is_whole = Printer(as_json), as_json or only
    with Ledger(ledger, create=False) as opened:
        for record in all_records(opened, statuses=only or ()) if is_whole else first_and_conflicting(opened, _LISTED):
            printer.record(record)
        if not is_whole:
            printer.count_the_rest(counts(opened))
    printer.summary()
    raise typer.Exit(printer.exit_status)


def show(name: str, as_json: Json = False, ledger: LedgerFile = DEFAULT_LEDGER) -> None:
    """Explain one statement: its proof or counterexample, or what was tried."""
    from lakatos.api import reading
    from lakatos.display.terminal import printable

    shown = reading.show(name, ledger=ledger)
    print(
        json.dumps(shown.record.to_dict() | {"evidence": list(map(asdict, shown.evidence))})
        if as_json
        else printable(str(shown))
    )
    raise typer.Exit(2 * (shown.record.status == "conflict"))


def export(
    to: Annotated[Format, typer.Argument(metavar="FORMAT", case_sensitive=False)],
    out: Annotated[
        Path, typer.Option(metavar="PATH", help="The file to write, or the folder for lean, mizar, tptp and smt2.")
    ],
    names: Annotated[
        list[str] | None, typer.Argument(help="The statements.  [default: all; for lean, the proved]")
    ] = None,
    only: Statuses = None,
    timeout: Timeout = 10,
    mathlib: Annotated[bool, typer.Option("--mathlib", help="For lean: write in Mathlib's terms.")] = False,
    project: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For lean: check inside this lake project, which runs its code.")
    ] = None,
    fragment: Annotated[bool, typer.Option("--fragment", help="For latex: leave out the preamble.")] = False,
    as_json: Json = False,
    ledger: LedgerFile = DEFAULT_LEDGER,
) -> None:
    """Write statements for Lean, Mizar or another tool."""
    from lakatos.api.exporting import export
    from lakatos.cli.output import note
    from lakatos.exports.documents import json_lines

    done = export(
        to,
        names or (),
        out=out,
        status=only or (),
        ledger=ledger,
        timeout=timeout,
        mathlib=mathlib,
        project=project,
        fragment=fragment,
        progress=True,
    )
    if as_json and to is Format.jsonl:
        print(json_lines(done.records), end="")
    elif as_json:
        print(json.dumps({"path": str(done.path), "count": done.count, "note": done.note}))
    note(done)


def articles(
    files: Annotated[list[Path], typer.Argument(metavar="FILE.miz", help="Mizar articles.")], as_json: Json = False
) -> None:
    """List the theorems and definitions of Mizar articles, with what each cites."""
    from lakatos.cli.output import BAD_INPUT_OR_CONFLICT, note
    from lakatos.display.terminal import printable
    from lakatos.errors import InputError
    from lakatos.mizar.reading import read_article

    status = 0
    for file in files:
        try:
            items = read_article(file).items
        except InputError as error:
            note(error)
            items, status = (), BAD_INPUT_OR_CONFLICT
        for item in items:
            if as_json:
                print(json.dumps({"file": str(file)} | asdict(item)))
            elif item.name:
                print(printable(str(item)))
    raise typer.Exit(status)
