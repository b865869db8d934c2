"""Loading and screening a large table, against `pandas.read_csv` on the same file, by CPU time.

    python -m benchmarks.tables [--rows 100000] [--columns 30] [--statements 200]

The table has integers, full floats and rounded decimals. A rounded law is planted in it, and broken in one row.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.clock import timed
from lakatos.domains.loading import load_world
from lakatos.language.reader import read_statement
from lakatos.verifiers.numeric.search import quick_witness


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--columns", type=int, default=30)
    parser.add_argument("--statements", type=int, default=200)
    options = parser.parse_args()
    rng, count = np.random.default_rng(0), options.columns - 1
    values = rng.uniform(1, 1000, (count, options.rows))
    frame = pd.DataFrame({f"x{i}": (x.astype(int), x, x.round(3))[i % 3] for i, x in enumerate(values)})
    frame["y"], faulty = (frame.x1 * frame.x2 / frame.x0).round(2), int(rng.integers(options.rows))
    frame.loc[faulty, "y"] += 100

    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(file := Path(folder, "table.csv"), index=False)
        peer = timed(pd.read_csv, file).cpu
        world, _, loading = timed(load_world, file)
        print(f"{file.stat().st_size >> 20} MB: loaded in {loading:.2f} s, {loading / peer:.1f} times pandas's time")

    def screen(text):
        return quick_witness(read_statement(f"forall r in Row: {text}", world).goal, world, 0)

    witness, _, seconds = timed(screen, "y(r) = x1(r)*x2(r)/x0(r)")
    print(f"the law fails at {witness} (planted on line {faulty + 2}): {seconds:.2f} s")
    # These hold, so each is evaluated at every row.
    bounds = [f"x{a}(r) <= x{b}(r)*x{c}(r) + 1000" for a, b, c in rng.integers(count, size=(options.statements, 3))]
    refuted, _, seconds = timed(lambda: sum(screen(bound) is not None for bound in bounds))
    print(f"{len(bounds)} true bounds screened in {seconds:.2f} s; {refuted} refuted")
    return int(refuted > 0 or witness != {"r": faulty + 2})


if __name__ == "__main__":
    raise SystemExit(main())
