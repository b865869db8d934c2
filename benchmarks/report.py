"""Times `report` beside `status --json`, which reads the same ledger, and then the page in Chromium.

python -m benchmarks.report alike|varied|LEDGER [COUNT]

`alike` makes a ledger whose statements have twenty shapes, and `varied` one in which nearly all shapes differ.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.clock import timed_command
from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.language.normal_form import digest
from lakatos.ledger.entries import Entry
from lakatos.ledger.store import Ledger
from tests.browser import chromium

FACTORS = ["a", "b", "a^{}", "b^{}", "sqrt(a + {})", "primepi(b + {})", "gcd(a, {})", "(a + b)", "floor(a/{})"]
ACTIONS = {
    "first search": "$('search').value = 'primepi gcd'; await refresh()",
    "next search": "$('search').value = 'sqrt'; await refresh()",
    "sort by name": "$('search').value = ''; view.column = 'name'; await refresh()",
    "sort by statement": "view.column = 'text'; await refresh()",
    "turn the page": "await draw(7)",
    "open a statement": "await setOpen(lines()[3], true)",
}


def shape(rng):
    terms = ("*".join(["{}", *rng.sample(FACTORS, 2)]) for _ in range(3))
    return f"forall a, b in Nat: {' + '.join(terms)} < {{}}*a*b"


def make(path, kind, count):
    """Each statement is false where a and b are 0."""
    rng, batch = random.Random(0), []
    shapes = [shape(rng) for _ in range(20 if kind == "alike" else count)]
    for place in range(count):
        text = shapes[place % len(shapes)].format(*rng.choices(range(2, 10), k=10))
        entry = Entry(digest(text), f"s_{digest(text)[:10]}", text, details={"variables": {"a": 0, "b": 1}})
        batch.append((entry, [Evidence(Claim.FALSE, "numeric", EXACT, ("0", "0"))]))
    with Ledger(path) as ledger:
        ledger.add(batch)


def in_browser(page):
    with chromium() as browser:
        start = time.perf_counter()
        browser.visit(page)
        print(f"  load: {time.perf_counter() - start:.2f} s")
        for name, action in ACTIONS.items():
            script = f"const t = performance.now(); {action}; document.body.offsetHeight; return performance.now() - t"
            print(f"  {name}: {browser.driver.execute_script(script) / 1000:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        source, page = sys.argv[1], Path(folder) / "page.html"
        if source in ("alike", "varied"):
            make(Path(folder) / "ledger.db", source, int(sys.argv[2]) if sys.argv[2:] else 100_000)
            source = Path(folder) / "ledger.db"
        listing = timed_command("status", "--json", "--ledger", source).cpu
        writing = timed_command("report", page, "--ledger", source).cpu
        print(f"report: {writing:.1f} s of CPU, {writing / listing:.1f} times status --json ({listing:.1f} s)")
        print(f"{page.stat().st_size / 1e6:.0f} MB")
        in_browser(page)
