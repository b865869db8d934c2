"""Audits a Lean file or a lake project, with any report or blueprint that describes it. This runs the Lean code."""

from __future__ import annotations

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lakatos.auditing.claims import Audited, Outcome, Row
from lakatos.auditing.lean import theorems
from lakatos.auditing.lean.blueprints import blueprint_of, read_blueprint
from lakatos.auditing.lean.builds import Build, builds, doubted
from lakatos.auditing.lean.claims import Claim, missing, weighed
from lakatos.auditing.lean.scans import Declaration, Scan
from lakatos.auditing.lean.statements import NOTATION
from lakatos.errors import InputError
from lakatos.kernel.evidence import LEAN
from lakatos.kernel.status import Status
from lakatos.language.vocabulary import suggestion
from lakatos.lean.goals.vacuity import settled
from lakatos.lean.process import LeanNotReady
from lakatos.processes.workers import Pool
from lakatos.verifiers.chain import Options


def audit_lean(
    path: Path, rows: Sequence[Row] | None, blueprint: Path | None, pool: Pool, timeout: float, seed: int
) -> Iterator[Audited]:
    """The claims of the report and the blueprint, then each theorem that none of them names."""
    blueprint = blueprint or blueprint_of(path)
    claims = list(map(Claim.of_row, rows or ()))
    claims += [claim for item in (read_blueprint(blueprint) if blueprint else ()) for claim in Claim.of_item(item)]
    with tempfile.TemporaryDirectory() as scratch:
        audit = _Audit(claims, pool, Options(timeout, seed), Path(scratch))
        for build in builds(path, Path(scratch)):
            audit.others += map(_not_built, build.errors)
            audit.others += (_not_reached(file, line) for file, line in build.exits)
            audit.take(build, list(build.files))
    for place, claim in enumerate(claims):
        if found := audit.weighed[place]:
            yield _among_namesakes(claim, found)
        else:
            hint = suggestion(claim.declaration, audit.names)
            yield missing(claim, partial(settled, pool, options=audit.options), hint)
    yield from audit.others


class _Meaning(NamedTuple):
    """A declaration that a claim may mean."""

    has_exact_name: bool
    states: str
    result: Audited


def _among_namesakes(claim: Claim, meanings: Sequence[_Meaning]) -> Audited:
    """A statement with `sorry` in one module may have its proof in another, but another statement's proof is none."""
    meanings = [meaning for meaning in meanings if meaning.has_exact_name] or meanings
    is_one_statement = (claim.row and claim.row.statement.strip()) or len({m.states for m in meanings}) == 1
    choose = max if is_one_statement and claim.claimed != Status.OPEN else min
    return choose((meaning.result for meaning in meanings), key=lambda result: result.outcome.rank)


def _not_built(error: InputError) -> Audited:
    name = ":".join(str(part) for part in (error.file, error.line) if part)
    place = {"file": error.file, "line": error.line}
    return Audited(name, "compiles", "error", Outcome.FAILS, f"Lean rejects it: {error.message}", (LEAN,), place)


def _not_reached(file: Path, line: int) -> Audited:
    why = "Lean stops at this #exit, so the theorems after it are not checked"
    return Audited(
        f"{file}:{line}", "compiles", "unchecked", Outcome.UNKNOWN, why, (), {"file": str(file), "line": line}
    )


@dataclass
class _Audit:
    claims: Sequence[Claim]
    pool: Pool
    options: Options
    scratch: Path
    weighed: dict[int, list[_Meaning]] = field(default_factory=lambda: defaultdict(list))
    """By the place of the claim."""
    others: list[Audited] = field(default_factory=list)
    names: list[str] = field(default_factory=list)

    def take(self, build: Build, modules: list[str]) -> None:
        """Modules that declare the same name cannot be loaded together, so they are halved until they can."""
        if not modules:
            return
        with closing(Scan(build.tools, modules, NOTATION)) as scan:
            try:
                if self._take_together(scan, build, modules):
                    return
            except LeanNotReady as error:
                if len(modules) == 1:
                    self.others.append(_not_built(InputError(str(error), str(build.files[modules[0]]))))
                    return
        self.take(build, modules[: len(modules) // 2])
        self.take(build, modules[len(modules) // 2 :])

    def _take_together(self, scan: Scan, build: Build, modules: list[str]) -> bool:
        own = {module: olean for module, olean in scan.oleans().items() if build.is_own(module, olean)}
        if stale := build.left_over(own):
            raise LeanNotReady(
                f"it imports {stale[0]}, which is left from an earlier build and has no source in a library"
            )
        declarations = scan.declarations(own, {claim.declaration for claim in self.claims})
        # Lean takes two theorems with one name and one statement for the same, though only one may have a proof.
        if len({d.key for d in declarations}) < len(declarations) and len(modules) > 1:
            return False
        in_doubt, complaint = doubted(build.tools, own, self.scratch)
        faults = scan.faults(declarations, in_doubt)
        if complaint and not any(fault.kind == "rejected" for found in faults.values() for fault in found):
            why = f"leanchecker stopped, though no theorem is at fault: {complaint}"
            self.others.append(Audited(in_doubt[0], "compiles", "unchecked", Outcome.UNKNOWN, why))
        named = list(self._named(declarations))
        claimed = {declaration for _, declaration in named}
        listed = [
            d
            for d in declarations
            if d in claimed or (d.module in modules and (d.kind == "theorem" or (d.kind != "axiom" and faults[d.key])))
        ]
        results = theorems.audited(scan, listed, faults, build.files, self.pool, self.options)
        settle = partial(settled, self.pool, options=self.options)
        for place, declaration in named:
            claim = self.claims[place]
            result = weighed(claim, declaration, results[declaration], scan, settle)
            states = scan.reading(declaration)[1] if declaration.kind != "definition" else ""
            self.weighed[place].append(_Meaning(declaration.name == claim.declaration, states, result))
        rest = sorted(results.keys() - claimed, key=lambda d: (modules.index(d.module), d.line or 0, d.place))
        self.others += [results[declaration] for declaration in rest]
        self.names += [declaration.name for declaration in declarations]
        return True

    def _named(self, declarations: Sequence[Declaration]) -> Iterator[tuple[int, Declaration]]:
        """A blueprint gives full names. A report may leave out the namespace, if only one declaration fits."""
        exact, partly = defaultdict(list), defaultdict(list)
        for declaration in declarations:
            parts = declaration.name.replace("«", "").replace("»", "").split(".")
            exact[".".join(parts)].append(declaration)
            for start in range(1, len(parts)):
                partly[".".join(parts[start:])].append(declaration)
        for place, claim in enumerate(self.claims):
            name = claim.declaration.replace("«", "").replace("»", "")
            guesses = partly[name] if claim.row and len(partly[name]) == 1 else []
            yield from ((place, declaration) for declaration in exact[name] or guesses)
