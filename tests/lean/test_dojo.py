import json
import shutil
import socket
import subprocess
import threading

import pytest
from support import records, run

from lakatos.api.dojo import dojo_corpus, dojo_prove
from lakatos.errors import InputError, LakatosError
from lakatos.lean.dojo.tracing import workshop

LAKEFILE = 'name = "sample"\ndefaultTargets = ["Sample"]\n\n[[lean_lib]]\nname = "Sample"\n'
SOURCE = """module
public import Init.Data.List.Basic
@[expose] public section
namespace Sample.Inner
/-- Twice ∀. -/
def double (n : Nat) : Nat := n + n
noncomputable section Part
variable (k : Nat)
@[simp] theorem double_eq : double k = 2 * k := by
  -- not sorry
  unfold double
  rw [Nat.two_mul]
end Part
end Inner
private theorem swap (p q : Prop) (h : p ∧ q) : q ∧ p where
  left := h.2
  right := h.1
theorem square (a b : Int) : (a + b) ^ 2 = a ^ 2 + 2 * a * b + b ^ 2 := -- to do
  sorry
theorem wrong (n : Nat) : n - 1 + 1 = n := by sorry
theorem hollow : 0 - 1 + 1 = 0 := by sorry
end Sample
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a repository")
    (folder / "lakefile.toml").write_text(LAKEFILE)
    (folder / "Sample.lean").write_text(SOURCE, encoding="utf-8", newline="\r\n")
    (folder / ".gitignore").write_text(".lake\nlake-manifest.json\n")
    for arguments in (["init"], ["add", "."], ["-c", "user.name=Test", "-c", "user.email=", "commit", "-m", "Start"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def requests(monkeypatch):
    """What is sent to a proxy of our own, which stands in for every host."""
    seen = []

    def listen():
        while (connection := server.accept()[0]) and (request := connection.recv(200)):
            seen.append(request)
            connection.close()

    with socket.create_server(("127.0.0.1", 0)) as server:
        for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        (listener := threading.Thread(target=listen)).start()
        yield seen
        socket.create_connection(server.getsockname()).close()
        listener.join()


def test_a_project_becomes_a_corpus_offline_and_is_left_as_it_was(project, tmp_path, requests):
    done = run("dojo", "corpus", project, "--out", "corpus.jsonl", "--json", "--jobs", 1, folder=tmp_path)
    assert json.loads(done.stdout) == {"out": "corpus.jsonl", "theorems": 5, "premises": 1, "tactics": 4}, done.stderr
    header, double, double_eq, *others = map(json.loads, (tmp_path / "corpus.jsonl").read_text().splitlines())
    assert (header["format"], header["version"]) == ("lakatos-lean-corpus", 1)
    assert (double["kind"], double["statement"]) == ("premise", "def double (n : Nat) : Nat := n + n")
    assert double_eq == {
        "kind": "theorem",
        "name": "Sample.Inner.double_eq",
        "file": "Sample.lean",
        "statement": "theorem double_eq : double k = 2 * k",
        "premises": ["Sample.Inner.double", "Nat.two_mul"],
        "tactics": [
            {"state": "k : Nat\n⊢ double k = 2 * k", "tactic": "unfold double"},
            {"state": "k : Nat\n⊢ k + k = 2 * k", "tactic": "rw [Nat.two_mul]"},
        ],
        "split": None,
    }
    assert [row["name"] for row in others] == ["Sample.swap", "Sample.square", "Sample.wrong", "Sample.hollow"]
    assert requests == []
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=project) == b""


def test_a_traced_repository_is_read_without_lean(project, tmp_path, monkeypatch):
    with workshop(project) as shop:
        shop.trace("Sample.lean")
        traced = shutil.copytree(shop.root, tmp_path / "traced")
    (traced / ".lake/build/ir/Broken.ast.json").write_text("{")
    monkeypatch.setenv("LAKATOS_LEAN", "")
    with pytest.raises(InputError, match="Broken"):
        dojo_corpus(traced, tmp_path / "corpus.jsonl", jobs=1)
    assert len((tmp_path / "corpus.jsonl").read_text().splitlines()) == 7


def test_files_are_found_in_a_librarys_source_folder(tmp_path):
    (tmp_path / "lakefile.toml").write_text(f'{LAKEFILE}srcDir = "src"\n')
    (tmp_path / "src").mkdir()
    (tmp_path / "src/Sample.lean").write_text("def two := 2\n")
    with workshop(tmp_path) as shop:
        assert shop.files == {"Sample.lean": tmp_path.resolve() / "src/Sample.lean"}


def test_goals_are_proved_or_refuted_offline(project, tmp_path, requests):
    names = ["Sample.swap", "Sample.square", "Sample.wrong", "Sample.sqare"]
    done = run("dojo", "prove", project, *names, "--timeout", 60, "--json", "--jobs", 1, folder=tmp_path)
    found = records(done)
    assert [(name, record["status"]) for name, record in found.items()] == [
        ("Sample.swap", "proved"),
        ("Sample.square", "proved"),
        ("Sample.wrong", "falsified"),
    ], done.stderr
    assert (found["Sample.square"]["checked_by"], found["Sample.square"]["line"]) == (["lean"], 18)
    assert found["Sample.wrong"]["witness"] == {"n": "0"}
    assert done.returncode == 2 and "'Sample.sqare'" in done.stderr and "Sample.square" in done.stderr
    assert requests == []


def test_what_dojo_accepts_is_checked_again(project, tmp_path):
    listed = [{"file_path": "Sample.lean", "full_name": name} for name in ("Sample.hollow", "Sample.Inner.double_eq")]
    (tmp_path / "test.json").write_text(json.dumps(listed))
    tactics = ["sorry", "exact wrong 0", "exact hollow"]
    [record] = dojo_prove(
        project, benchmark=tmp_path, unfinished=True, tactics=tactics, timeout=60, ledger=None, jobs=1
    )
    assert (record.name, record.status, record.checked_by) == ("Sample.hollow", "open", [])
    assert [note.endswith("Dojo accepts it, but it rests on sorryAx") for note in record.tried] == [True, True, False]


def test_a_tactic_that_hangs_does_not_spoil_the_next_even_a_long_one(project):
    long = f"have : True := trivial -- {'padding ' * 700}\nexact ⟨h.2, h.1⟩"
    [record] = dojo_prove(project, "Sample.swap", tactics=["sleep 600000", long], timeout=5, ledger=None, jobs=1)
    assert (record.status, record.extra["proof"]) == ("proved", long)
    assert record.tried == ["sleep 600000: no answer in time"]


def write_benchmark(folder):
    premises = [{"full_name": "two", "code": "def two := 2"}, {"full_name": "t", "code": "theorem t : two = 2"}]
    (folder / "random").mkdir(parents=True)
    (folder / "corpus.jsonl").write_text(json.dumps({"path": "A.lean", "imports": [], "premises": premises}) + "\n\n")
    step = {"tactic": "rw [two]", "annotated_tactic": ["", [{"full_name": "two"}]], "state_before": "⊢ two = 2"}
    theorem = {"url": "", "commit": "", "file_path": "A.lean", "full_name": "t", "traced_tactics": [step]}
    (folder / "random/train.json").write_text("[]")
    (folder / "random/val.json").write_text(json.dumps([theorem], ensure_ascii=False), encoding="utf-8-sig")
    return folder


@pytest.mark.parametrize("part", ["", "random", "random/val.json"])
def test_a_benchmark_becomes_a_corpus(tmp_path, part):
    definition, theorem = dojo_corpus(write_benchmark(tmp_path) / part)
    assert (definition.kind, definition.statement, definition.split) == ("premise", "def two := 2", None)
    assert (theorem.kind, theorem.statement, theorem.split) == ("theorem", "theorem t : two = 2", "val")
    assert (theorem.premises, theorem.tactics) == (["two"], [{"state": "⊢ two = 2", "tactic": "rw [two]"}])


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("random/val.json", "[\n{", r"val.json:2:2: this is not JSON"),
        ("random/val.json", '[{"full_name": "t"}]', "the field 'file_path' is missing"),
        ("random/val.json", '{"a": 1}', "not a file of a LeanDojo benchmark"),
        ("corpus.jsonl", '\n{"path": 3, "premises": [{"full_name": "t"}]}', r"corpus.jsonl:2: this is not a file"),
        ("corpus.jsonl", "", "no statement of t"),
    ],
)
def test_a_damaged_benchmark_is_refused_with_its_place(tmp_path, file, text, message):
    (write_benchmark(tmp_path) / file).write_text(text)
    with pytest.raises(InputError, match=message):
        dojo_corpus(tmp_path)


def test_only_a_corpus_is_overwritten(tmp_path):
    benchmark = write_benchmark(tmp_path)
    before = (benchmark / "corpus.jsonl").read_text()
    with pytest.raises(LakatosError, match="not a corpus of ours"):
        dojo_corpus(benchmark, benchmark / "corpus.jsonl")
    assert (benchmark / "corpus.jsonl").read_text() == before
    assert dojo_corpus(benchmark, tmp_path / "ours.jsonl") == dojo_corpus(benchmark, tmp_path / "ours.jsonl")


def test_nothing_is_fetched(project, tmp_path):
    (tmp_path / "lakefile.toml").write_text(f'{LAKEFILE}\n[[require]]\nname = "other"\ngit = "{project}"\n')
    with pytest.raises(LakatosError, match="dependencies that are not fetched"):
        dojo_corpus(tmp_path)
    (tmp_path / "lake-manifest.json").write_text(json.dumps({"packages": [{"name": "other", "type": "git"}]}))
    with pytest.raises(LakatosError, match="dependencies that are not fetched"):
        dojo_corpus(tmp_path)
    assert not (tmp_path / ".lake").exists()
