import json
import subprocess
import sys


def lakatos(folder, *arguments):
    command = [sys.executable, "-m", "lakatos", "discover", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_a_b_file_as_json(tmp_path):
    (tmp_path / "b000290.txt").write_text("".join(f"{n} {n * n}\n" for n in range(30)))
    done = lakatos(tmp_path, "b000290.txt", "--budget", "600", "--candidates", "500", "--timeout", "0.05", "--json")
    first = json.loads(done.stdout.splitlines()[0])
    assert (first["statement"], first["status"], first["rank"]) == ("forall n in Nat: a(n) = n^2", "open", 1)
    assert "candidates generated" in done.stderr
    assert done.returncode == 0


def test_a_table_as_a_ranked_list_over_the_funnel(tmp_path):
    (tmp_path / "t.csv").write_text(
        "w,h,area\n" + "".join(f"{w},{w * w % 17 + 1},{w * (w * w % 17 + 1)}\n" for w in range(1, 40))
    )
    lines = lakatos(tmp_path, "t.csv", "--target", "area", "--budget", "600", "--candidates", "500").stdout.splitlines()
    assert lines[0].split() == ["rank", "status", "name", "statement"]
    assert lines[1].endswith("forall r in Row: area(r) = w(r)*h(r)")
    assert [line.split()[:2] for line in lines[-3:]] == [["falsified", "0"], ["open", "1"], ["proved", "0"]]


def test_bad_input_is_a_message_and_leaves_no_ledger(tmp_path):
    done = lakatos(tmp_path, "graphs", "--target", "dominaton_number")
    assert done.returncode == 2
    assert done.stderr.strip().endswith("did you mean 'domination_number'?")
    assert not list(tmp_path.iterdir())
