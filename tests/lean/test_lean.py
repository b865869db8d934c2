import random
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support import RATIONAL_FUNCTIONS, UNDECIDED, VARIABLES, outcome, random_formula, random_point, statement, term

import lakatos
from lakatos.language import operators as ops
from lakatos.language.definedness import fails, holds
from lakatos.lean.session import LeanSession, LeanStopped
from lakatos.lean.translation import Words
from lakatos.provers.assistants import Unsupported


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    with lakatos.Session(tmp_path_factory.mktemp("lean") / "ledger.db", jobs=1) as opened:
        yield opened


def test_lean_reads_a_formula_as_the_kernel_does(session):
    rng, compared, words = random.Random(12), 0, Words()
    for _ in range(80):
        ours, point = term(random_formula(rng, 2, RATIONAL_FUNCTIONS)), random_point(rng)
        if (truth := outcome(ours, point)) == UNDECIDED:
            continue
        try:
            neither = ops.NOT(ops.OR(holds(ours), fails(ours)))
            reading = words.formula(words.shaped({True: holds(ours), False: fails(ours)}.get(truth, neither)))
        except Unsupported:
            continue
        values = " ".join(words.argument(ops.number(point[v]), v.sort) for v in VARIABLES)
        source = f"open Lakatos\n#eval (fun (n : Nat) (m : Int) (x : Rat) => decide ({reading})) {values}"
        messages, _ = session.lean.messages(source, 120)
        if not any(
            "failed to synthesize" in message["data"] and "Decidable" in message["data"] for message in messages
        ):
            assert [m["data"].strip() for m in messages if m["severity"] != "warning"] == ["true"], (
                ours,
                point,
                source,
            )
            compared += 1
    assert compared > 60


@pytest.mark.parametrize(
    "text",
    [
        "floor(3) - 5 < 0",
        "ceil(2) - 5 != 0",
        "floor(-7 % 3)/2 = 1",
        "exists n in 3..3: not (exists n in 1..n: n > 5)",
        "exists n in 3..3: not (forall n in 1..n - 1: n > 5)",
        "exists x in 1..1: exists `\0x` in 2..2: x < `\0x`",
    ],
)
def test_a_true_formula_that_lean_could_misread_stays_true(session, text):
    words = Words()
    formula = words.formula(words.shaped(statement(text).formula))
    assert session.lean.objection(f": {formula} := by decide +kernel", 120, "open Lakatos")[0] is None


def test_an_interrupted_answer_is_not_taken_for_the_next(session):
    assert session.lean.objection(": 1 = 1 := rfl", 120)[0] is None
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    with pytest.raises(KeyboardInterrupt):
        session.lean.objection(": 1 = 1 := by sleep 3000; rfl", 120)
    signal.signal(signal.SIGALRM, before)
    assert session.lean.objection(": 1 = 2 := by decide", 120)[0] is not None


@pytest.mark.parametrize(
    ("theorem", "objection"),
    [
        (": 1 = 2 := by sorry", "sorryAx"),
        (": 10*10 = 100 := by native_decide", "rests on"),
        (": 1 = 2 := by decide", "decide"),
    ],
)
def test_only_the_standard_axioms_pass(session, theorem, objection):
    assert objection in session.lean.objection(theorem, 120)[0]


def test_the_session_restarts_after_a_timeout(session):
    with pytest.raises(LeanStopped):
        session.lean.messages("#eval IO.sleep 600000", 0.2)
    assert session.lean.objection(": 1 = 1 := rfl", 120)[0] is None


def test_threads_that_share_a_session_each_get_their_own_answer():
    with closing(LeanSession(jobs=2)) as shared, ThreadPoolExecutor(3) as threads:
        objections = threads.map(lambda n: shared.objection(f": {n} % 2 = 0 := by decide", 120)[0], range(8))
        assert [objection is None for objection in objections] == [True, False] * 4
