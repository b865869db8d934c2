from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lakatos.cli.options import DEFAULT_LEDGER, Cluster, Jobs, Json, LedgerFile, Require, Seed
from lakatos.errors import InputError

_ACTION = "`corpus` writes theorems and premises as JSON Lines; `prove` tries proofs on theorems."
_SOURCE = "A lake project. For `corpus`, also a repository that LeanDojo has traced, or a LeanDojo benchmark."
_TACTIC = "Try only this tactic; give it again for more.  [default: our proofs, then standard tactics]"


class Action(StrEnum):
    corpus = "corpus"
    prove = "prove"


def dojo(
    action: Annotated[Action, typer.Argument(case_sensitive=False, help=_ACTION)],
    source: Annotated[Path, typer.Argument(help=_SOURCE)],
    names: Annotated[list[str] | None, typer.Argument(help="Theorems to prove.  [default: all]")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Where the corpus goes.")] = None,
    benchmark: Annotated[Path | None, typer.Option(metavar="PATH", help="Prove the theorems of this split.")] = None,
    unfinished: Annotated[bool, typer.Option("--unfinished", help="Prove only theorems that have a `sorry`.")] = False,
    tactic: Annotated[list[str] | None, typer.Option(metavar="TEXT", help=_TACTIC)] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The time for our search, and for a tactic.")] = 10,
    require: Require = None,
    as_json: Json = False,
    ledger: LedgerFile = DEFAULT_LEDGER,
    jobs: Jobs = None,
    seed: Seed = 0,
    cluster: Cluster = None,
) -> None:
    """Read a Lean project into a corpus, or try proofs on its theorems, through LeanDojo."""
    import json

    from lakatos.api.checking import meets
    from lakatos.api.dojo import DojoOptions, corpus_summary, prove_theorems, read_corpus
    from lakatos.api.session import Session
    from lakatos.cli.output import BAD_INPUT_OR_CONFLICT, Printer, note

    if (action is Action.corpus) != (out is not None):
        raise typer.BadParameter("`dojo corpus` needs it, and `dojo prove` writes no file", param_hint="--out")
    if action is Action.corpus and (names or benchmark or unfinished or tactic or require):
        raise typer.BadParameter("names, --benchmark, --unfinished, --tactic and --require are for `dojo prove`")
    printer, errors, unmet = Printer(as_json), list[InputError](), 0

    def on_error(error: InputError) -> None:
        errors.append(error)
        note(error)

    with Session(ledger, jobs, seed, progress=True, cluster=cluster) as session:
        if action is Action.corpus:
            counts = corpus_summary(read_corpus(session, source, out, on_error))
            words = f"Wrote {', '.join(f'{count:,} {what}' for what, count in counts.items())} to {out}."
            print(json.dumps({"out": str(out), **counts}) if as_json else words)
        else:
            options = DojoOptions(names or (), benchmark, unfinished, tactic or (), timeout)
            for record in prove_theorems(session, source, options, on_error):
                printer.record(record)
                unmet += not meets(record, require)
    printer.summary()
    if unmet:
        note(f"{unmet:,} of {printer.tally.count():,} did not meet the requirement.")
    raise typer.Exit(BAD_INPUT_OR_CONFLICT if errors else printer.exit_status or int(unmet > 0))
