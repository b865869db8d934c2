"""A statement as a problem for a solver: the same one that the chain poses."""

from __future__ import annotations

from lakatos.language.statements import Statement
from lakatos.language.tptp.syntax import denotes_itself, negation
from lakatos.ledger.entries import TPTP, Record
from lakatos.ledger.records import statement_in
from lakatos.ledger.store import Ledger
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.smt import declarations, smt_formula, smt_name
from lakatos.provers.first_order.storage import stored_goal
from lakatos.verifiers.two_valued import background, counterexample_to


def _comments(mark: str, record: Record, *more: str) -> str:
    """Printable ASCII, so that no user's text can end its line."""
    lines = (*record.entry.definitions.split("\n"), f"{record.name}: {record.statement}", *more)
    return "".join(f"{mark} {line.encode('unicode_escape').decode()}\n" for line in lines if line)


def smt2_problem(record: Record, statement: Statement) -> str:
    import z3

    from lakatos.verifiers.z3_translation import Translation

    start = [counterexample_to(statement.goal)]
    translation = Translation([premise.formula for premise in start + background(start)])
    solver = z3.Solver()
    solver.add(translation.assertions)
    legend = ", ".join(f"{constant} is {variable}" for variable, constant in translation.constants.items())
    meaning = "unsat shows that it is never false. A model may misread a function."
    body = "".join(line for line in solver.to_smt2().splitlines(keepends=True) if not line.startswith(";"))
    return f"{_comments(';', record, legend, meaning)}(set-logic ALL)\n{body}"


def tptp_problem(record: Record, statement: Statement) -> str:
    from lakatos.verifiers.e_stage import first_order_problem

    meaning = "A proof shows that it is never false. A countermodel shows nothing."
    return _comments("%", record, meaning) + first_order_problem(statement.goal)[0]


def first_order_tptp(library: Library, goal: Goal) -> str:
    """With every premise that it may use."""
    return library.problem(filter(library.is_asserted, goal.permitted), goal.position)


def first_order_smt2(record: Record, library: Library, goal: Goal) -> str:
    premises = list(filter(library.is_asserted, goal.permitted))
    formulas = [*(library.entries[at].formula for at in premises), negation(library.entries[goal.position].formula)]
    symbols = library.signature([*premises, goal.position])
    assertions = list(map(smt_formula, formulas))
    if len(distinct := [smt_name(symbol) for symbol in symbols if denotes_itself(symbol)]) > 1:
        assertions.insert(0, f"(distinct {' '.join(distinct)})")
    lines = ["(set-logic UF)", declarations(symbols).replace(")(declare", ")\n(declare")]
    lines += [*(f"(assert {assertion})" for assertion in assertions), "(check-sat)", ""]
    meaning = "unsat shows that it follows from its axioms, and sat that it does not."
    return _comments(";", record, meaning) + "\n".join(lines)


def problem(ledger: Ledger, record: Record, syntax: str) -> str:
    """`syntax` is `tptp` or `smt2`."""
    if record.entry.language != TPTP:
        return (tptp_problem if syntax == "tptp" else smt2_problem)(record, statement_in(ledger, record.entry))
    library, goal = stored_goal(ledger, record.entry)
    return first_order_tptp(library, goal) if syntax == "tptp" else first_order_smt2(record, library, goal)
