import pandas as pd
import pytest

import lakatos


@pytest.fixture(scope="module")
def repaired():
    with lakatos.Session(ledger=None, jobs=1) as session:
        yield lambda text, timeout=0.3, **options: lakatos.check(
            f"s: {text}", repair=True, timeout=timeout, session=session, **options
        )[1:]


def test_a_statement_that_fails_at_only_six_small_pairs(repaired):
    claim = "4*(primepi(a) + primepi(b)) + primepi(a + b) <= 4*primepi(a*b)"
    listed, guarded, loosened = repaired(f"forall a, b in Nat: a >= 2 and b >= 2 -> {claim}")
    assert listed.extra["remark"].endswith("(a, b) = (2, 2), (2, 3), (2, 5), (3, 2), (3, 3), (5, 2)")
    assert guarded.statement.endswith(f"a*b >= 12 -> {claim}")
    assert loosened.statement.endswith(f"{claim} + 4")
    assert {record.extra["repairs"] for record in (listed, guarded, loosened)} == {"s"}


@pytest.mark.parametrize(
    ("false", "mended"),
    [
        ("forall n in Nat: 2^n > n^2", "n >= 5 -> 2^n > n^2"),
        ("forall n in Nat: n^2 % 8 = 1", "n % 2 != 0 -> n^2 % 8 = 1"),
        ("forall x in Real: x^2 >= x", "x <= 0 or x >= 1 -> x^2 >= x"),
        ("forall x in Real: x^2 >= x", "x^2 >= x - 1/4"),
        ("forall n in Nat: isprime(2^(2^n) + 1)", "n <= 4 -> isprime(2^2^n + 1)"),
        (
            "forall n in Nat: exists p in 2..n: isprime(p) and isprime(n - p)",
            "n % 2 = 0 -> (exists p in 2..n: isprime(p) and isprime(n - p))",
        ),
        ("forall x in Real: x^2 > 0", "x^2 >= 0"),
        ("forall a, b, c in Real: a > 0 and b > 0 and c > 0 -> a/(b + c) + b/(c + a) + c/(a + b) >= 2", ">= 3/2"),
        (
            "forall G in Graph: independence_number(G) + matching_number(G) = order(G)",
            "bipartite(G) -> independence_number(G) + matching_number(G) = order(G)",
        ),
    ],
)
def test_the_weakest_hypothesis_or_constant(repaired, false, mended):
    offers = repaired(false)
    assert any(record.statement.endswith(mended) for record in offers)
    assert all(record.status != "falsified" for record in offers)


def test_no_repair_is_offered_twice(repaired):
    offers = [record.statement for record in repaired("forall n in Nat: 2^n >= n^2")]
    assert offers and len(offers) == len(set(offers))


def test_a_bound_that_no_constant_saves_gets_none(repaired):
    assert not [record for record in repaired("forall n in Nat: n^2 <= 100*n") if "loosened" in record.extra["remark"]]


def test_a_row_of_a_table(repaired):
    table = pd.DataFrame({"x": range(1, 41), "y": [2 * x + 3 * (x % 2) for x in range(1, 41)]})
    offers = repaired("forall r in Row: y(r) <= 2*x(r)", table=table)
    assert "forall r in Row: y(r) <= 2*x(r) + 3" in [record.statement for record in offers]


def test_a_proved_statement_is_tried_without_each_hypothesis(repaired):
    tried = repaired("forall a, b in Real: a > 0 and b > 0 and a < b -> a^2 < b^2", timeout=30)
    assert [record.status for record in tried] == ["falsified", "proved", "falsified"]
    assert tried[0].witness == {"a": "-1", "b": "1"}
    assert tried[1].extra["remark"] == "a generalisation: the hypothesis b > 0 is not needed"


def test_what_has_no_variable_has_no_repair(repaired):
    assert repaired("1 > 2") == []
