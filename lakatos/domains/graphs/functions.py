"""The functions of graphs. Vertices are numbered from 0, in the order of the graph6 text."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from lakatos.arithmetic.limits import Undefined
from lakatos.domains.declarations import Function
from lakatos.domains.graphs import exact, fast
from lakatos.domains.graphs.algorithms import domination, forcing, independence, matching, planarity, structure
from lakatos.domains.graphs.exact import Algorithm, Combine
from lakatos.domains.graphs.facts import facts_of
from lakatos.domains.graphs.graph import Graph
from lakatos.language.sorts import BOOL, NAT, RAT, REAL, Sort, collection
from lakatos.language.vocabulary import TEXT

GRAPH = Sort("Graph")
KERNELS: dict[str, str] = {}
"""For each function that has one, the name of the algorithm that is compiled for it."""
_HAS_DISTANCES = "connected(G) and order(G) >= 2"
_IN_MATHLIB = {
    "order": "Fintype.card {vertices}",
    "size": "{0}.edgeFinset.card",
    "minimum_degree": "{0}.minDegree",
    "maximum_degree": "{0}.maxDegree",
    "diameter": "{0}.diam",
    "radius": "{0}.radius.toNat",
    "independence_number": "{0}.indepNum",
    "clique_number": "{0}.cliqueNum",
    "chromatic_number": "{0}.chromaticNumber.toNat",
    "vertex_cover_number": "Fintype.card {vertices} - {0}.indepNum",
    "girth": "{0}.girth",
    "triangle_count": "({0}.cliqueFinset 3).card",
    "connected": "{0}.Connected",
    "bipartite": "{0}.Colorable 2",
    "tree": "{0}.IsTree",
    "forest": "{0}.IsAcyclic",
    "regular": "{0}.IsRegularOfDegree {0}.maxDegree",
    "triangle_free": "{0}.CliqueFree 3",
}


def _function(
    name: str,
    result: Sort,
    value: Callable[..., Any],
    vector: Callable[..., Any] | None,
    letter: str = "",
    where: str | None = None,
    indices: str = "",
    **spellings: Any,
) -> Function:
    if letter:
        spellings["latex"] = letter.replace("{", "{{").replace("}", "}}") + r"\left({all}\right)"
    if name in _IN_MATHLIB:
        spellings["mathlib"] = _IN_MATHLIB[name]
    parameters = {"G": GRAPH, **dict.fromkeys(indices, NAT)}
    return Function(name, parameters, result, value, vector, where=where, facts=facts_of(name), **spellings)


def _counted(
    algorithm: Algorithm, letter: str = "", combine: Combine | None = None, where: str | None = None, result: Sort = NAT
) -> Function:
    name = KERNELS[algorithm.__name__] = algorithm.__name__
    value, vector = partial(exact.value, algorithm, combine=combine), partial(fast.values, algorithm, combine)
    return _function(name, result, value, vector, letter, where)


def _class(algorithm: Algorithm) -> Function:
    return _counted(algorithm, result=BOOL)


def _mean_distance(name: str, algorithm: Algorithm, letter: str, terms: Callable[[Any], Any]) -> Function:
    KERNELS[name] = algorithm.__name__
    return _function(
        name,
        RAT,
        lambda graph: Fraction(exact.value(algorithm, graph), terms(graph.order)),
        lambda graphs: fast.values(algorithm, None, graphs) / terms(fast.order(graphs)),
        letter,
        _HAS_DISTANCES,
    )


def _eigenvalue(matrix: str, letter: str, also: str = "") -> Function:
    def value(graph: Graph, k: int) -> Any:
        return exact.spectrum(matrix, graph)[k - 1]

    where, latex = f"{also}k >= 1 and k <= order(G)", letter + r"_{{{1}}}\left({0}\right)"
    return _function(f"{matrix}_eigenvalue", REAL, value, fast.EIGENVALUE[matrix], "", where, "k", latex=latex)


def _vertices(graph: Graph) -> range:
    return range(graph.order)


def _edges(graph: Graph) -> list[tuple[int, int]]:
    return graph.edges


@lru_cache(maxsize=64)
def from_graph6(text: str) -> Graph:
    try:
        return Graph.from_graph6(text)
    except ValueError:
        raise Undefined from None


ORDER = _function("order", NAT, lambda graph: graph.order, fast.order, "n")
FUNCTIONS = [
    ORDER,
    _counted(structure.size, "m"),
    _counted(structure.minimum_degree, r"\delta"),
    _counted(structure.maximum_degree, r"\Delta"),
    _counted(structure.diameter, r"\operatorname{diam}", where="connected(G)"),
    _counted(structure.radius, r"\operatorname{rad}", where="connected(G)"),
    _counted(independence.independence_number, r"\alpha", sum),
    _counted(domination.domination_number, r"\gamma", sum),
    _counted(matching.matching_number, r"\nu"),
    _counted(forcing.zero_forcing_number, "Z", sum),
    _counted(independence.clique_number, r"\omega"),
    _counted(structure.residue, "R"),
    _counted(structure.annihilation_number, "a"),
    _counted(independence.chromatic_number, r"\chi", max),
    _counted(domination.total_domination_number, r"\gamma_t", sum, "minimum_degree(G) >= 1"),
    _counted(domination.independent_domination_number, "i", sum),
    _counted(independence.vertex_cover_number, r"\tau", sum),
    _counted(matching.min_maximal_matching_number, r"\nu^{*}", sum),
    _counted(structure.girth, "g", where="not forest(G)"),
    _counted(structure.triangle_count, "t"),
    _class(structure.connected),
    _class(structure.bipartite),
    _class(structure.tree),
    _class(structure.forest),
    _class(structure.regular),
    _class(structure.triangle_free),
    _function("four_cycle_free", BOOL, exact.four_cycle_free, fast.four_cycle_free),
    _class(structure.claw_free),
    _class(structure.chordal),
    _class(planarity.planar),
    _mean_distance("average_distance", structure.total_transmission, r"\bar{d}", lambda n: n * (n - 1)),
    _mean_distance("proximity", structure.least_transmission, r"\operatorname{prox}", lambda n: n - 1),
    _mean_distance("remoteness", structure.greatest_transmission, r"\operatorname{rem}", lambda n: n - 1),
    _function("randic_index", REAL, exact.randic_index, fast.randic_index, r"\operatorname{Ra}"),
    _function("harmonic_index", RAT, exact.harmonic_index, fast.harmonic_index, "H"),
    _function("energy", REAL, exact.energy, fast.energy, r"\mathcal{E}"),
    _function(
        "spectral_radius", REAL, lambda graph: exact.spectrum("adjacency", graph)[0], fast.spectral_radius, r"\lambda_1"
    ),
    _function(
        "algebraic_connectivity",
        REAL,
        lambda graph: exact.spectrum("laplacian", graph)[-2],
        fast.algebraic_connectivity,
        r"\mu_{n-1}",
        "order(G) >= 2",
    ),
    _function(
        "adjacency_positive_inertia_index",
        NAT,
        lambda graph: len(exact.positive_eigenvalues(graph)),
        fast.positive_inertia,
        "n^{+}",
    ),
    _function(
        "adjacency_smallest_positive_eigenvalue",
        REAL,
        lambda graph: exact.positive_eigenvalues(graph)[-1],
        fast.smallest_positive_eigenvalue,
        r"\lambda^{+}",
        "size(G) >= 1",
    ),
    _eigenvalue("adjacency", r"\lambda"),
    _eigenvalue("laplacian", r"\mu"),
    _eigenvalue("distance", r"\partial", "connected(G) and "),
    _function("degree", NAT, exact.degree, fast.degree, "d", "v < order(G)", "v"),
    _function(
        "average_neighbor_degree",
        RAT,
        exact.average_neighbor_degree,
        fast.average_neighbor_degree,
        r"\bar{d}_N",
        "v < order(G) and degree(G, v) >= 1",
        "v",
    ),
    _function("adjacent", BOOL, exact.adjacent, fast.adjacent, "", "u < order(G) and v < order(G)", "uv"),
    _function("vertices", collection(NAT), _vertices, fast.listing(_vertices), "V", member="0 <= item < order(G)"),
    _function("edges", collection(NAT, NAT), _edges, fast.listing(_edges), "E"),
    Function("graph6", {"text": TEXT}, GRAPH, from_graph6, opaque=True),
]
