"""What is known about graphs, listed under the function whose appearance in a statement brings it into play.

A fact without a source restates a definition. Each is never false; it may be undefined where its terms are.
"""

from __future__ import annotations

import re

from lakatos.domains.declarations import Fact

_LETTERS = {
    "n": "order",
    "m": "size",
    "delta": "minimum_degree",
    "Delta": "maximum_degree",
    "diam": "diameter",
    "rad": "radius",
    "alpha": "independence_number",
    "tau": "vertex_cover_number",
    "nu": "matching_number",
    "mmm": "min_maximal_matching_number",
    "gamma": "domination_number",
    "gamma_t": "total_domination_number",
    "i": "independent_domination_number",
    "Z": "zero_forcing_number",
    "omega": "clique_number",
    "chi": "chromatic_number",
    "a": "annihilation_number",
    "rho": "spectral_radius",
    "fiedler": "algebraic_connectivity",
    "inertia": "adjacency_positive_inertia_index",
}
_NOT_FUNCTIONS = ("G", "k", "u", "v", "j", "and", "or", "not")
_FOLKLORE = "folklore"
_KNOWN: dict[str, list[tuple[str, str, str | None]]] = {
    "order": [("graph_has_vertex", "n >= 1", None)],
    "size": [
        ("size_by_degrees", "Delta <= m and (m = 0 <-> Delta = 0)", None),
        ("handshake", "n*delta <= 2*m <= n*Delta", "Euler 1736"),
    ],
    "minimum_degree": [("degree_range", "delta <= Delta <= n - 1", None)],
    "maximum_degree": [("maximum_degree_range", "delta <= Delta <= n - 1", None)],
    "regular": [("regular_degrees", "regular <-> delta = Delta", None)],
    "connected": [
        ("connected_degrees", "(n = 1 -> connected) and (connected and n >= 2 -> delta >= 1)", None),
        ("spanning_tree", "connected -> m >= n - 1", _FOLKLORE),
        ("dense_is_connected", "2*delta >= n - 1 -> connected", _FOLKLORE),
    ],
    "tree": [
        ("tree_is_connected_forest", "tree <-> connected and forest", None),
        ("tree_size", "tree <-> connected and m = n - 1", _FOLKLORE),
    ],
    "forest": [
        ("forest_classes", "forest <-> triangle_free and chordal", _FOLKLORE),
        ("forest_is_sparse", "forest -> bipartite and planar and m <= n - 1 and delta <= 1", _FOLKLORE),
    ],
    "bipartite": [
        ("bipartite_colours", "(bipartite <-> chi <= 2) and (bipartite -> triangle_free and 2*alpha >= n)", None),
        ("konig", "bipartite -> alpha + nu = n", "König 1931"),
        ("konig_regular", "bipartite and regular and delta >= 1 -> 2*nu = n", "König 1916"),
    ],
    "triangle_free": [
        ("triangle_free_cliques", "(triangle_free <-> omega <= 2) and (triangle_free -> alpha >= Delta)", None),
        ("mantel", "triangle_free -> 4*m <= n^2", "Mantel 1907"),
    ],
    "triangle_count": [("no_triangles", "triangle_count = 0 <-> triangle_free", None)],
    "claw_free": [
        ("claw_needs_room", "Delta <= 2 or alpha <= 2 -> claw_free", None),
        ("sumner", "claw_free and connected -> 2*nu >= n - 1", "Sumner 1974; Las Vergnas 1975"),
        ("allan_laskar", "claw_free -> gamma = i", "Allan and Laskar 1978"),
    ],
    "chordal": [("chordal_is_perfect", "chordal -> chi = omega", "Berge 1960; Dirac 1961")],
    "planar": [
        ("euler_planar", "planar and n >= 3 -> m <= 3*n - 6 and (triangle_free -> m <= 2*n - 4)", "Euler 1758"),
        ("planar_degree", "planar -> delta <= 5 and omega <= 4", "Euler 1758"),
        ("four_colours", "planar -> chi <= 4 and 4*alpha >= n", "Appel and Haken 1977"),
        ("grotzsch", "planar and triangle_free -> chi <= 3", "Grötzsch 1959"),
    ],
    "girth": [("girth_range", "3 <= girth <= n and (girth >= 4 <-> triangle_free)", None)],
    "diameter": [
        ("diameter_range", "diam <= n - 1 and (diam <= 1 <-> delta = n - 1) and (n >= 2 -> diam >= 1)", None),
        ("diameter_by_radius", "rad <= diam <= 2*rad", _FOLKLORE),
        ("geodesic", "diam + 1 <= 2*alpha and diam <= 2*nu and diam + 1 <= 3*gamma", _FOLKLORE),
        ("diameter_by_degree", "diam <= n - Delta + 1", _FOLKLORE),
    ],
    "radius": [
        ("radius_range", "rad <= diam and (rad <= 1 <-> Delta = n - 1) and (n >= 2 -> rad >= 1)", None),
        ("radius_by_order", "2*rad <= n", _FOLKLORE),
        ("radius_independence", "rad <= alpha", "Fajtlowicz and Waller 1986"),
    ],
    "average_distance": [
        ("average_distance_range", "1 <= proximity <= average_distance <= remoteness <= diam", None),
        ("chung", "average_distance <= alpha", "Chung 1988"),
        ("doyle_graver", "3*average_distance <= n + 1", "Doyle and Graver 1977"),
    ],
    "proximity": [("proximity_range", "1 <= proximity <= rad and proximity <= remoteness", None)],
    "remoteness": [("remoteness_range", "1 <= remoteness <= diam", None)],
    "independence_number": [
        ("independence_range", "1 <= alpha <= n - delta", None),
        ("matched_vertices", "n - 2*nu <= alpha <= n - nu", _FOLKLORE),
    ],
    "vertex_cover_number": [
        ("gallai", "alpha + tau = n", "Gallai 1959"),
        ("cover_by_matching", "nu <= tau <= 2*mmm", _FOLKLORE),
    ],
    "matching_number": [("matching_range", "2*nu <= n and nu <= m and (nu = 0 <-> m = 0)", None)],
    "min_maximal_matching_number": [("maximal_matchings", "mmm <= nu <= 2*mmm", _FOLKLORE)],
    "residue": [
        ("residue_range", "1 <= residue <= n", None),
        ("residue_independence", "residue <= alpha", "Favaron, Mahéo and Saclé 1991"),
    ],
    "annihilation_number": [
        ("annihilation_range", "n - 1 <= 2*a and a <= n", None),
        ("pepper", "alpha <= a and nu <= a", "Pepper 2004"),
    ],
    "domination_number": [
        ("domination_range", "1 <= gamma <= n and (gamma = 1 <-> Delta = n - 1)", None),
        ("domination_chain", "gamma <= alpha", "Berge 1962"),
        ("berge_domination", "gamma <= n - Delta", "Berge 1962"),
        ("ore", "delta >= 1 -> 2*gamma <= n", "Ore 1962"),
        ("domination_by_matching", "delta >= 1 -> gamma <= nu", _FOLKLORE),
        ("mccuaig_shepherd", "connected and delta >= 2 and n >= 8 -> 5*gamma <= 2*n", "McCuaig and Shepherd 1989"),
        ("reed_domination", "delta >= 3 -> 8*gamma <= 3*n", "Reed 1996"),
        ("domination_by_degree", "n <= gamma*(Delta + 1)", "Walikar, Acharya and Sampathkumar 1979"),
    ],
    "total_domination_number": [
        ("total_domination_range", "2 <= gamma_t <= n and gamma <= gamma_t", None),
        ("total_by_domination", "gamma_t <= 2*gamma", _FOLKLORE),
        ("two_thirds", "connected and n >= 3 -> 3*gamma_t <= 2*n", "Cockayne, Dawes and Hedetniemi 1980"),
    ],
    "independent_domination_number": [
        ("independent_domination_range", "gamma <= i <= alpha", None),
        ("berge_independent_domination", "i <= n - Delta", "Berge 1962"),
    ],
    "zero_forcing_number": [
        ("zero_forcing_range", "1 <= Z <= n and delta <= Z and (m >= 1 -> Z <= n - 1)", None),
        ("zero_forcing_cliques", "omega - 1 <= Z", "AIM Minimum Rank Work Group 2008"),
        ("zero_forcing_diameter", "connected -> Z <= n - diam", _FOLKLORE),
    ],
    "clique_number": [
        ("clique_range", "1 <= omega <= Delta + 1 and (omega = 1 <-> m = 0) and (omega = n <-> delta = n - 1)", None),
        ("clique_meets_independent_set", "omega + alpha <= n + 1", _FOLKLORE),
    ],
    "chromatic_number": [
        ("chromatic_range", "omega <= chi <= n and n <= chi*alpha", None),
        ("greedy_colouring", "chi <= Delta + 1 and chi + alpha <= n + 1", _FOLKLORE),
        ("brooks", "connected and chi > Delta -> regular and (omega = n or Delta = 2)", "Brooks 1941"),
    ],
    "randic_index": [
        ("randic_range", "0 <= 2*randic_index <= n", _FOLKLORE),
        ("bollobas_erdos", "delta >= 1 -> randic_index >= sqrt(n - 1)", "Bollobás and Erdős 1998"),
    ],
    "harmonic_index": [("harmonic_below_randic", "0 <= harmonic_index <= randic_index", _FOLKLORE)],
    "spectral_radius": [
        ("collatz_sinogowitz", "delta <= rho <= Delta and 2*m <= n*rho", "Collatz and Sinogowitz 1957"),
        ("star_subgraph", "Delta <= rho^2", "Lovász and Pelikán 1973"),
        ("wilf", "chi <= rho + 1", "Wilf 1967"),
        ("hong", "delta >= 1 -> rho^2 <= 2*m - n + 1", "Hong 1988"),
    ],
    "energy": [
        ("energy_range", "energy >= 2*rho", None),
        ("mcclelland", "4*m <= energy^2 <= 2*m*n", "McClelland 1971"),
    ],
    "algebraic_connectivity": [
        ("fiedler_connected", "0 <= fiedler <= n and (fiedler > 0 <-> connected)", "Fiedler 1973"),
        ("fiedler_degree", "delta < n - 1 -> fiedler <= delta", "Fiedler 1973"),
    ],
    "adjacency_positive_inertia_index": [("cvetkovic", "alpha + inertia <= n", "Cvetković 1971")],
    "adjacency_smallest_positive_eigenvalue": [
        ("smallest_positive_range", "0 < adjacency_smallest_positive_eigenvalue <= rho", None)
    ],
    "adjacency_eigenvalue": [
        ("largest_eigenvalue", "k = 1 -> adjacency_eigenvalue(G, k) = rho", None),
        ("adjacency_sorted", "j <= k -> adjacency_eigenvalue(G, j) >= adjacency_eigenvalue(G, k)", None),
        ("perron", "-rho <= adjacency_eigenvalue(G, k) <= rho", "Perron 1907; Frobenius 1912"),
    ],
    "laplacian_eigenvalue": [
        ("fiedler_value", "k = n - 1 -> laplacian_eigenvalue(G, k) = fiedler", None),
        ("laplacian_sorted", "j <= k -> laplacian_eigenvalue(G, j) >= laplacian_eigenvalue(G, k)", None),
        ("anderson_morley", "0 <= laplacian_eigenvalue(G, k) <= min(n, 2*Delta)", "Anderson and Morley 1985"),
        ("grone_merris", "k = 1 and m >= 1 -> laplacian_eigenvalue(G, k) >= Delta + 1", "Grone and Merris 1994"),
    ],
    "distance_eigenvalue": [
        ("distance_sorted", "j <= k -> distance_eigenvalue(G, j) >= distance_eigenvalue(G, k)", None)
    ],
    "degree": [("vertex_degree_range", "delta <= degree(G, v) <= Delta", None)],
    "average_neighbor_degree": [
        ("neighbor_degree_range", "max(delta, 1) <= average_neighbor_degree(G, v) <= Delta", None)
    ],
    "adjacent": [("adjacent_symmetric", "adjacent(G, u, v) -> u != v and adjacent(G, v, u)", None)],
}


def _spelled_out(short: str) -> str:
    """The tables above leave out `(G)` and the quantifiers."""

    def applied(match: re.Match[str]) -> str:
        return match[0] if match[0] in _NOT_FUNCTIONS else f"{_LETTERS.get(match[0], match[0])}(G)"

    indices = ", ".join(dict.fromkeys(re.findall(r"\b[jkuv]\b", short)))
    body = re.sub(r"\b[A-Za-z_]+\b(?!\()", applied, short)
    return f"forall G in Graph{f', {indices} in Nat' if indices else ''}: {body}"


def facts_of(function: str) -> list[Fact]:
    return [Fact(name, _spelled_out(short), source) for name, short, source in _KNOWN.get(function, ())]
