"""Theory exploration: enumerate laws, discard those false in small models, prove the rest, and prune consequences.

Every true law follows from the axioms, so pruning cannot use them all. A law is dropped if it is an instance of an
axiom, or if E derives it from the laws before it and the axioms that are no larger than it.
"""

from __future__ import annotations

import contextlib
import time
from collections import Counter
from collections.abc import Generator, Iterator, Sequence

from lakatos.display.terminal import Tally
from lakatos.generators.checking import Bench
from lakatos.generators.discovery.request import Request
from lakatos.generators.discovery.results import Discovery, ranked
from lakatos.generators.theories.laws import (
    Law,
    depth_of,
    is_equation,
    laws_in,
    size_of,
    variables_of,
    widest_term,
)
from lakatos.generators.theories.terms import Tester, implications, terms_of_size
from lakatos.kernel.first_order import FiniteModel
from lakatos.kernel.status import Status
from lakatos.language.normal_form import digest
from lakatos.language.tptp.printer import show_annotated, show_formula
from lakatos.language.tptp.syntax import FALSE, Annotated, Apply, Formula, Term, atoms
from lakatos.ledger.entries import Record
from lakatos.ledger.records import records_of
from lakatos.processes.workers import Worker
from lakatos.provers.first_order.campaign import require_e
from lakatos.provers.first_order.eprover import ERun, e_version
from lakatos.provers.first_order.experience import Experience
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.portfolio import Tactic
from lakatos.provers.first_order.runs import Runs
from lakatos.provers.first_order.search import Plan, Search
from lakatos.provers.first_order.storage import Shelf
from lakatos.provers.first_order.strategies import PLAIN, e_options

LARGEST_TERM = 7
_IMPLICATIONS_AFTER = 5
_PRUNING_SECONDS, _SECONDS_FOR_A_LAW, _SECONDS_WITHOUT_MODELS = 0.06, 4, 0.15
_TACTICS = (Tactic(PLAIN, "all"), Tactic("completion", "all"))


class _NewModel(Exception):
    """A countermodel tells more terms apart, so the enumeration starts again."""


class _OutOfTime(Exception):
    pass


