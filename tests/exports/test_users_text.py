"""One table and its statements, with the worst names and cells that we can think of, through every output."""

import base64
import csv
import gzip
import html
import json
import re
import shlex
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
import z3
from support import run

import lakatos
from lakatos.language.tptp.reader import read_tptp

TEXTS = [
    "<script>alert(1)</script>",
    "=1+1",
    "-/ @SUM(A1)",
    r"\input{x} % $y$",
    'a|b; "it\'s" $(touch ran)',
    "\x1b[2Jcleared \u202eturned",
    "). fof(x, axiom, $false",
    ") (assert false) (",
]
CELL = "two\nlines " + " ".join(TEXTS)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text")
    ledger, table = folder / "lakatos.db", folder / "t.csv"
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["kind", *TEXTS], [CELL, *[1] * len(TEXTS)], ["plain", *[0] * len(TEXTS)]])
    lines = [f"`{text}`: forall r in Row, `{text} ` in Nat: `{text}`(r) <= `{text} `" for text in TEXTS]
    lines.append('cell: forall r in Row: kind(r) = "plain"')
    records = lakatos.check(lines, table=table, ledger=ledger, jobs=1, timeout=60)
    assert [(record.name, record.status) for record in records] == [(name, "falsified") for name in [*TEXTS, "cell"]]

    def exported(kind):
        return lakatos.export(kind, out=folder / kind, ledger=ledger).path

    return SimpleNamespace(folder=folder, ledger=ledger, table=table, records=records, exported=exported)


class Markup(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_in_the_page_and_its_replay_commands(made):
    page = lakatos.report(made.folder / "page.html", ledger=made.ledger).path.read_text()
    index = json.loads(re.search(r'id="index">(.*?)</script>', page)[1])
    assert [row[1] for row in index["rows"]] == [*TEXTS, "cell"] and page.count("<script") == 3
    (bundle,) = re.findall(r'class="bundle">(.*?)<', page)
    for record, (formula, card) in zip(
        made.records, json.loads(gzip.decompress(base64.b64decode(bundle))), strict=True
    ):
        assert "script" not in Markup(formula + card).tags and "<math>" in formula
        command = shlex.split(html.unescape(re.search(r'class="command">(.*?)</pre>', card, re.S)[1]))
        again = lakatos.check(command[3], table=made.table, ledger=None, jobs=1, timeout=60)
        assert (again.name, again.status, command[4]) == (record.name, "falsified", "--table=t.csv")


def test_in_a_notebook(made):
    shown = [lakatos.show(record.name, ledger=made.ledger) for record in made.records]
    for values in (shown, [made.records], [lakatos.audit(made.ledger, jobs=1)]):
        markup = Markup("".join(value._repr_html_() for value in values))
        assert "script" not in markup.tags and all(text in markup.text for text in TEXTS)


def test_on_the_terminal(made):
    rows = [{"name": name, "statement": "1 = 2", "status": "proved"} for name in (CELL, "x\nstands  y", "\ud800")]
    (made.folder / "r.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for command in (["status"], ["show", "cell"], ["audit", "--jobs", 1], ["audit", "r.jsonl", "--jobs", 1]):
        result = run(*command, folder=made.folder)
        assert TEXTS[0] in result.stdout and not re.search("[\x1b\u202e]", result.stdout + result.stderr), command
    assert not re.search("^(stands|lines)", result.stdout, re.M)


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_in_a_table_of_records(made, kind):
    path = made.exported(kind).rename(made.folder / f"records.{kind}")
    claims = lakatos.audit(path, table=made.table, jobs=1, timeout=60)
    assert [(claim.name, claim.outcome) for claim in claims] == [(name, "stands") for name in [*TEXTS, "cell"]]
    if kind == "csv":
        with path.open(newline="", encoding="utf-8") as file:
            assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(("=", "+", "-", "@"))]


def test_in_latex(made):
    body = made.exported("latex").read_text().partition(r"\begin{document}")[2].rpartition(r"\end{document}")[0]
    assert r"\textbackslash{}input" in body and not re.search(r"\\input|(?<!\\)[%$]|\x1b", body)


def test_in_problems_for_solvers(made):
    problems, scripts = (sorted(made.exported(kind).glob("[!.]*")) for kind in ("tptp", "smt2"))
    assert len(problems) == len(scripts) == len(made.records)
    for problem, script in zip(problems, scripts):
        assert "x" not in [entry.name for entry in read_tptp(problem)]
        solver = z3.Solver()
        solver.from_file(str(script))
        assert solver.check() == z3.sat
