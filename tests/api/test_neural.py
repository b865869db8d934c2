import json
import math
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from first_order_cases import recheck

import lakatos
from lakatos import InputError, LakatosError, Session
from lakatos.generators.discovery.request import Request
from lakatos.generators.neural import statements, tptp
from lakatos.generators.neural.advice import advised
from lakatos.generators.neural.authors import Mutator
from lakatos.generators.neural.chain_judge import ChainJudge
from lakatos.generators.neural.corpus import Corpus
from lakatos.generators.neural.loop import Loop
from lakatos.generators.neural.model import Model
from lakatos.generators.neural.novelty import Known, Labeller
from lakatos.generators.neural.sources import Sources
from lakatos.generators.neural.theory import TheoryJudge
from lakatos.language.reader import read_statement
from lakatos.language.tptp.parser import parse_formula, parse_statements
from lakatos.language.tptp.printer import show_formula
from lakatos.ledger.records import records_of
from lakatos.provers.first_order import cuts
from lakatos.provers.first_order.campaign import Campaign, Settings
from lakatos.provers.first_order.eprover import find_e, run_e
from lakatos.provers.first_order.library import Goal, Library

SETS = Path(__file__).parents[2] / "examples" / "sets.p"
TINY = {"width": 32, "layers": 1, "jobs": 1}
ARTICLE = "environ {}\nbegin\nreserve X,Y for set;\ntheorem Th1: {} proof thus thesis; end;\n"


def law(text):
    return tptp.law_of(parse_formula(text))


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


class Scripted(Mutator):
    """An author whose samples and guesses are given."""

    def __init__(self, *texts):
        super().__init__(Corpus(), Corpus())
        self.laws = list(map(law, texts))

    def conjectures(self, *_):
        return self.laws

    def premises(self, *_):
        return self.laws


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("neural")
    premises = written(folder / "premises.txt", "\ufeffunion_commutes: subset extensionality union\r\n")
    lakatos.train(SETS, premises, out=folder / "model", steps=300, **TINY)
    return folder / "model"


def test_training_is_seeded_and_goes_on_with_new_symbols(tmp_path):
    first, again = (lakatos.train(SETS, out=tmp_path / name, steps=4, **TINY) for name in "ab")
    assert (first.loss, first.trained_on, first.held_out) == (again.loss, 14, 1)
    assert lakatos.train(SETS, out=tmp_path / "c", steps=4, seed=1, **TINY).loss != first.loss
    more = lakatos.train([SETS.with_name("groups.p")], out=tmp_path / "a", steps=3, jobs=1)
    assert (more.steps, more.trained_on, more.parameters > first.parameters) == (7, 17, True)
    assert (tmp_path / "a" / "loss.csv").read_text().splitlines()[-1].startswith("7,")


def test_nothing_of_the_users_is_overwritten(tmp_path):
    for name in ("loss.csv", "model.safetensors"):
        theirs = written(tmp_path / name.replace(".", "_") / name, "mine")
        with pytest.raises(InputError):
            lakatos.train(SETS, out=theirs.parent, steps=1, **TINY)
        assert theirs.read_text() == "mine"


def test_a_model_with_damaged_notes_is_refused(model, tmp_path):
    whole = (model / "model.safetensors").read_bytes()
    for old, new in ((b'vocabulary\\": ', b'vocabulery\\": '), (b"held_out_curve", b"held_out_curvy")):
        (tmp_path / "model.safetensors").write_bytes(whole.replace(old, new))
        with pytest.raises(InputError, match="damaged"):
            lakatos.complete("", model=tmp_path, jobs=1)


def test_a_pretrained_model_is_fine_tuned_and_stands_alone(tmp_path):
    lakatos.train(SETS, out=tmp_path, base="distilbert/distilgpt2", steps=2, jobs=1)
    laws = Model.load(tmp_path).conjectures(tptp.FORMULA, lambda word: tptp.FORMULA not in word.arguments, 3, 1, 0)
    assert [law(show_formula(tptp.formula_of(sample))) for sample in laws] == laws and len(laws) == 3


