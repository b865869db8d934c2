"""Installs Lean and E into the tools folder. It needs no root, and changes nothing outside that folder."""

from __future__ import annotations

import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from lakatos.errors import LakatosError
from lakatos.processes.tools import tools_folder

LEAN_VERSION = "4.33.0"


def install_lean() -> None:
    """From conda-forge. It takes about 4 GB."""
    import asyncio

    import rattler

    async def install() -> None:
        packages = await rattler.solve(
            ["conda-forge"], [f"lean4 =={LEAN_VERSION}"], virtual_packages=rattler.VirtualPackage.detect()
        )
        with tempfile.TemporaryDirectory(dir=tools_folder()) as downloads:
            await rattler.install(packages, tools_folder() / "lean", cache_dir=Path(downloads), show_progress=False)

    try:
        tools_folder().mkdir(parents=True, exist_ok=True)
        asyncio.run(install())
    except Exception as error:  # rattler's errors have no common base.
        raise LakatosError(str(error)) from None


def install_e() -> None:
    """Unpacks the distribution's own package, where that is Debian or Ubuntu."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        raise LakatosError("there is no apt-get here")
    home = tools_folder() / "eprover"
    try:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "lists", "partial").mkdir(parents=True)
            apt = ["apt-get", "-qq", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}"]
            home.mkdir(parents=True, exist_ok=True)
            for command in ([*apt, "update"], [*apt, "download", "eprover", "picosat"]):
                subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
            for package in Path(folder).glob("*.deb"):
                subprocess.run(["dpkg-deb", "--extract", package, home], capture_output=True, text=True, check=True)
        libraries = ":".join(sorted({str(library.parent) for library in home.rglob("*.so*")}))
        launcher = tools_folder() / "bin" / "eprover"
        launcher.parent.mkdir(exist_ok=True)
        program = shlex.quote(str(next(home.rglob("bin/eprover"))))
        launcher.write_text(f'#!/bin/sh\nLD_LIBRARY_PATH={shlex.quote(libraries)} exec {program} "$@"\n')
        launcher.chmod(0o755)
    except subprocess.CalledProcessError as error:
        raise LakatosError(error.stderr.strip()) from None
    except OSError as error:
        raise LakatosError(str(error)) from None
