import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from support import run

import lakatos
from lakatos.api.probing import kept_probes
from lakatos.ledger.store import Ledger

SMALL = {"budget": 600, "examples": 20_000, "models": "bayes", "primes": "first 25"}


@pytest.fixture(scope="module")
def probe():
    with lakatos.Session(None, jobs=1) as session:

        def probe(target, seed=0, **options):
            session.seed = seed
            return lakatos.probe(target, session=session, **SMALL | options)

        yield probe


@pytest.fixture
def unchecked(monkeypatch):
    """Conjectures that stay open would take all of their time."""
    monkeypatch.setattr("lakatos.api.probing._SECONDS_FOR_A_CONJECTURE", 0.05)


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.integers(-50, 50, 2000), "noise": rng.normal(size=2000).round(4)})
    data["colour"], data["k"] = rng.choice(["red", "green", 'say "hi"'], 2000), rng.integers(10**9, size=2000)
    data["size class"] = np.where((data.x >= 20) & (data.colour != "red"), "big", "small")
    data["coin"], data["flag"] = rng.integers(2, size=2000), data.k % 7 == 3
    data.loc[::17, "noise"] = np.nan
    return data


def test_squarefreeness_is_explained_by_parity_and_then_by_three(probe, unchecked):
    found = probe("mobius(n)^2", examples=100_000)
    assert found.verdict == "pattern"
    assert found.accuracy == pytest.approx(0.7026, abs=0.01) and found.majority == pytest.approx(0.6079, abs=0.01)
    assert [(rule.when, rule.is_exact) for rule in found.rule_details] == [("n % 2 = 0", False), (None, False)]
    assert all("a tendency" in rule for rule in found.rules)
    assert next(model for model in found.models if model.name == found.model).ablations[0].input == "the prime 2"
    assert found.refit.accuracy == pytest.approx(0.6372, abs=0.01) and found.refit.rules[0].startswith("if n % 3 = 0:")
    assert np.trace(found.confusion) == round(found.accuracy * found.sizes["test"])
    assert found.conjectures[0].statement == "forall n in Nat: n >= 1 and n % 4 = 0 -> mobius(n)^2 = 0"


def test_digits_reveal_n_modulo_4_and_25(probe, unchecked):
    found = probe("mobius(n)", encoding="digits", examples=60_000)
    assert found.rule_accuracy == pytest.approx(0.584, abs=0.015)
    assert set(found.depends_on[:2]) == {"n % 4", "n % 25"}


def test_the_parity_of_small_prime_factors_beats_a_coin_on_squarefree_numbers(probe):
    found = probe("mobius(n)", where="mobius(n) != 0", primes="first 100", examples=60_000)
    assert (found.verdict, found.rule_accuracy) == ("pattern", pytest.approx(0.54, abs=0.015))
    assert found.rule_details[0].when.startswith("sum(1 for p in 2..541")


def test_the_chinese_remainder_probes_give_chance(probe):
    for found in (probe("n % 7", without=7, models="bayes,trees"), probe("10^6 <= n <= 2*10^6", max="3e6")):
        assert (found.verdict, found.rules, found.conjectures) == ("nothing beyond chance", [], [])
        assert found.rule_accuracy == found.majority


def test_shuffled_labels_give_nothing_on_twenty_seeds(probe):
    found = [probe("mobius(n)", seed, shuffle=True, examples=4000, models="bayes,trees") for seed in range(20)]
    assert {(one.verdict, len(one.rules), len(one.conjectures)) for one in found} == {("nothing beyond chance", 0, 0)}
    assert len({one.majority for one in found}) > 10


def test_a_rule_that_only_the_sample_obeys_is_falsified(probe):
    constant = probe("10^6 <= n <= 2*10^6")
    assert (constant.verdict, constant.conjectures[0].status) == ("constant", "falsified")
    rare = probe("isprime(n)", primes="2,3")
    assert (rare.verdict, rare.conjectures[0].witness) == ("dependence only", {"n": "2"})
    assert "odds depend on n % 2" in str(rare)


def test_a_column_of_a_table(probe, frame):
    found = probe("Size Class", table=frame, examples=None, models="trees")
    assert (found.accuracy, set(found.classes)) == (1, {'"big"', '"small"'})
    assert sorted(found.rule_details[0].when.split(" and ")) == ['colour(r) != "red"', "x(r) >= 20"]
    assert [record.status for record in found.conjectures] == ["open"]
    encoded = probe("flag", table=frame, using="k", encoding="residues", where="x(r) > 0")
    assert (encoded.rule_details[0].when, sum(encoded.sizes.values())) == ("k(r) % 7 = 3", (frame.x > 0).sum())


