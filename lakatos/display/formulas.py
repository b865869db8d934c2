"""A record's statement and definitions, typeset as MathML."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from lakatos.display.markup import code
from lakatos.domains.graphs.functions import GRAPH
from lakatos.domains.registry import builtin_world
from lakatos.errors import InputError
from lakatos.language.definitions import Definition
from lakatos.language.latex import escaped, latex
from lakatos.language.mathml import mathml
from lakatos.language.parser import parse_term
from lakatos.language.reader import read_statement
from lakatos.language.sorts import BOOL, REAL, Sort
from lakatos.language.terms import Bind, Symbol, Term, Var, subterms
from lakatos.language.tptp import syntax
from lakatos.language.tptp.parser import parse_formula
from lakatos.language.vocabulary import Vocabulary, takes
from lakatos.ledger.entries import OUR_LANGUAGE, TPTP, Entry

_LONGEST_TYPESET, _REMEMBERED = 4000, 20_000
_NUMERAL = r"(?<!\w)[0-9]+(?:\.[0-9]+)?"
_BRACKETS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_PRODUCT = rf"(?:\w++(?:{_BRACKETS}|[*/^])|{_BRACKETS}[*/^])(?:[\w*/^]++|{_BRACKETS})*+"
_LATER_OPERAND = rf"(?:(?<= [-+<>] )|(?<= [<>]= )){_PRODUCT}(?= (?:[-+<>=]|[<>]=|and|->) |$)"
_FIRST_OPERAND = rf"(?:(?<=: )|(?<=-> )){_PRODUCT}(?= (?:[-+<>]|[<>]=) )"
_NUMERALS = re.compile(f"({_NUMERAL})")
_NUMERALS_AND_PRODUCTS = re.compile(f"({_LATER_OPERAND}|{_FIRST_OPERAND}|{_NUMERAL})")
"""A product, power or call that is added or compared is set alike wherever it stands, and needs no brackets."""
_BINDS_INSIDE = re.compile(r" for |\bif ")
_MARK = "8675"
"""In a shape, each slot is this followed by its place."""
_PRODUCT_DIGITS = 260
"""A product's slot is about as long as its markup, so that lines break where they would."""
_STAND_IN = re.compile(rf"<mn>{_MARK}0*(\d+)</mn>")
_MISLEADING = re.compile(rf'[`"]|\w{_MARK}')
"""Digits in quotes are no numeral, and a name's subscript is no stand-in."""
_EITHER = Sort(BOOL.name, REAL.rank)
"""The parser takes it for a formula, by its name, and for a number, by its rank."""
_SORT_NAME = re.compile(r" in (\w+)(?=[:,)])")
_CONNECTIVES = {"&": r"\land", "|": r"\lor", "=>": r"\implies", "<=>": r"\iff"}
_TRUTHS = {syntax.TRUE.symbol: r"\top", syntax.FALSE.symbol: r"\bot"}


class Typeset(NamedTuple):
    formula: str
    definitions: Sequence[str] = ()
    graphs: Sequence[str] = ()
    """The variables whose values in a counterexample are graphs."""


class _Lenient(Vocabulary):
    """Reads a statement without the table or the plug-in that it is about: any unknown name is a function."""

    def meanings(self, name: str) -> list[Symbol]:
        return super().meanings(name) or [_unknown(name, None)]

    def meaning(self, name: str, argument: Sort | None) -> Symbol | None:
        known = self.symbols.get(name)
        if name in ("defined", "true", "false") or (known and takes(known, argument)):
            return known
        return _unknown(name, argument)

    def text(self, value: str) -> Term:
        return _unknown(f'"{value}"', None)()


@lru_cache(maxsize=4096)
def _unknown(name: str, argument: Sort | None) -> Symbol:
    symbol = Symbol(name, _EITHER)
    symbol.op, symbol.variadic = "unknown", True
    symbol.variables = (Var.of("x", argument),) if argument else ()
    return symbol


def typeset(entry: Entry, world: Vocabulary | None = None) -> Typeset:
    """What cannot be read, or is too long to be worth setting, is given as it is written."""
    if len(entry.text) <= _LONGEST_TYPESET:
        with suppress(InputError):
            if entry.language == TPTP:
                return Typeset(mathml(_first_order(parse_formula(entry.text))))
            if entry.language == OUR_LANGUAGE:
                return _ours(entry, world if entry.context else builtin_world())
    return Typeset(code(entry.text), list(map(code, entry.definitions.splitlines())))


class _Shape(NamedTuple):
    """Its formula is a format string over the slots."""

    typeset: Typeset
    vocabulary: Vocabulary
    variables: frozenset[Var]


