import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from support import COMMAND, records, run

EXAMPLES = Path(__file__).parents[2] / "examples"
OPEN = "forall n in Nat: n >= 1 -> primepi((n + 1)^2) > primepi(n^2)"


def test_json_is_all_that_standard_output_holds(tmp_path):
    (tmp_path / "f.conj").write_bytes("\ufeffa: forall n in Nat:\r\n\tn ≥ 1\r\n\r\nb: 1 +\r\nc: 2 > 1\r\n".encode())
    result = run("check", "f.conj", "missing.conj", "--json", folder=tmp_path)
    assert result.returncode == 2
    assert "f.conj:4:7: expected a term" in result.stderr and "missing.conj: No such file" in result.stderr
    found = records(result)
    assert list(found) == ["a", "c"]
    expected = {
        "statement": "forall n in Nat: n >= 1",
        "status": "falsified",
        "checked_by": ["exact"],
        "witness": {"n": "0"},
    }
    assert found["a"].items() >= (expected | {"defined_where": [], "cites": [], "assumes": []}).items()
    assert records(run("status", "--json", folder=tmp_path)) == found


@pytest.mark.parametrize(
    ("formula", "options", "code"),
    [
        ("1 > 2", [], 0),
        ("1 > 2", ["--require", "proved"], 1),
        ("forall x in Real: x^2 < 0 -> x = 1", ["--require", "proved"], 0),
        ("1/0 = 1", ["--require", "proved"], 1),
        ("1/0 = 1 -> 1 = 2", ["--require", "proved"], 1),
        ("forall a in Int: exists b in Int: 7*b > a + 3", ["--require-checker", "exact", "--timeout", "1"], 1),
        ("1 > 2", ["--timeout", "0"], 2),
        ("1 > 2", ["--trust", "nobody"], 2),
        ("# nothing", [], 2),
    ],
)
def test_exit_status(tmp_path, formula, options, code):
    result = run("check", "-e", formula, *options, folder=tmp_path)
    assert result.returncode == code and "Traceback" not in result.stderr


def test_a_formula_or_a_table_in_a_files_place_is_named(tmp_path):
    errors = run("check", "forall n in Nat: n >= 0", EXAMPLES / "planets.csv", folder=tmp_path).stderr.splitlines()
    assert len(errors) == 2 and "after -e" in errors[0] and "after --table" in errors[1]


def test_reading_commands_make_no_ledger_and_suggest_a_name(tmp_path):
    assert "there is no ledger" in run("status", folder=tmp_path).stderr
    assert not list(tmp_path.iterdir())
    run("check", "-e", "gauss: primepi(10) = 5", folder=tmp_path)
    assert "did you mean 'gauss'" in run("show", "gaus", folder=tmp_path).stderr
    assert "primepi(10) = 4" in run("show", "gauss", folder=tmp_path).stdout


def test_a_conflict_is_loud(tmp_path):
    import lakatos
    from lakatos.kernel.evidence import Claim, Evidence

    with lakatos.Session(tmp_path / "lakatos.db") as session:
        record = lakatos.check("a: 1 > 2", session=session)
        session.ledger.add([(record.entry, [Evidence(Claim.TRUE, "faulty", "z3")])])
    result = run("status", folder=tmp_path)
    assert result.returncode == 2 and "CONFLICT" in result.stderr


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_stopping_a_run_loses_no_printed_verdict_and_leaves_no_process(tmp_path, stop):
    lines = [f"false_{i}: forall n in Nat: n != {i}" for i in range(30)] + ["true: forall x in Real: x^2 >= 0", OPEN]
    (tmp_path / "f.conj").write_text("\n".join(lines))
    command = [*COMMAND, "check", "f.conj", "--json", "--timeout", "600"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        printed = [json.loads(process.stdout.readline()) for _ in range(31)]
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        assert children and "Traceback" not in process.communicate(timeout=60)[1]
    _, alive = psutil.wait_procs(children, timeout=5)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    kept = records(run("status", "--json", folder=tmp_path))
    assert [kept[record["name"]] for record in printed] == printed


def test_without_e_or_lean_it_runs_and_says_so(tmp_path):
    bare = os.environ | {"LAKATOS_EPROVER": "", "LAKATOS_LEAN": ""}
    assert "Ran without E" in run("check", "-e", OPEN, "--timeout", "0.5", folder=tmp_path, env=bare).stderr
    assert "lakatos setup" in run("check", "-e", "1 = 1", "--certify", folder=tmp_path, env=bare).stderr
    found = records(run("doctor", "--json", folder=tmp_path, env=bare))
    assert all(not found[name]["version"] and "lakatos setup" in found[name]["remedy"] for name in ("E", "Lean"))


def test_e_and_lean_are_installed(tmp_path):
    found = records(run("doctor", "--json", folder=tmp_path))
    assert all(found[name]["version"] for name in ("E", "Lean", "z3-solver", "distributed"))


def test_help_loads_no_heavy_library():
    script = "import sys, lakatos.cli.main; print({'numpy', 'flint', 'z3', 'sympy', 'rich'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.strip() == "set()"


def test_the_false_rows_of_the_example_table_are_falsified(tmp_path):
    lines = [line for line in (EXAMPLES / "prime_table.conj").read_text().splitlines() if line.endswith("# false")]
    (tmp_path / "f.conj").write_text("\n".join(lines))
    result = run("check", "f.conj", "--require", "falsified", "--timeout", "60", "--json", folder=tmp_path)
    assert result.returncode == 0 and len(records(result)) == len(lines) == 11


def test_the_tour_is_proved(tmp_path):
    result = run("check", EXAMPLES / "tour.conj", "--require", "proved", "--timeout", "60", folder=tmp_path)
    assert result.returncode == 0, result.stdout
