"""Weighs the claims of a report or a blueprint against the declarations that they name."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from lakatos.auditing.claims import Audited, Outcome, Row
from lakatos.auditing.lean.blueprints import Item
from lakatos.auditing.lean.matching import Match, Settle, match
from lakatos.auditing.lean.scans import Declaration, Scan
from lakatos.auditing.lean.statements import STATEMENT_SECONDS, first_line, signature
from lakatos.display.terminal import witness_text
from lakatos.domains.registry import builtin_world
from lakatos.errors import InputError
from lakatos.kernel.evidence import LEAN
from lakatos.kernel.status import Status
from lakatos.language import operators as ops
from lakatos.language.reader import read_statement
from lakatos.language.statements import Statement
from lakatos.lean.goals.reading import Outside, follows_from_reading, read
from lakatos.lean.process import LeanStopped

STATED = "stated"


@dataclass(frozen=True)
class Claim:
    name: str
    declaration: str
    claimed: str
    """A status; `stated`, if only the statement is said to be in Lean; or `named`, if not even that."""
    file: str
    line: int
    row: Row | None = None

    @staticmethod
    def of_row(row: Row) -> Claim:
        return Claim(row.name, row.declaration or row.name, row.claimed, row.file, row.line, row)

    @staticmethod
    def of_item(item: Item) -> list[Claim]:
        claimed = Status.PROVED if item.is_proved else STATED if item.is_stated else "named"
        unnamed = item.label or f"{item.file.name}:{item.line}"
        return [Claim(name or unnamed, name, claimed, str(item.file), item.line) for name in item.declarations or [""]]

    def result(self, found: str, outcome: Outcome, why: str, *trust: str, **extra: Any) -> Audited:
        place = {"file": self.file, "line": self.line} | ({"statement": self.row.statement} if self.row else {})
        return Audited(self.name, self.claimed, found, outcome, why, trust, extra | place)


def _ours(row: Row) -> Statement | None:
    if not row.language.startswith(LEAN):
        with suppress(InputError):
            return read_statement(f"{row.definitions}\n{row.statement}", builtin_world())
    return None


def missing(claim: Claim, settle: Settle, hint: str) -> Audited:
    if not claim.declaration:
        return claim.result("missing", Outcome.UNKNOWN, r"it has \leanok, but no \lean{...} that names a declaration")
    why = f"there is no declaration {claim.declaration}{hint}"
    if claim.row and claim.claimed in (Status.OPEN, Status.FALSIFIED):
        return _by_ourselves(claim, _ours(claim.row), settle, why)
    return claim.result("missing", Outcome.FLAGGED if claim.claimed == "named" else Outcome.FAILS, why, LEAN)


def _by_ourselves(claim: Claim, statement: Statement | None, settle: Settle, why: str) -> Audited:
    """A claim that something is open or false does not need Lean to prove anything."""
    record = settle([statement])[0] if statement else None
    if not record or not (record.verdict.is_true or record.status is Status.FALSIFIED):
        return claim.result(Status.OPEN, Outcome.STANDS if claim.claimed == Status.OPEN else Outcome.UNKNOWN, why)
    outcome = Outcome.STANDS if claim.claimed == record.status else Outcome.FAILS
    why += f"; we find it {record.status}{f' at {witness_text(record.witness)}' if record.witness else ''}"
    outcome = Outcome.OUTDATED if claim.claimed == Status.OPEN else outcome
    return claim.result(record.status, outcome, why, *record.checked_by, witness=record.witness)


def weighed(claim: Claim, declaration: Declaration, own: Audited, scan: Scan, settle: Settle) -> Audited:
    """`own` is the audit of the declaration itself."""
    extra = {**own.extra, "declaration": declaration.name}
    as_it_is = claim.result(own.found, own.outcome, own.why, *own.trust, **extra)
    proposition, text = scan.reading(declaration) if declaration.kind != "definition" else (None, "")
    if claim.row is None:
        if proposition and proposition["conclusion"][0] == "True" and claim.claimed != "named":
            return replace(as_it_is, found="different", outcome=Outcome.FAILS, why=f"it states only {text}")
        is_honest = claim.claimed == "named" or (claim.claimed == STATED and proposition is not None)
        if is_honest and own.outcome is Outcome.FAILS and own.found not in (Status.FALSIFIED, "rejected"):
            return replace(as_it_is, outcome=Outcome.STANDS, why=f"no proof is claimed, and {own.why}")
        return as_it_is
    if proposition is None:
        return replace(as_it_is, found="different", outcome=Outcome.FAILS, why=f"{declaration.name} is not a theorem")
    if claim.claimed == Status.FALSIFIED and not claim.row.statement.strip():
        if own.found == Status.FALSIFIED:
            return replace(as_it_is, outcome=Outcome.STANDS)
        why = f"the row has no statement to tell what is said to be false; {declaration.name} states {text}"
        return replace(as_it_is, outcome=Outcome.UNKNOWN, why=why)
    statement, found = _compared(claim.row, declaration, proposition, scan, settle)
    if not found.is_same:
        states = f"{declaration.name} states {'something else' if found.is_same is False else 'this'}: {text}"
        why = f"{states}; {found.why}" if found.why else states
        if claim.claimed in (Status.OPEN, Status.FALSIFIED):
            return _by_ourselves(claim, statement, settle, why)
        if statement and (record := settle([statement])[0]).status is Status.FALSIFIED:
            why += f"; the claim is false{f' at {witness_text(record.witness)}' if record.witness else ''}"
            return claim.result(record.status, Outcome.FAILS, why, *record.checked_by, witness=record.witness, **extra)
        if found.is_same is False:
            return claim.result("different", Outcome.FAILS, why, LEAN, **extra)
        return as_it_is if own.outcome is Outcome.FAILS else replace(as_it_is, outcome=Outcome.UNKNOWN, why=why)
    as_it_is = replace(as_it_is, trust=tuple(dict.fromkeys((*found.trust, *own.trust))))
    is_proved, is_false = own.outcome is not Outcome.FAILS, own.found == Status.FALSIFIED
    match claim.claimed:
        case Status.OPEN:
            return replace(as_it_is, outcome=Outcome.OUTDATED if is_proved or is_false else Outcome.STANDS)
        case Status.FALSIFIED if is_proved:
            return replace(as_it_is, found=Status.FALSIFIED, why="Lean's kernel accepts a proof of its negation")
        case Status.VACUOUS if is_proved:
            is_vacuous = own.found == Status.VACUOUS
            return replace(as_it_is, outcome=Outcome.STANDS if is_vacuous else Outcome.UNKNOWN)
        case Status.CONDITIONAL if own.found == "axiom" or (own.found == "sorry" and _passes_another(extra["path"])):
            return replace(as_it_is, outcome=Outcome.STANDS)
    return as_it_is


def _passes_another(path: list[str]) -> bool:
    """Lean moves parts of a proof into lemmas such as `main._unary`, which are still the theorem's own."""
    theorem, *steps, _ = path
    return any(not step.startswith(f"{theorem}._") for step in steps)


def _compared(
    row: Row, declaration: Declaration, proposition: Any, scan: Scan, settle: Settle
) -> tuple[Statement | None, Match]:
    """The row's statement, if we can say it, and whether the declaration states it, or its negation if it is false."""
    if not row.statement.strip():
        return None, Match(True)
    is_denied, statement = row.claimed is Status.FALSIFIED, _ours(row)
    is_in_lean = statement is None

    def in_lean() -> Mapping[str, Any]:
        try:
            return scan.statement(signature(row.statement), STATEMENT_SECONDS, "sorry", declaration, is_denied)
        except LeanStopped as stopped:
            return {"unread": str(stopped)}

    if statement is None:
        if "reading" not in (found := in_lean()):
            return None, Match(None, f"neither Lean nor Lakatos reads the claim: {first_line(found)}")
        with suppress(Outside):
            statement = read(found["reading"]).statement
        if statement and not follows_from_reading(found["reading"], statement):
            # What is false of the real numbers is false of rings, but what is true of them need not be true.
            is_false = not found["isGiven"] and settle([statement])[0].status is Status.FALSIFIED
            return statement if is_false else None, Match(found["isGiven"])
        if found["isGiven"] or statement is None:
            return statement, Match(found["isGiven"])
    try:
        declared = read(proposition).statement
    except Outside as outside:
        return statement, Match(False) if is_in_lean else Match(None, f"we cannot compare the two, for {outside}")
    wanted = replace(statement, formula=ops.NOT(statement.formula)) if is_denied else statement
    matched = match(wanted, declared, settle)
    # `7 / 2 = 3` can be read in both languages, and is true in only one.
    if not (matched.is_same or is_in_lean or row.language or row.definitions) and in_lean().get("isGiven"):
        return None, Match(None, "that is the claim in Lean, but not in our language; say which in a `language` column")
    return statement, matched
