"""The report, in Chromium."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from browser import chromium
from selenium.webdriver import Keys
from support import statement

import lakatos
from lakatos.display.cards import anchor
from lakatos.exports.report import dossiers
from lakatos.kernel.evidence import Claim, Evidence
from lakatos.ledger.entries import Entry

EXAMPLES = Path(__file__).parents[2] / "examples"
NASTY = '</script><script>window.ran=1</script><!-- "it\'s" =1+1 $(touch x) ${title} <img src=//a.invalid>'
COLUMN = "<b>=1+1</b> {0} $x$"
STATEMENTS = f"""
def triangle(n) = n*(n + 1)/2
gauss: forall n in Nat: sum(k for k in 1..n) = triangle(n)
`{NASTY}`: forall x in Real: x^2 >= x
perfect: forall G in Graph: chromatic_number(G) <= clique_number(G)
square: forall a, b in Real: a^2 + b^2 >= 2*a*b
"""
RESTING = """
fact legendre: forall n in Nat: n >= 2 -> nextprime(n^2) < (n + 1)^2
weaker: forall n in Nat: n >= 2 -> nextprime(n^2) < (n + 1)^2 + 1
"""


@pytest.fixture(scope="module")
def started():
    with chromium() as browser:
        yield browser


@pytest.fixture
def browser(started):
    """Whatever a test does, the page asks no host for anything and raises no error."""
    yield started
    assert {url.partition(":")[0] for url in started.requests()} - {"data", "chrome"} == {"file"}
    assert started.driver.get_log("browser") == []


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    ledger, table = folder / "it's <b>.db", folder / "my 'data'.csv"
    table.write_text(f"{COLUMN},kind,b\n1,<i>x</i>,2\n3,y,3\n9,</script>,4\n")
    with lakatos.Session(ledger, jobs=1) as session:
        lakatos.check(STATEMENTS, timeout=60, checker="exact", session=session)
        fact, weaker = (Entry.of(statement(line)) for line in RESTING.strip().split("\n"))
        session.ledger.add([(fact, []), (weaker, [Evidence(Claim.TRUE, "z3", "z3", assumes=(fact.key,))])])
        lakatos.check(f"cells: forall r in Row: `{COLUMN}`(r) <= b(r)", table=table, session=session)
        lakatos.check(EXAMPLES / "sets.p", timeout=30, session=session)
        found = lakatos.search("no-square", 6, method="local", target=7, budget=200, session=session)
        probed = lakatos.probe("n % 3", models="rules", examples=2000, budget=60, session=session)
    lakatos.report(folder / "page.html", ledger=ledger)
    records = {record.name: record for record in lakatos.status(ledger=ledger)}
    return SimpleNamespace(folder=folder, page=folder / "page.html", records=records, found=found, probed=probed)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    lines = [f"s{k}: forall n in Nat: n^2 + n < {k + 1}" for k in range(730)]
    lakatos.check("\n".join([*lines, "true_one: forall n in Nat: n + 1 > n"]), ledger=folder / "l.db", jobs=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dossiers, "MOST_EVALUATED", 10)
        lakatos.report(folder / "page.html", ledger=folder / "l.db")
    return folder / "page.html"


def names(browser):
    return browser.texts(".statement button")


def opened(browser, made, name):
    browser.visit(made.page, anchor(made.records[name].entry))
    return browser.one(".card")


def test_every_statement_is_typeset_with_its_status(browser, made):
    browser.visit(made.page)
    shown = dict(zip(names(browser), browser.texts(".statement .badge")))
    assert shown == {name: record.status for name, record in made.records.items()}
    assert not browser.all(".statement .formula code")
    assert "∀n∈ℕ:∑k=1nk=triangle(n)" in browser.texts(".statement .formula")
    top, bottom = browser.driver.execute_script(
        "return [...document.querySelector('munderover').children].map(part => part.getBoundingClientRect().top)"
    )[:0:-1]
    assert top < bottom - 15
    proved = sum(record.status == "proved" for record in made.records.values())
    assert browser.texts("#funnel td:nth-child(2)")[::4] == [str(len(made.records)), str(proved)]


def test_a_counterexample_is_drawn_and_plotted(browser, made):
    card = opened(browser, made, "perfect")
    assert "chromatic_number(G) = 3" in card.text
    assert len(browser.all(".card .graph circle")) == 5
    assert browser.one(".card .graph path").get_attribute("d").count("L") == 5
    assert "in 208 cases; equal in 203" in card.text
    assert browser.one(".card .chart .dots.broken").get_attribute("d").count("M") == 2


def test_a_proof_is_told_with_its_definitions(browser, made):
    assert "Suppose a counterexample." in opened(browser, made, "gauss").text
    assert browser.texts(".card .formulas li") == ["triangle(n)=n⋅(n+1)2"]
    assert "A countermodel" in opened(browser, made, "sets_are_comparable").text


def test_dependencies_link_both_ways_past_a_filter(browser, made):
    browser.visit(made.page)
    browser.press("/", "weaker", Keys.ENTER, Keys.ENTER)
    browser.click(".card a")
    browser.until(lambda: browser.focused.text == "legendre")
    assert "Used by\nweaker" in browser.one(".card").text


def test_a_users_text_stays_text(browser, made):
    opened(browser, made, NASTY)
    assert browser.focused.get_property("textContent") == NASTY
    card = opened(browser, made, "cells")
    assert "kind = </script>" in card.text
    assert "in 3 cases; equal in 1" in card.text
    assert f"∀r∈Row:{COLUMN}(r)≤b(r)" in browser.texts(".statement .formula")
    assert browser.texts("h1") == ["it's <b>.db"]
    assert not browser.all("img, i, h1 b, td b, script:not([type]) ~ script")
    assert browser.driver.execute_script("return window.ran") is None


@pytest.mark.parametrize("name", [NASTY, "gauss", "cells", "no_square_6_7", "sets_are_comparable"])
def test_the_replay_command_gives_the_same_status(browser, made, name, tmp_path):
    opened(browser, made, name)
    [command] = browser.texts(".command")
    shutil.copy(made.folder / "my 'data'.csv", tmp_path)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = f"{command} --json --jobs 1 --timeout 60"
    result = subprocess.run(script, shell=True, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True)
    again = json.loads(result.stdout)
    assert (again["name"], again["status"]) == (name, made.records[name].status)
    assert {file.name for file in tmp_path.iterdir()} <= {"my 'data'.csv", "replay.p"}


def test_the_replay_command_states_what_is_assumed(browser, made):
    opened(browser, made, "weaker")
    assert browser.texts(".command")[0].startswith(f"lakatos check -e '{RESTING.strip()}'")


def test_searches_and_probes_are_shown(browser, made):
    browser.visit(made.page)
    assert (len(browser.all("#searches circle")), len(browser.all("#searches line"))) == (6, 7)
    assert made.found.object in browser.one("#searches").text
    probes = browser.one("#probes").text
    assert f"{made.probed.accuracy:.2%} right" in probes
    assert made.probed.rules and all(rule in probes for rule in made.probed.rules)


def test_search_sort_and_filter(browser, large):
    browser.visit(large)
    assert names(browser)[:2] == ["true_one", "s0"]
    assert browser.texts("#count") == ["1 to 50 of 731"]
    browser.click('[data-sort="name"]')
    assert names(browser)[:12] == [f"s{k}" for k in range(12)]
    browser.click('[data-sort="name"]')
    assert names(browser)[:2] == ["true_one", "s729"]
    assert browser.texts(".statement .formula")[1] == "∀n∈ℕ:n2+n<730"
    browser.click('.chip[data-is="falsified"]')
    assert names(browser)[0] == "s729"
    browser.press("/", "∀ n^2+n<70")
    assert names(browser) == [f"s{k}" for k in [*range(708, 698, -1), 69]]
    browser.click("#plain")
    assert browser.texts(".statement .formula")[-1] == "forall n in Nat: n^2 + n < 70"
    browser.press("/", "no such thing")
    assert browser.texts("#count") == ["No statement matches."]


def test_the_keyboard_is_enough(browser, large):
    browser.visit(large)
    browser.press("/", Keys.DOWN, Keys.DOWN)
    assert browser.focused.text == "s0"
    browser.press(Keys.ENTER)
    assert "n^2 + n = 2" in browser.one(".card").text
    browser.press(Keys.TAB)
    assert browser.focused.text == "Copy"
    browser.press(Keys.ESCAPE)
    assert (browser.all(".card"), browser.focused.text) == ([], "s0")
    browser.press(Keys.RIGHT, Keys.UP)
    assert (browser.texts("#count"), browser.focused.text) == (["1 to 50 of 731"], "s48")
    browser.press(Keys.DOWN, Keys.SPACE)
    assert browser.focused.text == "s49"
    # Past the limit on evaluation, a card keeps its counterexample and its command.
    assert "It is false at n = 7" in browser.one(".card").text and not browser.all(".card .chart")
    assert "lakatos report PAGE NAME" in browser.one("#funnel").text


def test_light_and_dark(browser, large):
    def brightness(part):
        return int(re.findall(r"\d+", browser.one("body").value_of_css_property(part))[0])

    for scheme in ("dark", "light"):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        browser.visit(large)
        sign = 1 if scheme == "dark" else -1
        assert sign * (brightness("color") - brightness("background-color")) > 180
        browser.click("#theme")
        assert sign * (brightness("color") - brightness("background-color")) < -180


def test_searches_and_probes_render_in_a_notebook(browser, made, tmp_path):
    page = tmp_path / "cells.html"
    page.write_text(f'<meta charset="utf-8">{made.found._repr_html_()}{made.probed._repr_html_()}')
    browser.visit(page)
    assert len(browser.all(".object line")) == 7 and browser.one(".object svg").size["width"] > 200
    assert made.probed.rules[0] in browser.one("body").text
