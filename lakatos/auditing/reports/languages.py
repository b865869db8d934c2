"""Reads each claim of a report in its own language, and has it audited."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lakatos.auditing.bench import Bench
from lakatos.auditing.claims import Audited, Outcome, Row
from lakatos.auditing.reports.reading import OnError
from lakatos.auditing.reports.statements import Stated, audit_statements
from lakatos.domains.registry import World
from lakatos.errors import InputError
from lakatos.kernel.evidence import LEAN
from lakatos.language.reader import read_statement, read_statements
from lakatos.language.statements import Statement
from lakatos.language.tptp.parser import parse_formula
from lakatos.language.tptp.syntax import denotes_itself, signature
from lakatos.ledger.entries import OUR_LANGUAGE, TPTP

_LANGUAGES = {"lakatos": OUR_LANGUAGE, "conj": OUR_LANGUAGE, "lean": LEAN, "lean4": LEAN, "lean 4": LEAN}
_LANGUAGES |= dict.fromkeys(("tptp", "fof", "cnf"), TPTP)
_SURELY_TPTP = re.compile(
    r"^\s*(?:fof|cnf|tff|thf|include)\s*\(|[!?]\s*\[\s*[A-Z]|\$true|\$false|\.(?:p|tptp|ax)$", re.M
)
_TPTP_CONNECTIVE = re.compile(r"=>|[&|~]")
_LIKE_LEAN = re.compile(
    r"^\s*(?:theorem|lemma|example)\b(?!\s*:\s*(?:forall|exists))|:=|(?:∀|∃|forall|exists)[^:∈]*:\s*(?:[ℕℤℚℝ]|Nat|Int|Rat|Real|List|Bool|Fin|Prop|Type)\b"
    r"|:\s*(?:[ℕℤℚℝ]|Nat|Int|Rat|Real)\s*\)|\b(?:Nat|Int|List|Real|Finset)\.\w|[∀∃][^:]*,[^:]*$"
)


def audit_rows(rows: Sequence[Row], theory: Path | None, bench: Bench, on_error: OnError) -> list[Audited]:
    """In the order of the rows. A statement that cannot be read is an error, and its claim is unknown."""
    found: dict[int, Audited] = {}
    ours, others = [], {TPTP: list[Row](), LEAN: list[Row]()}

    def refuse(row: Row, error: InputError) -> None:
        place = f" (column {error.column} of the statement)" if error.column and not error.file else ""
        message = str(error) if error.file not in (None, "", "<formula>") else error.message + place
        on_error(InputError(f"{row.name}: {message}", row.file, row.line))
        extra = {"statement": row.statement, "line": row.line}
        found[id(row)] = Audited(row.name, row.claimed, "unreadable", Outcome.UNKNOWN, message, extra=extra)

    for row in rows:
        try:
            read = _read(row, bench.world, theory is not None)
        except InputError as error:
            refuse(row, error)
            continue
        if isinstance(read, Statement):
            ours.append(Stated(row, read))
        else:
            others[read].append(row)
    if others[LEAN]:
        from lakatos.auditing.reports.lean_rows import read_lean_rows

        for row, result in read_lean_rows(others[LEAN], bench):
            if isinstance(result, Stated):
                ours.append(result)
            else:
                found[id(row)] = result
    if others[TPTP]:
        from lakatos.auditing.reports.first_order import Reader, audit_questions

        reader, questions = Reader(theory), []
        for row in others[TPTP]:
            try:
                questions.append(reader.question(row))
            except InputError as error:
                refuse(row, error)
        found |= {id(row): result for row, result in audit_questions(questions, bench)}
    found |= {id(claim.row): result for claim, result in zip(ours, audit_statements(ours, bench))}
    return [found[id(row)] for row in rows]


def _read(row: Row, world: World, has_theory: bool) -> Statement | str:
    """The statement if it is in our language, and otherwise the language that it is in."""
    if row.language and row.language not in _LANGUAGES:
        raise InputError(f"'{row.language}' is not a language; write lakatos, tptp or lean")
    language, text = _LANGUAGES.get(row.language), row.statement
    if language in (TPTP, LEAN):
        return language
    expects_tptp = not language and (has_theory or row.problem or row.premises is not None)
    if expects_tptp and (not text or (_symbols(text) is not None and not _is_arithmetic(text, world))):
        return TPTP
    try:
        statement = _ours(row, world)
    except InputError:
        # A misspelt `isprme(7)` is a TPTP atom too, and must not be judged as one.
        is_propositional = _TPTP_CONNECTIVE.search(text) and _symbols(text) and not _is_arithmetic(text, world)
        if not language and (_SURELY_TPTP.search(text) or is_propositional):
            return TPTP
        if not language and _LIKE_LEAN.search(text):
            return LEAN
        raise
    if row.is_about_models:
        raise InputError("that status is for TPTP formulas; write proved or falsified")
    return statement


def _symbols(text: str) -> list[str] | None:
    with suppress(InputError):
        return list(signature(parse_formula(text.removesuffix("."))))
    return None


def _is_arithmetic(text: str, world: World) -> bool:
    symbols = _symbols(text) or []
    constants = {symbol for symbol in symbols if denotes_itself(symbol) or symbol in ("true", "false")}
    return bool(constants) and all(symbol in constants or symbol in world.symbols for symbol in symbols)


def _ours(row: Row, world: World) -> Statement:
    if not row.statement:
        raise InputError("this row has no statement")
    # A cell may be wrapped anywhere, but in a file only an indented line continues the one above.
    text = re.sub(r"\n(?=\S)", "\n ", row.statement) if not row.statement.startswith("def ") else row.statement
    statement = read_statement(f"{row.definitions}\n{text}", world)
    if any(read_statements(row.definitions, world)):
        raise InputError("its definitions hold a statement; they may have only `def` lines")
    return statement
