"""Runs the manual. Each page gets a folder with a copy of examples/, and its blocks are taken in order.

    console                 A shell session. What each `$ command` prints, on both streams, must be what follows it.
                            A command that exits with anything but 0 is followed by `echo $?`.
    pycon                   A Python session, for doctest. Each has a process of its own.
    KIND title="NAME"       A file. The entry points of a pyproject.toml count as installed.
    sh                      Commands that cannot run here. Only their options are checked.
    text                    A diagram or a grammar.

In what is printed, `...` stands for any text within a line, or alone for any lines. Free are the number of spaces
and the order of records.
"""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from itertools import islice, permutations
from pathlib import Path
from shutil import copytree

import pytest
import typer
from markdown_it import MarkdownIt

from lakatos.cli.main import app
from lakatos.processes.tools import find_tool

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
DOCTEST = f"{shlex.quote(sys.executable)} -m doctest -o ELLIPSIS -o NORMALIZE_WHITESPACE session.txt"
RECORD = re.compile(r"^(?:proved|falsified|open|conditional|vacuous) +\S+: .*\n(?: {12}.*\n)?", re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def in_each_order(printed):
    """On a busy machine a quick record overtakes a slow one."""
    for order in islice(permutations(RECORD.findall(printed)), 720):
        yield RECORD.sub("%s", printed.replace("%", "%%")) % order


def matches(shown, printed):
    def lines(text):
        return [" ".join(line.split()) for line in text.splitlines() if line.strip()]

    def pattern(line):
        return r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"

    whole = re.compile("".join(map(pattern, lines(shown))))
    return any(whole.fullmatch("".join(f"{line}\n" for line in lines(text))) for text in in_each_order(printed))


def shell(command, folder):
    programs = [Path(sys.executable).parent, Path(find_tool("lean")).parent, os.environ["PATH"]]
    environment = os.environ | {"PATH": os.pathsep.join(map(str, programs)), "PYTHONPATH": str(folder)}
    script = f"exec 2>&1\n{command}"
    done = subprocess.run(["bash", "-c", script], cwd=folder, env=environment, capture_output=True, timeout=600)
    return done.returncode, done.stdout.decode()


def session_faults(session, folder):
    before, *parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", session, flags=re.MULTILINE)
    assert not before, f"a session begins with a command, not {before!r}"
    commands, status = parts[::2], 0
    for command, shown, following in zip(commands, parts[1::2], [*commands[1:], None]):
        status, printed = shell(f"(exit {status}); {command}", folder)
        if not matches(shown, printed) or (status and following != "echo $?"):
            yield f"$ {command}\n{printed}(exit status {status})"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    if path.name == "pyproject.toml":
        groups = tomllib.loads(text)["project"]["entry-points"]
        points = [f"[{group}]\n{name} = {value}\n" for group in groups for name, value in groups[group].items()]
        write(path.with_name("mine-1.dist-info") / "entry_points.txt", "".join(points))


def option_faults(script):
    for line in script.replace("\\\n", "").splitlines():
        if line.startswith("lakatos "):
            _, name, *arguments = shlex.split(line, comments=True)
            try:
                typer.main.get_command(app).commands[name].make_context(name, arguments)
            except Exception as error:
                yield f"{line}\n{error!r}"


def faults(text, folder):
    for block in MarkdownIt().parse(text):
        if block.type not in ("fence", "code_block") or block.info == "text":
            continue
        place = f"line {block.map[0] + 1}: "
        if file := re.fullmatch(r'\w+ title="(.+)"', block.info):
            write(folder / file[1], block.content)
        elif block.info == "console":
            yield from (place + fault for fault in session_faults(block.content, folder))
        elif block.info == "pycon":
            write(folder / "session.txt", block.content)
            status, printed = shell(DOCTEST, folder)
            yield from [place + printed] * bool(status)
        elif block.info == "sh":
            yield from (place + fault for fault in option_faults(block.content))
        else:
            yield f"{place}a block of no known kind"


@each_page
def test_the_examples_do_what_the_page_shows(page, tmp_path):
    copytree(ROOT / "examples", tmp_path / "examples")
    if found := list(faults(page.read_text(), tmp_path)):
        pytest.fail("\n\n".join(found), pytrace=False)


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        ("console", "$ seq 4\n1\n...\n4", "$ seq 4\n1\n4"),
        ("console", "$ echo a b c\na ...", "$ seq 2\n1..."),
        (
            "console",
            "$ printf 'open a: 1 %% 2\\nproved b: 2\\n'\nproved b: 2\nopen a: 1 % 2",
            "$ printf 'open a: 1\\nproved b: 2\\n'\nproved a: 1\nopen b: 2",
        ),
        ("console", "$ echo a >&2\na", "$ echo a >&2"),
        ("console", "$ false\n$ echo $?\n1", "$ false"),
        ("console", "$ true\n$ echo $?\n0", "$ true\n$ echo $?\n1"),
        ("pycon", ">>> 1 + 1\n2", ">>> 1 + 1\n3"),
        ("sh", "lakatos check a.conj --certify", "lakatos check a.conj --verify"),
    ],
)
def test_a_wrong_example_fails(kind, right, wrong, tmp_path):
    assert [len(list(faults(f"```{kind}\n{block}\n```", tmp_path))) for block in (right, wrong)] == [0, 1]


@each_page
def test_links_lead_somewhere(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for file, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []
