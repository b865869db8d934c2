"""The words that people and provers use for a report's columns and for statuses."""

from __future__ import annotations

import re
from collections.abc import Sequence
from unicodedata import normalize

from lakatos.kernel.status import Status

_STATUSES = {
    Status.PROVED: "proved proven true theorem lemma corollary holds valid verified certified correct established yes "
    "qed tautology thm tau wahr vrai ✓ ✔ ✅",
    Status.FALSIFIED: "falsified false disproved disproven refuted counterexample counterexamplefound invalid wrong "
    "incorrect fails untrue nottrue no countersatisfiable countersat countertheorem csa cth falsch faux ✗ ✘ ❌",
    Status.OPEN: "open unknown unproved unproven notproved notproven unsolved unresolved unsettled undecided "
    "conjecture conjectured conjectural inconclusive todo sorry gaveup timeout timedout resourceout memoryout "
    "incomplete nosuccess inappropriate stopped error unk opn gup tmo rso ? ❓",
    Status.CONDITIONAL: "conditional conditionallyproved provedconditionally conditionallytrue",
    Status.VACUOUS: "vacuous vacuouslytrue contradictoryaxioms cax",
    Status.CONFLICT: "conflict",
}
ABOUT_MODELS = dict.fromkeys(("unsatisfiable", "unsat", "uns"), Status.PROVED) | dict.fromkeys(
    ("satisfiable", "sat"), Status.FALSIFIED
)
BY_LOGIC_ALONE, BY_DISPROOF = ("tautology", "tau"), ("countertheorem", "cth")
STATUSES = {word: status for status, words in _STATUSES.items() for word in words.split()} | ABOUT_MODELS
_COLUMNS = {
    "status": "status claimedstatus szsstatus szs verdict claimed result outcome truth",
    "statement": "statement formula formalstatement conjecture proposition claim theorem inequality goal text",
    "name": "name id label theoremname theorem title row no number #",
    "witness": "witness counterexample counterexamples countermodel",
    "proof": "proof certificate formalproof",
    "definitions": "definitions definition defs",
    "language": "language lang syntax",
    "declaration": "declaration decl leanname leandeclaration",
    "problem": "problem problemfile theory library axioms",
    "assumes": "assumes assumptions",
    "premises": "premises",
}
"""Each field's headings, the likeliest first."""
_REMARK = re.compile(r"\(.*|\[.*|\s(?:for|by|at|in|with|on|using)\s.*|\s[-–—]\s.*", re.S)
_CONDITIONAL = re.compile(r"(?:prove[dn]|true|holds|theorem)\W+(?:assuming|if|under|conditional)")
_RESTRICTED = re.compile(
    r"[-–—\s(\[]+(?:(?:for|at)\s(?!(?:all|every|any)(?:\s\w+)?\W*$)|(?:only|up to|except|when|if|unless)\s|\w+\s*[<≤])"
)
_SZS = re.compile(r"^\W*szs\s+status\b")
_MARKS = "✓✔✅✗✘❌?❓"


def status_word(cell: str) -> str:
    """`Proved (Z3)` and `% SZS status Theorem for t3` give `proved` and `theorem`."""
    whole, is_szs = _SZS.subn("", normalize("NFKC", cell).casefold())
    whole = whole.strip()
    if _CONDITIONAL.match(whole):
        return Status.CONDITIONAL
    text = _REMARK.sub("", whole)
    word, marks = "".join(filter(str.isalnum, text)), [mark for mark in text if mark in _MARKS]
    if STATUSES.get(word) is Status.PROVED and not is_szs and _RESTRICTED.match(whole, len(text)):
        return whole  # `true for n < 100` claims less than its statement says.
    # A doubt is kept, so that `true?` is asked about rather than read as a claim.
    return word + "?" * ("?" in marks and STATUSES.get(word) is not Status.OPEN) if word else "".join(marks[:1])


def columns(headings: Sequence[str]) -> dict[str, int]:
    """The place of each field that has a column."""
    words = [
        "".join(c for c in normalize("NFKC", heading).casefold() if c.isalnum()) or heading.strip()
        for heading in headings
    ]
    found: dict[str, int] = {}
    for field, names in _COLUMNS.items():
        places = (place for name in names.split() for place, word in enumerate(words) if word == name)
        if (place := next((place for place in places if place not in found.values()), None)) is not None:
            found[field] = place
    return found


def is_header(cells: Sequence[str]) -> bool:
    found = columns(cells)
    return "status" in found and not found.keys().isdisjoint(("statement", "name", "declaration", "problem"))
