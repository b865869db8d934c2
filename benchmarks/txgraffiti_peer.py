"""Runs TxGraffiti on a table, in its own environment, for `discover_table.py`.

    python txgraffiti_peer.py TABLE.csv FRESH.csv TARGET...

Prints a JSON line for each target. Each other numeric column is tried alone, for a hull of all at once takes minutes.
"""

import json
import sys
import time

import numpy as np
import pandas as pd
from txgraffiti.generators import convex_hull, ratios
from txgraffiti.heuristics import dalmatian_accept, morgan_accept
from txgraffiti.playground import ConjecturePlayground
from txgraffiti.processing import remove_duplicates, sort_by_touch_count


def fails(conjecture, rows):
    conclusion = conjecture.conclusion
    gap = np.asarray(conclusion.rhs(rows) - conclusion.lhs(rows), float)
    broken = {"<=": gap < -1e-9, ">=": gap > 1e-9}.get(conclusion.op, np.abs(gap) > 1e-9)
    return np.asarray(conjecture.hypothesis(rows)) & broken


def determined(conjectures, rows, target):
    sides = [rows.assign(**{target: rows[target] + step}) for step in (1, -1)]
    return float(np.all([np.any([fails(c, side) for c in conjectures], axis=0) for side in sides], axis=0).mean())


table, fresh = (pd.read_csv(path).select_dtypes(["number", "bool"]) for path in sys.argv[1:3])
for target in sys.argv[3:]:
    start, playground = time.process_time(), ConjecturePlayground(table)
    found = []
    for feature in table.select_dtypes("number").columns.drop(target):
        found += playground.discover(
            methods=[convex_hull, ratios],
            features=[feature],
            target=target,
            hypothesis=[getattr(playground, name) for name in table.select_dtypes("bool")],
            heuristics=[morgan_accept, dalmatian_accept],
            post_processors=[remove_duplicates, sort_by_touch_count],
        )
    seconds, sound = time.process_time() - start, [c for c in found if not fails(c, fresh).any()]
    shares = {"table": determined(found, table, target), "fresh": determined(sound, fresh, target)}
    print(
        json.dumps({"statements": len(found), "false": len(found) - len(sound), "seconds": seconds, **shares}),
        flush=True,
    )
