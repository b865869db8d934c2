from pathlib import Path
from typing import Annotated

import typer

from lakatos.cli.options import DEFAULT_LEDGER, Cluster, Jobs, Json, LedgerFile, Require, Seed
from lakatos.errors import InputError

_GOALS = "A theorem's name a line; `name: premise premise ...` fixes its premises.  [default: every theorem]"
_GUIDANCE = "E alone, with none, const, pref, uwl, ska, dyn, dyndec or evo.  [default: portfolio]"
_WATCHLIST = "Hints from none, article, frequency, knn-clauses, knn-proofs, second-round or scored."
_SELECTION = "Rank premises by sine, knn, trees or neural alone."


def prove(
    library: Annotated[Path, typer.Argument(help="TPTP formulas, each after those that it may use.")],
    goals: Annotated[Path | None, typer.Option(metavar="FILE", help=_GOALS)] = None,
    known: Annotated[Path | None, typer.Option(metavar="FILE", help="The premises of earlier proofs.")] = None,
    guidance: Annotated[str | None, typer.Option(metavar="NAME", help=_GUIDANCE)] = None,
    watchlist: Annotated[str | None, typer.Option(metavar="SOURCE", help=_WATCHLIST)] = None,
    selection: Annotated[str | None, typer.Option(metavar="NAME", help=_SELECTION)] = None,
    hints: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own hints, as TPTP clauses.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The CPU time for one goal.")] = 10,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="What `lakatos train` made: predicts premises.")
    ] = None,
    cuts: Annotated[
        bool, typer.Option("--cuts", help="Try what stays open with lemmas that the model guesses.")
    ] = False,
    certify: Annotated[bool, typer.Option("--certify", help="Have Lean's kernel check each verdict.")] = False,
    require: Require = None,
    szs: Annotated[bool, typer.Option("--szs", help="Print an SZS status line for each goal.")] = False,
    as_json: Json = False,
    ledger: LedgerFile = DEFAULT_LEDGER,
    jobs: Jobs = None,
    seed: Seed = 0,
    cluster: Cluster = None,
) -> None:
    """Prove the theorems of a first-order library, learning from each proof."""
    from lakatos.api.checking import meets
    from lakatos.api.first_order import ProveOptions, prove_goals
    from lakatos.api.session import Session
    from lakatos.cli.output import BAD_INPUT_OR_CONFLICT, Printer, note
    from lakatos.display.terminal import szs_line

    printer, errors, unmet = Printer(as_json), list[InputError](), 0

    def on_error(error: InputError) -> None:
        errors.append(error)
        note(error)

    options = ProveOptions(known, hints, guidance, watchlist, selection, timeout, model, cuts, certify)
    with Session(ledger, jobs, seed, progress=True, cluster=cluster) as session:
        for record in prove_goals(session, library, goals, options, on_error):
            printer.record(record)
            if szs and not as_json:
                print(szs_line(record), flush=True)
            unmet += not meets(record, require)
    printer.summary()
    if unmet:
        note(f"{unmet:,} of {printer.tally.count():,} did not meet the requirement.")
    raise typer.Exit(BAD_INPUT_OR_CONFLICT if errors else printer.exit_status or int(unmet > 0))