def test_each_kind_of_file_gives_a_corpus(tmp_path):
    written(tmp_path / "a.miz", ARTICLE.format("theorems Z;", "X c= X \\/ Y"))
    written(tmp_path / "z.miz", ARTICLE.format("", "X = X"))
    written(
        tmp_path / "page.txt", "theorem Th2: :: A:2\nfor X being set holds X c= X\nproof\nlet X; ::_thesis: X c= X\n"
    )
    written(tmp_path / "used.txt", "c! b0 cq b0\nc! b0 c=> cp b0 cq b0\n")
    problem = "fof(a,axiom,![X]:(p(X)=>q(X))). fof(b,axiom,p(c)). fof(goal,conjecture,q(c))."
    written(tmp_path / "goal.out", run_e(find_e(), problem, 5).output)
    rows = [{"format": "lakatos-lean-corpus", "version": 1}]
    rows += [{"kind": "theorem", "statement": f"theorem {split} : True", "split": split} for split in ("train", "test")]
    written(tmp_path / "lean.jsonl", "\n".join(map(json.dumps, rows)))
    written(tmp_path / "COPYING", "Terms: none")
    for text in ("true_one: forall n in Nat: n + 1 > n", "false_one: forall n in Nat: n > 1"):
        lakatos.check(text, ledger=tmp_path / "ledger.db", jobs=1)
    proof, prefix, ledger, articles, export, lean = Sources([tmp_path]).corpora(lakatos.read_article)
    assert {"a", "b"} <= set(proof.examples[-1].premises) and proof.examples[-1].law == law("q(c)")
    assert law("~q(c)") not in [example.law for example in proof.examples]
    assert [example.law for example in prefix.examples] == [law("![X]: (p(X) => q(X))"), law("![X]: q(X)")]
    assert [example.name for example in ledger.examples] == ["true_one"]
    assert [passage.text for passage in articles.passages if passage.is_statement] == ["X = X", "X c= X \\/ Y"]
    assert export.passages[0].text.strip() == "for X being set holds X c= X" and "_thesis" in export.passages[1].text
    assert [passage.text for passage in lean.passages] == ["theorem train : True"]


def test_a_folder_may_hold_its_own_model_and_notes(tmp_path):
    written(tmp_path / "sets.p", SETS.read_text())
    written(tmp_path / "README", "Source: the examples")
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\0\nx: \xff")
    (tmp_path / "premises.txt").write_bytes(b"meet_commutes\runion_commutes: subset union\r")
    sources = Sources([tmp_path, tmp_path / "sets.p"])
    (corpus,) = sources.corpora(lakatos.read_article)
    assert [example.premises for example in corpus.examples if example.premises] == [("subset", "union")]
    assert len(sources.notes) == 1 and "README was left out" in sources.notes[0]


def test_what_was_learned_is_completed(model, tmp_path):
    found = lakatos.complete("![P,Q]: meet(P,Q) =", model=model, count=3, jobs=1)
    assert " meet(Q,P)" in [completion.completion for completion in found]
    with pytest.raises(InputError, match="does not begin a TPTP formula"):
        lakatos.complete("![A]: ))", model=model, jobs=1)
    article = written(tmp_path / "a.miz", ARTICLE.format("", "X /\\ Y c= Y /\\ X"))
    lakatos.train(article, out=tmp_path / "model", steps=80, **TINY)
    assert lakatos.complete("X /\\ Y c=", model=tmp_path / "model", jobs=1)[0].statement == "X /\\ Y c= Y /\\ X;"


def test_samples_are_judged_labelled_generalised_and_learned_from(monkeypatch):
    monkeypatch.setattr("lakatos.generators.neural.scrutiny._SECONDS", 2)  # A busy machine must not change a label.
    axioms = list(
        parse_statements(
            "fof(pq,axiom,![X]:(p(X)=>q(X))). fof(qr,axiom,![X]:(q(X)=>r(X))). fof(rs,axiom,![X]:(r(X)=>~s(X)))."
            "fof(qs,theorem,![X]:(q(X)=>~s(X))). fof(some,axiom,t(c)).",
            "theory",
            {},
        )
    )
    expected = {
        "![A]: ((p(A) & t(A)) => r(A))": ("proved", "trivial"),
        "![A]: (q(A) => ~s(A))": ("proved", "rediscovered"),
        "p(c) => q(c)": ("proved", "trivial"),
        "![A]: (s(A) => ~r(A))": ("proved", "trivial"),
        "![A]: ((p(A) & s(A)) => t(A))": ("proved", "trivial"),
        "![A]: (r(A) => p(A))": ("falsified", "new"),
    }
    author = Scripted(*expected)
    with Session(None, jobs=1) as session:
        judge = TheoryJudge(session.ledger, session.pool, axioms, [], "neural", 5, 0)
        found = {record.statement: record for _, record in Loop(author, judge, 1, 0).run(2, time.monotonic() + 1e4)}
        assert all(recheck(session.ledger, record) for record in found.values())
    wider = found.pop("![A]: (p(A) => r(A))")
    assert {text: (record.status, record.extra["novelty"]) for text, record in found.items()} == expected
    assert (wider.status, wider.extra["novelty"], wider.extra["premises"]) == ("proved", "new", ["pq", "qr"])
    assert found["![A]: (q(A) => ~s(A))"].extra["premises"] == ["qr", "rs"]
    assert [example.name for example in author.training.examples] == [wider.name]


def test_a_model_conjectures_in_a_theory(model):
    found = lakatos.discover(SETS, model=model, candidates=12, rounds=2, budget=150, ledger=None, jobs=1)
    assert found.dropped["seen in training"] and found.tally.count() >= 12
    assert found.generated == sum(found.dropped.values()) + found.tally.count()
    assert {record.extra["generator"] for record in found} == {"neural"}
    with pytest.raises(LakatosError, match="not trained on this subject"):
        lakatos.discover("integers", model=model, ledger=None, jobs=1)


