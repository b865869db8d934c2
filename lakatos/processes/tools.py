"""Where the outside programs are."""

from __future__ import annotations

import os
import shutil
from pathlib import Path


def tools_folder() -> Path:
    """Where `lakatos setup` installs. Nothing outside it is ever changed."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return Path(os.environ.get("LAKATOS_HOME") or data / "lakatos")


def find_tool(name: str) -> str | None:
    """The program that LAKATOS_<NAME> names; else the one that `setup` installed; else the one on PATH."""
    if (chosen := os.environ.get(f"LAKATOS_{name.upper()}")) is not None:
        return shutil.which(chosen) if chosen else None
    ours = os.pathsep.join(str(tools_folder() / folder) for folder in ("bin", "lean/bin"))
    return shutil.which(name, path=ours) or shutil.which(name)
