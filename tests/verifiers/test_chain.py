import pytest
from support import statement

import lakatos
from lakatos.arithmetic.limits import within
from lakatos.kernel.obligations import refutes
from lakatos.verifiers import z3_stage
from lakatos.verifiers.numeric import search
from lakatos.verifiers.stage import Lemma, Problem
from lakatos.verifiers.two_valued import background, counterexample_to


@pytest.fixture(scope="module")
def session():
    with lakatos.Session(ledger=None, jobs=1) as opened:
        yield opened


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("forall m in Int: 3*(m/3) = m", "proved"),
        ("forall m in Int: m % (-5) <= 0", "proved"),
        ("forall k in Nat: (2*(k % 3)) % 8 = 2*(k % 3)", "proved"),
        ("forall y in Real: y/y = 1 or y = 0", "proved"),
        ("forall y in Real: y > 1 -> log(y)/log(y) = 1", "proved"),
        ("forall a in Int: exists b in Int: b < a", "proved"),
        ("forall a, b in Real: sin(a + b) = sin(a)*cos(b) + cos(a)*sin(b)", "proved"),
        ("forall a, b in Nat: primepi(a + b) >= primepi(a)", "proved"),
        ("exists k in Nat: k > 100 and isprime(k) and isprime(k + 2)", "proved"),
        ("forall k in Nat: exists p in Nat: p > k and isprime(p)", "proved"),
        ("not (exists a, b in Nat: a > 0 and a^2 = 2*b^2)", "proved"),
        ("forall k in Nat: max(j*(k - j) for j in 0..k) <= k^2/4", "proved"),
        ("forall y in Real: y^(-1) != 0", "conditional"),
        ("forall y in Real: sqrt(y)^2 = y", "conditional"),
        ("forall k in Int: 3*k = 5 -> k = 0", "vacuous"),
        ("forall a, b in Int: (a^2 + b^2) % 4 = 3 -> a > b", "vacuous"),
        ("forall y in Real: log(-y^2) = 1", "vacuous"),
        ("exists q in Rat: q^2 = 2 and q > 100", "falsified"),
    ],
)
def test_verdicts(session, text, status):
    assert lakatos.check(text, session=session, timeout=30).status == status


@pytest.mark.parametrize(
    ("text", "witness"),
    [
        ("forall a, b in Nat: a >= 2 and b >= 2 -> primepi(a*b) >= primepi(a)*primepi(b)", {"a": "5", "b": "7"}),
        ("forall k in Nat: k^3 < 10^60", {"k": str(10**20)}),
        ("forall y in Real: y > 0 -> (y^2 - 3)^2 > 0", {"y": "sqrt(3)"}),
        ("forall y in Real: y^5 - y != 1", {"y": "polyroot(1, 1, 0, 0, 0, -1, -1)"}),
        ("forall y in Real: (7*y - 2)^2 >= 1/10^40", {"y": "2/7"}),
        ("forall a, b in Nat: a + b = 987654 and a - b = 2 -> a < b", {"a": "493828", "b": "493826"}),
        ("forall k in Nat: k % 1000003 = 77 and k > 100 -> k % 2 = 1", {"k": "1000080"}),
        ("forall k in Nat: k + 1/10^30 > k and k != 9", {"k": "9"}),  # Floats suspect every point.
        ("forall k in 1..100: isprime(k^2 + k + 41)", {"k": "40"}),
        ("forall a in Nat: exists b in Nat: b < a", {"a": "0"}),
        ("forall y in Real: y/y = 1 and y != 0", {"y": "0"}),
        ("forall x, y in Nat: y > 0 -> x^2 != 109*y^2 + 1", {"x": "158070671986249", "y": "15140424455100"}),
        ("forall k in Nat: gcd(k^5 + 5, (k + 1)^5 + 5) = 1", {"k": "533360"}),
    ],
)
def test_witnesses_are_exact_and_small(session, text, witness):
    record = lakatos.check(text, session=session, timeout=30)
    assert (record.status, record.witness) == ("falsified", witness)


