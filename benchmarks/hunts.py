"""How many false statements about graphs the chain refutes, with the hunt and without it.

    python -m benchmarks.hunts FILE.conj --timeout 60
    python -m benchmarks.hunts FILE.conj --timeout 10 --model

With --model it compares, in one process and at equal time, annealing from PatternBoost's samples with annealing alone.
"""

import argparse
import time
from contextlib import suppress
from pathlib import Path
from random import Random

import lakatos
from lakatos.arithmetic.limits import OutOfTime, within
from lakatos.domains.graphs.graph import Graph
from lakatos.domains.registry import builtin_world
from lakatos.language.reader import read_statements
from lakatos.verifiers.catalogue import stages
from lakatos.verifiers.chain import Chain, Options
from lakatos.verifiers.hunts.graphs.annealing import Annealing
from lakatos.verifiers.hunts.graphs.archive import Archive
from lakatos.verifiers.hunts.graphs.boosting import Boosting
from lakatos.verifiers.hunts.graphs.margins import Judge
from lakatos.verifiers.hunts.graphs.sowing import Sowing
from lakatos.verifiers.numeric.search import Found, Search


def by_chain(statements, options):
    for label, only in [("with the hunt", None), ("without", {stage.name for stage in stages()} - {"hunt"})]:
        with lakatos.Session(ledger=None) as session:
            start = time.monotonic()
            chain = Chain(session.ledger, session.pool, Options(options.timeout, options.seed, only_stages=only))
            records = [record for _, record in filter(None, chain.settle(statements))]
        refuted = [record for record in records if record.witness]
        print(f"{label}: {len(refuted)} of {len(records)} in {time.monotonic() - start:.0f} s")
        for record in records:
            orders = [Graph.from_graph6(text).order for text in (record.witness or {}).values()]
            print(f"  {record.name}: {record.status} by {record.stage} in {record.seconds:.1f} s, order {orders}")


def is_refuted(statement, uses_model, options):
    sowing = Sowing(Archive(Judge(Search(statement.goal, builtin_world())), Random(options.seed)))
    annealing = Annealing(sowing, range(9, 31))
    step = Boosting(annealing).step if uses_model else annealing.step
    try:
        with suppress(OutOfTime), within(options.timeout):
            for _ in range(20):
                annealing.step()
            while True:
                step()
    except Found:
        return True
    return False


def by_model(statements, options):
    import lakatos.learning.sampling  # noqa: F401  (Loading torch is not counted.)

    for label, uses_model in [("annealing", False), ("PatternBoost", True)]:
        refuted = [statement.name for statement in statements if is_refuted(statement, uses_model, options)]
        print(f"{label}: {len(refuted)} of {len(statements)}: {' '.join(refuted)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--timeout", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", action="store_true")
    arguments = parser.parse_args()
    read = list(read_statements(arguments.file.read_text(), builtin_world(), str(arguments.file)))
    (by_model if arguments.model else by_chain)(read, arguments)
