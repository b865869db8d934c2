import re
from pathlib import Path

import pytest

from lakatos.domains.registry import builtin_world
from lakatos.language.reader import read_statements
from lakatos.language.statements import Statement

ROOT = Path(__file__).parents[1]


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def test_the_language_example_reads():
    assert [type(item) for item in read_statements(block("language.md", ""), builtin_world())] == [Statement] * 3


def test_the_python_example_runs():
    names = {}
    exec(block("commands.md", "python"), names)
    assert len(names["records"]) == 2


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
