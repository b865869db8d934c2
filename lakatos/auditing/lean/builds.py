"""Compiles what is to be audited, and has `leanchecker` replay it."""

from __future__ import annotations

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from lakatos.errors import InputError
from lakatos.lean.goals.files import GOALS, errors_in, lean_source, saved_bytes, setup_of
from lakatos.lean.process import LeanProcess
from lakatos.lean.toolchain import BUILD_SECONDS, Toolchain, is_project, project_of

_MODULE = "LakatosAudited"
_PARTS = (".olean", ".olean.server", ".olean.private")
_THEOREM = re.compile(rb"\b(theorem|lemma)\b")


@dataclass
class Build:
    tools: Toolchain
    files: dict[str, Path] = field(default_factory=dict)
    """The source of each module that was compiled."""
    errors: list[InputError] = field(default_factory=list)
    exits: list[tuple[Path, int]] = field(default_factory=list)
    """The file and line of each `#exit` that has a theorem after it."""

    def is_own(self, module: str, olean: Path) -> bool:
        """As against Lean's own modules, and those of the packages that the project requires."""
        project = self.tools.project
        return module in self.files or bool(project and olean.is_relative_to(project.resolve() / ".lake" / "build"))

    def left_over(self, own: Iterable[str]) -> list[str]:
        """Lean imports a compiled module even when its source has been deleted, or has left its library."""
        others = [f"+{module}" for module in own if module not in self.files]
        known = _queried(self.tools, others, "lean") if others else {}
        return [module.removeprefix("+") for module in others if module not in known]

    def note_exit(self, file: Path, compiled_as: str, log: str) -> None:
        if found := re.search(rf"{re.escape(compiled_as)}:(\d+):\d+: .*using 'exit' to interrupt Lean", log):
            line = int(found[1])
            if _THEOREM.search(b"\n".join(saved_bytes(file).split(b"\n")[line:])):
                self.exits.append((file, line))


def builds(path: Path, scratch: Path) -> Iterator[Build]:
    if not path.is_dir():
        yield _of_file(path, Toolchain.find(project_of(path)), scratch)
        return
    if not is_project(path):
        raise InputError("this folder is not a lake project: it has no lakefile.toml or lakefile.lean", str(path))
    tools = Toolchain.find(path)
    build, strays = _of_project(path, tools)
    yield build
    # Lake never looks at a file that is in no library, but a reader would take its theorems for part of the project.
    for stray in strays:
        if _THEOREM.search(saved_bytes(path / stray)):
            yield _of_file(path / stray, tools, scratch)


def _sources(project: Path) -> Iterator[str]:
    for folder, children, names in os.walk(project):
        children[:] = sorted(c for c in children if c[0] != "." and not is_project(Path(folder, c)))
        files = (Path(folder, name) for name in sorted(names) if name.endswith(".lean") and name != "lakefile.lean")
        yield from (str(file.relative_to(project)) for file in files)


def _of_project(project: Path, tools: Toolchain) -> tuple[Build, list[str]]:
    build, sources = Build(tools), list(_sources(project))
    if not sources:
        raise InputError("this project has no Lean file", str(project))
    files = _queried(tools, sources, "lean")
    strays = [source for source in sources if source not in files]
    if not files:
        return build, strays
    done = tools.run("lake", "build", *(f"{file}:olean" for file in files), seconds=BUILD_SECONDS)
    oleans = _queried(tools, list(files), "olean")
    folders = [Path(folder) for folder in tools.environment["LEAN_PATH"].split(os.pathsep)]
    for file in files:
        if file in oleans:
            olean = Path(oleans[file])
            parts = olean.relative_to(next(filter(olean.is_relative_to, folders))).with_suffix("").parts
            build.files[".".join(part if part.isidentifier() else f"«{part}»" for part in parts)] = project / file
            build.note_exit(project / file, f"warning: {file}", done.stdout)
        elif found := re.search(rf"^error: {re.escape(file)}:(\d+):(\d+): (.*)", done.stdout, re.MULTILINE):
            build.errors.append(InputError(found[3], str(project / file), int(found[1]), int(found[2]) + 1))
        else:
            build.errors.append(InputError("it, or a file that it imports, was not built", str(project / file)))
    return build, strays


def _queried(tools: Toolchain, files: Sequence[str], facet: str) -> dict[str, str]:
    """Lake's answer for each file that has one which is up to date. One that has none fails the whole query."""
    done = tools.run("lake", "query", "--json", "--no-build", *(f"{file}:{facet}" for file in files))
    if not done.returncode:
        return dict(zip(files, map(json.loads, done.stdout.splitlines())))
    half = len(files) // 2
    return _queried(tools, files[:half], facet) | _queried(tools, files[half:], facet) if half else {}


def _of_file(path: Path, tools: Toolchain, scratch: Path) -> Build:
    source, folder = lean_source(saved_bytes(path)), scratch / "file"
    folder.mkdir(exist_ok=True)
    copy, olean, settings = (folder / f"{_MODULE}{suffix}" for suffix in (".lean", ".olean", ".json"))
    plain = {"isModule": False, "importArts": {}, "dynlibs": [], "plugins": [], "options": {}}
    setup = plain | setup_of(path, tools) | {"name": _MODULE}
    copy.write_bytes(source)
    settings.write_text(json.dumps(setup))
    for suffix in _PARTS:
        olean.with_suffix(suffix).unlink(missing_ok=True)
    build = Build(tools.searching(folder), {_MODULE: path})
    done = tools.run("lean", "--setup", settings, "-o", olean, copy, seconds=BUILD_SECONDS)
    build.note_exit(path, copy.name, done.stdout)
    if done.returncode:
        opening = {"source": source.decode(), "file": str(path), "setup": setup, "olean": str(olean)}
        with closing(LeanProcess(tools, GOALS, opening, BUILD_SECONDS)) as lean:
            build.errors = errors_in(lean.open()["messages"], path)
    return build if olean.exists() else replace(build, files={})


def doubted(tools: Toolchain, oleans: Mapping[str, Path], scratch: Path) -> tuple[list[str], str]:
    """The modules that `leanchecker` did not pass, and what it said. It stops at the first that it rejects."""
    # It replays everything that it can find under a name, so it is shown no module that is left over from earlier.
    shown, hidden = Path(tempfile.mkdtemp(dir=scratch)), set()
    for module, olean in oleans.items():
        home = olean.parents[len(re.findall(r"«[^»]*»|[^.]+", module)) - 1]
        hidden.add(home)
        for part in filter(Path.exists, map(olean.with_suffix, _PARTS)):
            copy = shown / part.relative_to(home)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(part, copy)
    others = [p for p in tools.environment.get("LEAN_PATH", "").split(os.pathsep) if p and Path(p) not in hidden]
    tools = replace(tools, environment={**tools.environment, "LEAN_PATH": os.pathsep.join([str(shown), *others])})
    roots = sorted({re.findall(r"«[^»]*»|[^.]+", module)[0] for module in oleans})
    done = tools.run("leanchecker", "--verbose", *roots, seconds=BUILD_SECONDS)
    if not done.returncode:
        return [], ""
    passed = re.findall(r"^replaying (.*)$", done.stdout, re.MULTILINE)[:-1]
    return [module for module in oleans if module not in passed], " ".join(done.stderr.split())[:300]
