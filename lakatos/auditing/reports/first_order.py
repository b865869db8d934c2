"""The claims of a report that are in TPTP: a bare formula, a whole problem, or the path of one."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lakatos.auditing.bench import Bench, scratch_ledger
from lakatos.auditing.claims import Audited, Outcome, Row
from lakatos.auditing.ledgers.first_order import Posed
from lakatos.auditing.reports.witnesses import parsed_json
from lakatos.auditing.reports.words import BY_DISPROOF, BY_LOGIC_ALONE
from lakatos.auditing.tstp.proofs import audit_refutation
from lakatos.auditing.weighing import Ruling, audited, finding, weigh
from lakatos.errors import InputError
from lakatos.files import read_text
from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.kernel.status import Status
from lakatos.language.tptp.derivations import read_derivation
from lakatos.language.tptp.parser import ASSERTED_ROLES, Include, parse_formula, parse_statements
from lakatos.language.tptp.reader import read_tptp
from lakatos.language.tptp.syntax import Annotated, Formula, Symbol, negation, signature
from lakatos.ledger.entries import Record
from lakatos.provers.first_order.campaign import Campaign, Settings
from lakatos.provers.first_order.library import THEOREM_ROLES, Goal, Library, as_problem

ANNOTATED = re.compile(r"^\s*(?:fof|cnf|tff|thf|include)\s*\(", re.M)
PROBLEM_FILE = re.compile(r"[^\n]*\.(?:p|tptp|ax)", re.I)
_PROOF_FILE = re.compile(r"[^\n]{1,200}\.(?:tstp|s|out|proof|p|txt|log)", re.I)


class Question(NamedTuple):
    row: Row
    axioms: Sequence[Annotated]
    """Rows about one theory share this list."""
    size: int
    """How many of the axioms it may use."""
    goal: Annotated
    problem: Sequence[Annotated] = ()
    """The row's own formulas, where they are more than the goal."""
    has_theory: bool = True
    """False if no file or cell gives it any axioms."""


class Reader:
    def __init__(self, theory: Path | None):
        self.theory = theory
        self._read = cache(self._file)

    def _file(self, path: Path) -> tuple[list[Annotated], list[Annotated], dict[str, Symbol]]:
        symbols: dict[str, Symbol] = {}
        entries = read_tptp(path, symbols)
        return entries, [entry for entry in entries if entry.role in ASSERTED_ROLES], symbols

    def question(self, row: Row) -> Question:
        folder, text = Path(row.file).parent, row.statement
        is_file = PROBLEM_FILE.fullmatch(row.problem) or os.path.isfile(folder / row.problem)
        path = folder / row.problem if is_file else self.theory
        if PROBLEM_FILE.fullmatch(text) or (not text and row.problem):
            path, text = folder / (text or row.problem), ""
            if not _names_a_theorem(row, self._read(path)[0]):
                return _whole(row, self._read(path)[0])
        entries, axioms, symbols = self._read(path) if path else ([], [], {})
        if ANNOTATED.search(row.problem):
            axioms = [entry for entry in self._formulas(row.problem, folder, {}) if entry.role in ASSERTED_ROLES]
        if ANNOTATED.search(text):
            own = self._formulas(text, folder, dict(symbols))
            if len(own) != 1 or row.is_about_models:
                names = {entry.name for entry in own}
                return _whole(row, [*(entry for entry in axioms if entry.name not in names), *own])
            goal = own[0]._replace(formula=negation(own[0].formula)) if own[0].role == "negated_conjecture" else own[0]
        elif text:
            goal = Annotated(row.name, "conjecture", _bare(text.removesuffix("."), symbols))
            if row.is_about_models:
                return _whole(row, [*axioms, goal._replace(role="negated_conjecture")])
        elif (named := next((entry for entry in entries if entry.name == row.name), None)) is not None:
            goal = named
        else:
            raise InputError("this row has no statement")
        # A theorem of a library has to follow from what precedes it, and never from itself.
        size = next((at for at, entry in enumerate(axioms) if entry.name == goal.name), len(axioms))
        return Question(row, axioms, size, goal._replace(role="conjecture"), has_theory=bool(path or axioms))

    def _formulas(self, text: str, folder: Path, symbols: dict[str, Symbol]) -> list[Annotated]:
        found: list[Annotated] = []
        for item in parse_statements(text, "", symbols):
            if isinstance(item, Include):
                found += [e for e in self._read(folder / item.path)[0] if item.names is None or e.name in item.names]
            else:
                found.append(item)
        if len({entry.name for entry in found}) < len(found):
            raise InputError("two formulas have the same name")
        return found


