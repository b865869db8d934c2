import time

import psutil
import pytest

from lakatos.provers.first_order.campaign import require_e
from lakatos.provers.first_order.eprover import run_e
from lakatos.provers.first_order.strategies import GUIDANCES, STRATEGIES, e_options

CHAIN = "fof('a\\'s', axiom, p(1)). fof(idle, axiom, r). cnf(b, axiom, ~p(X) | q(X)). fof(g, conjecture, q(1))."
ENDLESS = "fof(a, axiom, p(z)). fof(b, axiom, ![X,Y]: ((p(X) & p(Y)) => p(f(X,Y)))). fof(g, conjecture, p(w))."


def stand_in(tmp_path, body):
    script = tmp_path / "eprover"
    script.write_text(f"#!/bin/sh\n{body}\n")
    script.chmod(0o755)
    return str(script)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_runs_under_every_guidance(strategy):
    for guidance in GUIDANCES:
        run = run_e(require_e(), CHAIN, 5, e_options(strategy, guidance), ["cnf(h, plain, p(1))."])
        assert (run.status, sorted(run.premises)) == ("Theorem", ["'a\\'s'", "b"])


def test_contradictory_axioms_are_told_from_a_proof():
    run = run_e(require_e(), "fof(a, axiom, p). fof(b, axiom, ~p). fof(g, conjecture, q).", 5)
    assert not run.proof.uses_conjecture


@pytest.mark.parametrize(
    ("one", "other"),
    [("'12'", "12"), ("'a\\'b'", "'a\\\\b'"), ("'a\\'b'", "'a`27b'"), ("1" + "0" * 30, "2" + "0" * 30)],
)
def test_different_symbols_stay_different(one, other):
    problem = "fof(a, axiom, p({})). fof(g, conjecture, p({}))."
    assert run_e(require_e(), problem.format(one, other), 5).proof is None
    assert f"p({other})" in run_e(require_e(), problem.format(other, other), 5).proof.text


def test_a_search_without_end_is_stopped():
    run = run_e(require_e(), ENDLESS, 0.05, ["-WSelectNegativeLiterals"])
    assert (run.status, run.proof) == ("Timeout", None)


@pytest.mark.parametrize(
    "body",
    ["kill -SEGV $$", "echo '# SZS status Theorem'", 'eprover "$@" | grep -v "output end"', 'eprover "$@"; exit 9'],
)
def test_a_crash_or_half_a_proof_is_no_proof(tmp_path, body):
    run = run_e(stand_in(tmp_path, body.replace("eprover", require_e())), CHAIN, 5)
    assert (run.status, run.proof) == ("Error", None)


def test_a_hang_is_ended_with_all_that_it_started(tmp_path):
    run = run_e(stand_in(tmp_path, f"sleep 100 & echo $! > {tmp_path}/pid; wait"), CHAIN, 0.3)
    assert run.status == "Timeout"
    sleeper = int((tmp_path / "pid").read_text())
    for _ in range(500):
        try:
            if psutil.Process(sleeper).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.01)
    pytest.fail("the child outlived the run")
