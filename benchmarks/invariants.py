"""Graph invariants against graphcalc, on the same connected graphs, by CPU time (graphcalc's solver included).

    python -m benchmarks.invariants [--graphs 40] [--orders 8 16] [--file GRAPHS.g6]

Every value is compared. Ours are computed for 20 copies of the list in one call, as a search would, after compiling.
Packing the graphs into one array serves every invariant, and counts once, in the total.
"""

import argparse
import math
import warnings

import graphcalc.graphs as graphcalc
import networkx as nx
import numpy as np

from benchmarks.clock import cpu_seconds
from lakatos.domains.graphs import kernels
from lakatos.domains.graphs.algorithms.structure import connected
from lakatos.domains.graphs.domain import read_graphs
from lakatos.domains.graphs.functions import KERNELS
from lakatos.domains.graphs.sampling import random_graphs
from lakatos.domains.registry import builtin_world

ROUNDS = 20
THEIR_NAMES = {"energy": "adjacency_graph_energy"}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--graphs", type=int, default=40)
    parser.add_argument("--orders", type=int, nargs=2, default=(8, 16))
    parser.add_argument("--file")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore", DeprecationWarning)
    rng, world = np.random.default_rng(options.seed), builtin_world()
    pool = read_graphs(options.file) if options.file else random_graphs(2 * options.graphs, rng, *options.orders)
    graphs = [graph for graph in pool if graph.order > 1 and connected(graph.rows)][: options.graphs]
    ours, theirs = (
        world.domains["Graph"].column(graphs * ROUNDS),
        [nx.from_graph6_bytes(str(g).encode()) for g in graphs],
    )
    for name in KERNELS.values():
        kernels.fetch(name)

    print(f"{len(graphs)} graphs; microseconds a graph\n{'invariant':40}{'graphcalc':>12}{'ours':>9}{'ratio':>9}")
    rows, wrong, start = [], 0, cpu_seconds()
    world.symbols["order"].vector(ours)
    packing = (cpu_seconds() - start) / ROUNDS
    for function in world.invariants("Graph"):
        if peer := getattr(graphcalc, THEIR_NAMES.get(function.name, function.name), None):
            start = cpu_seconds()
            expected = np.array([float(peer(graph)) for graph in theirs])
            middle = cpu_seconds()
            found = function.vector(ours)[: len(graphs)]
            rows.append((middle - start, (cpu_seconds() - middle) / ROUNDS))
            wrong += int(np.sum(~np.isclose(np.nan_to_num(found, nan=math.inf), expected, atol=1e-8)))
            report(function.name, *rows[-1], len(graphs))
    report("all together", *(np.sum(rows, axis=0) + np.array([0, packing])), len(graphs))
    print(f"median ratio {np.median([a / b for a, b in rows]):,.0f}; {wrong} values differ")
    return int(wrong > 0)


def report(name, theirs, ours, count):
    print(f"{name:40}{1e6 * theirs / count:12,.1f}{1e6 * ours / count:9.2f}{theirs / ours:9,.0f}", flush=True)


if __name__ == "__main__":
    raise SystemExit(main())
