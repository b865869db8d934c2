"""Times `lakatos search` to a score, or compares its methods at equal time.

    python -m benchmarks.search no-square 33:96 40:127 --budget 120 --seeds 3
    python -m benchmarks.search no-isosceles 64 --budget 30 --seeds 3 --methods local patternboost auto

A case is a size, or SIZE:SCORE to stop at that score. Times include starting the command.
"""

import argparse
import json
import tempfile

from benchmarks.clock import timed_command


def run(problem, case, method, seed, options):
    size, _, target = case.partition(":")
    arguments = [problem, "--size", size, "--method", method, "--seed", seed, "--budget", options.budget, "--json"]
    arguments += ["--target", target] * bool(target) + ["--jobs", options.jobs] * bool(options.jobs)
    with tempfile.TemporaryDirectory() as folder:
        output, wall, cpu = timed_command("search", *arguments, "--ledger", f"{folder}/ledger.db")
    found = json.loads(output)
    return f"{found['score']}{'*' * ('model' in found['found_by'])} in {wall:.1f} s ({cpu:.1f} CPU)"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("problem")
    parser.add_argument("cases", nargs="+")
    parser.add_argument("--budget", type=float, default=60)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--methods", nargs="+", default=["auto"])
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    print("A * marks a best score that a sample of the model led to.")
    for case in options.cases:
        for method in options.methods:
            seeds = range(options.first_seed, options.first_seed + options.seeds)
            runs = [run(options.problem, case, method, seed, options) for seed in seeds]
            print(f"{options.problem} {case} {method}: {'; '.join(runs)}", flush=True)


if __name__ == "__main__":
    main()
