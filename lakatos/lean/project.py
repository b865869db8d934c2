"""The files of a lake project. What Lean has not checked is in a file of its own, the only place for `sorry`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from lakatos.kernel.evidence import Evidence
from lakatos.language.statements import Statement
from lakatos.lean.names import comment, theorem_name
from lakatos.lean.session import HEADER, PRELUDE
from lakatos.lean.theorems import theorem_for
from lakatos.lean.translation import Unsupported
from lakatos.ledger.entries import Record
from lakatos.report.terminal import remarks

_LAKEFILE = """name = "conjectures"
defaultTargets = ["Conjectures"]

[[lean_lib]]
name = "Conjectures"
"""
_RESERVED = {
    *re.findall(r"^def (\w+)", PRELUDE, re.MULTILINE),
    "Nat",
    "Int",
    "Rat",
    "List",
    "Lean",
    "Std",
    "True",
    "False",
}
_RESERVED |= {"true", "false", "absurd", "decide"}


class Item(NamedTuple):
    record: Record
    statement: Statement | None
    """None for a first-order statement."""
    checked: Evidence | None


def _provenance(record: Record) -> str:
    return comment(
        f"{record.name}: {record.statement}\n\n{record.status.title()}: {'; '.join(remarks(record))}".rstrip(": ") + "."
    )


def _declaration(name: str, record: Record, signature: str, proof: str) -> str:
    return f"/-- {_provenance(record)} -/\ntheorem {name} {signature} :=\n  {proof}\n"


def _unchecked(name: str, item: Item) -> str:
    try:
        if item.statement is None:
            raise Unsupported("a first-order theory")
        return _declaration(name, item.record, theorem_for(item.statement, item.record).signature, "sorry")
    except Unsupported as unsupported:
        reason = f"Not stated here: core Lean has no words for {comment(str(unsupported))}."
        return f"/- {_provenance(item.record)}\n{reason} -/\n"


def _module(title: str, declarations: list[str]) -> str:
    head = f"import Conjectures.Prelude\n\n/-! {title} -/\n{HEADER}\nnamespace Conjectures\n"
    return "\n".join([head, *declarations, "end Conjectures\n"])


def project_files(items: Iterable[Item], lean_version: str) -> dict[str, str]:
    taken, checked, unchecked = set(_RESERVED), [], []
    for item in items:
        name = theorem_name(item.record.name, taken)
        if item.checked:
            theorem, proof = item.checked.certificate["theorem"], item.checked.certificate["proof"]
            checked.append(_declaration(name, item.record, theorem, proof))
        else:
            unchecked.append(_unchecked(name, item))
    return {
        "lakefile.toml": _LAKEFILE,
        "lean-toolchain": f"leanprover/lean4:v{lean_version}\n",
        "Conjectures.lean": "import Conjectures.Theorems\n" + "import Conjectures.Unchecked\n" * bool(unchecked),
        "Conjectures/Prelude.lean": PRELUDE,
        "Conjectures/Theorems.lean": _module("Theorems that Lean's kernel has checked.", checked),
        **(
            {"Conjectures/Unchecked.lean": _module("Statements that Lean has not checked.", unchecked)}
            if unchecked
            else {}
        ),
    }
