from pathlib import Path
from typing import Annotated

import typer

from lakatos.cli.options import DEFAULT_LEDGER, Cluster, DecimalMark, Jobs, Json, Plugins, Seed, SequenceFile, Timeout
from lakatos.errors import InputError, LakatosError


def audit(
    subjects: Annotated[
        list[Path] | None,
        typer.Argument(help="Ledgers, reports (CSV, xlsx, JSON Lines), Lean files, lake projects or TSTP proofs."),
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="LEDGER", help="An earlier ledger: show what was gained or lost.")
    ] = None,
    problem: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The TPTP file that the first-order claims are about.")
    ] = None,
    blueprint: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A leanblueprint to match with the Lean project.")
    ] = None,
    allow_unknown: Annotated[
        bool, typer.Option("--allow-unknown", help="Exit 0 even if a claim could not be confirmed.")
    ] = False,
    timeout: Timeout = 10,
    table: Annotated[Path | None, typer.Option(metavar="FILE", help="The table that the claims are about.")] = None,
    decimal: DecimalMark = None,
    sequence: SequenceFile = None,
    plugins: Plugins = None,
    as_json: Json = False,
    ledger: Annotated[
        Path, typer.Option("--ledger", metavar="PATH", help="The ledger to audit, if nothing else is named.")
    ] = DEFAULT_LEDGER,
    jobs: Jobs = None,
    seed: Seed = 0,
    cluster: Cluster = None,
) -> None:
    """Say which claims stand, believing nothing that the audited file says of itself.

    Checking a Lean file, a lake project or a report's Lean proofs RUNS THAT CODE: audit a stranger's in a sandbox.
    Ledgers and TSTP proofs are only read. Exit status 1 means that a claim fails, is outdated or is unknown.
    """
    from lakatos.api.auditing import NO_CLAIM, Audit, AuditOptions, audited_claims
    from lakatos.api.session import Session
    from lakatos.cli.output import BAD_INPUT_OR_CONFLICT, note
    from lakatos.domains.loading import load_world

    claims, errors = Audit(), 0

    def on_error(error: InputError) -> None:
        nonlocal errors
        errors += 1
        note(error)

    options = AuditOptions(against, problem, blueprint, timeout)
    world = load_world(table, sequence, None, plugins or (), decimal)
    for remark in world.notes:
        note(remark)
    with Session(None, jobs, seed, progress=True, cluster=cluster) as session:
        for claim in audited_claims(session, subjects or [ledger], options, world, on_error):
            claims.append(claim)
            if as_json:
                print(claim.to_json(), flush=True)
    if not errors and not claims:
        raise LakatosError(NO_CLAIM)
    if claims and not as_json:
        print(claims)
    raise typer.Exit(BAD_INPUT_OR_CONFLICT if errors or claims.has_conflict else int(not claims.passes(allow_unknown)))