def _names_a_theorem(row: Row, entries: Sequence[Annotated]) -> bool:
    """Whether the row is about one formula of a library, and not about the file as a problem."""
    role = next((entry.role for entry in entries if entry.name == row.name), None)
    has_goal = any(entry.role not in ASSERTED_ROLES for entry in entries)
    return not row.is_about_models and (role in THEOREM_ROLES or (role in ASSERTED_ROLES and not has_goal))


def _bare(text: str, symbols: dict[str, Symbol]) -> Formula:
    formula = parse_formula(text)
    if odd := [symbol for symbol, use in signature(formula).items() if symbols.get(symbol, use) != use]:
        raise InputError(f"{odd[0]} is used in another way than in the theory")
    return formula


def _whole(row: Row, entries: Sequence[Annotated]) -> Question:
    library, goals = as_problem(entries, row.name)
    named = [goal for goal in goals if len(goals) == 1 or library.names[goal.position] == row.name]
    if not named:
        raise InputError(f"the problem has {len(goals)} conjectures, and none is named {row.name}")
    goal, size = library.entries[named[0].position], named[0].theory_size
    problem = [entry for entry in entries if entry.role != "conjecture" or entry.name == goal.name]
    return Question(row, library.entries[:size], size, goal, problem)


def audit_questions(questions: Sequence[Question], bench: Bench) -> Iterator[tuple[Row, Audited]]:
    theories: dict[int, list[tuple[Question, str]]] = defaultdict(list)
    confirmed: list[tuple[Question, Audited]] = []
    for question in map(_as_claimed, questions):
        row = question.row
        is_by_logic = row.claimed is Status.PROVED and not row.premises
        if (row.premises is not None or row.problem) and not (question.has_theory or is_by_logic):
            about = f"said to follow from {', '.join(row.premises[:3])}" if row.premises else "about a theory"
            outcome = Outcome.STANDS if row.claimed is Status.OPEN else Outcome.UNKNOWN
            why = f"it is {about}; name the file of its axioms with --problem"
            yield row, _noted(row, Audited(row.name, row.claimed, Status.OPEN, outcome, why))
        elif (found := _supplied(question, bench)) and found.stands:
            confirmed.append((question, _noted(row, found)))
        else:
            flaw = found.why if found and found.stands is False else ""
            theories[id(question.axioms) if question.axioms else 0].append((question, flaw))
    settled = [pair for group in theories.values() for pair in _settled(group, bench)]
    yield from ((question.row, found) for question, found in settled)
    false = {(q.goal.name, q.goal.formula) for q, found in settled + confirmed if found.found == Status.FALSIFIED}
    yield from ((question.row, _doubted(question, found, false)) for question, found in confirmed)


def _as_claimed(question: Question) -> Question:
    """`Tautology` says that the goal needs no axioms."""
    return question._replace(size=0, problem=()) if question.row.word in BY_LOGIC_ALONE else question


def _doubted(question: Question, found: Audited, false: Collection[tuple[str, Formula]]) -> Audited:
    """A supplied proof is void if it uses a theorem that another row shows to be false."""
    used = found.extra.get("premises", ()) if found.found == Status.PROVED else ()
    for entry in question.axioms if used and false else ():
        if entry.name in used and entry.role in THEOREM_ROLES and (entry.name, entry.formula) in false:
            why = f"its proof rests on {entry.name}, which has been falsified"
            return replace(found, found=Status.OPEN, outcome=Outcome.FAILS, why=why)
    return found


