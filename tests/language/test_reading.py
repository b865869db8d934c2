import random

import pytest
from support import UNDEFINED, outcome, random_formula, statement, term

from lakatos.domains.registry import builtin_world
from lakatos.errors import InputError
from lakatos.language.latex import latex
from lakatos.language.reader import read_statements


def read(text):
    return list(read_statements(text, builtin_world(), "f.conj"))


def test_print_and_parse_agree():
    rng = random.Random(1)
    for _ in range(1500):
        formula = term(random_formula(rng, 3))
        assert term(str(formula)) is formula


@pytest.mark.parametrize("around", ["{} and x = 0", "{} -> x = 0", "not {} or x = 0", "(m = 0 and {}) <-> x = 0"])
def test_an_if_between_formulas_keeps_its_brackets(around):
    formula = term(around.format("(if n = 0 then m = 1 else m = 2)"))
    assert term(str(formula)) is formula


@pytest.mark.parametrize("name", ["ℕ", "ℝx", "∀", "π", "in", "<script>", "=1+1", "-/", 'a"b', "a``b", "# c", "x²"])
def test_any_name_and_any_text_read_back(name):
    text = name.replace('"', '""')
    formula = term(f'forall `{name}`, Nat in Real: `{name}` = Nat or "{text}" = "a"')
    assert term(str(formula)) is formula and len(formula.body.body.free) == 2


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("-x^2 <= 2^3^2", "(-(x^2)) <= 2^(3^2)"),
        ("-m % 3 = 2^-n*x", "((-m) % 3) = (2^(-n))*x"),
        ("0 < x <= 1", "0 < x and x <= 1"),
        ("n = 0 -> m = 0 -> x = 0", "n = 0 -> (m = 0 -> x = 0)"),
        ("not n = 0 and m = 0 or x = 0", "((not (n = 0)) and m = 0) or x = 0"),
        ("n = 0 and forall k in 1..n + 1: k > 0 or x > 0", "n = 0 and (forall k in 1..(n + 1): (k > 0 or x > 0))"),
        ("if n = 0 then 1 else 2 + x > 0", "(if n = 0 then 1 else (2 + x)) > 0"),
        (
            "∀k∈ℕ: ¬k ≠ 0 ∧ π(k) ≥ 2×x − π → k**2 == 0",
            "forall k in Nat: not k != 0 and primepi(k) >= 2*x - pi -> k^2 = 0",
        ),
    ],
)
def test_precedence_and_other_spellings(written, meant):
    assert term(written) is term(meant)


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("forall n in Nat: primpi(n) > 0", 1, 18, "did you mean 'primepi'"),
        ("# comment\n\nname: forall n in Nat:\n    n +* 1 > 0", 4, 8, "expected a term"),
        ("forall n in nat: n > 0", 1, 13, "did you mean 'Nat'"),
        ("forall n in Nat: 2n > 0", 1, 19, "write * for a product"),
        ("forall n in Nat: (n > 0", 1, 24, "expected ')'"),
        ("forall n in Nat: n + 1", 1, 18, "expected a formula"),
        ("forall n in Nat: n > 0 => n >= 1", 1, 25, "(write ->)"),
        ("forall n in Nat: n! > 0", 1, 19, "(write factorial(n))"),
        ("forall n in Nat: n\u200b > 0", 1, 19, "found '\\u200b'"),
        ("1e-3 > 0", 1, 2, "write 10^(-3)"),
        ("forall n in Nat: ln(n) > 0", 1, 18, "did you mean 'log'"),
        ("forall n in Nat, n >= 0", 1, 20, "as in 'forall n in Nat: n >= 0'"),
        ("gcd(1) = 1", 1, 1, "at least 2 arguments"),
        ("sum(k for k in Nat) = 0", 1, 16, "finite domain"),
        ("a: 1 = 1\na: 2 = 2", 2, 1, "already names"),
        ("(" * 100_000 + "1", 1, 201, "limit"),
        ("1" + " + 1" * 5000 + " > 0", 1, 1, "limit"),
    ],
)
def test_an_error_has_its_place(text, line, column, words):
    error = read(text)[-1]
    assert (error.file, error.line, error.column) == ("f.conj", line, column)
    assert words in error.message