def test_a_b_file_is_probed_as_far_as_it_goes(probe, unchecked, tmp_path):
    (tmp_path / "b000217.txt").write_text("".join(f"{n} {n * (n + 1) // 2}\n" for n in range(900)))
    found = probe("a(n) % 3 = 0", table=tmp_path / "b000217.txt", primes="2..7")
    assert (found.question["population"], found.accuracy, found.depends_on) == ("n from 1 to 899", 1, ["n % 3"])


def test_names_and_cells_stay_text(probe):
    cells = ["<script>", "=1+1", "-/ \x1b[2J"]
    table = pd.DataFrame({"<b>": cells * 50, "it's": ['a "b"', "c", "c"] * 50})
    found = probe("it's", table=table, examples=None)
    assert found.accuracy == 1 and "<script>" in str(found) and "\x1b" not in str(found)
    assert "<script>" not in found._repr_html_() and "<b>`" not in found._repr_html_()
    assert json.loads(found.to_json())["rules"] == found.rules


def test_a_budget_that_cuts_the_training_short_is_mentioned(probe, frame):
    assert "had time for only" in str(probe("coin", table=frame, budget=1e-9))
    assert "had time for only" not in str(probe("coin", table=frame))


def test_copied_rows_are_no_pattern(probe, frame):
    copies = pd.concat([frame[:300]] * 3)
    assert probe("coin", table=copies, models="trees").verdict == "nothing beyond chance"


def test_a_plug_in_gives_the_labels(probe, tmp_path):
    path = tmp_path / "last.py"
    path.write_text("from lakatos.plugin import function\n\n@function\ndef last(n: int) -> int:\n    return n % 2\n")
    found = probe("last(n)", plugins=[path], max=3000, primes="2..7")
    assert (found.accuracy, found.depends_on) == (1, ["n % 2"])


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("mobius(x)", {}, "<target>:1:8: unknown name 'x'; the variable is n"),
        ("7", {}, "depends on n"),
        ("mobius(n)", {"where": "n + 1"}, "--where needs a formula"),
        ("mobius(n)", {"where": "n > 10^14"}, "raise --max"),
        ("mobius(n)", {"max": "1e19"}, r"up to 10\^18"),
        ("mobius(n)", {"max": 12}, "only 12 examples"),
        ("mobius(n)", {"encoding": "residue"}, "did you mean 'residues'"),
        ("mobius(n)", {"primes": "2", "without": 2}, "no prime is left"),
        ("mobius(n)", {"primes": "2..9999"}, "limit is 1,000 inputs"),
        ("mobius(n)", {"models": "forest"}, "not a model"),
        ("mobius(n)", {"examples": 10**9}, "number of examples"),
        ("noise", {"table": True}, "try a comparison"),
        ("colur", {"table": True}, "did you mean 'colour'"),
        ("coin", {"table": True, "using": "colour", "encoding": "digits"}, "column of integers"),
    ],
)
def test_bad_requests_say_what_to_change(probe, frame, target, options, message):
    with pytest.raises(lakatos.LakatosError, match=message):
        probe(target, **options | ({"table": frame} if "table" in options else {}))


def test_the_command_proves_a_planted_rule_and_keeps_its_result(tmp_path):
    options = ["--examples", 3000, "--primes", "2..13", "--budget", 600, "--jobs", 1, "--json"]
    result = run("probe", "if n % 3 = 1 and n % 7 = 2 then 1 else 0", *options, folder=tmp_path)
    found = json.loads(result.stdout)
    assert [model["name"] for model in found["models"]] == ["majority", "rules", "bayes", "trees", "transformer"]
    assert found["accuracy"] == found["rule_accuracy"] == found["interval"][1] == 1 > found["majority"]
    assert found["models"][-1]["accuracy"] > 0.99
    assert [record["status"] for record in found["conjectures"]] == ["proved"]
    with Ledger(tmp_path / "lakatos.db") as ledger:
        assert kept_probes(ledger) == [found]


def test_without_torch_the_other_models_run():
    code = "import sys, lakatos; sys.modules['torch'] = None\n"
    code += "print(lakatos.probe('n % 2 = 0 and mobius(n) = 1', examples=2000, max=4000, shuffle=True, ledger=None))"
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "Ran without the transformer; pip install" in shown and "\ntrees" in shown