@pytest.mark.parametrize(
    "text",
    [
        "forall k in Nat: k >= 1 -> floor(sqrt(991*k^2 + 1))^2 != 991*k^2 + 1",
        "forall k in Nat: gcd(k, 30) = 1 -> divisor_sigma(k) < 2*k",
        "forall a, b, c, d in Nat: a > c and a > d and b > 0 -> a^4 + b^4 != c^4 + d^4",
        "forall a, b, c in Real: a > 0 and b > 0 and c > 0 and a^2 + b^2 + c^2 = 1 -> a + 2*b + 3*c + a*b*c < 3.85",
        "forall a, b in Real: (a - 17.123)^2 + 100*(b - a/7)^2 + sin(a*b)/1000 > 0",
        "forall a in Nat: a >= 2 -> primepi(a^2)^3 > primepi(a^3)^2/3",
    ],
)
def test_late_counterexamples(session, text):
    record = lakatos.check(text, session=session, timeout=60)
    assert record.status == "falsified"
    assert refutes(statement(text), record.witness) is not None


def test_a_witness_found_by_intervals_is_shrunk_to_where_it_can_be_computed(monkeypatch):
    monkeypatch.setattr(search, "_SHRINK_SECONDS", 120)
    false = statement("forall k in Nat: k >= 2 -> k^100 > 1.01^k")
    with pytest.raises(search.Found) as found:
        search.Search(false.goal, false.vocabulary).try_point({false.goal.variables[0]: 10**40})
    assert found.value.witness == {"k": "117309"}


def test_a_witness_past_computation_cites_its_bounds(session):
    record = lakatos.check("forall k in Nat: k > 10^30 -> primepi(k) > k/100", session=session)
    assert record.status == "falsified" and "dusart_fine_upper" in record.cites


def test_an_open_problem_stays_open_and_says_how_far_it_was_tested(session):
    text = "forall k in Nat: k >= 1 -> primepi(k^2 + k) > primepi(k^2)"
    record = lakatos.check(text, session=session, timeout=3)
    assert (record.status, record.checked_by) == ("open", [])
    assert any(note.startswith("numeric: no counterexample in") for note in record.tried)


def test_a_partial_statement_says_where_it_is_defined(session):
    assert lakatos.check("forall y in Real: (y - 1)/(y - 1) = 1", session=session).defined_where == ["y - 1 != 0"]


def test_a_variable_in_backticks_is_not_confused_with_a_bound_one(session):
    record = lakatos.check("forall `k 0` in Real: exists k in Real: k = `k 0` and k^2 >= 1", session=session)
    assert (record.status, record.witness) == ("falsified", {"k 0": "0"})


def test_a_lemma_about_definedness_says_nothing_of_an_undefined_term():
    lemma = "forall x in Real: defined(primepi(x))"
    false = "forall y in Real: primepi(1/(exp(y) - 3)) >= 0 and exp(y) != 3"
    with lakatos.Session(ledger=None, jobs=1) as own:
        assert lakatos.check(lemma, session=own, timeout=30).status == "proved"
        assert lakatos.check(false, session=own, timeout=1.5).status in ("open", "falsified")


def test_a_costly_bound_holds_up_neither_the_screen_nor_the_stages(session):
    slow = "def g(n) = if n = 0 then 1 else g(n - 1) + sum(j*j % 7 for j in 1..10^10)\n"
    assert lakatos.check(slow + "forall n in Nat: n > g(2) -> n^2 >= n", session=session).status == "proved"


def test_a_certificate_is_sought_after_a_solver_has_had_its_say(session):
    false, true = "forall y in Real: y^7 - y != 1", "forall y in Real: y > 1 -> y^3 + y > 2"
    found = lakatos.check([false, true], session=session, checker="exact", timeout=30)
    assert [(r.status, r.checked_by) for r in found] == [("falsified", ["exact"]), ("proved", ["exact", "z3"])]


def test_a_proof_cites_only_what_it_needs():
    ore = "forall G in Graph: connected(G) and order(G) >= 2 -> 2*domination_number(G) <= order(G)"
    found = statement(ore)
    with within(60):
        assert z3_stage.STAGE.run(Problem(found.goal, found)).cites == ("ore",)


def test_a_polynomial_lemma_is_used_where_its_side_occurs():
    cyclic = "{0} > 0 and {1} > 0 and {2} > 0 and {3} > 0 -> {0}/({1} + {2}) + {1}/({2} + {3}) + {2}/({3} + {0})"
    cyclic += " + {3}/({0} + {1})"
    lemma = Lemma("key", "shapiro", statement(f"forall a, b, c, d in Real: {cyclic.format(*'abcd')} >= 2"))
    found = statement(f"forall w, x, y, z in Real, n in Nat: {cyclic.format(*'zxyw')} < n -> n > 2")
    (used,) = background([counterexample_to(found.goal)], [lemma])
    assert used.origin is lemma and "z/(x + y) + x/(y + w) + y/(w + z) + w/(z + x) < 2" in str(used.formula)