def test_a_bad_line_does_not_stop_the_others():
    first, error, last = read('fact f "Euler # 1": 1 < 2\n1 +\nlast: 2 < 3  # why')
    assert (first.name, first.source, last.name, last.source) == ("f", "Euler # 1", "last", None)
    assert isinstance(error, InputError)


def test_damaged_text_gives_a_statement_or_an_input_error():
    rng, errors = random.Random(2), 0
    for _ in range(1500):
        text = list(f"def f(n, m, x) = {random_formula(rng, 2)}\nfact g: forall y in Real: f(y, 1, 2)")
        for _ in range(2):
            text[rng.randrange(len(text))] = rng.choice([*'()`",:.=#\n ²\x00', " for ", " in ", " f(", "", " def "])
        errors += sum(isinstance(item, InputError) for item in read("".join(text)))
    assert errors > 1000


@pytest.mark.parametrize(
    ("definition", "call", "value"),
    [
        ("a(n) = if n = 0 then 1 else 2*a(n - 1) + 1", "a(10)", 2047),
        ("a(n) = if n = 0 then 0 else a(n - 1) + 1", "a(20000)", 20000),
        ("a(n) = if n = 0 then 1 else 2*a(n - 1)", "a(-1)", UNDEFINED),
        ("a(n) = if n = 0 then 1 else 2*a(n - 1)", "a(1/2)", UNDEFINED),
        ("a(n) = if n <= 1 then n else a(n - 1) + a(n - 2)", "a(-3) + a(30)", 832037),
        ("a(n) = if n = 1 then 0 else 1 + a(floor(n/2))", "a(1024)", 10),
        ("a(x, y) = if y = 0 then x else a(y, x % y)", "a(84, 36)", 12),
        ("a(n) = if n = 0 then 1 else sum(a(k)*a(n - 1 - k) for k in 0..n - 1)", "a(10)", 16796),
        ("a(n) = n = 0 or (n > 0 and not a(n - 1))", "if a(6) and not a(7) then 1 else 0", 1),
        ("harmonic(k) = sum(k for n in 1..k)", "sum(harmonic(n) for n in 1..3)", 14),
    ],
)
def test_definitions(definition, call, value):
    assert outcome(statement(f"def {definition}\n1 = 1").term(call)) == value


@pytest.mark.parametrize(
    "body",
    [
        "a(n) + 1",
        "a(n - 1)",
        "if n = 0 then 1 else a(n + 1)",
        "if n = 0 then 1 else a(n - 2)",
        "if n > 5 then 0 else a(n + 1)",
        "if n = 1 then 0 else if n % 2 = 0 then a(n/2) else a(3*n + 1)",
        "if n = 0 then 1 else sum(a(n) for n in 0..n)",
        "if n <= 0 then 1 else a(ceil(n/2))",
    ],
)
def test_a_definition_that_may_not_end_is_refused(body):
    refusal, use = read(f"def a(n) = {body}\na(1) = 1")
    assert "ends" in refusal.message
    assert "unknown name" in use.message


def test_definitions_cannot_blow_up():
    doubling = "".join(f"def f{i + 1}(x) = f{i}(x) + f{i}(x + 1)\n" for i in range(40))
    assert "limit" in read(f"def f0(x) = x\n{doubling}")[0].message


def test_latex():
    assert latex(term("primepi(n)/2 <= sqrt(x)^2")) == r"\frac{\pi\left(n\right)}{2} \le {\sqrt{x}}^{2}"
    assert r"\textbackslash{}input" in latex(term("forall `\\input` in Nat: `\\input` > 0"))


def test_a_statement_s_definitions_read_back_as_the_same_statement():
    earlier = statement("def log(x) = x\nlog(2) = 2")
    found = statement("def g(x) = log(x)\ndef log(x) = x\ng(2) = log(2)")
    assert found.definitions[1].text == earlier.definitions[0].text
    lines = [*(definition.text for definition in found.definitions), found.text]
    assert statement("\n".join(lines)).goal == found.goal


def test_no_name_can_pass_for_a_bound_variable_in_the_check_that_a_recursion_ends():
    refusal, *_ = read("def a(`k 0`) = if `k 0` <= 0 then true else forall k in Real: a(k - 1)")
    assert "ends" in refusal.message


def test_bytes_that_are_not_text_are_refused_with_their_place():
    error, last = read("`a\udcff`: 1 > 2\n1 < 2")
    assert (error.line, error.column, last.text) == (1, 3, "1 < 2") and "UTF-8" in error.message
