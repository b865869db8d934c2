import random

import pytest
from first_order_cases import random_formula

from lakatos.errors import InputError
from lakatos.language.tptp.parser import parse_formula
from lakatos.language.tptp.printer import show_annotated, show_formula
from lakatos.language.tptp.reader import read_tptp


@pytest.fixture
def read(tmp_path):
    def read(text, **others):
        for name, content in {"main": text, **others}.items():
            (tmp_path / f"{name}.p").write_bytes(content.encode())
        return [(entry.name, entry.role, show_formula(entry.formula)) for entry in read_tptp(tmp_path / "main.p")]

    return read


def test_printing_and_parsing_agree():
    rng = random.Random(0)
    for formula in (random_formula(rng, 4) for _ in range(500)):
        assert parse_formula(show_formula(formula)) == formula


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("p <= q", "q => p"),
        ("p <~> q", "~(p <=> q)"),
        ("p ~| q", "~(p | q)"),
        ("p ~& q", "~(p & q)"),
        ("~ a = b", "a != b"),
        ("'p'('a')", "p(a)"),
        ("![X]: p(X) & q", "(![X]: p(X)) & q"),
        ("~p & q", "(~p) & q"),
    ],
)
def test_other_spellings(written, meant):
    assert parse_formula(written) == parse_formula(meant)


def test_comments_quotes_clauses_and_annotations(read):
    text = """\ufeff% one. fof(no, axiom, p).\r
    /* two.\r
       fof(no, axiom, p). */ cnf(7, axiom, r(X,Y) | ~r(Y,X), file('a.p', x), [note(1.5)]).\r
    \r
    fof('it\\'s 100%. /*', conjecture, % inside.\r
        s("a.b", 'C d', -3)).  # as E writes"""
    assert read(text) == [
        ("7", "axiom", "![X,Y]: (r(X,Y) | ~r(Y,X))"),
        ("it's 100%. /*", "conjecture", """s("a.b",'C d',-3)"""),
    ]


def test_any_name_survives_printing(read):
    name = "a). fof(b, axiom, $false). %'\\"
    assert read(show_annotated(name, "axiom", parse_formula("p"))) == [(name, "axiom", "p")]


def test_includes_select_and_count_once(read):
    files = {"left": "include('base.p', [a]).", "base": "fof(a, axiom, p). fof(b, axiom, q)."}
    assert [name for name, *_ in read("include('left.p'). fof(c, axiom, r). include('base.p').", **files)] == list(
        "acb"
    )


def test_includes_are_found_under_the_tptp_folder(read, tmp_path, monkeypatch):
    (tmp_path / "root" / "Axioms").mkdir(parents=True)
    (tmp_path / "root" / "Axioms" / "A.ax").write_text("fof(a, axiom, p).")
    monkeypatch.setenv("TPTP", str(tmp_path / "root"))
    assert read("include('Axioms/A.ax').") == [("a", "axiom", "p")]


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("fof(a, axiom, p).\nfof(b, axiom, p & q | r).", (2, 21), "needs parentheses"),
        ("fof(a, axiom, ![X]: p(X) => q(X)).", (1, 31), "X is not bound"),
        ("fof(a, axiom, p(a)).\nfof(b, axiom, p(a,a)).", (2, 15), "predicate of 1 argument before"),
        ("fof(a, axiom, p(p)).", (1, 15), "function of 0 arguments before"),
        ("fof(a, axiom, p)\nfof(b, axiom, q).", (2, 1), "expected '.'"),
        ("fof(a, axiom, p(", (1, 17), "the end of the text"),
        ("fof(a, axoim, p).", (1, 8), "a role"),
        ("tff(a, type, p: $o).", (1, 1), "only fof and cnf"),
        ("fof(a, axiom, $less(1,2)).", (1, 15), "no arithmetic"),
        ("fof(a, axiom, p(1/2)).", (1, 17), "no arithmetic"),
        ("fof(a, axiom, 'p).", (1, 15), "must close"),
        ("fof(a, axiom, p). /* never", (1, 19), "never closed"),
        ("fof(a, axiom, p).\nfof(a, axiom, q).", (2, 1), "already taken"),
        ("include('absent.p').", (1, 1), "cannot find"),
        ("include('main.p').", (1, 1), "cycle"),
        ("fof(a, axiom, " + "~" * 5000 + "p).", (1, 216), "nested more than"),
        ("fof(a, axiom, p(" + "f(" * 5000, (1, 419), "nested more than"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else None,
)
def test_bad_input_is_refused_with_its_place(read, text, place, words):
    with pytest.raises(InputError, match=words) as caught:
        read(text)
    assert (caught.value.line, caught.value.column) == place


def test_damaged_text_is_read_or_refused_but_never_crashes(read):
    rng = random.Random(1)
    refused = 0
    for _ in range(400):
        text = show_annotated("a", "axiom", random_formula(rng))
        cut = rng.randrange(len(text))
        try:
            read(
                text[:cut] + rng.choice(["", *"()[],.'\"%/*\\~!$X1é\0", text[cut + 1 :]]) + rng.choice(["", text[cut:]])
            )
        except InputError:
            refused += 1
    assert refused > 200
