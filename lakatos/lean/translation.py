"""Our formulas in core Lean.

Each comparison is read in the narrowest type in which none of its operations is cut off or rounded: `n - 1` is in Int
and `n/2` in Rat. Real variables range over any ordered field K. Lean's functions are total, so the caller passes
formulas from `definedness`, whose truth does not depend on their values outside our domains.
"""

from __future__ import annotations

from lakatos.domains.declarations import Function
from lakatos.language import operators as ops
from lakatos.language.definedness import defined, is_opaque
from lakatos.language.printer import decimal
from lakatos.language.sorts import BOOL, INT, NAT, RAT, REAL, Sort, widest
from lakatos.language.terms import QUANTIFIERS, App, Bind, Num, Term, Var, per_term, subterms
from lakatos.lean.names import variable_name

FIELD = "{K : Type} [Lean.Grind.Field K] [LE K] [LT K] [Std.LawfulOrderLT K]"
FIELD += " [Std.IsLinearOrder K] [Lean.Grind.OrderedRing K]"
_SYMBOLS = {"and": "∧", "or": "∨", "->": "→", "<->": "↔", "!=": "≠", "<=": "≤", ">=": "≥"}
_ATOM, _APPLIED = 100, 90


class Unsupported(Exception):
    """Core Lean has no words for this."""


def type_name(sort: Sort) -> str:
    if not sort.is_number:
        raise Unsupported(f"the sort {sort}")
    return "K" if sort is REAL else sort.name


def needs_field(formula: Term) -> bool:
    variables = (v for part in subterms(formula) for v in (part.variables if isinstance(part, Bind) else (part,)))
    return any(v.sort is REAL for v in variables)


@per_term
def carrier(term: Term) -> Sort:
    """The narrowest sort in which Lean's operations compute the term as ours do."""
    match term:
        case Num() | Var():
            return term.sort
        case App("+" | "*" | "-" | "neg" | "/" as op, parts):
            return widest({"-": INT, "neg": INT, "/": RAT}.get(op, NAT), *map(carrier, parts))
        case App("^", (base, exponent)):
            return widest(carrier(base), NAT if exponent.sort is NAT else RAT)
        case App("if", (_, chosen, otherwise)):
            return widest(carrier(chosen), carrier(otherwise))
        case App("%", parts):
            return widest(*map(carrier, parts))
        case App("floor"):
            return INT
        case Bind(_, _, _, body):
            return carrier(body)
        case App(_, args) if isinstance(term.symbol, Function) and (meaning := term.symbol.unfolded(args)):
            return carrier(meaning)
    return term.sort


def _at(spelled: tuple[str, int], least: int) -> str:
    return spelled[0] if spelled[1] >= least else f"({spelled[0]})"


def argument(term: Term, sort: Sort) -> str:
    """The term as an argument of this type. For Nat and Int, one from a wider type is rounded down and cut off."""
    own = carrier(term)
    if own.within(sort):
        return _at(_number(term, sort), _ATOM)
    if own is REAL:
        raise Unsupported("the whole part of a real number")
    text = f"({_number(term, own)[0]} : {own})" + ".floor" * (own is RAT)
    return text + ".toNat" * (sort is NAT)


def _number(term: Term, sort: Sort) -> tuple[str, int]:
    """The term's text in a type at least as wide as its carrier, and how tightly that text binds."""
    match term:
        case Num(value):
            whole, _, digits = decimal(value).partition(".")
            return (f"{int(whole + digits)} / {10 ** len(digits)}", ops.PRODUCT_LEVEL) if digits else (whole, _ATOM)
        case App("+" | "-" | "*" | "/" as op, (left, right)):
            level = ops.LEVELS[op]
            return f"{_at(_number(left, sort), level)} {op} {_at(_number(right, sort), level + 1)}", level
        case App("neg", (inner,)):
            return f"-{_at(_number(inner, sort), _APPLIED)}", ops.SUM_LEVEL
        case App("^", (base, exponent)):
            if not exponent.sort.is_whole:
                raise Unsupported("a root, or a power with a real exponent")
            raised = argument(exponent, exponent.sort)
            raised = raised if exponent.sort is NAT else f"({raised} : Int)"
            return f"{_at(_number(base, sort), _ATOM)} ^ {raised}", ops.POWER_LEVEL
        case App("if", (condition, chosen, otherwise)):
            if needs_field(condition):
                raise Unsupported("a case distinction on a real number")
            branches = f"then {_number(chosen, sort)[0]} else {_number(otherwise, sort)[0]}"
            return f"(if {formula(condition)} {branches} : {type_name(sort)})", _ATOM
        case Bind():
            return _aggregate(term, sort)
        case App(op, args) if (
            op != "floor" and isinstance(term.symbol, Function) and (meaning := term.symbol.unfolded(args))
        ):
            return _number(meaning, sort)
    own, spelled = carrier(term), _leaf(term)
    if own is sort:
        return spelled
    if own is RAT:
        raise Unsupported("a rational variable beside a real one")
    text = spelled[0] if spelled[1] >= _APPLIED else f"({spelled[0]} : {own})"
    return f"({text} : {type_name(sort)})", _ATOM


