import json
import re
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from support import COMMAND, run

import lakatos
from lakatos.api import searching
from lakatos.arithmetic.limits import Undecided
from lakatos.domains.loading import load_world
from lakatos.kernel.certificates import check_certificate
from lakatos.kernel.context import Rejected
from lakatos.kernel.obligations import obligation
from lakatos.language.reader import read_statement
from lakatos.ledger.records import statement_in
from lakatos.ledger.store import Ledger

EXAMPLE = Path(__file__).parents[2] / "examples" / "no_three_in_line.py"
SUBSETS = "from lakatos.plugin import subsets\ndef objects(size): return subsets(range(size))\n"


@pytest.fixture(scope="module")
def session():
    with lakatos.Session(ledger=None, jobs=1) as opened:
        yield opened


def own(tmp_path, session, program, size=6, **options):
    (tmp_path / "mine.py").write_text(program)
    return lakatos.search(tmp_path / "mine.py", size, session=session, **{"budget": 200, "method": "local"} | options)


def test_the_command_proves_draws_and_cleans_up(tmp_path):
    result = run("search", "No_Square", "--size", 20, "--target", 46, "--budget", 200, "--json", folder=tmp_path)
    found = json.loads(result.stdout)
    graph = nx.from_graph6_bytes(found["object"].encode())
    assert (found["problem"], found["size"], found["score"], graph.number_of_edges()) == ("no-square", 20, 46, 46)
    assert all(len(cycle) == 3 for cycle in nx.simple_cycles(graph, 4))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lakatos.db", "no_square_20_46.svg"]
    assert len(ElementTree.parse(tmp_path / found["picture"]).findall(".//{*}line")) == 46
    with Ledger(tmp_path / "lakatos.db") as ledger:
        entry = ledger.named("no_square_20_46")
        statement, (evidence,) = statement_in(ledger, entry), ledger.evidence([entry.key])[entry.key]
    check_certificate(statement, obligation(statement, evidence.claim), evidence.certificate, {})
    step = evidence.certificate["steps"][0]
    step["values"] = [f'graph6("{nx.to_graph6_bytes(nx.gnm_random_graph(20, 46, 0), header=False).decode().strip()}")']
    with pytest.raises(Rejected):
        check_certificate(statement, obligation(statement, evidence.claim), evidence.certificate, {})


def test_a_seed_reproduces_on_two_workers():
    def found(seed):
        result = lakatos.search("no-square", 38, target=116, budget=200, ledger=None, jobs=2, seed=seed)
        return result.object, result.effort

    assert found(1) == found(1) != found(2)


