"""Reads the trees of `Reader.lean` into our language, with Lean's meaning."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from lakatos.domains.registry import builtin_world
from lakatos.errors import InputError
from lakatos.language import operators as ops
from lakatos.language.printer import quoted, show
from lakatos.language.reader import read_statement
from lakatos.language.sorts import BOOL, NUMBER_SORTS, REAL
from lakatos.language.statements import Statement
from lakatos.language.terms import AGGREGATES, MAX_DIGITS, App, Bind, Symbol, Term, Var, fresh, subterms
from lakatos.lean.goals import binders
from lakatos.lean.goals.meanings import MEANINGS, Use, minus
from lakatos.lean.goals.meanings import Outside as Outside
from lakatos.lean.goals.scopes import Scope

Tree = list[Any]
_SORTS = {sort.name: sort for sort in NUMBER_SORTS} | {"Prop": BOOL}
_ORDERED_FIELDS = (
    ["Field", "IsLinearOrder", "LE", "LT", "LawfulOrderLT", "OrderedRing"],
    ["Field", "IsStrictOrderedRing", "LinearOrder"],
    ["LinearOrderedField"],
)
"""The classes that make a type one, sorted. A further one may bring an operation that means anything."""
_IMPLIED_CLASSES = ("IsPreorder", "IsPartialOrder", "IsLinearPreorder", "DecidableEq", "DecidableLE", "DecidableLT")


@dataclass(frozen=True)
class Reading:
    statement: Statement
    variables: Mapping[int, str]
    """Our name for each number among the proposition's leading binders, by its place."""
    atoms: Mapping[str, str]
    """The Lean term that each further variable stands for, by our name for it."""


def read(proposition: Mapping[str, Any], name: str | None = None) -> Reading:
    """The statement that has the same truth value at every point. A type that is a field is read as Real."""
    return Reader(proposition).whole(Scope(), name)


def read_hopefully(proposition: Mapping[str, Any], exact: Reading) -> Reading:
    """Leaves out cases that seem not to arise. That is only a guess, but is easier to prove."""
    return Reader(proposition).whole(Scope(hopes=exact.statement.goal.hypotheses), exact.statement.name)


def is_about_numbers(proposition: Mapping[str, Any]) -> bool:
    return all(kind != "variable" or tree[0] == "variable" for kind, _, tree in proposition["binders"])


def has_type_variables(proposition: Mapping[str, Any]) -> bool:
    return any(kind == "type" for kind, _, _ in proposition["binders"])


def follows_from_reading(proposition: Mapping[str, Any], statement: Statement) -> bool:
    """A reading takes each type variable for Real. What is true there holds in every ordered field, unless a real
    number stands under an inner quantifier with no bounds: in some fields an element exceeds every natural number."""
    types = [tree for kind, _, tree in proposition["binders"] if kind == "type"]
    for part in subterms(statement.goal.body) if types else ():
        if isinstance(part, Bind) and not part.domain and any(v.sort is REAL for v in (*part.variables, *part.free)):
            return False
    instances = [tree for kind, _, tree in proposition["binders"] if kind == "instance"]
    needed = [(carrier, name) for carrier, name in instances if name not in _IMPLIED_CLASSES]
    return all(sorted(name for carrier, name in needed if carrier == own) in _ORDERED_FIELDS for own in types)


