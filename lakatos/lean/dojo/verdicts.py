"""The record of one theorem of a project, from what `check` says of it and what Dojo and Lean accept."""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence
from dataclasses import replace

from lakatos.kernel.evidence import LEAN, Claim, Evidence
from lakatos.kernel.status import Status
from lakatos.lean.dojo.tracing import Located, Workshop
from lakatos.lean.dojo.trials import first_proof
from lakatos.lean.records import theorem_record
from lakatos.lean.toolchain import START_SECONDS
from lakatos.ledger.entries import Record
from lakatos.processes.workers import Worker, WorkerFailed


def as_goals(source: str, theorems: Sequence[Located], ends: Collection[int]) -> str:
    """A file in which the proofs that end at these offsets are `sorry`, and no others, up to the last of them."""
    source = source[: max(ends)]
    for theorem in reversed(theorems):
        if theorem.proof_end in ends or (theorem.is_unfinished and theorem.proof_end < max(ends)):
            gap = "by sorry" if theorem.proof_end in ends else "sorryAx _ false"
            source = f"{source[: theorem.proof_start]} := {gap}{source[theorem.proof_end :]}"
    return source


def settle(
    worker: Worker, shop: Workshop, theorem: Located, ours: Record | None, tactics: Sequence[str], timeout: float
) -> Record:
    declaration, start = theorem.declaration, time.monotonic()
    place = {"file": declaration.file, "line": theorem.line}
    if ours and ours.status in (Status.FALSIFIED, Status.CONFLICT):
        return replace(ours, statement=declaration.statement, extra=place)
    our_proof = ours and ours.extra.get("tactics")
    candidates = list(dict.fromkeys(filter(None, [our_proof, *tactics])))
    try:
        limit = len(candidates) * (timeout + 2 * START_SECONDS)
        proof, tried = worker.call(limit, first_proof, shop, theorem, candidates, timeout)
    except WorkerFailed as failure:
        proof, tried = None, [f"Dojo: {failure}"]
    found = {"proof": proof, "remark": f"by {proof.splitlines()[0]}" + " …" * ("\n" in proof)} if proof else {}
    stage = "tactic" if proof in tactics else "lakatos"
    evidence = [Evidence(Claim.TRUE, stage, LEAN)] if proof else []
    if proof and ours and ours.status is Status.VACUOUS:
        evidence += [replace(item, stage=stage) for item in ours.verdict.basis if item.claim is Claim.NO_CASE]
    seconds = time.monotonic() - start + (ours.seconds if ours else 0)
    return theorem_record(
        declaration.name, declaration.statement, evidence, seconds=seconds, tried=tried, extra=place | found
    )