def _ours(entry: Entry, world: Vocabulary | None) -> Typeset:
    """A large ledger has few shapes of statement and of product, which differ in what fills their slots."""
    slots = _NUMERALS if entry.definitions or _BINDS_INSIDE.search(entry.text) else _NUMERALS_AND_PRODUCTS
    parts = [entry.text] if _MISLEADING.search(entry.text) else slots.split(entry.text)
    are_numerals = tuple(part.replace(".", "").isdigit() for part in parts[1::2])
    shape, vocabulary, variables = _shape(tuple(parts[::2]), are_numerals, entry.definitions, world)
    fillings = [
        f"<mn>{part}</mn>" if is_numeral else _product(part, vocabulary, variables)
        for part, is_numeral in zip(parts[1::2], are_numerals)
    ]
    return Typeset(shape.formula.format(*fillings), shape.definitions, shape.graphs)


def _with_stand_ins(between: Sequence[str], are_numerals: Iterable[bool]) -> str:
    return between[0] + "".join(
        f"{_MARK}{place:0{1 if is_numeral else _PRODUCT_DIGITS}}{part}"
        for place, (part, is_numeral) in enumerate(zip(between[1:], are_numerals))
    )


def _format_string(term: Term, has_slots: bool) -> str:
    markup = mathml(latex(term)).replace("{", "{{").replace("}", "}}")
    return _STAND_IN.sub(r"{\1}", markup) if has_slots else markup


@lru_cache(maxsize=_REMEMBERED)
def _shape(
    between: tuple[str, ...], are_numerals: tuple[bool, ...], definitions: str, world: Vocabulary | None
) -> _Shape:
    text = f"{definitions}\n{_with_stand_ins(between, are_numerals)}"
    if world is None:
        sorts = {name: Sort(name) for name in _SORT_NAME.findall(text)}
        world = _Lenient(builtin_world().symbols, {**sorts, **builtin_world().sorts})
    statement = read_statement(text, world)
    shape = Typeset(
        _format_string(statement.formula, bool(are_numerals)),
        list(map(_definition, statement.definitions)) if definitions else (),
        [v.name for v in statement.goal.variables if v.sort == GRAPH] if GRAPH.name in text else (),
    )
    binders = () if all(are_numerals) else (part for part in subterms(statement.formula) if isinstance(part, Bind))
    return _Shape(shape, world, frozenset(variable for binder in binders for variable in binder.variables))


@lru_cache(maxsize=_REMEMBERED)
def _product(text: str, vocabulary: Vocabulary, variables: frozenset[Var]) -> str:
    parts = _NUMERALS.split(text)
    shape = _product_shape(tuple(parts[::2]), vocabulary, variables)
    return shape.format(*[f"<mn>{numeral}</mn>" for numeral in parts[1::2]])


@lru_cache(maxsize=_REMEMBERED)
def _product_shape(between: tuple[str, ...], vocabulary: Vocabulary, variables: frozenset[Var]) -> str:
    term = parse_term(_with_stand_ins(between, repeat(True)), vocabulary, variables)
    return _format_string(term, True).removeprefix("<math>").removesuffix("</math>")


def _definition(definition: Definition) -> str:
    if len(definition.text) > _LONGEST_TYPESET:
        return code(definition.text)
    return mathml(f"{latex(definition(*definition.variables))} = {latex(definition.body)}")


def _first_order(part: syntax.Formula | syntax.Term) -> str:
    match part:
        case str():
            return latex(Var.of(part, REAL))
        case syntax.Apply("=", (left, right)):
            return f"{_first_order(left)} = {_first_order(right)}"
        case syntax.Apply(symbol, arguments):
            name = _TRUTHS.get(symbol) or rf"\textrm{{{escaped(symbol)}}}"
            return rf"{name}\left({', '.join(map(_first_order, arguments))}\right)" if arguments else name
        case syntax.Quantified(quantifier, variables, body):
            sign = r"\forall" if quantifier == "!" else r"\exists"
            return rf"{sign} {', '.join(map(_first_order, variables))}:\ {_first_order(body)}"
        case syntax.Connective("~", (syntax.Apply("=", (left, right)),)):
            return rf"{_first_order(left)} \ne {_first_order(right)}"
        case syntax.Connective("~", (operand,)):
            return rf"\lnot {_operand(operand)}"
    return f" {_CONNECTIVES[part.operator]} ".join(map(_operand, part.operands))


def _operand(part: syntax.Formula) -> str:
    is_tight = isinstance(part, syntax.Apply) or (isinstance(part, syntax.Connective) and part.operator == "~")
    return _first_order(part) if is_tight else rf"\left({_first_order(part)}\right)"
