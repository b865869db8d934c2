"""A witness as people write it: `a = 5, b = 7`, `(a, b) = (5, 7)`, `5, 7`, or JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from lakatos.errors import InputError
from lakatos.kernel.context import Rejected
from lakatos.language.statements import Statement
from lakatos.language.terms import QUANTIFIERS, Bind, Var, subterms

_NAMED = re.compile(r"(?:^|[,;\s]+)(?:and\s+|at\s+)?([^\W\d][\w']*)\s*(?::=|=|:|↦|->)\s*")
_TUPLE = re.compile(r"\(([^()=]*)\)\s*=\s*(\(.*\))", re.S)


def parsed_json(value: Any) -> Any:
    """What a cell holds if that is JSON, and otherwise the cell."""
    if isinstance(value, str) and value[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            return json.loads(value, parse_float=str)
    return value


def read_witness(written: Any, statement: Statement) -> dict[str, Any] | None:
    """A value for each variable, or None for mere words. Raises `Rejected` if the variables are not the statement's.

    A variable that runs over a range may be left out.
    """
    variables, given = statement.goal.variables, parsed_json(written)
    names = [variable.name for variable in variables]
    if isinstance(given, str):
        given = _from_text(given, variables)
        is_foreign = isinstance(given, dict) and given.keys().isdisjoint(names)
        if is_foreign and not any(_is_value(statement, variables[0], value) for value in given.values()):
            return None  # Such as `see: the appendix`.
    if not isinstance(given, dict):
        is_one = len(names) == 1 and not (isinstance(given, list) and len(given) == 1)
        values = [given] if is_one or not isinstance(given, list) else given
        if len(values) != len(names) or not all(map(_is_value, [statement] * len(names), variables, values)):
            return None
        given = dict(zip(names, values))
    ranging = _ranging(statement) if given.keys() & names else set()
    variables = tuple(variable for variable in variables if variable.name in given or variable.name not in ranging)
    if missing := [variable.name for variable in variables if variable.name not in given]:
        raise Rejected(f"it gives no value for {', '.join(missing)}")
    found = {v.name: str(given[v.name]) if v.sort.is_number else _object(v, given[v.name]) for v in variables}
    return found if all(_is_value(statement, v, found[v.name]) for v in variables) else None


def _ranging(statement: Statement) -> set[str]:
    binders = (part for part in subterms(statement.formula) if isinstance(part, Bind) and part.domain is not None)
    return {variable.name for binder in binders if binder.kind in QUANTIFIERS for variable in binder.variables}


def _object(variable: Var, value: Any) -> Any:
    return value if variable.sort.name == "Graph" else parsed_json(value)


def _is_value(statement: Statement, variable: Var, value: Any) -> bool:
    if not variable.sort.is_number:
        return not (isinstance(value, str) and " " in value and isinstance(parsed_json(value), str))
    try:
        statement.term(str(value))
    except InputError:
        return False
    return True


def _from_text(text: str, variables: Sequence[Var]) -> Any:
    if pair := _TUPLE.fullmatch(text):
        return dict(zip(_items(pair[1]), _items(pair[2])))
    if variables and variables[0].sort.is_number and re.fullmatch(r"\{.*\}", text, re.S):
        text = re.sub(r"[\"']", "", text[1:-1]).strip()  # As Python prints a dictionary.
    first, *parts = _NAMED.split(text)
    if parts and not first:
        return {name: value.strip() for name, value in zip(parts[::2], parts[1::2])}
    return _items(text) if len(variables) > 1 else text


def _items(text: str) -> list[str]:
    """The parts between commas that no bracket encloses, but for one pair around them all."""
    for inner in (text, text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text):
        items, depth = [""], 0
        for character in inner:
            depth += (character in "([") - (character in ")]")
            if character in ",;" and not depth:
                items.append("")
            else:
                items[-1] += character
        if len(items) > 1:
            break
    return [item.strip() for item in items]
