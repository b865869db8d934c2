import pytest
from plasTeX.TeX import TeX
from support import term

import lakatos
from lakatos.auditing.lean.blueprints import read_blueprint
from lakatos.language.latex import latex

HOSTILE = r"}]\input{x} %$&#^^5c ~_<>|--"
STATEMENTS = f"""
def triangle(n) = n*(n + 1)/2
easy: forall n in Nat: n + 1 > n
wrong: forall n in Nat: triangle(n) = n
`{HOSTILE}`: forall `a}}b` in Real: `a}}b` >= 0
graph: forall G in Graph: order(G) > 1
"""


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    path = tmp_path_factory.mktemp("latex") / "ledger.db"
    lakatos.check(STATEMENTS, ledger=path, jobs=1, timeout=60)
    lakatos.check("easy: forall n in Nat: n + 1 > n", ledger=path, jobs=1, timeout=60, certify=True)
    return path


def read(path, monkeypatch):
    """The statements as plasTeX and leanblueprint see them, by label."""
    from plasTeX import TeXDocument
    from plasTeX.Config import defaultConfig
    from plasTeX.Renderers.HTML5.Config import addConfig

    monkeypatch.chdir(path.parent)
    addConfig(config := defaultConfig())
    config["general"]["plugins"] = ["plastexdepgraph", "plastexshowmore", "leanblueprint"]
    document = TeXDocument(config=config)
    document.userdata.update({"working-dir": str(path.parent / "src"), "jobname": path.stem})
    with path.open() as file:
        TeX(document, file=file).parse()
    return document.context.labels


def test_leanblueprint_reads_the_marks_and_names_stay_text(ledger, tmp_path, monkeypatch):
    lakatos.export("latex", out=tmp_path / "all.tex", ledger=ledger)
    nodes = read(tmp_path / "all.tex", monkeypatch)
    assert [(node.thmName, node.title.textContent) for node in nodes.values()] == [
        ("theorem", "easy"),
        ("definition", "triangle"),
        ("refuted", "wrong"),
        ("refuted", HOSTILE),
        ("refuted", "graph"),
    ]
    easy, wrong = nodes["thm:easy"].userdata, nodes["thm:wrong"].userdata
    assert (easy["leandecls"], easy["leanok"], easy["proved_by"].userdata["leanok"]) == (
        ["Conjectures.easy"],
        True,
        True,
    )
    assert (wrong["leandecls"], wrong["uses"], "leanok" in wrong) == (
        ["Conjectures.wrong"],
        [nodes["def:triangle"]],
        False,
    )
    assert "leandecls" not in nodes["thm:graph"].userdata


def test_a_proof_uses_the_theorems_that_it_rests_on(tmp_path, monkeypatch):
    (tmp_path / "l.p").write_text(
        "fof(a, axiom, p). fof(b, axiom, q => r). fof(s, theorem, p | q). fof(t, theorem, q | p)."
    )
    lakatos.prove(tmp_path / "l.p", ["s: a", "t: s b"], ledger=tmp_path / "l.db", jobs=1, timeout=60)
    lakatos.export("latex", out=tmp_path / "l.tex", ledger=tmp_path / "l.db")
    nodes = read(tmp_path / "l.tex", monkeypatch)
    assert nodes["thm:t"].userdata["proved_by"].userdata["uses"] == [nodes["thm:s"]]


def test_a_fragment_is_what_a_blueprint_includes(ledger, tmp_path):
    lakatos.export("latex", ["easy", "wrong"], out=tmp_path / "content.tex", ledger=ledger, fragment=True)
    assert "document" not in (tmp_path / "content.tex").read_text()
    items = read_blueprint(tmp_path / "content.tex")
    assert [(item.declarations, item.is_proved) for item in items] == [
        (["Conjectures.easy"], True),
        (["Conjectures.wrong"], False),
    ]


@pytest.mark.parametrize(
    ("text", "typeset"),
    [
        ("n % 3 * m", r"\left(n \bmod 3\right) \, m"),
        ("2*n % 3", r"\left(2 \, n\right) \bmod 3"),
        ("-n % 3", r"\left(-n\right) \bmod 3"),
        ("pi*(x + 1)", r"\pi \cdot \left(x + 1\right)"),
        ("2*(3^n)^2", r"2 \cdot {\left({3}^{n}\right)}^{2}"),
        ("2*(1/x)", r"2 \cdot \frac{1}{x}"),
        ("x*-m", r"x \cdot \left(-m\right)"),
        ("sum(k for k in 1..n)*m", r"\left(\sum_{k = 1}^{n} k\right) \, m"),
        ("max(k for k in 1..n)*m", r"\left(\max_{k \in \{1, \dots, n\}} k\right) \, m"),
        ("factorial(factorial(n))", r"\left(n!\right)!"),
    ],
)
def test_a_term_cannot_be_read_as_another(text, typeset):
    assert latex(term(text)) == typeset
