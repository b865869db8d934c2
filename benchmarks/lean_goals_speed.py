"""Easy lemmas a second: `check` on one Lean file, and one session, beside starting `lean` for each.

python -m benchmarks.lean_goals_speed [--lemmas 500] [--control 25]
"""

import argparse
import tempfile
import time
from contextlib import closing
from pathlib import Path

import lakatos
from benchmarks.inputs import lean_goals, lean_lemmas
from lakatos.lean.session import LeanSession
from lakatos.lean.toolchain import Toolchain


def rate(count, work):
    start = time.perf_counter()
    assert work() == count
    return count / (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lemmas", type=int, default=500)
    parser.add_argument("--control", type=int, default=25, help="how many of them get a lean of their own")
    options, tools = parser.parse_args(), Toolchain.find()
    lemmas = lean_lemmas(options.lemmas)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "Goals.lean")

        def alone(text, tactic):
            path.write_text(f"theorem t {text} := by {tactic}\n#print axioms t\n")
            return not tools.run("lean", path).returncode

        def in_a_session():
            with closing(LeanSession()) as lean:
                return sum(lean.objection(f"{text} := by {tactic}", 60)[0] is None for text, tactic in lemmas)

        def in_a_file():
            path.write_text(lean_goals(options.lemmas))
            return sum(record.status == "proved" for record in lakatos.check(path, ledger=None))

        control = rate(options.control, lambda: sum(alone(*lemma) for lemma in lemmas[: options.control]))
        print(f"a lean for each, given the proof: {control:.1f} a second")
        for name, work in (("one session, given the proof", in_a_session), ("check, finding the proof", in_a_file)):
            found = rate(len(lemmas), work)
            print(f"{name}: {found:.1f} a second, {found / control:.1f} times as many")


if __name__ == "__main__":
    main()
