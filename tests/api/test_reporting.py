import base64
import gzip
import html
import json
import random
import re
import shlex
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import BINDERS, random_number, run, statement

import lakatos
from lakatos.display.graph_drawing import graph_svg
from lakatos.domains.graphs.enumeration import first_graphs
from lakatos.kernel.evidence import EXACT, LEAN, Claim, Evidence
from lakatos.ledger.entries import Entry
from lakatos.ledger.store import Ledger

EXAMPLES = Path(__file__).parents[2] / "examples"
NASTY = "<script>$x$</script>"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def entered(*items):
    """Each item is a statement's text, and then its evidence."""
    with Ledger() as ledger:
        ledger.add((Entry.of(statement(text)), evidence) for text, *evidence in items)


def false_at(*witness, stage="numeric"):
    return Evidence(Claim.FALSE, stage, EXACT, witness)


def cards(**options):
    lakatos.report("page.html", **options)
    bundles = re.findall(r'class="bundle">(.*?)<', Path("page.html").read_text())
    return [card for bundle in bundles for _, card in json.loads(gzip.decompress(base64.b64decode(bundle)))]


def command(card):
    return shlex.split(html.unescape(re.search(r'class="command">(.*?)</pre>', card, re.S)[1]))


def test_the_command_chooses_statements_and_reports_a_conflict(tmp_path):
    entered(
        ("a: forall n in Nat: n > 0", false_at("0")),
        ("b: forall n in Nat: n > 1", false_at("0"), Evidence(Claim.TRUE, "z3", "z3")),
        ("c: forall n in Nat: n >= 0",),
    )
    chosen = run("report", "new/page.html", "a", "c", "--status", "OPEN", "--json", folder=tmp_path)
    assert (chosen.returncode, json.loads(chosen.stdout)) == (0, {"path": "new/page.html", "count": 1, "notes": []})
    whole = run("report", "new/page.html", folder=tmp_path)
    assert (whole.returncode, whole.stdout) == (2, "")
    assert "Wrote 3 statements" in whole.stderr and "CONFLICT" in whole.stderr


@pytest.mark.parametrize(
    ("page", "options", "message"),
    [
        ("mine.html", {}, "not an earlier report"),
        ("lakatos.db", {}, "not an earlier report"),
        (".", {}, "is a folder"),
        ("page.html", {"ledger": "other.db"}, "there is no ledger"),
        ("page.html", {"names": "b"}, "no statement named"),
        ("page.html", {"status": "true"}, "there is no status"),
    ],
)
def test_bad_requests_change_nothing(tmp_path, page, options, message):
    entered(("a: forall n in Nat: n >= 0",))
    Path("mine.html").write_text("<!doctype html>\n<p>Mine")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(lakatos.LakatosError, match=message):
        lakatos.report(page, **options)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_an_empty_ledger_gives_a_page():
    entered()
    assert cards() == []


def test_any_inequality_is_plotted_inside_its_frame_or_says_why_not():
    rng = random.Random(0)
    texts = [f"{BINDERS} {random_number(rng, 2)} <= {random_number(rng, 2)} + n" for _ in range(60)]
    texts += [f"forall x in Real: {claim}" for claim in ("x/10^300 < 10^90", "x - x <= 0", "exp(exp(x)) > 1/x")]
    entered(*((text,) for text in texts))
    found = cards()
    plots = [re.search("<svg.*</svg>", card)[0] for card in found if "No plot" not in card]
    assert len(plots) > len(found) / 2
    for plot in plots:
        dots = " ".join(path.get("d") for path in ElementTree.fromstring(plot) if "dots" in path.get("class", ""))
        places = [tuple(map(int, place)) for place in re.findall(r"M(\S+) (\S+?)h0", dots)]
        assert places and all(52 <= x <= 424 and 10 <= y <= 228 for x, y in places)
        assert "broken" not in plot, "floats marked an open statement false"


def test_a_plot_meets_the_hypotheses():
    entered(("forall a, b, c in Real: a > 0 and b > 0 and c > 0 and a + b + c = 1 -> a*b*c <= 1/27",))
    assert int(re.search(r"in (\d+) cases; equal in 1\.", cards()[0])[1]) > 20


def test_a_table_is_plotted_only_as_it_was():
    Path("t.csv").write_text("a,b\n1,2\n3,3\n")
    lakatos.check("forall r in Row: a(r) <= b(r)", table="t.csv", timeout=0.01, jobs=1)
    Path("t.csv").rename("moved.csv")
    Path("t.csv").write_text("a,b\n1,2\n")
    assert "The report may need t.csv" in cards()[0]
    assert "in 2 cases; equal in 1" in cards(table="moved.csv")[0]


def test_a_hunted_counterexample_is_replayed_without_luck():
    entered(
        ("forall G in Graph: chromatic_number(G) <= clique_number(G)", false_at("DqK", stage="hunt")),
        ("def f(x) = x^2\nforall x in Real: x > 0 -> f(x) != 2", false_at("sqrt(2)", stage="z3")),
    )
    for card, value in zip(cards(), ('graph6("DqK")', "sqrt(2)")):
        source = command(card)[3]
        assert value in source and "forall" not in source
        assert lakatos.check(source, ledger=None, jobs=1, timeout=60).status == "falsified"


def test_a_certified_statement_shows_its_lean():
    certificate = {"theorem": "(n : Nat) : n < n + 1", "proof": "by omega"}
    entered(("forall n in Nat: n < n + 1", Evidence(Claim.TRUE, LEAN, LEAN, certificate=certificate)))
    [card] = cards()
    assert "example (n : Nat) : n &lt; n + 1 := by omega" in card and "--certify" in command(card)


def test_no_two_vertices_of_a_small_graph_overlap():
    for graph in first_graphs(208):
        picture = ElementTree.fromstring(graph_svg(graph.graph6()))
        places = [complex(int(dot.get("cx")), int(dot.get("cy"))) for dot in picture.iter("circle")]
        assert (len(places), picture.find("path").get("d").count("L")) == (graph.order, len(graph.edges))
        assert all(abs(one - other) > 20 for one, other in combinations(places, 2)), graph


def test_the_funnel_counts_what_a_discovery_set_aside():
    found = lakatos.discover(EXAMPLES / "planets.csv", candidates=200, budget=60, jobs=1)
    lakatos.report("page.html")
    counts = re.findall(r"Generated</th><td>([\d,]+)", Path("page.html").read_text())
    assert found.generated > len(lakatos.status()) and counts[1] == f"{found.generated:,}"
    assert counts[0] == f"{sum(found.dropped.values()) + len(lakatos.status()):,}"
    assert counts[1] in found._repr_html_() and found._repr_html_().count('class="formula"') == len(found)


def test_results_render_in_a_notebook():
    records = lakatos.check(
        [f"`{NASTY}`: forall G in Graph: size(G) < 3", "other: forall n in Nat: n^2 < 5"], jobs=1, timeout=60
    )
    rendered = {
        "record": records[0],
        "list": records,
        "status": lakatos.status(),
        "show": lakatos.show(NASTY),
        "audit": lakatos.audit(jobs=1),
    }
    rendered = {kind: value._repr_html_() for kind, value in rendered.items()}
    for kind, markup in rendered.items():
        assert html.escape(NASTY) in markup and "<script" not in markup and "falsified</" in markup, kind
        assert ("<math>" in markup, '<svg class="graph"' in markup) == (kind != "audit", kind in ("record", "show"))
    assert "size(G) = 3" in rendered["show"] and 'class="chart"' in rendered["show"]
