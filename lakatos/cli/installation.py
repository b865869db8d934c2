import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from lakatos.cli.options import Json

if TYPE_CHECKING:
    from lakatos.api.installation import Component


def _print(components: "list[Component]", as_json: bool) -> None:
    from lakatos.display.terminal import table

    rows = [(c.name, c.version or "missing", c.purpose, c.remedy or c.path or "") for c in components]
    print("\n".join(json.dumps(asdict(c)) for c in components) if as_json else table(("", "version", "for", ""), rows))


def doctor(as_json: Json = False) -> None:
    """Say what is installed, what is missing, and the command that gets it."""
    from lakatos.api import installation

    _print(installation.doctor(), as_json)


def setup(
    only: Annotated[list[str] | None, typer.Argument(metavar="PROGRAM", help="e or lean.  [default: both]")] = None,
    as_json: Json = False,
) -> None:
    """Install E and Lean (4 GB) where they are missing, into a folder of Lakatos's own."""
    from lakatos.api import installation
    from lakatos.cli.output import note

    components = installation.setup(only or (), note)
    _print(components, as_json)
    raise typer.Exit(int(any(component.version is None for component in components)))
