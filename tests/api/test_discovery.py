"""The work is set by `candidates` and the budget is ample, so a slow machine finds the same statements."""

import itertools
import math
import random
from functools import cache
from importlib.metadata import EntryPoint
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import lakatos
from lakatos.arithmetic.polynomials import Ring
from lakatos.domains.graphs.graph import Graph
from lakatos.domains.registry import builtin_world
from lakatos.generators import catalogue
from lakatos.generators.space import Candidate, Generator
from lakatos.kernel.evaluation import truth
from lakatos.kernel.obligations import refutes
from lakatos.language import operators as ops
from lakatos.language.normal_form import normal_form
from lakatos.language.reader import read_statement
from lakatos.ledger.records import all_records, statement_in
from lakatos.ledger.store import Ledger

EXAMPLES = Path(__file__).parents[2] / "examples"
HARDY_LITTLEWOOD = "forall a, b in Nat: a >= 2 and b >= 2 -> primepi(a + b) <= primepi(a) + primepi(b)"


def discover(subject, **options):
    return lakatos.discover(subject, **{"budget": 600, "timeout": 0.05, "ledger": None, "jobs": 1, **options})


def goal_of(text):
    return read_statement(text, builtin_world()).goal


def keys(statements):
    return [normal_form(goal_of(getattr(item, "statement", item))).key for item in statements]


def counterexamples(found, points_for):
    goals = [goal_of(record.statement) for record in found]
    cases = ((goal, point) for goal in goals for point in points_for(len(goal.variables)))
    return [(str(goal), point) for goal, point in cases if truth(goal.body, dict(zip(goal.variables, point))) is False]


@cache
def primes(seed):
    return discover("primes", candidates=4000, seed=seed)


def test_primes_gives_distinct_inequalities_that_the_kernel_cannot_fault():
    found, rng = primes(1), random.Random(0)
    assert len(set(keys(found))) == len(found) >= 10
    assert all("primepi" in record.statement for record in found)

    def points(length):
        small = itertools.combinations_with_replacement(range(2, {1: 300, 2: 20, 3: 9}[length]), length)
        return [*small, *([rng.randint(2, 300) for _ in range(length)] for _ in range(100))]

    assert counterexamples(found, points) == []


def test_an_instance_of_a_survivor_and_plain_monotonicity_are_not_shown():
    shown = keys(primes(1))
    assert keys([HARDY_LITTLEWOOD])[0] in shown
    consequences = ["primepi(2*n) <= 2*primepi(n)", "primepi(n) <= primepi(n + sqrt(n))", "primepi(n) <= primepi(2*n)"]
    assert not set(shown) & set(keys(f"forall n in Nat: n >= 2 -> {text}" for text in consequences))
    twice = "a >= 2 and b >= 2 and c >= 2 -> primepi(a + b + c) <= primepi(a) + primepi(b) + primepi(c)"
    assert keys([f"forall a, b, c in Nat: {twice}"])[0] not in shown
    assert not any("sqrt(n)^2" in record.statement for record in primes(1))


def test_the_seed_and_the_count_fix_the_statements_whatever_the_budget():
    again = discover("primes", candidates=4000, seed=1, budget=900)
    assert sorted(keys(again)) == sorted(keys(primes(1)))


def test_the_funnel_adds_up_and_the_ledger_has_a_witness_for_each_falsified_candidate(tmp_path):
    found = discover("primes", candidates=1800, degree=2, top=4, ledger=tmp_path / "l.db")
    assert len(found) == 4
    assert found.generated == found.tally.count() + sum(found.dropped.values()) == pytest.approx(1800, abs=10)
    with Ledger(tmp_path / "l.db") as ledger:
        false = [record for record in all_records(ledger) if record.status == "falsified"]
        assert len(false) > 10
        assert all(refutes(statement_in(ledger, record.entry), record.witness) is not None for record in false)
    assert "1,800 candidates generated" in str(found)
    assert [record.extra["rank"] for record in found] == [1, 2, 3, 4]
    assert all(record.extra["tight"] for record in found)


def test_near_keeps_to_the_terms_of_the_formula():
    found = discover("primes", near="primepi(a + b) <= 2*primepi(a) + 2*primepi(b)", candidates=1500, top=5)
    assert keys([HARDY_LITTLEWOOD])[0] in keys(found)
    assert all(record.statement.startswith("forall a, b in Nat: a >= 2 and b >= 2 ->") for record in found)


def test_one_polynomial_inequality_is_not_shown_in_several_spellings():
    found = discover("reals", near="a^2 + b^2 + c^2 >= a*b + b*c + c*a", candidates=2000)
    conclusions = [goal_of(record.statement).conclusion for record in found]
    ring = Ring(conclusions)
    slacks = [ring.polynomial(ops.SUB(*conclusion.parts)) for conclusion in conclusions]
    assert len({str(slack / slack.leading_coefficient()) for slack in slacks}) == len(found) > 2


def test_reals_has_the_classical_inequalities():
    found = discover("reals", candidates=4000)
    classical = [
        "forall a, b, c in Real: a*b + a*c + b*c <= a^2 + b^2 + c^2",
        "forall a, b, c in Real: a >= 0 and b >= 0 and c >= 0 -> 3*a*b*c <= a^3 + b^3 + c^3",
    ]
    assert set(keys(classical)) <= set(keys(found))
    assert counterexamples(found, lambda length: itertools.product([-2, 0, 1, 3, 10], repeat=length)) == []


