"""Terms that Mizar can say, their types as Mizar infers them, and their text.

`^` and `/` with a numeral on the right are left to Mizar's own ring arithmetic. Every other power and quotient has a
symbol of its own here, so that it is an atom to us as it is to Mizar.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count, groupby

from lakatos.domains.declarations import Function
from lakatos.language import operators as ops
from lakatos.language.sorts import INT, NAT, RAT, REAL, Sort, widest
from lakatos.language.terms import App, Bind, Num, Symbol, Term, Var, per_term

SEQUENCE = Sort("Real_Sequence")
SQUARE, QUOTIENT, RAISE, TO_POWER, ROOT, APPLY, MOD, DIV = (
    Symbol(name, REAL) for name in ("^2", "quotient", "|^", "to_power", "-root", ".", "mod", "div")
)
_TYPES = {"Nat": "Nat", "Int": "Integer", "Rat": "Rational", "Real": "Real", SEQUENCE.name: SEQUENCE.name}
_SUM, _PRODUCT, _POWER, _ATOM = 32, 64, 90, 256
_INFIX = {"+": (" + ", _SUM), "-": (" - ", _SUM), "*": ("*", _PRODUCT), "/": ("/", _PRODUCT)}
_INFIX["quotient"] = _INFIX["/"]
_TIGHT = {"|^": ("|^", _POWER), ".": (".", _POWER)} | {op: (f" {op} ", 0) for op in ("to_power", "-root", "mod", "div")}
_CONNECTIVES = {"and": (" & ", 3), "or": (" or ", 2), "->": (" implies ", 1), "<->": (" iff ", 1)}
_LARGEST_NUMERAL = 2**31 - 1
_DIGIT = 10**9
_WIDEST = 14

Spelled = tuple[str, int]
"""Text, and how tightly it binds."""


@per_term
def typed(term: Term) -> Sort:
    """The narrowest sort that Mizar sees a number to have without a proof."""
    match term:
        case Num() | Var():
            return term.sort
        case App("+" | "*" | "-" | "neg" | "/" | "quotient" as op, parts):
            return widest({"+": NAT, "*": NAT, "-": INT, "neg": INT}.get(op, RAT), *map(typed, parts))
        case App("^" | "|^", (base, _)) if typed(base).is_whole:
            return typed(base)
        case App("mod" | "div" | "min" | "max" as op, parts):
            return NAT if all(typed(part) is NAT for part in parts) else INT if op in ("mod", "div") else REAL
        case App("abs", (inner,)) if typed(inner).is_whole:
            return NAT
        case App("floor" | "ceil"):
            return INT
        case App("if", (_, chosen, otherwise)):
            return widest(typed(chosen), typed(otherwise))
    return NAT if isinstance(term, App) and term.symbol.result is NAT else REAL


@per_term
def _width(term: Term) -> int:
    """About how many operands stand outside brackets. Mizar's parser crashes when it holds 64."""
    match term:
        case App(op, (left, right)) if op in _INFIX:
            is_open = op in "+-" and isinstance(right, App) and right.op not in "+-"
            return (_width(left) if _width(left) <= _WIDEST else 1) + (_width(right) if is_open else 1)
        case App("^"):
            return 3
    return 1


def _at(spelled: Spelled, least: int) -> str:
    return spelled[0] if spelled[1] >= least else f"({spelled[0]})"


def _numeral(value: int) -> Spelled:
    if value <= _LARGEST_NUMERAL:
        return str(value), _ATOM
    high, low = divmod(value, _DIGIT)
    shifted = f"{_at(_numeral(high), _PRODUCT)}*{_DIGIT}"
    return (f"{shifted} + {low}", _SUM) if low else (shifted, _PRODUCT)