def _noted(row: Row, found: Audited) -> Audited:
    return replace(found, name=row.name, extra={"statement": row.statement, **found.extra, "line": row.line})


def _supplied(question: Question, bench: Bench) -> Audited | None:
    row, axioms = question.row, question.axioms[: question.size]
    if row.word in BY_DISPROOF:
        return None
    if row.claimed is Status.FALSIFIED and isinstance(model := parsed_json(row.witness), dict):
        posed = Posed(Library([*axioms, question.goal]), Goal(len(axioms), len(axioms)))
        evidence = Evidence(Claim.FALSE, "", EXACT, certificate={"countermodel": model.get("countermodel", model)})
        holds, why, _ = bench.pool.submit(posed.replayed, evidence, (), bench.timeout).result()
        if holds:
            return Audited(row.name, row.claimed, Status.FALSIFIED, Outcome.STANDS, "its countermodel is one", (EXACT,))
        return Audited(row.name, row.claimed, Status.OPEN, Outcome.UNKNOWN if holds is None else Outcome.FAILS, why)
    if row.claimed not in (Status.PROVED, Status.VACUOUS) or not isinstance(text := row.proof, str):
        return None
    try:
        if _PROOF_FILE.fullmatch(text):
            text = read_text(Path(row.file).parent / text)
        if not ANNOTATED.search(text):
            return None
        steps = read_derivation(text)
    except InputError as error:
        return Audited(row.name, row.claimed, Status.OPEN, Outcome.FAILS, f"its proof cannot be read: {error}")
    return audit_refutation(row.claimed, steps, question.problem or [*axioms, question.goal], bench)


def _settled(group: Sequence[tuple[Question, str]], bench: Bench) -> Iterator[tuple[Question, Audited]]:
    entries, goals = list(group[0][0].axioms), []
    taken = {entry.name for entry in entries}
    for question, _ in group:
        name = question.goal.name
        while name in taken:
            name += "_"
        taken.add(name)
        goals.append(Goal(len(entries), question.size))
        entries.append(question.goal._replace(name=name))
    bench.progress.start("Proving", len(goals))
    with scratch_ledger() as ledger:
        campaign = Campaign(ledger, Library(entries), goals, (), Settings(bench.timeout, seed=bench.seed))
        for (question, flaw), record in zip(group, bench.progress.advancing(campaign.run(bench.pool))):
            row, ruling = question.row, _ruling(question, record)
            if flaw:
                ruling = Ruling(Outcome.FAILS, f"{flaw}; by the audit's own search, {finding(record)}")
            extra = {"statement": row.statement, "premises": record.extra["premises"], "line": row.line}
            yield question, audited(row.name, row.claimed, record, ruling, **extra)


def _ruling(question: Question, record: Record) -> Ruling:
    row, ruling = question.row, weigh(question.row.claimed, record)
    if row.is_about_models and record.status is Status.VACUOUS and row.claimed is Status.PROVED:
        return Ruling(Outcome.STANDS, "its formulas contradict each other")
    if row.is_about_models and record.status is Status.FALSIFIED and EXACT not in record.checked_by:
        return Ruling(Outcome.UNKNOWN, "neither a model nor a contradiction was found")
    if row.word in BY_DISPROOF and ruling.outcome is Outcome.STANDS and EXACT in record.checked_by:
        return Ruling(Outcome.UNKNOWN, "it has a countermodel, but no proof of its negation was found")
    if not question.has_theory and record.status is Status.FALSIFIED:
        if row.problem:
            why = f"it is not true by logic alone, and '{row.problem[:40]}' is neither a file nor TPTP formulas"
            return Ruling(Outcome.UNKNOWN, why)
        return ruling._replace(why="it is not true by logic alone, and no axioms are given with --problem")
    return ruling
