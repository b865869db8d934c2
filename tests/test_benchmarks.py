"""The benchmarks still run. Nothing here looks at a time."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OWN_ENVIRONMENT = {"txgraffiti_peer"}
MODULES = sorted({path.stem for path in ROOT.glob("benchmarks/*.py")} - OWN_ENVIRONMENT)


def benchmarks(module, *arguments):
    return subprocess.run([sys.executable, "-m", module, *arguments], cwd=ROOT, capture_output=True, text=True)


def test_every_benchmark_imports_and_is_run_by_the_one_command(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    modules = {name: importlib.import_module(f"benchmarks.{name}") for name in MODULES}
    programs = {name for name, module in modules.items() if "__name__ ==" in Path(module.__file__).read_text()}
    assert programs - {"__main__"} == set(modules["__main__"].SUITES)


def test_a_command_is_timed_beside_its_twin():
    result = benchmarks("benchmarks.commands", "show, small")
    assert result.returncode == 0, result.stderr
    assert len([float(figure) for figure in result.stdout.splitlines()[-1].removeprefix("show, small").split()]) == 5


@pytest.mark.parametrize(("text", "status", "outcome"), [(None, 0, "needs refuted_graphs.conj"), ("(", 1, "failed")])
def test_a_benchmark_that_did_not_run_says_so(tmp_path, text, status, outcome):
    if text:
        (tmp_path / "refuted_graphs.conj").write_text(text)
    result = benchmarks("benchmarks", "hunts", "--data", tmp_path)
    assert (result.returncode, outcome in result.stdout) == (status, True)
