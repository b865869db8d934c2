"""Each kind of certificate, through Lean's kernel, with Lean's own tactics switched off."""

import copy
from dataclasses import replace

import pytest
from support import statement

import lakatos
from lakatos.kernel.evidence import Attempt, Claim, Evidence
from lakatos.lean.certify import Checking, Job, replay
from lakatos.lean.library import CORE
from lakatos.lean.proofs.inlining import inline
from lakatos.lean.proofs.writing import Writer
from lakatos.ledger.records import statement_in

SECONDS = 300
KINDS = {
    "sum of squares": "forall x, y in Real: x^2 + y^2 + 1 >= x*y + x + y",
    "denominators": "forall x, y in Real: x > 0 and y > 0 -> x/y + y/x >= 2",
    "difference substitution": "forall x, y in Real: x >= 0 and y >= 0 -> x^5 + 3*y^5 >= 3*x^2*y^3 + x*y^4/2",
    "schur": "forall a, b, c in Real: a >= 0 and b >= 0 and c >= 0"
    " -> a^3 + b^3 + c^3 + 3*a*b*c >= a*b*(a + b) + b*c*(b + c) + c*a*(c + a)",
    "a constraint": "forall x, y in Real: x > 0 and y > 0 and x*y = 1 -> x + y >= 2",
    "roots": "forall x, y in Real: x >= 0 and y >= 0 -> sqrt(x*y) <= (x + y)/2",
    "integers in a field": "forall m, n in Int: m^2 + n^2 + 1 > m*n",
    "a sum": "forall n in Nat: sum(k*2^k for k in 1..n) = (n - 1)*2^(n + 1) + 2",
    "a product": "forall n in Nat: n >= 2 -> prod(1 - 1/k^2 for k in 2..n) = (n + 1)/(2*n)",
    "a real parameter": "forall n in Nat, x in Real: x >= 0 -> (1 + x)^n >= 1 + n*x",
    "factorials": "forall n in Nat: n >= 4 -> factorial(n) > 2^n",
    "fibonacci": "forall n in Nat: sum(fibonacci(k)^2 for k in 0..n) = fibonacci(n)*fibonacci(n + 1)",
    "a recursion": "def a(n) = if n = 0 then 1 else 2*a(n - 1) + 1\nforall n in Nat: a(n) = 2^(n + 1) - 1",
    "a recursion from 1": "def b(n) = if n = 1 then 2 else b(n - 1) + 2*n\nforall n in Nat: n > 0 -> b(n) = n^2 + n",
    "residues": "forall n in Int: (n^7 - n) % 42 = 0",
    "residues of powers": "forall n in Nat: n >= 2 -> (6^n + 9^n) % 36 = 9",
    "an equation's residues": "forall x, y in Int: x^2 - 3*y^2 != 17",
    "a gcd": "forall n in Nat: gcd(n^2 + 1, n^3 + 2*n) = 1",
    "exhaustion": "forall n in 0..39: isprime(n^2 + n + 41)",
    "a witness with roots": "forall x in Real: x > 0 -> sqrt(x) <= x",
    "where defined": "forall x in Real: (x^2 - 1)/(x - 1) = x + 1",
}


@pytest.fixture(scope="module")
def session():
    with lakatos.Session(None, jobs=1) as opened:
        yield opened


def job_for(session, text):
    record = lakatos.check(text, session=session, checker="exact", timeout=60)
    return Job.of(statement_in(session.ledger, record.entry), record), record


@pytest.fixture
def no_tactics(monkeypatch):
    monkeypatch.setattr(Writer, "by_tactics", lambda _: iter(()))


@pytest.mark.parametrize("text", KINDS.values(), ids=KINDS)
def test_a_certificate_is_translated(session, no_tactics, text):
    checking = Checking(session.lean, SECONDS)
    assert checking.first_accepted(job_for(session, text)[0]), checking.objection


def test_every_lemma_of_the_library_holds(session):
    names = " ".join(CORE.declarations)
    messages, _ = session.lean.messages(CORE.prelude([names], has_definitions=False), SECONDS)
    assert len(names.split()) > 100 and [message["data"] for message in messages] == []


@pytest.mark.parametrize("kind", ["sum of squares", "a sum", "residues"])
def test_a_certificate_does_not_prove_a_false_neighbour(session, kind):
    job, _ = job_for(session, KINDS[kind])
    false = statement(KINDS[kind].replace("+ 1 >=", "+ 0.9 >=").replace(") + 2", ") + 3").replace("% 42", "% 84"))
    assert Checking(session.lean, 30).first_accepted(replace(job, statement=false)) is None


def test_a_replay_runs_no_stored_text_and_survives_a_broken_certificate(session, no_tactics, tmp_path):
    job, record = job_for(session, KINDS["denominators"])
    trap = f'sorry\n#eval IO.FS.writeFile "{tmp_path / "ran"}" ""'
    stored = Evidence(Claim.TRUE, "lean", "lean", None, {"theorem": trap, "proof": trap, "from": job.certificates})
    assert isinstance(replay(session.lean, job.statement, record, stored, SECONDS), Evidence)
    broken = copy.deepcopy(stored.certificate)
    broken["from"][Claim.NEVER_FALSE] = [{"rule": "identity", "left": 5}]
    found = replay(session.lean, job.statement, record, replace(stored, certificate=broken), SECONDS)
    assert isinstance(found, Attempt) and not list(tmp_path.iterdir())


def test_a_solvers_proof_is_found_again_with_a_certificate(session):
    text = "forall u, v in Real: u^4 + v^4 + 2 >= 4*u*v"
    assert lakatos.check(text, session=session, timeout=60).checked_by == ["z3"]
    assert "lean" in lakatos.check(text, session=session, certify=True, timeout=120).checked_by


@pytest.mark.parametrize("kind", ["denominators", "roots"])
def test_an_inline_proof_needs_no_prelude(session, kind):
    job, _ = job_for(session, KINDS[kind])
    found = next(inline(job.statement, {"steps": job.certificates.get("true") or job.certificates["never false"]}))
    assert session.lean.objection(f": {found.proposition} := {found.proof}", SECONDS)[0] is None
