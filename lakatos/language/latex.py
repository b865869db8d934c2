"""Terms typeset in LaTeX's mathematics mode. It needs amsmath and amssymb."""

from __future__ import annotations

import re

from lakatos.language.operators import ATOM_LEVEL, LEVELS, POWER_LEVEL, PRODUCT_LEVEL, RELATION_LEVEL
from lakatos.language.printer import binder_groups, decimal, level, operand_levels
from lakatos.language.terms import QUANTIFIERS, App, Bind, Num, Term, Var, per_term

_INFIX = {
    "<->": r"\iff",
    "->": r"\implies",
    "or": r"\lor",
    "and": r"\land",
    "!=": r"\ne",
    "<=": r"\le",
    ">=": r"\ge",
    "%": r"\bmod",
    "*": r"\cdot",
}
_SORTS = {"Nat": r"\mathbb{N}", "Int": r"\mathbb{Z}", "Rat": r"\mathbb{Q}", "Real": r"\mathbb{R}"}
_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi"
_GREEK_NAMES += " chi psi omega"
_GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψω", _GREEK_NAMES.split()))
_ESCAPES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
_ESCAPES |= {"[": r"\lbrack{}", "]": r"\rbrack{}"}  # plasTeX ends a title at a bracket, even inside braces.
_ESCAPES |= {special: "\\" + special for special in "&%$#_{}"}
_ESCAPES |= {letter: rf"\ensuremath{{\{name}}}" for letter, name in _GREEK.items()}


def escaped(text: str) -> str:
    """Text for LaTeX's text mode, in which nothing is a command."""
    plain = "".join(_ESCAPES.get(character, character if character.isprintable() else " ") for character in text)
    return re.sub(r"([-',])(?=\1)", r"\1{}", plain)  # Two of these would be set as one other sign.


def _variable(name: str) -> str:
    if indexed := re.fullmatch(r"([^\W\d_]+)_?(\d+)", name):
        return f"{_variable(indexed[1])}_{{{indexed[2]}}}"
    name = _GREEK.get(name, name)
    if name in _GREEK.values():
        return "\\" + name
    return name if re.fullmatch("[A-Za-z]", name) else rf"\textit{{{escaped(name)}}}"


def _at(term: Term, least: int) -> str:
    own = level(term)
    if isinstance(term, Bind) and own == ATOM_LEVEL:
        own = PRODUCT_LEVEL - 1
    elif isinstance(term, App) and term.op == "/":
        own = POWER_LEVEL
    return latex(term) if own >= least else _bracketed(term)


def _tight(term: App) -> str:
    """The argument before a sign such as `!`. Two of those in a row would be the double factorial."""
    argument = term.parts[0]
    return _bracketed(argument) if latex(argument).endswith("!") else _at(argument, ATOM_LEVEL)


def _bracketed(term: Term) -> str:
    return rf"\left({latex(term)}\right)"


def _is_beside_a_remainder(term: App, operand: Term) -> bool:
    """A reader cannot be expected to know how tightly `mod` binds."""
    return isinstance(operand, App) and operand.op in ("*", "%", "neg") and "%" in (term.op, operand.op)


@per_term
def latex(term: Term) -> str:
    match term:
        case Num(value):
            return decimal(value)
        case Var(name):
            return _variable(name)
        case Bind():
            return _quantifier(term) if term.kind in QUANTIFIERS else _aggregate(term)
        case App("/", (top, bottom)):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case App("^", (base, exponent)):
            return f"{{{_at(base, ATOM_LEVEL)}}}^{{{latex(exponent)}}}"
        case App("..", (low, high)):
            return rf"\{{{latex(low)}, \dots, {latex(high)}\}}"
        case App("neg", (operand,)):
            return f"-{_at(operand, POWER_LEVEL)}"
        case App("not", (operand,)):
            return rf"\lnot {_at(operand, RELATION_LEVEL + 1)}"
        case App("if", (condition, chosen, otherwise)):
            first = rf"{latex(chosen)} & \text{{if }} {latex(condition)}"
            return rf"\begin{{cases}} {first} \\ {latex(otherwise)} & \text{{otherwise}} \end{{cases}}"
    assert isinstance(term, App)
    if term.op in LEVELS:
        shown = [_at(arg, least) for arg, least in zip(term.parts, operand_levels(term))]
        if term.op in ("*", "%"):
            shown = [
                _bracketed(arg) if _is_beside_a_remainder(term, arg) else text for arg, text in zip(term.parts, shown)
            ]
        if term.op == "*" and not re.match(r"\{*(\d|\\frac|\\left\()", shown[1]):
            return r" \, ".join(shown)
        return f" {_INFIX.get(term.op, term.op)} ".join(shown)
    shown = [latex(arg) for arg in term.parts]
    if template := term.symbol.latex:
        return template.format(*shown, all=", ".join(shown), tight=_tight(term) if shown else "")
    name = rf"\textrm{{{escaped(term.symbol.name)}}}"
    return rf"{name}\left({', '.join(shown)}\right)" if shown else name


def _quantifier(term: Bind) -> str:
    groups, body = binder_groups(term, latex)
    binders = []
    for names, domain in groups:
        over = latex(domain) if isinstance(domain, Term) else _SORTS.get(domain, rf"\textrm{{{escaped(domain)}}}")
        binders.append(rf"{', '.join(names)} \in {over}")
    return f"\\{term.kind} " + r",\ ".join(binders) + rf":\ {latex(body)}"


def _aggregate(term: Bind) -> str:
    names, above = ", ".join(map(latex, term.variables)), ""
    match term.domain:
        case App("..", (low, high)) if term.kind in ("sum", "prod"):
            below, above = f"{names} = {latex(low)}", f"^{{{latex(high)}}}"
        case domain:
            assert domain is not None
            below = rf"{names} \in {latex(domain)}"
    if term.guard:
        below = rf"\substack{{{below} \\ {latex(term.guard)}}}"
    return f"\\{term.kind}_{{{below}}}{above} {_at(term.body, PRODUCT_LEVEL)}"
