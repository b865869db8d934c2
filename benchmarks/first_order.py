"""`prove` against plain E on a library in MPTP2078's form, at the same CPU time a goal.

    python -m benchmarks.first_order FOLDER [PART...]

FOLDER holds formulas.p and problems.txt (each theorem with its premises). A ledger is filled from one quarter of the
theorems, and the goals are drawn from another. Every run starts from a copy of that ledger.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from lakatos.kernel.status import Status
from lakatos.language.tptp.printer import show_annotated
from lakatos.language.tptp.reader import read_tptp
from lakatos.ledger.store import Ledger
from lakatos.processes.workers import Pool
from lakatos.provers.first_order.campaign import Campaign, Settings, require_e
from lakatos.provers.first_order.eprover import cpu_clock, e_version, run_e
from lakatos.provers.first_order.experience import Experience
from lakatos.provers.first_order.goals import read_goals
from lakatos.provers.first_order.hints.guidance import Guide
from lakatos.provers.first_order.hints.sources import SOURCES
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.portfolio import SELECTIONS, Method, Tactic
from lakatos.provers.first_order.runs import InThisProcess, Runs
from lakatos.provers.first_order.strategies import GUIDANCES, UNGUIDED

PARTS = ("bushy", "chainy", "replay", "guidance", "selection", "order", "load")
SINE = "--sine=GSinE(CountFormulas,hypos,1.5,,3,100,1.0)"
ALONE_SECONDS = 0.12


class Benchmark:
    def __init__(self, options, scratch):
        self.options, self.scratch, self.e = options, scratch, require_e()
        self.library = Library(read_tptp(options.folder / "formulas.p"))
        theorems, _ = read_goals(options.folder / "problems.txt", self.library)
        self.bushy_goals = theorems[(options.quarter + 1) % 4 :: 4 * options.every]
        self.chainy_goals = [Goal(goal.position, goal.position) for goal in self.bushy_goals]
        self.known = sorted(set(theorems) - set(self.bushy_goals), key=lambda goal: goal.position)
        self.reported = []
        self.filled = options.ledger or scratch / "filled.db"
        if not self.filled.exists():
            with Ledger(self.filled) as ledger:
                self.finish("filling", Campaign(ledger, self.library, theorems[options.quarter :: 4], (), Settings(1)))

    def campaign(self, goals, **method):
        ledger = Ledger(shutil.copy(self.filled, self.scratch / f"{time.monotonic_ns()}.db"))
        known = self.known if goals is self.chainy_goals else ()
        return Campaign(ledger, self.library, goals, known, Settings(self.options.timeout, Method(**method)))

    def finish(self, label, campaign):
        start = cpu_clock()
        with Pool(self.options.jobs, ("z3", "lakatos.provers.first_order.runs")) as workers:
            records = list(campaign.run(workers))
        seconds = [record.seconds for record in records]
        proved = [record for record in records if record.status is Status.PROVED]
        plain = sum(record.verdict.basis[0].certificate["plain"] for record in proved)
        others = sum(record.status not in (Status.PROVED, Status.OPEN) for record in records)
        print(
            f"{label}: {len(proved)} of {len(records)} proved, {plain} of them again by --auto within the limit; "
            f"{others} other verdicts; CPU a goal {sum(seconds) / len(seconds):.2f} s, at most {max(seconds):.2f} s, "
            f"or {(cpu_clock() - start) / len(records):.2f} s with training, the ledger and the workers' start"
        )
        return proved

    def against_e(self, label, goals, e_options):
        ours = self.finish(label, self.campaign(goals))
        self.reported += ours
        problems = (self.library.problem(goal.permitted, goal.position) for goal in goals)
        theirs = sum(bool(run_e(self.e, problem, self.options.timeout, e_options).proof) for problem in problems)
        print(f"{label}: E {' '.join(e_options)} proves {theirs}; ratio {len(ours) / theirs:.2f}")

    def bushy(self):
        """Premises given."""
        self.against_e("bushy", self.bushy_goals, ["--auto"])

    def chainy(self):
        """Bare goals, with the premises of every other theorem known."""
        self.against_e("chainy", self.chainy_goals, ["--auto", SINE])

    def replay(self):
        """Each proof that the two parts above reported, from its premises alone."""
        waiting = self.reported
        for options, seconds in ((["--auto"], 10), (["--auto-schedule", "--cpu-limit=30"], 30), (None, 5)):
            waiting = [record for record in waiting if not self.finds_again(record, options, seconds)]
            way = options[0] if options else "the stored options"
            print(f"replay: after {way} for {seconds} s, {len(waiting)} of {len(self.reported)} are left")

    def finds_again(self, record, options, seconds):
        premises = map(self.library.positions.get, record.extra["premises"])
        problem = self.library.problem(premises, self.library.positions[record.name])
        options = options or record.verdict.basis[0].certificate["options"]
        return run_e(self.e, problem, seconds, options, wall_seconds=2 * seconds).proof

    def trained(self, goals):
        experience = self.campaign(goals).experience
        experience.train(goals, 20)
        return experience

    def alone(self, experience, goals, tactic):
        """The goals that one short run proves."""
        proved = set()
        for goal in goals:
            runs = Runs(InThisProcess(), self.e, self.library, ALONE_SECONDS, 10)
            premises = goal.permitted
            if tactic.selection:
                premises = experience.rankings(goal)[tactic.selection][: tactic.count(len(premises))]
            if Guide(runs, experience, goal.position, ()).run(tactic, premises, ALONE_SECONDS).proof:
                proved.add(self.library.names[goal.position])
        return proved

    def guidance(self):
        """Each guidance and each source: alone, and beside a portfolio that has no watchlists."""
        control = {r.name for r in self.finish("bushy, no watchlists", self.campaign(self.bushy_goals, source="none"))}
        experience = self.trained(self.bushy_goals)
        variants = [(name, "none" if name in UNGUIDED else "knn-proofs") for name in GUIDANCES]
        unguided = None
        for name, source in dict.fromkeys([*variants, *(("pref", source) for source in SOURCES)]):
            proved = self.alone(experience, self.bushy_goals, Tactic("goal", "all", "", name, source))
            unguided = unguided or proved
            print(
                f"{name}, {source}: {len(proved)} alone, {len(proved - unguided)} that `none` misses, "
                f"{len(proved - control)} that the portfolio without watchlists misses"
            )

    def selection(self):
        """Each ranking of premises in one short run, and the portfolio with no learned ranking."""
        for label, goals, amount in (("bushy", self.bushy_goals, "50%"), ("chainy", self.chainy_goals, "48")):
            experience = self.trained(goals)
            for name in SELECTIONS:
                proved = self.alone(experience, goals, Tactic("goal", amount, name, source="none"))
                print(f"{label}, the best {amount} by {name}: {len(proved)} alone")
        self.finish("chainy, SInE only", self.campaign(self.chainy_goals, selection="sine"))

    def order(self):
        """The portfolio in the order that it has for an empty ledger."""
        campaign = self.campaign(self.bushy_goals)
        campaign.results.greedy_cover = list
        self.finish("bushy, fixed order", campaign)

    def load(self):
        """Reading and indexing 50,000 formulas: copies of the library's, under new names."""
        entries, path = self.library.entries, self.scratch / "large.p"
        lines = (show_annotated(f"f{at}", "axiom", entries[at % len(entries)].formula) for at in range(50_000))
        path.write_text("\n".join(lines))
        start = time.process_time()
        Experience(Library(read_tptp(path)), {})
        print(f"load: 50,000 formulas in {time.process_time() - start:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--quarter", type=int, choices=range(4), default=2, help="the quarter that fills the ledger")
    parser.add_argument("--every", type=int, default=2, help="take every n-th theorem of the next quarter as a goal")
    parser.add_argument("--ledger", type=Path, help="keep the filled ledger here, or reuse it")
    parser.add_argument("--timeout", type=float, default=2)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    print(e_version(require_e()))
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for part in options.parts:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