def test_contradictory_axioms_yield_no_lemma(tmp_path):
    theory = written(tmp_path / "theory.p", SETS.read_text() + "fof(yes,axiom,p). fof(no,axiom,~p).")
    found = lakatos.discover(theory, generator="mutation", candidates=5, budget=150, ledger=None, jobs=1)
    assert not found and "contradict" in found.notes[0]


def test_a_model_conjectures_in_our_own_language(tmp_path):
    lines = [f"forall n in Nat: n >= {k} -> n^2 + {m} >= n" for k in (1, 2, 3) for m in (1, 2, 3) if k != m]
    lakatos.train(written(tmp_path / "facts.conj", "\n".join(lines)), out=tmp_path / "model", steps=50, **TINY)
    found = lakatos.discover("integers", model=tmp_path / "model", candidates=6, budget=150, ledger=None, jobs=1)
    proved = [record for record in found if record.status == "proved"]
    assert proved and not {record.statement for record in found} & set(lines)


def test_a_sample_that_no_prover_saw_is_no_survivor(monkeypatch):
    with Session(None, jobs=1) as session:
        judge = ChainJudge(session, Request("integers"))
        laws = [statements.law_of(read_statement("forall n in Nat: n <= 4", judge.world).goal)]
        labeller = Labeller((), (), Known())
        with monkeypatch.context() as late:
            late.setattr("lakatos.generators.neural.chain_judge.time", SimpleNamespace(monotonic=lambda: 0))
            assert not list(judge.settled(laws, labeller, time.monotonic() - 1))
        assert [record.status for _, record in judge.settled(laws, labeller, math.inf)] == ["falsified"]


def test_predicted_premises_come_before_the_goal(model):
    (record,) = lakatos.prove(SETS, ["meet_commutes"], model=model, selection="neural", ledger=None, jobs=1)
    assert record.status == "proved" and "neural" in record.stage and "trained on" in record.extra["remark"]
    names = [example.name for example in Model.load(model).training.examples]
    assert set(record.extra["premises"]) <= set(names[: names.index("meet_commutes")])


def cut(session, theory, *guesses):
    library = Library(list(parse_statements(theory, "theory", {})))
    goal = Goal(len(library.entries) - 1, len(library.entries) - 1)
    (record,) = advised(session, Scripted(*guesses), library, [goal], [], Settings(0.8), True)
    return record


ENDLESS = """fof(a,axiom,![X,Y]:(f(X)=f(Y)=>X=Y)). fof(b,axiom,![X]:f(X)!=z).
fof(c,axiom,p(z)). fof(d,axiom,![X]:(p(X)=>q(X)))."""


def test_a_goal_proved_from_a_guess_is_conditional_on_it():
    with Session(None, jobs=1) as session:
        goal = "fof(goal,theorem,q(f(z)))."
        assert cut(session, ENDLESS + goal, "q(f(z))", "~p(z)").status == "open"
        record = cut(session, ENDLESS + goal, "![X]: (p(X) => p(f(X)))")
        lemma = session.ledger.named(record.assumes[0])
        assert (record.status, record.stage, lemma.text) == ("conditional", "cuts", "![A]: (p(A) => p(f(A)))")
        assert recheck(session.ledger, record)


def test_a_goal_is_proved_once_its_lemma_is(monkeypatch):
    monkeypatch.setattr(cuts, "_PREMISES", 0)
    library, goal = Library(list(parse_statements(ENDLESS + "fof(goal,theorem,?[X]:q(X)).", "theory", {}))), Goal(4, 4)
    with Session(None, jobs=1) as session:
        campaign = Campaign(session.ledger, library, [goal], [], Settings(20))
        (record,) = cuts.Cuts(campaign, {goal: [parse_formula("q(z)")]}).run(session.pool)
        (lemma,) = records_of(session.ledger, [session.ledger.named(record.extra["premises"][0])])
        assert (record.status, record.assumes, lemma.extra["premises"]) == ("proved", [], ["c", "d"])
        assert record.verdict.basis[0].assumes == (lemma.entry.key,)


def test_without_the_extra_the_commands_say_what_to_install(tmp_path):
    script = f"""
import sys, lakatos
lakatos.check("forall n in Nat: n >= 0", ledger=None, jobs=1)
lakatos.prove({str(SETS)!r}, ["subset_reflexive"], ledger=None, jobs=1)
assert "torch" not in sys.modules
sys.modules["torch"] = None
assert lakatos.discover({str(SETS)!r}, generator="mutation", candidates=2, budget=150, ledger=None, jobs=1).generated
for verb, subject, options in [
    ("train", "a.p", dict(out="m")),
    ("complete", "a", dict(model="m")),
    ("discover", {str(SETS)!r}, dict(generator="neural", ledger=None)),
    ("prove", {str(SETS)!r}, dict(model="m", ledger=None)),
]:
    try:
        getattr(lakatos, verb)(subject, **options)
    except lakatos.LakatosError as error:
        print(error)
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert run.stdout.count("pip install 'lakatos[neural]'") == 4
