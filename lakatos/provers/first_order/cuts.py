"""Cut lemmas: a goal that is still open is tried with guessed lemmas, and those that it uses are tried in their turn.

The goal's proof names them in `assumes`, so the status rule makes it `conditional` until they are proved.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lakatos.kernel.evidence import Attempt, Evidence
from lakatos.kernel.status import Status
from lakatos.language.normal_form import digest
from lakatos.language.tptp.printer import show_formula
from lakatos.language.tptp.syntax import Annotated, Formula
from lakatos.ledger.entries import Entry, Record
from lakatos.ledger.records import records_of
from lakatos.processes.workers import Pool, Worker
from lakatos.provers.first_order.campaign import Campaign
from lakatos.provers.first_order.eprover import e_version
from lakatos.provers.first_order.experience import Experience
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.outcome import Outcome
from lakatos.provers.first_order.portfolio import FEW_PREMISES, Method, Tactic, pool
from lakatos.provers.first_order.runs import Runs
from lakatos.provers.first_order.search import Plan, Search
from lakatos.provers.first_order.storage import Shelf

_PREMISES = 40
_TURNS = 8
"""One try at the goal, or at a lemma, gets this fraction of the goal's time."""
_SHORTEST_TURN = 0.3
_TACTICS = (Tactic("z3", "all"), Tactic("goal", "all"), Tactic("auto", "all"), Tactic("z3-relevant", "all"))


class _Found(NamedTuple):
    goal: Outcome
    lemmas: dict[int, Outcome]


class Cuts:
    def __init__(self, campaign: Campaign, guessed: Mapping[Goal, Sequence[Formula]]):
        self.campaign, self.settings = campaign, campaign.settings
        entries = list(campaign.library.entries)
        self._lemmas: dict[Goal, range] = {}
        for goal, formulas in guessed.items():
            theory = f"{campaign.library.prefix_digests[goal.theory_size]} {goal.given}"
            self._lemmas[goal] = range(len(entries), len(entries) + len(formulas))
            entries += [Annotated(f"cut_{digest(theory + show_formula(f))[:10]}", "conjecture", f) for f in formulas]
        self.library = Library(entries)
        self.shelf = Shelf(campaign.ledger, self.library)
        self.experience = Experience(self.library, campaign.experience.precedents, self.settings.seed)

    def run(self, workers: Pool) -> Iterator[Record]:
        """A record for each goal, in order."""
        searches = {}
        for goal, lemmas in self._lemmas.items():
            entries = [self.shelf.entry(replace(goal, position=at)) for at in lemmas]
            statuses = {at: record.status for at, record in zip(lemmas, records_of(self.campaign.ledger, entries))}
            searches[goal] = workers.submit(self._search, goal, statuses)
        for goal, search in searches.items():
            yield self._record(goal, search.result())

    def _turn(self, worker: Worker, plan: Plan) -> Outcome:
        seconds = max(self.settings.timeout / _TURNS, _SHORTEST_TURN)
        worker.wait_until_ready()
        runs = Runs(worker, self.campaign.program, self.library, seconds, 3 * seconds + 1)
        return Search(runs, self.experience, plan).run()

    def _search(self, worker: Worker, goal: Goal, statuses: dict[int, Status]) -> _Found:
        """A lemma that is refuted, or stays open, is withdrawn, and the goal is tried with the rest."""
        barred = {at for at in goal.permitted if at in self.campaign.conjectures}
        rankings = self.campaign.experience.rankings(goal, barred)
        premises = next(rankings[name] for name in ("trees", "knn", "sine") if name in rankings)[:_PREMISES]
        theory = self.campaign.theory_of(goal)
        tactics = pool(len(goal.permitted) <= FEW_PREMISES, Method(source="none"), False)
        offered = [at for at, status in statuses.items() if status in (Status.OPEN, Status.PROVED)]
        proved = {at for at in offered if statuses[at] is Status.PROVED}
        best, lemmas, spent = Outcome(), dict[int, Outcome](), 0.0
        while offered and spent < self.settings.timeout:
            posed = replace(goal, given=(*sorted(premises), *offered))
            outcome = self._turn(worker, Plan(posed, _TACTICS, seed=self.settings.seed))
            spent += outcome.seconds
            if not outcome.proof:
                break
            used = [at for at in outcome.proof.premises if at in statuses and at not in proved]
            for at in used:
                lemmas[at] = self._turn(worker, Plan(replace(goal, position=at), tactics, theory, barred))
                spent += lemmas[at].seconds
                if not lemmas[at].proof:
                    break
                proved.add(at)
            if not (doubtful := [at for at in used if at not in proved]):
                best = outcome if outcome.proof.refutation.uses_conjecture else best
                break
            offered.remove(doubtful[0])
            # Lemmas that contradict the premises would prove anything.
            if outcome.proof.refutation.uses_conjecture and not best.proof and not lemmas[doubtful[0]].tactic:
                best = outcome
        return _Found(best, lemmas)

    def _record(self, goal: Goal, found: _Found) -> Record:
        ledger, settings, proof = self.campaign.ledger, self.settings, found.goal.proof
        tool, limit = e_version(self.campaign.program), settings.timeout
        cuts = [at for at in (proof.premises if proof else ()) if at in self._lemmas[goal]]
        entries: dict[int, Entry] = {}
        for at in dict.fromkeys([*found.lemmas, *cuts]):
            if not entries:
                self.shelf.store_library()
            outcome = found.lemmas.get(at)
            findings = self.shelf.findings(replace(outcome, trials=[]), (), tool, 0, limit) if outcome else []
            findings = [f if isinstance(f, Evidence) else Attempt("cuts", "no proof", f.seconds) for f in findings]
            entries[at] = self.shelf.add(replace(goal, position=at), findings, generator="cuts")
        findings = [Attempt("cuts", f"no proof with {len(self._lemmas[goal])} guessed lemmas")]
        if proof:
            outcome, assumes = (
                Outcome(proof, tactic="cuts", seconds=found.goal.seconds),
                [entries[at].key for at in cuts],
            )
            findings = self.shelf.findings(outcome, tuple(assumes), tool, settings.seed, limit)
            assert isinstance(findings[0], Evidence)
            findings[0].certificate["cuts"] = [[self.library.names[at], self.library.texts[at]] for at in cuts]
        (record,) = records_of(ledger, [self.campaign.shelf.add(goal, findings)])
        return record
