"""The claim that a TSTP proof makes: that its problem's conjecture is a theorem."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from lakatos.auditing.bench import Bench
from lakatos.auditing.claims import Audited, Outcome
from lakatos.auditing.tstp.checking import check_refutation, leaves
from lakatos.errors import InputError
from lakatos.files import read_text
from lakatos.kernel.status import Status
from lakatos.language.tptp.derivations import Step, read_derivation
from lakatos.language.tptp.parser import ASSERTED_ROLES
from lakatos.language.tptp.printer import show_annotated
from lakatos.language.tptp.reader import read_tptp
from lakatos.language.tptp.syntax import Annotated
from lakatos.processes.workers import all_cores
from lakatos.provers.first_order.campaign import require_e
from lakatos.provers.first_order.eprover import run_e
from lakatos.provers.first_order.library import THEOREM_ROLES

_T = TypeVar("_T")
_R = TypeVar("_R")
_STATUS = re.compile(r"^[#%] *SZS status (\w+)", re.M)
_SHARE_FOR_VACUITY = 0.02


def audit_proof(path: Path, problem: Path | None, bench: Bench) -> Audited:
    """Without a `problem`, it is the file that the proof's leaves name, or the one beside it with the suffix `.p`."""
    text = read_text(path)
    status = found[1] if (found := _STATUS.search(text)) else ""
    if status in ("CounterSatisfiable", "Satisfiable"):
        why = "only a refutation can be checked; `lakatos check` on the problem looks for a countermodel"
        return Audited(path.stem, Status.FALSIFIED, Status.OPEN, Outcome.UNKNOWN, why)
    if not (steps := read_derivation(text, str(path))):
        raise InputError("there is no proof in this file", str(path))
    claimed, problem = (
        Status.VACUOUS if status == "ContradictoryAxioms" else Status.PROVED,
        problem or _named(path, steps),
    )
    result = audit_refutation(claimed, steps, _posed(read_tptp(problem), steps) if problem else leaves(steps), bench)
    outcome, found_, why = result.outcome, result.found, result.why
    if problem is None and result.stands:
        outcome, found_ = Outcome.UNKNOWN, Status.CONDITIONAL
        why = f"{why}, but its leaves cannot be compared with the problem's; name that with --problem"
    elif result.stands:
        why = f"{why}, from the formulas of {problem}"
    extra = {"file": str(path), "problem": problem and str(problem), **result.extra}
    return Audited(result.name or path.stem, claimed, found_, outcome, why, result.trust, extra)


def _posed(entries: Sequence[Annotated], steps: Sequence[Step]) -> Sequence[Annotated]:
    """If the proof's conjecture is a theorem of a library, that theorem with what precedes it."""
    goals = {step.origin[1] if step.origin else step.name for step in steps if step.role == "conjecture"}
    for place, entry in enumerate(entries):
        if entry.role in THEOREM_ROLES and goals == {entry.name}:
            return [*(e for e in entries[:place] if e.role in ASSERTED_ROLES), entry._replace(role="conjecture")]
    return entries


def _named(proof: Path, steps: Sequence[Step]) -> Path | None:
    """Axioms may come from included files, so the conjecture's file is the one that counts."""
    named = sorted((step.role in ASSERTED_ROLES, step.origin[0]) for step in steps if step.origin)
    paths = [
        path for _, name in named[:1] for path in (proof.parent / Path(name).name, proof.parent / name, Path(name))
    ]
    return next((p for p in [*paths, proof.with_suffix(".p")] if os.path.isfile(p) and not p.samefile(proof)), None)


def audit_refutation(claimed: Status, steps: Sequence[Step], problem: Sequence[Annotated], bench: Bench) -> Audited:
    """It has the name of the conjecture, if there is just one that it can be about."""

    def in_threads(work: Callable[[_T], _R], items: Sequence[_T]) -> Iterator[_R]:
        bench.progress.start("Checking steps", len(items))
        running = [here.submit(work, item) for item in items]
        try:
            yield from (future.result() for future in bench.progress.advancing(running))
        finally:
            for future in running:
                future.cancel()

    program = require_e()
    with ThreadPoolExecutor(min(bench.pool.jobs, all_cores())) as here:  # The pool may be a cluster's size.
        checked = check_refutation(program, steps, problem, bench.timeout, mapper=in_threads)
    goals = [entry for entry in problem if entry.role not in ASSERTED_ROLES]
    used = [entry for entry in goals if entry.name in checked.used]
    name = (used or goals)[0].name if len(used or goals) == 1 else ""
    if not checked.holds:
        found, outcome = (Status.OPEN, Outcome.UNKNOWN) if checked.holds is None else ("invalid", Outcome.FAILS)
        return Audited(name, claimed, found, outcome, checked.why)
    if len(denied := [entry.name for entry in used if entry.role == "conjecture"]) > 1:
        why = f"it denies {' and '.join(denied)} together, so it shows only that one of them holds"
        return Audited(name, claimed, "invalid", Outcome.FAILS, why)
    axioms = [entry for entry in problem if entry.role in ASSERTED_ROLES]
    extra = {"premises": [entry.name for entry in axioms if entry.name in checked.used]}
    text = "\n".join(show_annotated(entry.name, "axiom", entry.formula) for entry in axioms)
    if goals and (not used or run_e(program, text, bench.timeout * _SHARE_FOR_VACUITY).proof):
        outcome = Outcome.STANDS if claimed is Status.VACUOUS else Outcome.FLAGGED
        why = f"it is vacuous: its axioms contradict each other; {checked.why}"
        return Audited(name, claimed, Status.VACUOUS, outcome, why, ("e",), extra)
    if claimed is Status.VACUOUS and goals:
        why = "its axioms are said to contradict each other, but the proof needs the conjecture"
        return Audited(name, claimed, Status.PROVED, Outcome.FAILS, why, ("e",), extra)
    return Audited(name, claimed, Status.PROVED, Outcome.STANDS, checked.why, ("e",), extra)
