"""What a statement costs the main process, which alone writes the ledger: on a Dask cluster, and on local workers.

    python -m benchmarks.cluster [--statements 300] [--workers 2]

The cluster is on loopback. Z3 proves each statement at once, so nearly all of the time is overhead.
"""

import argparse
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from distributed import LocalCluster

import lakatos


def measured(statements, **where):
    with tempfile.TemporaryDirectory() as folder, lakatos.Session(Path(folder, "ledger.db"), **where) as session:
        lakatos.check([f"forall x in Real: x^4 + {i + 1} > x" for i in range(8)], session=session)
        wall, cpu = time.perf_counter(), time.process_time()
        found = lakatos.check(statements, session=session)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return [record.status for record in found], 1000 * wall / len(found), 1000 * cpu / len(found)


def serve(workers):
    loopback = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(host="127.0.0.1", n_workers=workers, threads_per_worker=1, scheduler_kwargs=loopback)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--statements", type=int, default=300)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    statements = [f"forall x in Real: x^2 + {i + 1} > x" for i in range(options.statements)]
    # The scheduler is in this process, so the sessions get another, and each clock counts one of them.
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        here = apart.submit(measured, statements, jobs=options.workers).result()
        with serve(options.workers) as cluster:
            start = time.process_time()
            there = apart.submit(measured, statements, cluster=cluster.scheduler_address).result()
            scheduling = 1000 * (time.process_time() - start) / len(statements)
    for name, (_, wall, cpu) in (("local", here), ("cluster", there)):
        print(f"{name}: {wall:.1f} ms a statement, {cpu:.1f} ms of the main process: at most {1000 / cpu:.0f} a second")
    print(f"scheduler: {scheduling:.1f} ms; the cluster costs the main process {there[2] / here[2]:.1f} times as much")
    return int(here[0] != there[0])


if __name__ == "__main__":
    raise SystemExit(main())