def _leaf(term: Term) -> tuple[str, int]:
    """A term whose type is its own carrier, whatever surrounds it."""
    match term:
        case Var(name):
            type_name(term.sort)
            return variable_name(name), _ATOM
        case App("floor", (inner,)):
            return f"({argument(inner, INT)} : Int)", _ATOM
        case App("%", (left, right)):
            own = carrier(term)
            a, b = argument(left, own), argument(right, own)
            if own is REAL:
                raise Unsupported("the remainder of a real number")
            if own is RAT:
                return f"{a} - {b} * (({a} / {b} : Rat).floor : Rat)", ops.SUM_LEVEL
            return (f"{a} % {b}", ops.PRODUCT_LEVEL) if right.sort is NAT else (f"Int.fmod {a} {b}", _APPLIED)
    assert isinstance(term, App)
    symbol = term.symbol
    if not (isinstance(symbol, Function) and "lean" in symbol.spellings):
        raise Unsupported(f"the function {symbol.name}")
    name = symbol.spellings["lean"]
    return " ".join([name, *(argument(arg, INT if name.startswith("Int.") else NAT) for arg in term.parts)]), _APPLIED


def _members(term: Bind) -> str:
    """The domain as a list whose members have the variable's type."""
    match term.domain:
        case App("..", (low, high)):
            first = argument(low, INT) if carrier(low).is_whole else f"(-{argument(ops.NEG(low), INT)})"
            members = f"range {first} {argument(high, INT)}"
            return f"({members}).map Int.toNat" if term.variables[0].sort is NAT else members
        case domain:
            assert domain is not None
            return _leaf(domain)[0]


def _aggregate(term: Bind, sort: Sort) -> tuple[str, int]:
    binder, members = (
        f"fun ({variable_name(term.variables[0].name)} : {type_name(term.variables[0].sort)}) =>",
        _members(term),
    )
    if (term.guard and needs_field(term.guard)) or (sort is REAL and term.kind in ("min", "max")):
        raise Unsupported("a case distinction on a real number")
    if term.guard:
        members = f"({members}).filter {binder} decide ({formula(term.guard)})"
    values = f"(({members}).map {binder} ({_number(term.body, sort)[0]} : {type_name(sort)}))"
    if term.kind == "prod":
        return f"product {values}", _APPLIED
    return (f"{values}.sum", _ATOM) if term.kind == "sum" else (f"{values}.{term.kind}?.getD 0", _APPLIED)


def _proposition(term: Term) -> tuple[str, int]:
    assert term.sort is BOOL
    match term:
        case App("true" | "false" as op):
            return op.title(), _ATOM
        case App("not", (inner,)):
            return f"¬{_at(_proposition(inner), _APPLIED)}", ops.NOT_LEVEL
        case App("defined", (inner,)):
            if is_opaque(inner):
                raise Unsupported("a function that may be undefined")
            return _proposition(defined(inner))
        case App(op, (left, right)) if op in ops.COMPARE:
            return _comparison(left, op, right), ops.RELATION_LEVEL
        case App(op, parts) if op in _SYMBOLS:
            level = ops.LEVELS[op]
            least = [level + 1] * (len(parts) - 1) + [level + (op == "<->")]
            return f" {_SYMBOLS[op]} ".join(_at(_proposition(part), at) for part, at in zip(parts, least)), level
        case Bind(kind, (variable, *_), domain, body) if kind in QUANTIFIERS:
            over = f"∈ {_members(term)}" if domain else f": {type_name(variable.sort)}"
            return f"{'∀' if kind == 'forall' else '∃'} {variable_name(variable.name)} {over}, {formula(body)}", 0
    return f"{_leaf(term)[0]} = true", ops.RELATION_LEVEL


def _comparison(left: Term, op: str, right: Term) -> str:
    sort = widest(carrier(left), carrier(right))
    first, second = _number(left, sort)[0], _number(right, sort)[0]
    # Numerals alone would be read in Nat.
    if sort is not NAT and _is_numerals(left) and _is_numerals(right):
        first = f"({first} : {type_name(sort)})"
    return f"{first} {_SYMBOLS.get(op, op)} {second}"


def _is_numerals(term: Term) -> bool:
    if isinstance(term, App) and term.op in (*ops.ARITHMETIC, "%"):
        return all(map(_is_numerals, term.parts[:1] if term.op == "^" else term.parts))
    return isinstance(term, Num)


def formula(term: Term) -> str:
    return _proposition(term)[0]
