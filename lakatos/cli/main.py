"""The `lakatos` command."""

import io
import os
import signal
import sys
from contextlib import suppress
from typing import Annotated

import typer

import lakatos
from lakatos.cli import audit, check, discover, dojo, installation, neural, probe, prove, reading, report, search
from lakatos.errors import LakatosError
from lakatos.processes.collector import collecting_seldom

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    discover.discover,
    check.check,
    prove.prove,
    search.search,
    probe.probe,
    neural.train,
    neural.complete,
    audit.audit,
    dojo.dojo,
    reading.status,
    reading.show,
    report.report,
    reading.export,
    reading.articles,
    installation.doctor,
    installation.setup,
):
    # Left to itself, the list of commands cuts each summary short.
    app.command(short_help=(command.__doc__ or "").partition("\n\n")[0])(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lakatos {lakatos.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Make mathematical conjectures, and find out which are true."""


def main() -> None:
    # The work is spread over processes; threads inside numpy would only slow its start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # By lines, a closed pipe or a full disk is met while the command runs, and not as Python shuts down.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with collecting_seldom():
            app(prog_name="lakatos")
    except (LakatosError, OSError) as error:
        print(f"lakatos: {error}", file=sys.stderr)
        with suppress(OSError):  # What a full disk refused would be tried again at exit.
            sys.stdout.close()
        sys.exit(2)
    except SystemExit as end:
        if isinstance(end.__context__, BrokenPipeError):  # Typer gives 1, which would say that a claim has failed.
            sys.exit(128 + signal.SIGPIPE)
        raise