class Notation:
    """The text of one theorem, in which each variable keeps one name that no library symbol has."""

    def __init__(self) -> None:
        self.names: dict[Var, str] = {}

    def name(self, variable: Var) -> str:
        if variable not in self.names:
            stem = re.sub(r"[^A-Za-z0-9]", "", variable.name)[:20].lstrip("0123456789") or "v"
            stem += "" if re.fullmatch(r"[A-Za-z]\d*", stem) else "9"
            choices = (f"{stem}{number or ''}" for number in count())
            self.names[variable] = next(name for name in choices if name not in self.names.values())
        return self.names[variable]

    def declared(self, variables: Sequence[Var], verb: str = "being") -> str:
        groups = groupby(variables, key=lambda variable: variable.sort.name)
        return ", ".join(f"{','.join(map(self.name, group))} {verb} {_TYPES[sort]}" for sort, group in groups)

    def term(self, term: Term) -> str:
        return self._term(term)[0]

    def _term(self, term: Term) -> Spelled:
        match term:
            case Num(value):
                return _numeral(value) if isinstance(value, int) else self._term(ops.number(value))
            case Var():
                return self.name(term), _ATOM
            case App(op, (left, right)) if op in _INFIX:
                sign, level = _INFIX[op]
                least = level if _width(left) <= _WIDEST else _ATOM
                return f"{_at(self._term(left), least)}{sign}{_at(self._term(right), level + 1)}", level
            case App(op, (left, right)) if op in _TIGHT:
                sign, level = _TIGHT[op]
                return f"{_at(self._term(left), _ATOM)}{sign}{_at(self._term(right), _ATOM)}", level
            case App("neg", (inner,)):
                return f"-{_at(self._term(inner), _POWER)}", 0
            case App("^2", (base,)):
                return f"{_at(self._term(base), _ATOM)}^2", _POWER
            case App("^", (base, Num(int(exponent)))):
                return self._term(multiplied_out(base, exponent))
        assert isinstance(term, App) and isinstance(term.symbol, Function), term
        template = term.symbol.spellings["mizar"]
        is_bracket = template[0] in "|[" or template.startswith(("min(", "max(")) or not term.parts
        parts = [_at(self._term(part), 0 if is_bracket else _ATOM) for part in term.parts]
        # A bar beside another bar or a dot would be read as some other symbol.
        text = template.format(*(f"({part})" if "|" in part[0] + part[-1] else part for part in parts))
        return text, _POWER if template[0] == "|" else _ATOM if is_bracket else 0

    def formula(self, formula: Term) -> str:
        return self._formula(formula)[0]

    def _formula(self, formula: Term) -> Spelled:
        match formula:
            case App("true" | "false" as op):
                return "not " * (op == "true") + "contradiction", _ATOM
            case App("not", (inner,)):
                return f"not {_at(self._formula(inner), _ATOM)}", _ATOM
            case App(op, (left, right)) if op in ops.COMPARE:
                return f"{self.term(left)} {'<>' if op == '!=' else op} {self.term(right)}", _ATOM
            case App(op, parts) if op in _CONNECTIVES:
                word, level = _CONNECTIVES[op]
                return word.join(_at(self._formula(part), level + 1) for part in parts), level
            case Bind(kind):
                return self._quantified(kind, formula), 0
        return self.term(formula), _ATOM

    def _quantified(self, kind: str, body: Term) -> str:
        variables: list[Var] = []
        while isinstance(body, Bind) and body.kind == kind and body.variables[0] not in variables:
            variables, body = [*variables, *body.variables], body.body
        if kind == "exists":
            return f"ex {self.declared(variables)} st {self.formula(body)}"
        condition = ""
        if isinstance(body, App) and body.op == "->":
            condition, body = f" st {_at(self._formula(body.parts[0]), 1)}", body.parts[1]
        return f"for {self.declared(variables)}{condition} holds {self.formula(body)}"


def multiplied_out(base: Term, exponent: int) -> Term:
    """A power as Mizar's arithmetic can read it. It does not know that the square of an integer is one."""
    if exponent < 2:
        return base if exponent else ops.ONE
    if exponent % 2:
        return ops.MUL(multiplied_out(base, exponent - 1), base)
    half = multiplied_out(base, exponent // 2)
    return ops.MUL(half, half) if typed(base).is_whole else SQUARE(half)
