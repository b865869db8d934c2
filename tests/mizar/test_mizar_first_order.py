import pytest

import lakatos
from lakatos.language.tptp.parser import parse_formula
from lakatos.mizar.first_order import environment, in_mizar
from lakatos.mizar.reading import read_article
from lakatos.provers.assistants import Unsupported

LIBRARY = """
fof(d3_xboole_0, axiom, ![A,B,D]: (r2_hidden(D,k2_xboole_0(A,B)) <=> (r2_hidden(D,A) | r2_hidden(D,B)))).
fof(commutativity_k2_xboole_0, axiom, ![A,B]: k2_xboole_0(A,B) = k2_xboole_0(B,A)).
fof(t900_zfmisc_1, theorem, ![A,B,D]: (r2_hidden(D,A) => r2_hidden(D,k2_xboole_0(A,B)))).
fof(t901_zfmisc_1, theorem, ![A]: (ours(A) => ours(A))).
"""


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("![A]: r2_hidden(A,k1_tarski(A))", "for A being object holds A in { A }"),
        (
            "![A]: ((v1_relat_1(A) & v1_funct_1(A)) => (v2_funct_1(A) => ?[B]: k1_relat_1(A) = k1_zfmisc_1(B)))",
            "for A being Function holds A is one-to-one implies (ex B being set st (dom A) = (bool B))",
        ),
        (
            "![A]: ((~v2_struct_0(A) & l1_pre_topc(A)) => ![B]: (m1_subset_1(B,k1_zfmisc_1(u1_struct_0(A)))"
            " => v4_pre_topc(k2_pre_topc(A,B),A)))",
            "for A being non empty TopStruct for B being Subset of (the carrier of A) holds (Cl B) is closed",
        ),
        # For functions Mizar reads the product from the right.
        ("![A]: (v1_relat_1(A) => k5_relat_1(A,A) = A)", "for A being Relation holds ((A qua Relation) * A) = A"),
        (
            "![A,B]: (m1_subset_1(A,B) => A = B)",
            "for A,B being set holds A is Element of B implies A = B",
        ),
    ],
)
def test_guards_become_types(formula, text):
    assert in_mizar(parse_formula(formula)) == text


@pytest.mark.parametrize(
    "formula",
    [
        "![A,B,C]: (m1_subset_1(C,k1_zfmisc_1(A)) => k3_subset_1(B,C) = C)",
        "![A]: k2_xboole_0(A) = A",
        "![A]: k1_tarski(A)",
        "'::$V-'",
    ],
)
def test_what_mizar_would_read_otherwise_is_left_out(formula):
    with pytest.raises(Unsupported):
        in_mizar(parse_formula(formula))


def test_environments_join_in_the_librarys_order():
    early, late = (environment([parse_formula(text)]) for text in ("![A]: v1_relat_1(A)", "![A]: l1_orders_2(A)"))
    assert early | late == late | early == late != early


def test_a_theorem_cites_the_premises_of_es_proof(tmp_path, monkeypatch):
    monkeypatch.setenv("LAKATOS_VERIFIER", "")
    (tmp_path / "library.p").write_text(LIBRARY)
    lakatos.prove(tmp_path / "library.p", ledger=tmp_path / "ledger.db", timeout=60, jobs=1)
    done = lakatos.export("mizar", out=tmp_path / "sets.miz", ledger=tmp_path / "ledger.db")
    article = read_article(tmp_path / "sets.miz")
    assert [(theorem.statement, theorem.references) for theorem in article.theorems] == [
        ("for A,B being set for D being object holds D in A implies D in (A \\/ B)", ("XBOOLE_0:def 3",))
    ]
    assert (article.environment["theorems"], "1 left out" in done.note) == (("XBOOLE_0",), True)
