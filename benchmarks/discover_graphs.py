"""How sound and how sharp the bounds from `discover graphs` are, on fresh graphs of 8 to 16 vertices.

    python -m benchmarks.discover_graphs [--budget 30] [--seed 0] [--graphs 3000]

A statement is false if one of the graphs refutes it. A graph is determined if the sound statements leave the target
exactly one value. One set of graphs is drawn by networkx, and one by our own samplers, which favour structure.
"""

import argparse
import random
import time

import networkx as nx
import numpy as np

import lakatos
from lakatos.domains.graphs.graph import Graph
from lakatos.domains.graphs.sampling import random_graphs
from lakatos.domains.registry import builtin_world
from lakatos.generators.sample import Sample
from lakatos.language.reader import read_statement
from lakatos.language.terms import Var
from lakatos.verifiers.numeric.vectorised import FALSE

TARGETS = ("independence_number", "domination_number", "zero_forcing_number")
USING = (
    "order,size,minimum_degree,maximum_degree,diameter,radius,independence_number,domination_number,matching_number,"
    "zero_forcing_number,clique_number,residue,annihilation_number,connected,bipartite,tree,regular,triangle_free,"
    "claw_free,chordal,planar"
)
FAMILIES = {
    "G(n, p)": lambda n, r: nx.gnp_random_graph(n, r.uniform(0.15, 0.85), r),
    "sparse": lambda n, r: nx.gnm_random_graph(n, r.randint(n, 2 * n), r),
    "tree": lambda n, r: nx.random_labeled_tree(n, seed=r),
    "regular": lambda n, r: nx.random_regular_graph(r.choice([d for d in (3, 4, 5, 6) if d * n % 2 == 0]), n, r),
    "bipartite": lambda n, r: nx.bipartite.random_graph(k := r.randint(2, n // 2), n - k, r.uniform(0.3, 0.8), r),
    "line": lambda n, r: nx.line_graph(nx.gnm_random_graph(r.randint(7, n), n, r)),
    "chordal": lambda n, r: nx.complete_to_chordal_graph(nx.gnm_random_graph(n, r.randint(n, 2 * n), r))[0],
    "geometric": lambda n, r: nx.random_geometric_graph(n, r.uniform(0.3, 0.6), seed=r),
}


def fresh_graphs(count, seed=1):
    """Connected graphs on 8 to 16 vertices, the same number from each family in turn."""
    rng, makers, found = random.Random(seed), list(FAMILIES.values()), []
    while len(found) < count:
        graph = nx.convert_node_labels_to_integers(makers[len(found) % len(makers)](rng.randint(8, 16), rng))
        if nx.is_connected(graph):
            found.append(Graph.from_edges(len(graph), graph.edges))
    return found


def judged(statements, target, points):
    """The false statements, and the mask of the points at which the others determine the target."""
    world, (variable,) = builtin_world(), points.columns
    term = world.symbols[target](variable)
    bodies = {text: read_statement(text, world).goal.body for text in statements}
    false = [text for text, body in bodies.items() if (points(body) == FALSE).any()]
    sides = [points.changed({term: points(term) + step}) for step in (1, -1)]
    barred = [np.any([side(b) == FALSE for text, b in bodies.items() if text not in false], axis=0) for side in sides]
    return false, barred[0] & barred[1]


def measured(graphs):
    world = builtin_world()
    variable = Var.of("G", world.sorts["Graph"])
    points = Sample({variable: world.domains["Graph"].column(graphs)}, len(graphs))
    return Sample.measured(points, [world.symbols[name](variable) for name in USING.split(",")])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budget", type=float, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--graphs", type=int, default=3000)
    options = parser.parse_args()
    points = measured(fresh_graphs(options.graphs))
    drawn = random_graphs(options.graphs, np.random.default_rng(987), 8, 16)
    structured = measured([graph for graph in drawn if len(list(graph.components())) == 1])
    for target in TARGETS:
        start = time.monotonic()
        found = lakatos.discover(
            "graphs", target=target, using=USING, budget=options.budget, seed=options.seed, ledger=None
        )
        seconds = time.monotonic() - start
        false, determined = judged([record.statement for record in found], target, points)
        shares = ", ".join(f"{name} {determined[i :: len(FAMILIES)].mean():.0%}" for i, name in enumerate(FAMILIES))
        print(f"{target}: {len(found)} in {seconds:.1f} s, {len(false)} false, determined {determined.mean():.1%}")
        print(f"  {shares}", *(f"  false: {text}" for text in false), sep="\n")
        false, determined = judged([record.statement for record in found], target, structured)
        print(f"  our own samplers: {len(false)} false, determined {determined.mean():.1%}", flush=True)


if __name__ == "__main__":
    main()
