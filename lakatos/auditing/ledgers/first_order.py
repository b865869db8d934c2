"""First-order entries of a ledger, and their evidence."""

from __future__ import annotations

import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from lakatos.auditing.replay import GRACE, MALFORMED, Replayed
from lakatos.auditing.tstp.checking import check_refutation
from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.kernel.first_order import FiniteModel, is_countermodel
from lakatos.language.tptp.derivations import read_derivation
from lakatos.language.tptp.syntax import negation
from lakatos.ledger.entries import Entry
from lakatos.ledger.store import Ledger
from lakatos.processes.workers import Worker, WorkerFailed
from lakatos.provers.first_order.eprover import find_e, run_e
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.storage import Shelf, stored_goal, with_cuts
from lakatos.provers.first_order.strategies import GUIDANCES, PLAIN, STRATEGIES, e_options


class Identity(NamedTuple):
    """A formula, and the digest of the theory that it is said to follow from."""

    text: str
    theory: str


@dataclass(frozen=True)
class Posed:
    library: Library
    goal: Goal

    @staticmethod
    def of(ledger: Ledger, entry: Entry) -> Posed | None:
        """None if the entry's key does not stand for its formula in its theory, or if that theory holds the formula."""
        library, goal = stored_goal(ledger, entry)
        is_apart = 0 <= goal.theory_size <= goal.position and all(0 <= at < goal.theory_size for at in goal.given or ())
        own = Shelf(ledger, library).entry(goal)
        is_same = (own.key, own.name, own.text, own.context) == (entry.key, entry.name, entry.text, entry.context)
        return Posed(library, goal) if is_apart and is_same else None

    @property
    def identity(self) -> Identity:
        return Identity(self.library.texts[self.goal.position], self.library.prefix_digests[self.goal.theory_size])

    def replayed(self, worker: Worker, evidence: Evidence, assumed: Collection[Identity], seconds: float) -> Replayed:
        try:
            if evidence.checker == EXACT:
                holds, why = self._countermodel(worker, evidence, seconds)
            elif evidence.checker == "e":
                holds, why = self._proof(evidence, assumed, seconds)
            else:
                holds, why = None, f"it is said to be checked by '{evidence.checker}', which an audit cannot ask"
        except MALFORMED as error:
            holds, why = False, f"its certificate is malformed: {error}"
        if not holds:
            return Replayed(holds, why)
        if evidence.checker == EXACT:
            evidence = replace(evidence, certificate={"countermodel": evidence.certificate["countermodel"]}, assumes=())
        return Replayed(True, "", replace(evidence, witness=None, cites=()))

    def _countermodel(self, worker: Worker, evidence: Evidence, seconds: float) -> tuple[bool | None, str]:
        library, model = self.library, FiniteModel(**evidence.certificate["countermodel"])
        theory = [library.entries[at].formula for at in range(self.goal.theory_size) if library.is_asserted(at)]
        statement = library.entries[self.goal.position].formula
        try:
            holds = worker.call(seconds + GRACE, is_countermodel, model, theory, statement)
        except WorkerFailed as failure:
            return None, f"the check of its countermodel {failure}"
        return holds and evidence.claim is Claim.FALSE, "its countermodel is none"

    def _proof(self, evidence: Evidence, assumed: Collection[Identity], seconds: float) -> tuple[bool | None, str]:
        (library, goal), premises = with_cuts(self.library, self.goal, evidence), list[int]()
        for name in evidence.certificate["premises"]:
            if (at := library.positions.get(name, -1)) not in goal.permitted:
                return False, f"its proof uses {name}, which is not among its premises"
            earlier = library.prefix_digests[: at + 1] if not library.is_asserted(at) else None
            if earlier and not any(other.text == library.texts[at] and other.theory in earlier for other in assumed):
                return False, f"its proof uses the conjecture {name}, and does not say that it assumes it"
            premises.append(at)
        statement = library.entries[goal.position]._replace(role="conjecture")
        problem = [library.entries[at]._replace(role="axiom") for at in premises] + {
            Claim.TRUE: [statement],
            Claim.FALSE: [statement._replace(formula=negation(statement.formula))],
            Claim.NO_CASE: [],
        }[evidence.claim]
        if (program := find_e()) is None:
            return None, "E is not installed; `lakatos setup` installs it"
        steps = read_derivation(evidence.certificate["proof"])
        checked = check_refutation(program, steps, problem, seconds / 2, time.monotonic() + seconds)
        if checked.holds is False:
            return False, f"its proof is wrong: {checked.why}"
        is_by_logic = evidence.claim is Claim.FALSE and set(checked.used) <= {statement.name}
        if is_by_logic and any(map(library.is_asserted, range(goal.theory_size))):
            return None, "logic alone denies it, which leaves open whether its axioms contradict each other"
        if checked.holds:
            return True, ""
        target = None if evidence.claim is Claim.NO_CASE else goal.position
        text = library.problem(premises, target, negated=evidence.claim is Claim.FALSE)
        return _is_found_again(program, text, evidence.certificate["options"], seconds) or None, checked.why


def _is_found_again(program: str, problem: str, options: list[str], seconds: float) -> bool:
    # A ledger may come from anyone, and E has options that write files, so only options of our own are run.
    ours = [e_options(strategy, guidance) for strategy in STRATEGIES for guidance in GUIDANCES]
    tries = (e_options(PLAIN), options if options in ours else e_options("goal"))
    return any(run_e(program, problem, seconds / 2, chosen).proof for chosen in tries)