def test_integers_with_a_target():
    found = discover("integers", target="totient", using=["divisor_sigma", "primenu"], candidates=3000, top=8)
    assert len(found) >= 4
    assert all("totient" in record.statement and "divisor_count" not in record.statement for record in found)
    hard = [2, 3, 4, 6, 30, 97, 1024, 5040, 720720, math.prod([2, 3, 5, 7, 11, 13, 17, 19])]
    assert counterexamples(found, lambda length: itertools.product(hard, repeat=length)) == []


def test_graphs_finds_the_two_classical_bounds_without_citing_them():
    using = "order,matching_number,residue,bipartite"
    found = discover("graphs", target="independence_number", using=using, candidates=8000, facts=False, timeout=0.2)
    wanted = [
        "forall G in Graph: residue(G) <= independence_number(G)",
        "forall G in Graph: independence_number(G) <= order(G) - matching_number(G)",
        "forall G in Graph: bipartite(G) -> independence_number(G) + matching_number(G) = order(G)",
    ]
    assert set(keys(wanted)) <= set(keys(found))
    assert not any(record.cites for record in found)
    fresh = [nx.gnp_random_graph(8 + seed % 7, 0.15 + seed % 6 / 8, seed) for seed in range(60)]
    assert counterexamples(found, lambda _: [[Graph.from_edges(len(g), g.edges)] for g in fresh]) == []


def test_what_is_cited_goes_below_what_is_new(tmp_path):
    known = "forall G in Graph: independence_number(G) >= residue(G)"
    assert lakatos.check(known, timeout=60, ledger=tmp_path / "l.db", jobs=1).cites
    options = {"target": "independence_number", "using": "residue,claw_free", "facts": False}
    found = discover("graphs", candidates=3000, ledger=tmp_path / "l.db", **options)
    assert found[0].status == "open"
    assert (found[-1].statement, found[-1].status) == (known, "proved")


def test_groups():
    found = discover("groups", candidates=2000, top=4)
    assert len(found) >= 3
    assert all("cayley_diameter(H)" in record.statement for record in found)


def test_the_domain_of_a_plug_in():
    using = "trace,dimension"
    found = discover(EXAMPLES / "hermitian.py", target="largest_eigenvalue", using=using, candidates=2000, top=3)
    assert "forall A in Hermitian: largest_eigenvalue(A) >= trace(A)/dimension(A)" in [r.statement for r in found]


def _guesses(brief):
    (n,) = brief.space.variables
    count = brief.space.targets[0]
    for divisor in (1, 2, 3):
        bound = ops.DIV(ops.ADD(n, ops.ONE), ops.number(divisor))
        yield Candidate(brief.space.hypotheses, ops.compare(count, "<=", bound))
    yield Candidate(brief.space.hypotheses, ops.compare(brief.space.targets[1], "<=", ops.MUL(ops.number(2), count)))


GUESSER = Generator("guesser", _guesses)


def test_a_generator_from_an_entry_point_is_tested_like_any_other(monkeypatch):
    monkeypatch.setattr(EntryPoint, "load", lambda _: GUESSER)
    monkeypatch.setattr(catalogue, "entry_points", lambda group: [EntryPoint("guesser", "a:b", group)])
    catalogue._added.cache_clear()
    try:
        found = discover("primes", degree=1, generator="guesser")
    finally:
        catalogue._added.cache_clear()
    assert [record.statement for record in found] == ["forall n in Nat: n >= 2 -> primepi(2*n) <= 2*primepi(n)"]
    assert found.tally.count(lakatos.Status.FALSIFIED) == 1


@pytest.mark.parametrize(
    ("subject", "options", "message"),
    [
        ("prims", {}, "did you mean 'primes'"),
        ("missing.csv", {}, "neither a file nor a subject"),
        ("graphs", {"using": "ordr"}, "did you mean 'order'"),
        ("graphs", {"target": "laplacian_eigenvalue"}, "takes more arguments"),
        ("integers", {"target": "gcd"}, "not a function from one integer"),
        ("primes", {"target": "a"}, "do not apply to primes"),
        ("primes", {"generator": "bound"}, "did you mean 'bounds'"),
        ("primes", {"generator": "identities"}, "nothing to work on"),
        ("primes", {"near": "primepi(a +"}, "--near:1:12: expected a term"),
        ("primes", {"near": "isprime(n)"}, "needs an inequality"),
        ("primes", {"near": "forall n in Nat: n < 0 -> n < 2"}, "no point was found"),
        ("primes", {"budget": 0}, "positive number"),
        ("primes", {"budget": np.nan}, "positive number"),
        ("primes", {"degree": 7}, "from 1 to 6"),
        ("primes", {"top": 0}, "at least 1"),
        ("graphs", {"target": "order", "using": "order"}, "add another to --using"),
        (EXAMPLES / "tour.conj", {}, "`lakatos check` takes"),
        ("reals", {"near": "x < 1"}, r"variables \(a, b, c\) or bind it"),
        ("primes", {"rounds": 2}, "go with --generator neural"),
        (EXAMPLES / "groups.p", {"target": "mult"}, "a theory takes no --target"),
        (EXAMPLES / "groups.p", {"generator": "bounds"}, "no generator but"),
    ],
)
def test_bad_requests_name_their_cause(subject, options, message):
    with pytest.raises(lakatos.LakatosError, match=message):
        discover(subject, **options)
