"""Has LeanDojo's extractor trace the files of a lake project, in a folder of copies, and reads the traces."""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from lakatos.errors import InputError, LakatosError
from lakatos.files import read_text
from lakatos.lean.dojo import adapter
from lakatos.lean.dojo.corpus import PREMISE, THEOREM, Declaration
from lakatos.lean.toolchain import BUILD_SECONDS, Toolchain, first_errors

_TRACES = Path(".lake/build/ir")
_GAP, _COMMENT = re.compile(r"\b(sorry|admit)\b"), re.compile(r"--.*|/-(?s:.*?)-/")


@dataclass(frozen=True)
class Located:
    """A theorem, and where its proof, with the `:=`, is in the text of its file."""

    declaration: Declaration
    written_name: str
    line: int
    proof_start: int
    proof_end: int
    is_unfinished: bool

    def with_proof(self, source: str, tactics: str) -> str:
        """The file up to the end of the theorem, with these tactics as its proof."""
        return f"{source[: self.proof_start]} := by" + "".join(f"\n  {line}" for line in tactics.splitlines()) + "\n"


@dataclass(frozen=True)
class Workshop:
    """Copies of a project's files, where LeanDojo may write, and a Lean that finds what the project has built."""

    project: Path
    root: Path
    tools: Toolchain
    extractor: Path

    @cached_property
    def files(self) -> dict[str, Path]:
        """The project's own files that its default build compiles, by their paths from their library's `srcDir`."""
        built = self.project / ".lake/build/lib/lean"
        names = sorted(str(path.relative_to(built).with_suffix(".lean")) for path in built.rglob("*.olean"))
        folders = [Path(folder) for folder in self.tools.environment["LEAN_SRC_PATH"].split(os.pathsep)]
        return {name: folder / name for name in names for folder in folders if (folder / name).is_file()}

    def source(self, file: str) -> str:
        return read_text(self.root / file)

    def trace(self, file: str) -> Path:
        copy = self.root / file
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(read_text(self.files[file]), encoding="utf-8", newline="\n")
        tools = replace(self.tools, environment={**self.tools.environment, adapter.FILE_TO_TRACE: str(copy)})
        done = tools.run("lean", "--run", self.extractor, seconds=BUILD_SECONDS)
        if done.returncode:
            reason = first_errors(done.stdout + done.stderr)
            raise InputError(f"LeanDojo could not trace it: {reason}", str(self.files[file]))
        return self.root / _TRACES / Path(file).with_suffix(".ast.json")


@contextmanager
def workshop(project: Path) -> Iterator[Workshop]:
    project = project.resolve()
    with tempfile.TemporaryDirectory(prefix="lakatos-dojo-") as scratch:
        programs = [adapter.patched_copy(program, Path(scratch)) for program in (adapter.REPL, adapter.EXTRACTOR)]
        _refuse_to_download(project)
        tools = Toolchain.find(project)
        tools.output("lake", "build", "--no-cache", seconds=BUILD_SECONDS)
        (root := Path(scratch).resolve() / "project").mkdir()
        (root / programs[0].name).touch()  # Dojo takes this file for the sign of a traced project.
        tools, _ = replace(tools, project=root).compiled(programs[0])
        tools, extractor = tools.compiled(programs[1])
        yield Workshop(project, root, tools, extractor)


def _refuse_to_download(project: Path) -> None:
    """Lake fetches a missing dependency without being asked."""
    if (manifest := project / "lake-manifest.json").is_file():
        try:
            pinned = json.loads(read_text(manifest))
            folder = project / pinned.get("packagesDir", ".lake/packages")
            names = [package["name"].strip("«»") for package in pinned["packages"] if package["type"] == "git"]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError("this is not a manifest of lake's", str(manifest)) from None
        is_fetched = all((folder / name).is_dir() for name in names)
    else:
        lakefiles = (read_text(path) for path in project.glob("lakefile.*") if path.suffix in (".lean", ".toml"))
        is_fetched = not any(re.search(r"(?m)^\W*require\b", text) for text in lakefiles)
    if not is_fetched:
        raise LakatosError(f"{project} has dependencies that are not fetched; run `lake build` there first")


def existing_traces(root: Path) -> list[Path]:
    """Those that LeanDojo itself has left in a traced repository, of the repository's own files."""
    return sorted((root / _TRACES).rglob("*.ast.json"))


def read_trace(root: Path, trace: Path) -> list[Declaration | Located]:
    """The declarations of one file, in order. This runs in a worker."""
    traced = adapter.traced_file(root, trace)
    file = str(traced.path)
    starts = [0, *accumulate(len(line) + 1 for line in traced.lean_file.code)]
    theorems = {}
    for theorem in traced.get_traced_theorems():
        if (name := theorem.theorem.full_name) is None:  # It is part of a macro.
            continue
        start, end = theorem.ast.children[2].end, theorem.end  # After `theorem` come the name and the signature.
        tactics = [{"state": step.state_before, "tactic": step.tactic} for step in theorem.get_traced_tactics()]
        used = [premise for premise in dict.fromkeys(theorem.get_premise_full_names()) if premise != name]
        statement = theorem.get_theorem_statement().removesuffix("where").removesuffix(":=").rstrip()
        first, last = (starts[place.line_nb - 1] + place.column_nb - 1 for place in (start, end))
        is_unfinished = bool(_GAP.search(_COMMENT.sub("", traced.lean_file[start:end])))
        declaration = Declaration(THEOREM, name, file, statement, used, tactics)
        theorems[name] = Located(declaration, theorem.ast.name, theorem.start.line_nb, first, last, is_unfinished)
    definitions = traced.get_premise_definitions()
    return [theorems.get(d["full_name"]) or Declaration(PREMISE, d["full_name"], file, d["code"]) for d in definitions]
