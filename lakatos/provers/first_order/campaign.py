"""Many goals of one library: searches run side by side, and each result is learned from before the next begins."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from typing import Any

from lakatos.errors import LakatosError
from lakatos.kernel.first_order import FiniteModel
from lakatos.kernel.status import Status
from lakatos.language.normal_form import digest
from lakatos.ledger.entries import Record
from lakatos.ledger.records import records_of
from lakatos.ledger.store import Ledger
from lakatos.processes.workers import Pool, Worker
from lakatos.provers.first_order.eprover import e_version, find_e
from lakatos.provers.first_order.experience import Experience, merged
from lakatos.provers.first_order.library import POSTULATED_ROLES, THEOREM_ROLES, Goal, Library
from lakatos.provers.first_order.models import is_seen_to_satisfy
from lakatos.provers.first_order.outcome import Outcome, Proof
from lakatos.provers.first_order.portfolio import FEW_PREMISES, Method, pool
from lakatos.provers.first_order.precedents import Precedent
from lakatos.provers.first_order.runs import Runs
from lakatos.provers.first_order.search import FORMULAS_A_SECOND, Plan, Search
from lakatos.provers.first_order.selection.guesses import Guesser
from lakatos.provers.first_order.storage import Shelf
from lakatos.provers.first_order.strategies import PLAIN, e_options

_SHARE_FOR_TRAINING = 0.04
_MOST_FOR_TRAINING = 60


@dataclass(frozen=True)
class Settings:
    timeout: float
    """CPU seconds for each goal."""
    method: Method = field(default_factory=Method)
    own_hints: Sequence[str] = ()
    seed: int = 0
    guesser: Guesser | None = None


def require_e() -> str:
    if program := find_e():
        return program
    raise LakatosError("first-order problems need the E prover: run `lakatos setup`, or set LAKATOS_EPROVER to it")


class Campaign:
    def __init__(
        self, ledger: Ledger, library: Library, goals: Sequence[Goal], known: Sequence[Goal], settings: Settings
    ) -> None:
        self.ledger, self.library, self.goals, self.settings = ledger, library, list(goals), settings
        self.program = require_e()
        self.shelf = Shelf(ledger, library)
        self.shelf.store_library()
        precedents = self.shelf.precedents()
        for goal in known:
            if goal.given is not None:
                precedents[goal.position] = merged(precedents.get(goal.position), Precedent(goal.given))
        self.experience = Experience(library, precedents, settings.seed, settings.guesser)
        self.results = self.shelf.results()
        self.goal_at = {goal.position: goal for goal in goals}
        theorems = self.goal_at.keys() | precedents.keys()
        self.asserted = [at for at in range(len(library.entries)) if library.is_asserted(at)]
        self.postulates = {at for at in self.asserted if library.entries[at].role in POSTULATED_ROLES} - theorems
        self.conjectures = {at: Status.OPEN for at in range(len(library.entries)) if not library.is_asserted(at)}
        """The formulas that are not taken for granted. A theorem joins them when it is found to be falsified."""
        self.contradictions: list[Proof] = []
        self.has_model = False

    def run(self, workers: Pool) -> Iterator[Record]:
        """A record for each goal, in their order. One whose stored verdict is out of date is replaced in `goals`."""
        for place, record in enumerate(records_of(self.ledger, list(map(self.shelf.entry, self.goals)))):
            if later := self._axioms_against(self.goals[place], record):
                self._pose_anew(place, later=later)
        self.conjectures = dict(zip(self.conjectures, self._statuses(map(self._goal_for, self.conjectures))))
        waiting = deque(goal for goal, status in zip(self.goals, self._statuses(self.goals)) if status is Status.OPEN)
        self.has_model = bool(waiting) and workers.submit(self._finds_model, len(waiting)).result()
        if not self.has_model and any(goal.given is None and goal.theory_size > FEW_PREMISES for goal in waiting):
            workers.submit(self._test_consistency, list(waiting)).result()
        unsettled, place = set(waiting), 0
        running: dict[Future[Outcome], Goal] = {}
        ended: dict[Goal, Outcome] = {}
        while place < len(self.goals):
            while waiting and len(running) < workers.jobs:
                self._train(unsettled)
                goal = waiting.popleft()
                running[workers.submit(self._search, self._plan(goal))] = goal
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                ended[running.pop(future)] = future.result()
            # A proof is neither kept nor reported while a theorem that it uses may yet be falsified.
            for goal in sorted(ended, key=lambda goal: goal.theory_size):
                proof = ended[goal].proof or ended[goal].disproof
                if (fallen := self._fallen(proof.premises if proof else (), unsettled)) is None:
                    continue
                outcome = ended.pop(goal)
                if fallen:
                    waiting.appendleft(goal)
                else:
                    self._keep(goal, outcome)
                    unsettled.remove(goal)
            while place < len(self.goals) and (goal := self.goals[place]) not in unsettled:
                record = self._record(goal)
                if (fallen := self._fallen(self._premises(record), unsettled)) is None:
                    break
                if not fallen:
                    place += 1
                    yield record
                    continue
                goal = self._pose_anew(place, given=tuple(at for at in goal.permitted if at not in fallen))
                if goal not in unsettled and self._statuses([goal]) == [Status.OPEN]:
                    unsettled.add(goal)
                    waiting.appendleft(goal)

    def _pose_anew(self, place: int, **changes: Any) -> Goal:
        """Evidence is never withdrawn, so the goal gets another key."""
        goal = self.goals[place] = replace(self.goals[place], **changes)
        self.goal_at[goal.position] = goal
        return goal

    def _axioms_against(self, goal: Goal, record: Record) -> str:
        """A key covers only what precedes its goal. If later axioms rule out the stored countermodel, their digest."""
        stored = (
            record.verdict.basis[0].certificate.get("countermodel", {}) if record.status is Status.FALSIFIED else {}
        )
        later = [at for at in self.theory_of(goal) if at >= goal.theory_size] if stored else []
        if not later or is_seen_to_satisfy(FiniteModel(**stored), [self.library.entries[at].formula for at in later]):
            return ""
        return digest("\n".join(self.library.texts[at] for at in later))

    def _premises(self, record: Record) -> list[int]:
        """Empty for a contradiction, which a false theorem among its premises does not put in doubt."""
        names = () if record.status is Status.VACUOUS else record.extra["premises"]
        return [self.library.positions[name] for name in names if name in self.library.positions]

    def _fallen(self, premises: Iterable[int], unsettled: Collection[Goal]) -> set[int] | None:
        """The theorems and conjectures among these that are falsified, or None if it is too early to say."""
        theorems = {at for at in premises if at in self.conjectures or self.library.entries[at].role in THEOREM_ROLES}
        if theorems and any(goal.theory_size in theorems for goal in unsettled):
            return None
        statuses = self._statuses(map(self._goal_for, theorems))
        fallen = {at for at, status in zip(theorems, statuses) if status is Status.FALSIFIED}
        self.conjectures |= dict.fromkeys(fallen, Status.FALSIFIED)
        return fallen

    def _goal_for(self, position: int) -> Goal:
        return self.goal_at.get(position, Goal(position, position))

    def _statuses(self, goals: Iterable[Goal]) -> list[Status]:
        return [record.status for record in records_of(self.ledger, list(map(self.shelf.entry, goals)))]

    def _train(self, unsettled: set[Goal]) -> None:
        method = self.settings.method
        if method.selection in ("", "trees") or method.source == "scored":
            seconds = min(_SHARE_FOR_TRAINING * self.settings.timeout * len(unsettled), _MOST_FOR_TRAINING)
            self.experience.train(unsettled, seconds)

    def _plan(self, goal: Goal) -> Plan:
        settings = self.settings
        are_few = len(goal.permitted) <= FEW_PREMISES
        tactics = pool(are_few, settings.method, bool(settings.own_hints), bool(settings.guesser))
        # The ledger knows nothing of the user's hints, so it has no say in when they are tried.
        order = tactics if settings.own_hints else self.results.greedy_cover(tactics)
        unproved = {
            at for at, status in self.conjectures.items() if status is not Status.PROVED and at in goal.permitted
        }
        return Plan(goal, order, self.theory_of(goal), unproved, settings.own_hints, settings.seed, self.has_model)

    def theory_of(self, goal: Goal) -> list[int]:
        """An axiom that stands after the goal is no premise of it, but a countermodel has to respect it."""
        return [at for at in self.asserted if at < goal.theory_size or at in self.postulates]

    def _runs(self, worker: Worker, cpu_seconds: float) -> Runs:
        worker.wait_until_ready()
        return Runs(worker, self.program, self.library, cpu_seconds, 3 * cpu_seconds + 1)

    def _search(self, worker: Worker, plan: Plan) -> Outcome:
        if self._contradiction_for(plan.goal):
            return Outcome()
        # A proof from an open conjecture is only conditional, so those are held back for the second half of the time.
        refuted = {at for at in plan.barred if self.conjectures[at] is Status.FALSIFIED}
        has_second_half = len(refuted) < len(plan.barred)
        first = Search(self._runs(worker, self.settings.timeout / (1 + has_second_half)), self.experience, plan).run()
        if first.tactic or not has_second_half:
            return first
        runs = self._runs(worker, self.settings.timeout - first.seconds)
        second = Search(runs, self.experience, replace(plan, barred=refuted, theory=None)).run()
        return replace(second, trials=first.trials + second.trials, seconds=first.seconds + second.seconds)

    def _finds_model(self, worker: Worker, goals: int) -> bool:
        """One model spares every goal its look for a contradiction, and gets a quarter of the time for those."""
        seconds = min(self.settings.timeout * goals / 200, 1)
        if len(self.asserted) > FORMULAS_A_SECOND * seconds:
            return False
        return self._runs(worker, seconds).countermodel(self.asserted, None, seconds, 1).model is not None

    def _test_consistency(self, worker: Worker, goals: Sequence[Goal]) -> None:
        """A search sees only the premises that it selects, so the whole of a large theory gets one look of its own."""
        seconds = min(max(self.settings.timeout * len(goals) / 100, self.settings.timeout / 2), 10)
        size = max(goal.theory_size for goal in goals)
        problem = self.library.problem([at for at in self.asserted if at < size], None)
        run = self._runs(worker, seconds).e(problem, seconds, e_options(PLAIN))
        if run.proof:
            self.contradictions.append(Proof(run.proof, self.library.spelled(run.premises), e_options(PLAIN)))

    def _contradiction_for(self, goal: Goal) -> Proof | None:
        return next(
            (found for found in self.contradictions if all(at in goal.permitted for at in found.premises)), None
        )

    def _keep(self, goal: Goal, outcome: Outcome) -> None:
        if outcome.contradiction:
            self.contradictions.append(outcome.contradiction)
        elif contradiction := self._contradiction_for(goal):
            outcome = Outcome(contradiction=contradiction, tactic="consistency", seconds=outcome.seconds)
        conjectures = [at for at in outcome.proof.premises if not self.library.is_asserted(at)] if outcome.proof else []
        assumes = tuple(self.shelf.add(self._goal_for(at), []).key for at in conjectures)
        settings = self.settings
        findings = self.shelf.findings(outcome, assumes, e_version(self.program), settings.seed, settings.timeout)
        self.shelf.add(goal, findings)
        if goal.position in self.conjectures and goal == self._goal_for(goal.position):
            (self.conjectures[goal.position],) = self._statuses([goal])
        self.results.add({trial.name: trial.won for trial in outcome.trials})
        if outcome.precedent or goal.given is not None:
            self.experience.add(goal.position, outcome.precedent or Precedent(goal.given or ()))

    def _record(self, goal: Goal) -> Record:
        (record,) = records_of(self.ledger, [self.shelf.add(goal, [])])
        if record.status is Status.PROVED and self._contradiction_for(goal):
            self._keep(goal, Outcome())
            return self._record(goal)
        return record
