"""A statement as a problem for a solver: the same one that the chain poses."""

from __future__ import annotations

from lakatos.language.statements import Statement
from lakatos.verifiers.two_valued import background, counterexample_to


def smt2_problem(statement: Statement) -> str:
    import z3

    from lakatos.verifiers.z3_translation import Translation

    start = [counterexample_to(statement.goal)]
    solver = z3.Solver()
    solver.add(Translation([premise.formula for premise in start + background(start)]).assertions)
    return (
        f"; {statement.text}\n; unsat shows that it is never false. A model may misread a function.\n{solver.to_smt2()}"
    )


def tptp_problem(statement: Statement) -> str:
    from lakatos.verifiers.e_stage import first_order_problem

    text = statement.text.encode("ascii", "backslashreplace").decode()
    problem, _ = first_order_problem(statement.goal)
    return f"% {text}\n% A proof shows that it is never false. A countermodel shows nothing.\n{problem}"
