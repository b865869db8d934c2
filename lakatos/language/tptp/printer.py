"""Formulas as TPTP text."""

import re

from lakatos.language.tptp.syntax import Apply, Connective, Formula, Term

_LOWER_WORD = re.compile(r"[a-z][A-Za-z0-9_]*")


def quote(name: str) -> str:
    """Any text as a TPTP name or symbol."""
    if _LOWER_WORD.fullmatch(name):
        return name
    printable = re.sub(r"[^ -~]", lambda found: f"<{ord(found[0]):x}>", name)
    return "'" + re.sub(r"['\\]", r"\\\g<0>", printable) + "'"


def show_term(term: Term) -> str:
    if isinstance(term, str):
        return term
    return f"{term.symbol}({','.join(map(show_term, term.arguments))})" if term.arguments else term.symbol


def show_formula(formula: Formula) -> str:
    if isinstance(formula, Apply):
        return " = ".join(map(show_term, formula.arguments)) if formula.symbol == "=" else show_term(formula)
    if not isinstance(formula, Connective):
        return f"{formula.quantifier}[{','.join(formula.variables)}]: {_operand(formula.body)}"
    if formula.operator != "~":
        return f" {formula.operator} ".join(map(_operand, formula.operands))
    negated = formula.operands[0]
    if isinstance(negated, Apply) and negated.symbol == "=":
        return " != ".join(map(show_term, negated.arguments))
    return "~" + _operand(negated)


def show_annotated(name: str, role: str, formula: Formula) -> str:
    return f"fof({quote(name)}, {role}, {show_formula(formula)})."


def _operand(formula: Formula) -> str:
    text = show_formula(formula)
    is_tight = isinstance(formula, Apply) or (isinstance(formula, Connective) and formula.operator == "~")
    return text if is_tight else f"({text})"
