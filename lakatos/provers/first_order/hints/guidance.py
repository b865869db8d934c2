"""Runs of E with a watchlist.

Stock E has one flat watchlist and one priority for whatever matches it. Relevance that changes during a search is
had from outside: a short traced run shows how far each watched proof is matched, and E restarts with the best.
"""

from collections.abc import Mapping, Sequence

from lakatos.provers.first_order.eprover import ERun
from lakatos.provers.first_order.experience import Experience
from lakatos.provers.first_order.hints.clauses import fitted, skolem_names, skolems_in, symbols_in
from lakatos.provers.first_order.hints.matches import TRACE_OPTIONS, completion, heirs, matched_places
from lakatos.provers.first_order.hints.scorer import best_hints
from lakatos.provers.first_order.hints.sources import Watched
from lakatos.provers.first_order.portfolio import Tactic
from lakatos.provers.first_order.proof import read_steps
from lakatos.provers.first_order.runs import Runs
from lakatos.provers.first_order.strategies import e_options

_PROBE_CLAUSES = 150
_PROBE_SECONDS = 0.06
_FEWEST_PROOFS = 3
_DECAY = 0.5


class Guide:
    """The guided runs for one goal. `vector` is the latest proof-completion vector."""

    def __init__(self, runs: Runs, experience: Experience, goal: int, own_hints: Sequence[str]) -> None:
        self.runs, self.library, self.goal, self.own_hints = runs, experience.library, goal, own_hints
        self.archive, self.scorer = experience.archive, experience.scorer
        self.vector: dict[str, float] = {}
        self._spellings: dict[tuple[str, ...], dict[str, str]] = {}

    def watched(self, source: str) -> Watched:
        return {} if source == "none" else self.archive.watched(self.goal, source)

    def run(self, tactic: Tactic, premises: Sequence[int], seconds: float) -> ERun:
        end = self.runs.spent + seconds
        watched, inherited = self.watched(tactic.source), list[str]()
        if tactic.source == "scored" and self.scorer and watched:
            if (probe := self._probe(tactic, premises, watched, _PROBE_CLAUSES, seconds / 3)).proof:
                return probe
            watched = best_hints(self.scorer, self.archive, self.goal, watched, self.vector)
        relevance = dict.fromkeys(watched, 0.0)
        for restart in (1, 2) if tactic.guidance in ("dyn", "dyndec") and watched else ():
            length = int(_PROBE_CLAUSES * restart * max(1, seconds / tactic.seconds) ** 0.5)
            if (probe := self._probe(tactic, premises, watched, length, seconds / 4)).proof:
                return probe
            memory = _DECAY if tactic.guidance == "dyndec" else 0
            relevance = {name: self.vector.get(name, 0) + memory * relevance[name] for name in watched}
            ranked = sorted(watched, key=lambda name: -relevance[name])
            watched = {name: watched[name] for name in ranked[: max(_FEWEST_PROOFS, len(ranked) // 2)]}
            if tactic.guidance == "dyndec" and restart == 2:
                inherited = heirs(probe.output, generations=2, most=50)
        hints = [*self.own_hints, *self._fitted(tactic, premises, watched), *inherited]
        problem = self.library.problem(premises, self.goal)
        return self.runs.e(problem, end - self.runs.spent, e_options(tactic.engine, tactic.guidance), hints)

    def review(self, premises: Sequence[int], clauses: Sequence[str]) -> tuple[dict[str, float], dict[str, list[int]]]:
        """After a proof, for the nearest proofs: how far a short run completes each, and which clauses recurred."""
        watched = self.watched("knn-proofs")
        if not watched or not clauses:
            return {}, {}
        hints = list(dict.fromkeys(clause for proof in watched.values() for clause in proof))
        problem = "".join(f"cnf(c{place}, plain, {clause}).\n" for place, clause in enumerate(clauses))
        options = [*TRACE_OPTIONS, "--no-preprocessing", "--processed-clauses-limit=0"]
        recurring = {hints[at] for at in matched_places(self.runs.e(problem, _PROBE_SECONDS, options, hints).output)}
        helped = {name: [at for at, clause in enumerate(watched[name]) if clause in recurring] for name in watched}
        self._probe(Tactic("goal", "all", guidance="pref"), premises, watched, _PROBE_CLAUSES, _PROBE_SECONDS)
        return self.vector, {name: places for name, places in helped.items() if places}

    def _probe(self, tactic: Tactic, premises: Sequence[int], watched: Watched, length: int, seconds: float) -> ERun:
        origins = self._fitted(tactic, premises, watched)
        options = [*e_options(tactic.engine, tactic.guidance), *TRACE_OPTIONS, f"--processed-clauses-limit={length}"]
        options.append(f"--generated-limit={10 * length}")
        run = self.runs.e(self.library.problem(premises, self.goal), seconds, options, [*origins, *self.own_hints])
        places = matched_places(run.output)
        matched = {origin for place, origin in enumerate(origins.values()) if place in places}
        self.vector = completion(watched, matched) if run.output else {}
        return run

    def _fitted(self, tactic: Tactic, premises: Sequence[int], watched: Watched) -> Mapping[str, str]:
        """Each hint as this problem spells it, with the clause that it stands for."""
        symbols = set(self.library.signature([*premises, self.goal]))
        usable = [clause for proof in watched.values() for clause in proof if symbols_in(clause) <= symbols]
        spellings = self._skolem_spellings(tactic.engine, premises) if any(map(skolems_in, usable)) else {}
        return {hint: clause for clause in usable for hint in fitted(clause, spellings, tactic.guidance == "ska")}

    def _skolem_spellings(self, strategy: str, premises: Sequence[int]) -> dict[str, str]:
        """What E will call each Skolem symbol, found by having it clausify the problem."""
        problem = self.library.problem(premises, self.goal)
        if (strategy, problem) not in self._spellings:
            options = [*e_options(strategy), "--cnf", "--force-deriv=2"]
            names = skolem_names(read_steps(self.runs.e(problem, 0.2, options).output))
            self._spellings[strategy, problem] = {ours: theirs for theirs, ours in names.items()}
        return self._spellings[strategy, problem]
