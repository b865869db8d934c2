import csv
import json
import subprocess

import pytest
import z3

import lakatos
from lakatos.errors import LakatosError
from lakatos.processes.tools import find_tool


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    path = tmp_path_factory.mktemp("exports") / "ledger.db"
    lakatos.check(
        "up: forall a in Real: primepi(a) <= primepi(a + 1) or a > a + 1\n`=1+1 $&`: forall n in Nat: n > 0",
        ledger=path,
    )
    return path


def test_json_lines_and_csv_hold_the_records_and_no_formula(ledger, tmp_path):
    for to in ("jsonl", "csv", "latex"):
        lakatos.export(to, out=tmp_path / to, ledger=ledger)
    lines = [json.loads(line) for line in (tmp_path / "jsonl").read_text().splitlines()]
    assert [(line["status"], line["witness"]) for line in lines] == [("proved", None), ("falsified", {"n": "0"})]
    assert [row["name"] for row in csv.DictReader((tmp_path / "csv").read_text().splitlines())] == ["up", "'=1+1 $&"]
    assert r"=1+1 \$\&" in (tmp_path / "latex").read_text()


def test_z3_reads_the_smt_lib_problems(ledger, tmp_path):
    lakatos.export("smt2", out=tmp_path, ledger=ledger)
    answers = {}
    for path in tmp_path.glob("*.smt2"):
        solver = z3.Solver()
        solver.from_file(str(path))
        answers[path.stem] = str(solver.check())
    assert answers == {"up": "unsat", "_1_1___": "sat"}


def test_e_reads_the_tptp_problem(ledger, tmp_path):
    lakatos.export("tptp", "up", out=tmp_path / "up.p", ledger=ledger)
    run = subprocess.run(
        [find_tool("eprover"), "--auto", "--cpu-limit=60", tmp_path / "up.p"], capture_output=True, text=True
    )
    assert "SZS status Theorem" in run.stdout


def test_an_export_destroys_neither_the_ledger_nor_an_edited_file(ledger, tmp_path):
    with pytest.raises(LakatosError, match="ledger itself"):
        lakatos.export("csv", out=ledger, ledger=ledger)
    lakatos.export("smt2", out=tmp_path, ledger=ledger)
    lakatos.export("smt2", "up", out=tmp_path, ledger=ledger)
    assert [path.name for path in tmp_path.glob("*.smt2")] == ["up.smt2"]
    (tmp_path / "up.smt2").write_text("; mine")
    with pytest.raises(LakatosError, match="overwritten"):
        lakatos.export("smt2", out=tmp_path, ledger=ledger)
    assert (tmp_path / "up.smt2").read_text() == "; mine"