class Reader:
    def __init__(self, proposition: Mapping[str, Any]):
        self._proposition = proposition
        self._taken = {*builtin_world().symbols, *AGGREGATES, "true", "false", "defined"}
        self._symbols: dict[int, Symbol] = {}
        self._definitions: list[str] = []
        self._atoms: dict[str, Var] = {}

    def whole(self, scope: Scope, name: str | None) -> Reading:
        leading, variables, hypotheses = self._proposition["binders"], {}, []
        carriers = {tree[0] for kind, _, tree in leading if kind == "instance"}
        for place, (kind, written, tree) in enumerate(leading):
            if kind == "type" and tree not in carriers:
                raise Outside(f"{written} is an arbitrary type")
            if kind == "variable":
                variables[place], scope = self.bind(tree, scope)
        for kind, _, tree in leading:
            if kind == "hypothesis":
                hypotheses.append(self.term(tree, scope))
                scope = scope.assuming(hypotheses[-1])
        body = self.term(self._proposition["conclusion"], scope)
        body = ops.IMPLIES(ops.all_of(*hypotheses), body) if hypotheses else body
        formula = ops.for_all([*variables.values(), *self._atoms.values()], body)
        try:
            statement = read_statement("\n".join([*self._definitions, show(formula)]), builtin_world())
        except InputError as error:
            raise Outside(error.message) from None
        atoms = {variable.name: text for text, variable in self._atoms.items()}
        return Reading(replace(statement, name=name), {place: v.name for place, v in variables.items()}, atoms)

    def bind(self, tree: Tree, scope: Scope) -> tuple[Var, Scope]:
        if tree[0] == "outside":
            raise Outside(tree[2])
        _, sort, key, written = tree
        variable = fresh(_one_line(written), _SORTS[sort], self._taken)
        return variable, scope.binding(key, variable)

    def fresh(self, sort: str) -> Var:
        return fresh("k", _SORTS[sort], self._taken)

    def applied(self, function: Tree, scope: Scope, *arguments: Term) -> Term:
        if function[0] == "outside":
            raise Outside(function[2])
        if function[0] != "fun" or len(function[3]) != len(arguments):
            raise Outside("it binds something that is not a number")
        for parameter, argument in zip(function[3], arguments):
            if parameter[0] == "outside":
                raise Outside(parameter[2])
            scope = scope.binding(parameter[2], argument)
        return self.term(function[2], scope)

    def term(self, tree: Tree, scope: Scope) -> Term:
        head, sort, *parts = tree
        match head, parts:
            case "outside", [reason]:
                raise Outside(reason)
            case "fun", _:
                return self.applied(tree, scope)
            case "numeral", [digits]:
                if len(digits) > MAX_DIGITS:
                    raise Outside(f"it has a numeral of more than {MAX_DIGITS:,} digits")
                return ops.number(int(digits))
            case "atom", [text]:
                if text not in self._atoms:
                    self._atoms[text] = fresh("s", _SORTS[sort], self._taken)
                return self._atoms[text]
            case "variable", [key, _] if key in scope.values:
                return scope.values[key]
            case _ if sort not in _SORTS:
                raise Outside("it compares or builds collections")
            case "call", [index, *arguments]:
                return self._symbol(index)(*(self.term(argument, scope) for argument in arguments))
            case "implies" | "And" | "Bool.and", [left, right]:
                first = self.term(left, scope)
                second = self.term(right, scope.assuming(first))
                return ops.IMPLIES(first, second) if head == "implies" else ops.all_of(first, second)
            case "Or" | "Bool.or", [left, right]:
                first = self.term(left, scope)
                return ops.any_of(first, self.term(right, scope.assuming(ops.negation(first))))
            case "ite" | "dite" | "cond", [test, chosen, otherwise]:
                condition = self.term(test, scope)
                first = self.term(chosen, scope.assuming(condition))
                return ops.IF(condition, first, self.term(otherwise, scope.assuming(ops.negation(condition))))
            case "Nat.rec", [number, at_zero, [*successor, uses_recursion]] if not uses_recursion:
                n = self.term(number, scope)
                is_zero = _is_zero(n)
                later = self.applied(successor, scope.assuming(ops.negation(is_zero)), minus(n, ops.ONE))
                return ops.IF(is_zero, self.term(at_zero, scope.assuming(is_zero)), later)
        if meaning := MEANINGS.get((head, len(parts))):
            arguments = [self.term(part, scope) for part in parts]
            return meaning(Use(sort, [part[1] for part in parts], scope.where), *arguments)
        return binders.read(self, head, parts, scope)

    def _symbol(self, index: int) -> Symbol:
        if index not in self._symbols:
            if (definition := self._proposition["definitions"][index]) is None:
                raise Outside("a recursive definition is too large")
            name = fresh(_one_line(definition["name"]), BOOL, self._taken).name
            self._symbols[index] = symbol = Symbol(name, _SORTS.get(definition["sort"], BOOL))
            symbol.op = "call"
            scope, parameters = Scope(), []
            for tree in definition["parameters"]:
                parameter, scope = self.bind(tree, scope)
                parameters.append(show(parameter))
            body = self.term(definition["body"], scope)
            self._definitions.append(f"def {quoted(name)}({', '.join(parameters)}) = {show(body)}")
        return self._symbols[index]


def _is_zero(n: Term) -> Term:
    """`n - 1 = 0` is written `n = 1`, the form in which a base case is recognised."""
    match n:
        case App("-", (variable, taken)) if taken.constant is not None:
            return ops.compare(variable, "=", taken)
    return ops.compare(n, "=", ops.ZERO)


def _one_line(name: str) -> str:
    return " ".join(name.strip("«»").replace("#", "").split()) or "x"
