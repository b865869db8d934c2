import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lakatos


def found_in(table, **options):
    found = lakatos.discover(table, budget=600, candidates=15_000, ledger=None, **options)
    return [record.statement.removeprefix("forall r in Row: ").replace("(r)", "") for record in found]


def columns(seed, rows=200):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({name: rng.integers(1, 100, rows) for name in "xyz"})


@pytest.mark.parametrize(
    ("law", "compute"),
    [
        ("t = 3*x + 7*y - 11", lambda d: 3 * d.x + 7 * d.y - 11),
        ("t = x*y*z", lambda d: d.x * d.y * d.z),
        ("t = z + x*y", lambda d: d.x * d.y + d.z),
        ("t = x^2 + 2*x*y + y^2", lambda d: (d.x + d.y) ** 2),
        ("t = gcd(x, y)", lambda d: np.gcd(d.x, d.y)),
        ("t = floor(x/y)", lambda d: d.x // d.y),
        ("t = pi*x^2", lambda d: np.pi * d.x**2),
        ("t = 0.37*x^2/y", lambda d: (0.37 * d.x**2 / d.y).round(3)),
        ("t^2 = x^2 + y^2", lambda d: np.hypot(d.x, d.y)),
        ("1/t = 1/x + 1/y", lambda d: d.x * d.y / (d.x + d.y)),
    ],
)
def test_a_planted_law_is_all_that_is_found(law, compute):
    table = columns(1)
    assert found_in(table.assign(t=compute(table)), target="t") == [law]


@pytest.mark.parametrize("seed", range(5))
def test_any_sparse_linear_law_is_recovered_among_many_columns(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({f"c{i}": rng.integers(0, 500, 3000) for i in range(15)})
    places, weights = np.sort(rng.choice(15, 3, replace=False)), rng.integers(2, 12, 3)
    table["t"] = sum(weight * table[f"c{place}"] for place, weight in zip(places, weights))
    assert found_in(table) == ["t = " + " + ".join(f"{w}*c{place}" for place, w in zip(places, weights))]


def test_a_planted_inequality_has_its_constants_from_every_row():
    table, rng = columns(2, 20_000), np.random.default_rng(0)
    table["t"] = 2 * table.x + 5 * table.y + rng.integers(0, 40, len(table))
    assert sorted(found_in(table, target="t")) == ["t <= 2*x + 5*y + 39", "t >= 2*x + 5*y"]


def test_a_law_under_a_condition_with_gaps():
    table, rng = columns(3, 400).astype(float), np.random.default_rng(0)
    table["kind"] = rng.choice(["round", "square"], len(table))
    table["t"] = np.where(table.kind == "square", table.x + 2 * table.y, rng.integers(1, 300, len(table)))
    table.loc[::7, "x"] = np.nan
    assert found_in(table, target="t")[0] == 'kind = "square" -> t = x + 2*y'


def test_an_implication_between_properties():
    table = columns(4)
    assert "x < y -> t" in found_in(table.assign(t=table.x < table.y), target="t")


@pytest.mark.parametrize("rows", [8, 30, 300, 5000])
def test_noise_yields_nothing(rows):
    rng = np.random.default_rng(rows)
    table = pd.DataFrame({f"c{i}": rng.integers(0, [3, 10, 1000][i % 3], rows) for i in range(6)})
    table = table.assign(u=rng.normal(size=rows), f=rng.random(rows) < 0.5, g=rng.random(rows) < 0.2)
    assert found_in(table) == []
    assert not lakatos.discover(table, generator="oracle", budget=600, candidates=600, ledger=None)


@pytest.mark.parametrize("scale", [1, 10**8, 10**11])
def test_long_integers_that_differ_in_one_row_are_not_equal(scale):
    a = np.random.default_rng(0).integers(10**6, 2 * 10**6, 200) * scale
    statements = found_in(pd.DataFrame({"a": a, "b": a + (np.arange(200) == 177)}))
    assert not [text for text in statements if " = " in text]
    assert "b >= a" in statements or scale == 10**11


def test_rounding_in_eigenvalues_hides_no_sharp_bound():
    graphs = [graph for graph in nx.graph_atlas_g()[2:300] if nx.is_connected(graph)]
    degrees = np.array([max(d for _, d in graph.degree) for graph in graphs])
    largest = np.array([np.linalg.eigvalsh(nx.to_numpy_array(graph))[-1] for graph in graphs]) * (1 + 4e-16)
    assert (largest > degrees).any()
    table = pd.DataFrame({"n": list(map(len, graphs)), "m": [g.size() for g in graphs], "d": degrees, "lam": largest})
    assert {"lam <= d", "lam >= 2*m/n"} <= set(found_in(table, target="lam"))


@pytest.mark.parametrize("table", [{"a": [1], "b": [2]}, {"a": [3] * 20, "b": [3] * 20}, {"a": ["x", "y"] * 5}])
def test_a_table_with_nothing_in_it(table):
    assert found_in(pd.DataFrame(table)) == []


def test_a_file_gives_what_its_dataframe_gives(tmp_path):
    table = columns(5).rename(columns={"x": "unit price", "y": "floor"})
    table["total"] = table["unit price"] * table["floor"]
    table.to_csv(tmp_path / "t.csv", index=False, sep=";")
    assert found_in(tmp_path / "t.csv") == found_in(table) == ["total = floor*`unit price`"]


def test_names_and_cells_stay_text():
    table = columns(6).rename(columns={"x": "<script>", "y": "=1+1 -/"})
    table["kind"] = ['say "hi" \x1b[2J', "<b>"] * 100
    table["t"] = np.where(table.kind == "<b>", table["<script>"] + table["=1+1 -/"], 7 * table.z)
    found = lakatos.discover(table, target="t", budget=600, candidates=5000, ledger=None)
    assert "`<script>`(r) + `=1+1 -/`(r)" in str(found) and "hi" in str(found) and "\x1b" not in str(found)
    assert "<script>" not in found._repr_html_() and '"<b>' not in found._repr_html_()
