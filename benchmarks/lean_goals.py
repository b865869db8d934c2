"""The Lean goals that `check` closes, beside those that `omega`, `decide` or `grind` closes alone in the same time.

python -m benchmarks.lean_goals FILE.conj... [--timeout 10] [--every 1] [--keep FOLDER]
"""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import lakatos
from benchmarks.lean_goals_writing import PREAMBLE, NotInCoreLean, theorem
from lakatos.domains.registry import builtin_world
from lakatos.language.reader import read_statements
from lakatos.lean.goals.files import GoalFile, Rejected, laid_out
from lakatos.lean.goals.scripts import listed


def goals(statements):
    for statement in statements:
        try:
            yield theorem(statement)
        except NotInCoreLean:
            continue


def closes_alone(file, goal, seconds):
    [hole] = goal.holes
    for tactic in ("omega", "decide", f"grind{listed(hole.proposition['unfolded'])}"):
        try:
            file.attempt(goal, [laid_out(file.source, hole, tactic)], seconds)
        except Rejected:
            continue
        return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--every", type=int, default=1, help="take every n-th goal")
    parser.add_argument("--offset", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the Lean files, before and after")
    options, totals = parser.parse_args(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for source in options.files:
            statements = list(read_statements(source.read_text(), builtin_world()))
            written = list(goals(statements))
            path = (options.keep or Path(scratch)) / f"{source.stem}.lean"
            path.write_text("\n".join([PREAMBLE, *written[options.offset :: options.every]]))
            with closing(GoalFile(path)) as file:
                alone = sum(closes_alone(file, goal, options.timeout) for goal in file.theorems)
            start, out = time.perf_counter(), path.with_suffix(".filled.lean")
            records = lakatos.check(path, timeout=options.timeout, out=out, ledger=None, jobs=options.jobs)
            closed = [record for record in records if record.verdict.is_true]
            false = sum(record.status == "falsified" for record in records)
            totals += Counter(goals=len(records), alone=alone, closed=len(closed), false=false)
            print(
                f"{source.name}: {len(written)} of {len(statements)} can be said in core Lean. Of {len(records)}, "
                f"the tactics close {alone}; we close {len(closed)} {dict(Counter(r.stage for r in closed))} "
                f"and refute {false}, in {time.perf_counter() - start:.0f} s\n"
                f"  open: {' '.join(record.name for record in records if record.status == 'open')}",
                flush=True,
            )
    print("of {goals} goals the tactics close {alone}; we close {closed} and refute {false}".format_map(totals))


if __name__ == "__main__":
    main()
