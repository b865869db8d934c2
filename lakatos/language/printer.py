"""Terms as text that parses back to the same term."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction

from lakatos.language.operators import ATOM_LEVEL, LEVELS, NOT_LEVEL, POWER_LEVEL, RELATION_LEVEL, SIGN_LEVEL, SUM_LEVEL
from lakatos.language.sorts import BOOL
from lakatos.language.terms import QUANTIFIERS, App, Bind, Num, Rational, Term, Var, per_term

KEYWORDS = frozenset(["forall", "exists", "in", "and", "or", "not", "if", "then", "else", "for", "def", "fact"])
PLAIN_NAME = re.compile(r"[^\Wℕℤℚℝ\d]\w*")
_TIGHT = ("*", "/", "^", "..")


def quoted(name: str) -> str:
    return name if PLAIN_NAME.fullmatch(name) and name not in KEYWORDS else f"`{name.replace('`', '``')}`"


def decimal(value: Rational) -> str:
    if not isinstance(value, Fraction):
        return str(value)
    places = value.denominator.bit_length()
    digits = str(value.numerator * 10**places // value.denominator).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:].rstrip('0')}"


def level(term: Term) -> int:
    """How tightly the term's outermost construct binds."""
    if isinstance(term, App):
        if term.op in LEVELS:
            return LEVELS[term.op]
        if term.op == "if" and term.sort is BOOL:  # Its last branch reaches as far right as a quantifier does.
            return 0
        return {"not": NOT_LEVEL, "neg": SIGN_LEVEL, "if": RELATION_LEVEL}.get(term.op, ATOM_LEVEL)
    return 0 if isinstance(term, Bind) and term.kind in QUANTIFIERS else ATOM_LEVEL


def operand_levels(term: App) -> list[int]:
    """The loosest construct that may stand without brackets at each operand of an infix operator."""
    own, count = LEVELS[term.op], len(term.parts)
    if term.op == "^":
        return [ATOM_LEVEL, POWER_LEVEL]
    if term.op == "->":
        return [own + 1, own]
    if own >= SUM_LEVEL:
        return [own, ATOM_LEVEL if level(term.parts[1]) == SIGN_LEVEL else own + 1]
    return [own + 1] * count


def binder_groups(term: Bind, spell: Callable[[Term], str]) -> tuple[list[tuple[list[str], Term | str]], Term]:
    """The variables of a run of like quantifiers, grouped by their domain or sort's name, and the body under them."""
    groups: list[tuple[list[str], Term | str]] = []
    body: Term = term
    while isinstance(body, Bind) and body.kind == term.kind:
        names, domain = [spell(variable) for variable in body.variables], body.domain or body.variables[0].sort.name
        if groups and body.domain is None and groups[-1][1] == domain and names[0] not in groups[-1][0]:
            groups[-1][0].extend(names)
        else:
            groups.append((names, domain))
        body = body.body
    return groups, body


def _at(term: Term, least: int) -> str:
    return show(term) if level(term) >= least else f"({show(term)})"


@per_term
def show(term: Term) -> str:
    if isinstance(term, App):
        return _application(term)
    if isinstance(term, Var):
        return quoted(term.name)
    if isinstance(term, Num):
        return decimal(term.value)
    assert isinstance(term, Bind)
    if term.kind in QUANTIFIERS:
        groups, body = binder_groups(term, show)
        binders = ", ".join(f"{', '.join(names)} in {domain}" for names, domain in groups)
        return f"{term.kind} {binders}: {show(body)}"
    guard = f" if {show(term.guard)}" if term.guard else ""
    return f"{term.kind}({show(term.body)} for {', '.join(map(show, term.variables))} in {term.domain}{guard})"


def _application(term: App) -> str:
    op, args = term.op, term.parts
    if op in LEVELS:
        shown = [_at(arg, least) for arg, least in zip(args, operand_levels(term))]
        return (op if op in _TIGHT else f" {op} ").join(shown)
    if op == "not":
        return f"not {_at(args[0], NOT_LEVEL)}"
    if op == "neg":
        return f"-{_at(args[0], POWER_LEVEL)}"
    if op == "if":
        otherwise = args[2]
        nested = isinstance(otherwise, App) and otherwise.op == "if"
        return f"if {args[0]} then {args[1]} else {show(otherwise) if nested else _at(otherwise, SUM_LEVEL)}"
    name = term.symbol.name if op == "text" else quoted(term.symbol.name)
    return f"{name}({', '.join(map(show, args))})" if args else name
