"""A trained model against an n-gram model and random mutation, on a library in MPTP2078's form.

    lakatos train FOLDER/formulas.p FOLDER/problems.txt --out MODEL
    python -m benchmarks.neural FOLDER MODEL [PART...]

The controls learn from what the model was trained on, and get the same provers and the same time.
"""

import argparse
import math
import time
from collections import Counter
from pathlib import Path

import lakatos
from lakatos.api.first_order import axioms_of
from lakatos.generators.neural import tptp
from lakatos.generators.neural.advice import advised
from lakatos.generators.neural.corpus import Corpus
from lakatos.generators.neural.discovery import SECONDS_A_SAMPLE, TEMPERATURE, author_for
from lakatos.generators.neural.loop import is_new_lemma
from lakatos.generators.neural.novelty import Known, Labeller
from lakatos.generators.neural.theory import TheoryJudge
from lakatos.language.tptp.parser import parse_formula
from lakatos.language.tptp.printer import show_formula
from lakatos.learning.extra import start_torch
from lakatos.provers.first_order.campaign import Campaign, Settings
from lakatos.provers.first_order.goals import read_goals
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.portfolio import Method

PARTS = ("samples", "discover", "premises", "cuts")


class Benchmark:
    def __init__(self, options):
        self.options, self.path = options, options.folder / "formulas.p"
        self.library = Library(axioms_of(self.path))
        start_torch("the benchmark", 1)
        self.authors = {name: author_for(name, options.model, Corpus()) for name in options.authors}
        held_out = {example.name for example in self.authors[options.authors[0]].held_out.examples}
        theorems, _ = read_goals(options.folder / "problems.txt", self.library)
        self.known = [goal for goal in theorems if self.library.names[goal.position] not in held_out]
        later = [goal.position for goal in theorems if self.library.names[goal.position] in held_out]
        self.goals = [Goal(at, at) for at in later[:: options.every]]

    def session(self):
        return lakatos.Session(None, self.options.jobs, self.options.seed)

    def samples(self):
        """Distinct unseen samples as they come, with no choice among them."""
        for name, author in self.authors.items():
            for temperature in self.options.temperatures[: 1 if name == "mutation" else None]:
                with self.session() as session:
                    self._samples(session, name, author, temperature)

    def _samples(self, session, name, author, temperature):
        examples, count = author.training.examples, self.options.samples
        judge = TheoryJudge(session.ledger, session.pool, self.library.entries, examples, name, SECONDS_A_SAMPLE, 0)
        labeller = Labeller(((e.name, e.law) for e in examples), judge.known, Known(judge.known))
        start = time.process_time()
        laws = author.conjectures(judge.kind, judge.fits, 8 * count, temperature, self.options.seed)
        pace = len(laws) / (time.process_time() - start)
        parsed = [parse_formula(show_formula(tptp.formula_of(law))) for law in laws]
        distinct, unseen = Known(), []
        for law in laws:
            if not labeller.training.same(law) and not distinct.same(law):
                distinct.add("sample", law)
                unseen.append(law)
        records = [record for _, record in judge.settled(unseen[:count], labeller, math.inf)]
        tried = [record for record in records if "generalises" not in record.extra]
        proved = sum(record.status == "proved" for record in tried)
        print(
            f"{name} at {temperature}: {len(parsed)} samples parse, {pace:.0f} a CPU second; "
            f"{len(unseen) / len(laws):.0%} distinct and unseen; {proved} of {len(tried)} proved "
            f"({proved / len(tried):.0%}); {sum(map(is_new_lemma, records))} new lemmas"
        )

    def discover(self):
        options = {"model": self.options.model, "budget": self.options.budget, "rounds": self.options.rounds}
        for name in self.authors:
            with self.session() as session:
                found = lakatos.discover(self.path, generator=name, session=session, **options)
            deep = sum(is_new_lemma(record) and len(record.extra["premises"]) > 1 for record in found)
            varied = sum(record.extra.get("akin") == 0 for record in found)
            print(f"{name}: {deep} new lemmas from two premises or more; {varied} sets of symbols concluded about")
            print(found.funnel(), *found.notes, sep="\n")

    def _proved(self, label, author, selection="", cuts=False, timeout=None):
        settings = Settings(timeout or self.options.timeout, Method(selection=selection), seed=self.options.seed)
        with self.session() as session:
            if author:
                records = list(advised(session, author, self.library, self.goals, (), settings, cuts))
            else:
                records = list(
                    Campaign(session.ledger, self.library, self.goals, self.known, settings).run(session.pool)
                )
        by_cuts = Counter(str(record.status) for record in records if record.stage == "cuts")
        predicted = sum("neural" in (record.stage or "") for record in records)
        proved = sum(record.status == "proved" for record in records)
        print(f"{label}: {proved} of {len(records)} proved, {predicted} from predicted premises; cuts {dict(by_cuts)}")

    def premises(self):
        """Held-out theorems from all that precedes them. Each run knows the premises of the theorems trained on."""
        for name, author in self.authors.items():
            self._proved(f"--selection neural, with {name}", author, selection="neural")
        self._proved("the same ranking, with no guesses", None, selection="neural")

    def cuts(self):
        """The whole portfolio. Cuts take up to as long again."""
        for name, author in self.authors.items():
            self._proved(f"--model --cuts, with {name}", author, cuts=True)
        self._proved("--known, for twice the time", None, timeout=2 * self.options.timeout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--authors", nargs="+", default=["neural", "ngram", "mutation"])
    parser.add_argument("--temperatures", type=float, nargs="+", default=[TEMPERATURE])
    parser.add_argument("--samples", type=int, default=300)
    parser.add_argument("--budget", type=float, default=300)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--timeout", type=float, default=2)
    parser.add_argument("--every", type=int, default=1, help="take every nth held-out theorem")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    benchmark = Benchmark(options)
    for part in options.parts:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
