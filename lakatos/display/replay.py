"""The shell command that reaches a statement's verdict again, from nothing that the ledger says of it."""

from __future__ import annotations

import math
import shlex
from collections.abc import Iterator
from typing import Any

from lakatos.kernel.evidence import LEAN
from lakatos.kernel.obligations import world_of
from lakatos.language.printer import quoted, show
from lakatos.language.statements import Statement
from lakatos.language.terms import Bind, substitute
from lakatos.ledger.entries import OUR_LANGUAGE, TPTP, Entry, Record
from lakatos.ledger.store import Ledger

_USUAL_SECONDS, _EASY_SECONDS, _MARGIN = 10, 1, 3
_ANEW = "--ledger :memory:"


def replay_command(ledger: Ledger, record: Record, recipe: Any, statement: Statement | None) -> str:
    """`recipe` describes the files that the statement was read with. `statement` is needed only if `was_hunted`."""
    entry, options = record.entry, _options(record)
    if entry.language == TPTP and "superseded" not in record.extra:
        export = shlex.join(["--out", "replay.p", f"--ledger={ledger.path}", "--", record.name])
        return f"lakatos export tptp {export} && lakatos check replay.p {_ANEW}{options}"
    if entry.language != OUR_LANGUAGE:
        return f"lakatos audit {shlex.quote(f'--ledger={ledger.path}')}"
    text = (statement and was_hunted(record) and _at_object(record, statement)) or entry.text
    facts = _facts(ledger, record) if any(item.assumes for item in record.verdict.basis) else ()
    lines = [*facts, *entry.definitions.split("\n"), f"{quoted(entry.name)}: {text}"]
    source = "\n".join(dict.fromkeys(filter(None, lines)))
    files = "".join(f" {shlex.quote(argument)}" for argument in _files(recipe))
    return f"lakatos check -e {shlex.quote(source)}{files} {_ANEW}{options}"


def was_hunted(record: Record) -> bool:
    """Whether the verdict rests on an object or a point that took a search, which may not find it again."""
    is_hard = record.stage != "numeric" or record.seconds > _EASY_SECONDS
    return "object" in record.extra or (bool(record.witness) and is_hard)


def _options(record: Record) -> str:
    options = " --certify" * (LEAN in record.checked_by)
    # A stage gets only a share of the time.
    seconds = _MARGIN * record.seconds * bool(record.verdict.basis)
    return options + f" --timeout {math.ceil(seconds)}" * (seconds > _USUAL_SECONDS)


def _files(recipe: Any) -> Iterator[str]:
    if recipe:
        if recipe["table"]:
            yield f"--table={recipe['table']['name']}"
        if recipe["sequence"]:
            yield "--sequence=B_FILE"
        yield from (f"--plugin={plugin['name']}" for plugin in recipe["plugins"])


def _facts(ledger: Ledger, record: Record) -> Iterator[str]:
    """What the proof rests on, directly or not, with the deepest first. A fact is settled before what follows it."""
    seen, found = {record.entry.key}, list[Entry]()

    def visit(keys: list[str]) -> None:
        for key in keys:
            if key not in seen:
                seen.add(key)
                visit([other for item in ledger.evidence([key])[key] for other in item.assumes])
                found.append(ledger.keyed(key))

    visit([key for item in record.verdict.basis for key in item.assumes])
    names = {record.name}
    for entry in found:
        label = "" if entry.name in names else f" {quoted(entry.name)}"
        names.add(entry.name)
        yield from (*entry.definitions.split("\n"), f"fact{label}: {entry.text}")


def _at_object(record: Record, statement: Statement) -> str | None:
    """The statement, said of what was found. None if the language has no term for that."""
    formula, goal, domains = statement.formula, statement.goal, world_of(statement).domains
    if record.witness:
        values = {}
        for variable in goal.variables:
            written = record.witness[variable.name]
            if (text := written if variable.sort.is_number else domains[variable.sort.name].as_term(written)) is None:
                return None
            values[variable] = statement.term(text)
        return str(goal.at(values))
    match formula, [item.certificate for item in record.verdict.basis]:
        case Bind("exists", (variable,), None, body), [{"steps": [{"rule": "example", "values": [example]}]}, *_]:
            return show(substitute(body, {variable: statement.term(example)}))
    return None