class Exploration:
    def __init__(self, session: Bench, axioms: Sequence[Annotated], deadline: float, timeout: float) -> None:
        self.ledger, self.workers, self.seed = session.ledger, session.pool, session.seed
        self.axioms, self.deadline, self.budget = axioms, deadline, deadline - time.monotonic()
        self.timeout = min(timeout, self.budget / 4, _SECONDS_FOR_A_LAW)
        self.program = require_e()
        self.theory = Library(axioms)
        self.symbols = self.theory.signature(range(len(axioms)))
        self.known = [law for axiom in axioms for law in laws_in(axiom.formula)]
        self.sizes = [sum(map(size_of, atoms(axiom.formula))) for axiom in axioms]
        self.largest_term = LARGEST_TERM
        if all(is_equation(axiom.formula) for axiom in axioms):  # Past the largest of them, every law is pruned.
            widest = max(widest_term(axiom.formula) for axiom in axioms)
            self.largest_term = min(max(widest, _IMPLICATIONS_AFTER), LARGEST_TERM)
        self.models: list[FiniteModel] = []
        self.found: list[Annotated] = []
        """The laws reported so far: a `lemma` if proved, else a `conjecture`."""
        self.holds: dict[Law, bool] = {}
        self.dropped: Counter[str] = Counter()
        self.notes: list[str] = []

    def run(self) -> Iterator[Record]:
        consistency = self._settle(FALSE, min(1, self.budget / 8), ())
        if consistency.status is Status.VACUOUS:
            self.notes.append("The axioms contradict each other, so every statement follows from them.")
            yield consistency
            return
        with contextlib.suppress(_NewModel):
            self._adopt_countermodel(consistency)
        if not self.models:
            self.notes.append("No small model was found, so only equations were tried, and only proofs are reported.")
        while True:
            try:
                yield from self._enumerate()
                return
            except _NewModel:
                continue
            except _OutOfTime:
                self.notes.append(f"The budget ended at terms of {self.reached} symbols.")
                return

    def _enumerate(self) -> Iterator[Record]:
        tester = Tester(self.symbols, self.models)
        distinct: list[Term] = []
        alike: dict[int, list[Term]] = {}
        for size in range(1, self.largest_term + 1):
            self.reached, doubtful = size, []
            for term in terms_of_size(size, self.symbols, distinct, predicates=False):
                if not self._is_reducible(term):
                    earlier = alike.setdefault(tester.fingerprint(term), [])
                    if earlier:
                        doubtful.append((term, earlier))
                    else:
                        earlier.append(term)
                        distinct.append(term)
            # Of two laws that follow from each other, the first is kept, so the plainer must come first.
            for term, earlier in sorted(doubtful, key=lambda pair: _plainness(pair[0], pair[1][0])):
                if not self._is_reducible(term) and not (yield from self._equate(term, earlier)):
                    earlier.append(term)
                    distinct.append(term)
            if size == _IMPLICATIONS_AFTER and self.models:
                for law in implications(tester, distinct):
                    yield from self._consider(law)

    def _is_reducible(self, term: Term) -> bool:
        self._check_time()
        return any(law.shrinks(term) for law in self.known)

    def _equate(self, term: Term, others: Sequence[Term]) -> Generator[Record, None, bool]:
        for other in others:
            if (yield from self._consider(Law((), Apply("=", (term, other))).normalised())):
                return True
        return False

    def _consider(self, law: Law) -> Generator[Record, None, bool]:
        """Yields the law's record if it is worth reporting, and returns whether it is taken to hold."""
        if law in self.holds:
            return self.holds[law]
        if any(known.subsumes(law) for known in self.known):
            return self._drop(law, "instances of axioms or laws", holds=True)
        if self._follows(law):
            self.known.append(law)
            return self._drop(law, "consequences of earlier laws", holds=True)
        seconds = self.timeout if self.models else _SECONDS_WITHOUT_MODELS
        record = self._settle(law.formula, seconds / 2, ())
        if record.status is Status.OPEN and self.models:
            record = self._settle(law.formula, seconds, [entry for entry in self.found if entry.role == "lemma"])
        if record.status is Status.FALSIFIED or (record.status is Status.OPEN and not self.models):
            self._drop(law, "false" if record.status is Status.FALSIFIED else "untested", holds=False)
            self._adopt_countermodel(record)
            return False
        if record.status is Status.OPEN:
            self._check_time()  # A law that the budget cut short has not had its chance to be refuted.
        self.holds[law] = True
        self.known.append(law)
        self.found.append(
            Annotated(record.name, "lemma" if record.status is Status.PROVED else "conjecture", law.formula)
        )
        yield record
        return True

    def _drop(self, law: Law, reason: str, holds: bool) -> bool:
        self.dropped[reason] += 1
        self.holds[law] = holds
        return holds

    def _adopt_countermodel(self, record: Record) -> None:
        for evidence in record.verdict.basis:
            if tables := evidence.certificate.get("countermodel"):
                self.models.append(FiniteModel(**tables))
                raise _NewModel

    def _follows(self, law: Law) -> bool:
        limit, widest = min(law.size + 1, max(self.sizes)), widest_term(law.formula)
        premises = self.found + [
            axiom
            for axiom, size in zip(self.axioms, self.sizes)
            if size < limit or (is_equation(axiom.formula) and widest_term(axiom.formula) < widest)
        ]
        lines = [show_annotated(f"p{place}", "axiom", entry.formula) for place, entry in enumerate(premises)]
        problem = "\n".join([*lines, show_annotated("law", "conjecture", law.formula)])
        self._check_time()

        def attempt(worker: Worker) -> ERun:
            return self._runs(worker, self.theory, _PRUNING_SECONDS).e(problem, _PRUNING_SECONDS, e_options(PLAIN))

        return self.workers.submit(attempt).result().proof is not None

    def _settle(self, formula: Formula, seconds: float, lemmas: Sequence[Annotated]) -> Record:
        name = "law_" + digest(self.theory.prefix_digests[-1] + show_formula(formula))[:8]
        library = Library([*self.axioms, *lemmas, Annotated(name, "conjecture", formula)])
        size = len(library.entries) - 1
        shelf, plan = Shelf(self.ledger, library), Plan(Goal(size, size), _TACTICS, range(size), seed=self.seed)
        shelf.store_library()
        (record,) = records_of(self.ledger, [shelf.add(plan.goal, [])])
        if record.status is not Status.OPEN:
            return record
        experience = Experience(library, {})
        search = self.workers.submit(
            lambda worker: Search(self._runs(worker, library, seconds), experience, plan).run()
        )
        findings = shelf.findings(search.result(), (), e_version(self.program), self.seed, seconds)
        return records_of(self.ledger, [shelf.add(plan.goal, findings)])[0]

    def _runs(self, worker: Worker, library: Library, seconds: float) -> Runs:
        worker.wait_until_ready()
        return Runs(worker, self.program, library, seconds, min(3 * seconds + 0.2, self.deadline - time.monotonic()))

    def _check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise _OutOfTime


def explored(session: Bench, request: Request, axioms: Sequence[Annotated], deadline: float) -> Discovery:
    """Equations and implications, smallest first, none following plainly from the others."""
    exploration = Exploration(session, axioms, deadline, request.timeout)
    session.progress.start("Exploring")
    records = sorted(session.progress.advancing(exploration.run()), key=lambda record: record.status is Status.OPEN)
    session.progress.close()
    dropped = exploration.dropped
    shown = ranked(records[: request.top])
    return Discovery(shown, len(records) + dropped.total(), Tally(records), dict(dropped), exploration.notes)


def _plainness(term: Term, equal: Term) -> tuple[int, int, int]:
    return size_of(equal), depth_of(term), -len(variables_of(term))
