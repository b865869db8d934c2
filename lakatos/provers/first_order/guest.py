"""Selection and watchlists for a problem that was translated from another language, and so has no library."""

import time
from collections.abc import Sequence

from lakatos.errors import InputError
from lakatos.language.tptp.parser import parse_formula, parse_statements
from lakatos.language.tptp.syntax import Annotated
from lakatos.provers.first_order.experience import Experience
from lakatos.provers.first_order.hints.clauses import proof_clauses
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.portfolio import FEW_PREMISES, Method, pool
from lakatos.provers.first_order.precedents import Precedent
from lakatos.provers.first_order.proof import Refutation, read_steps
from lakatos.provers.first_order.runs import InThisProcess, Runs
from lakatos.provers.first_order.search import Plan, Search

_SECONDS_FOR_TREES = 5
_GUIDED_BY = 3


def guest_experience(problem: str, proofs: Sequence[Refutation]) -> tuple[Experience, Goal]:
    """A library of the problem's axioms, its conjecture, which comes last, and the conjectures of earlier proofs.

    Those stand after the goal, so they are never premises. Premises and symbols are recognised by name.
    """
    entries = [entry for entry in parse_statements(problem, "<problem>", {}) if isinstance(entry, Annotated)]
    goal = Goal(len(entries) - 1, len(entries) - 1)
    positions = {entry.name: position for position, entry in enumerate(entries[: goal.theory_size])}
    precedents = {}
    for proof in proofs:
        for step in read_steps(proof.text):
            if step.role == "conjecture" and step.source.startswith("file("):
                used = tuple(sorted(positions[name] for name in proof.premises if name in positions))
                precedents[len(entries)] = Precedent(used, used, proof_clauses(proof))
                entries.append(Annotated(f"earlier {len(entries)}", "conjecture", parse_formula(step.formula)))
    return Experience(Library(entries), precedents), goal


def prove_as_guest(
    program: str, problem: str, proofs: Sequence[Refutation], seconds: float, seed: int
) -> tuple[Refutation | None, bool]:
    """A proof, if one is found, and whether more time might find one."""
    deadline = time.monotonic() + seconds
    try:
        experience, goal = guest_experience(problem, proofs)
    except InputError:  # Nested past the reader's limit.
        return None, False
    if seconds >= _SECONDS_FOR_TREES:
        experience.train([goal], seconds / 10)
    order = pool(goal.theory_size <= FEW_PREMISES, Method(), has_own_hints=False)
    if experience.archive.proofs:  # A turn is short, and may never reach the guided runs further down.
        order.insert(_GUIDED_BY, next(tactic for tactic in order if tactic.source))
    left = deadline - time.monotonic()
    search = Search(
        Runs(InThisProcess(), program, experience.library, left, left), experience, Plan(goal, order, seed=seed)
    )
    outcome = search.run()
    return outcome.proof and outcome.proof.refutation, not (search.is_unprovable or outcome.contradiction)