def test_a_killed_run_resumes(tmp_path):
    arguments = ["search", "no-sphere", "--size", "4", "--jobs", "1", "--method", "local", "--json", "--budget"]
    with subprocess.Popen([*COMMAND, *arguments, "500"], cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        while not (saved := list(tmp_path.glob("*.checkpoint/*.json"))) and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    score = json.loads(saved[0].read_text())["state"]["best"][0]
    result = run(*arguments, "0.001", folder=tmp_path)
    assert "Resuming" in result.stderr and json.loads(result.stdout)["score"] == score
    assert not saved[0].parent.exists()


def test_a_named_checkpoint_stays_and_damage_is_noticed(tmp_path, session):
    def again(size=6):
        return lakatos.search("no-isosceles", size, target=9, budget=200, checkpoint=tmp_path, session=session)

    assert again().object == again().object
    with pytest.raises(lakatos.InputError, match="another problem"):
        again(7)
    (state,) = tmp_path.iterdir()
    text = state.read_text()
    for damaged in ["{", "[]", text.replace('"best": [9', '"best": [10')]:
        state.write_text(damaged)
        with pytest.raises(lakatos.InputError, match="damaged"):
            again()


def test_a_users_picture_is_never_overwritten(tmp_path):
    (mine := tmp_path / "no_square_5_6.svg").write_text("<svg/>")
    with pytest.raises(lakatos.InputError, match="would be overwritten"):
        lakatos.search("no-square", 5, out=mine, ledger=None)
    found = lakatos.search("no-square", 5, target=6, budget=200, jobs=1, ledger=tmp_path / "l.db")
    assert mine.read_text() == "<svg/>" and found.picture.read_text() == found.svg


@pytest.mark.parametrize(
    ("problem", "size", "options", "message"),
    [
        ("no-squares", 5, {}, "did you mean 'no-square'"),
        ("no-sphere", 1000, {}, "from 2 to 20"),
        ("no-square", 2.5, {}, "whole number"),
        ("no-square", 5, {"method": "tabu"}, "auto, local, patternboost"),
        ("no-square", 5, {"budget": float("nan")}, "positive number"),
        ("no-square", 5, {"checkpoint": EXAMPLE}, "a checkpoint is a folder"),
        ("absent.py", 5, {}, "No such file"),
    ],
)
def test_bad_requests(problem, size, options, message):
    with pytest.raises(lakatos.LakatosError, match=message):
        lakatos.search(problem, size, ledger=None, **options)


def test_without_torch_the_default_is_local_search(monkeypatch, session):
    monkeypatch.setattr("lakatos.learning.extra.find_spec", lambda _: None)
    assert searching.search("no-square", 7, target=9, budget=200, session=session).method == "local"
    with pytest.raises(lakatos.LakatosError, match=re.escape("lakatos[neural]")):
        searching.search("no-square", 7, method="patternboost", session=session)


def test_patternboost_trains_samples_repairs_and_selects(tmp_path, session):
    # The score rises once the worker has sampled, so only a repaired sample can reach the target.
    program = SUBSETS + (
        "import sys\ndef score(chosen, size): return len(chosen) + 100*('lakatos.learning.sampling' in sys.modules)\n"
    )
    found = own(tmp_path, session, program, 4, method="patternboost", target=100)
    assert found.temperature >= 0.6 and found.found_by == "a repaired sample of the model" and found.score == 104


def test_the_example_problem_replays_with_its_file_only(session):
    found = lakatos.search(EXAMPLE, 8, target=16, budget=200, session=session)
    assert (found.score, len(found.object), found.record.status) == (16, 16, "proved")
    entry = found.record.entry
    for evidence in found.record.verdict.basis:
        statement = read_statement(entry.source_text, load_world(plugins=[EXAMPLE]))
        check_certificate(statement, obligation(statement, evidence.claim), evidence.certificate, {})
        statement = statement_in(session.ledger, entry)
        with pytest.raises((Rejected, Undecided)):
            check_certificate(statement, obligation(statement, evidence.claim), evidence.certificate, {})


def test_graphs_and_sequences_and_a_users_local_search(tmp_path, session):
    mantel = """from lakatos.plugin import graphs
objects = graphs
def valid(G, size): return not any(G.rows[u] & G.rows[v] for u, v in G.edges)
def score(G, size): return len(G.edges)/4
"""
    found = own(tmp_path, session, mantel, 9, target=5)
    assert found.score == 5 and nx.is_bipartite(nx.from_graph6_bytes(found.object.encode()))
    queens = """from lakatos.plugin import sequences
def objects(size): return sequences(size, range(size))
def valid(rows, size): return len(set(rows)) == size
def score(rows, size): return -sum(abs(a - b) == i - j for i, a in enumerate(rows) for j, b in enumerate(rows[:i]))
def improve(rows, size, rng): return rows if valid(rows, size) else rng.sample(range(size), size)
"""
    rows = own(tmp_path, session, queens, 20, target=0).object
    assert [len({row + slope * i for i, row in enumerate(rows)}) for slope in (-1, 0, 1)] == [20] * 3


@pytest.mark.parametrize(
    ("fault", "report"),
    [
        ("return float('nan')", "not a finite number"),
        ("return float('inf')", "not a finite number"),
        ("return 'many'", "not a finite number"),
        ("return 1/0", "ZeroDivisionError at line 5"),
        ("raise SystemExit", "SystemExit"),
        ("while True: pass", "ran past the timeout"),
        ("return sum(range(10**14))", "hung or failed beyond recovery"),
    ],
)
def test_a_faulty_score_is_reported_and_never_wins(tmp_path, session, fault, report):
    program = (
        f"{SUBSETS}def score(chosen, size):\n    if len(chosen) == size:\n        {fault}\n    return len(chosen)\n"
    )
    found = own(tmp_path, session, program, 3, target=2, timeout=0.5)
    assert found.score == 2 and any(report in each for each in found.faults)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("def objects(:", r"mine.py:1:\d+: this is not Python"),
        ("x = 1", r"objects\(size\) and score"),
        ("objects = score = range", "must return graphs"),
        (SUBSETS.replace("range(size)", "[0.5]") + "score = max", "mine.py:2: .* integer"),
        (SUBSETS.replace("range(size)", "range(10**12)") + "score = max", "50,000 elements"),
        (SUBSETS.replace("range(size)", "range(size), [abs, lambda x: 0]") + "score = max", "symmetry 2"),
        (SUBSETS + "def score(chosen, size): return None", "no valid object(.|\n)*gave None"),
    ],
)
def test_a_faulty_file_gets_a_message(tmp_path, session, program, message):
    with pytest.raises(lakatos.LakatosError, match=message):
        own(tmp_path, session, program)
