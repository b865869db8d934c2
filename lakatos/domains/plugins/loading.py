"""Runs a plug-in's file and adds what it declares to a world, or adds only the names, from a ledger's description."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from lakatos.arithmetic.limits import Undecided, Undefined
from lakatos.domains import points
from lakatos.domains.declarations import Function
from lakatos.domains.plugins import calling, declaring, problems
from lakatos.domains.registry import World
from lakatos.errors import InputError
from lakatos.language.normal_form import digest
from lakatos.language.printer import KEYWORDS
from lakatos.language.sorts import BOOL, Sort
from lakatos.language.terms import App, Symbol, subterms
from lakatos.language.vocabulary import suggestion

_PYTHON_TYPES = {"int": "Int", "bool": "Bool", "Fraction": "Rat"}


class Signature(NamedTuple):
    name: str
    parameters: dict[str, str]
    result: str
    where: str | None
    partial: bool
    line: int


def executed(file: str, program: str) -> ModuleType:
    module = ModuleType(f"lakatos_plugin_{digest(program)}")
    module.__file__, sys.modules[module.__name__] = file, module
    try:
        code = compile(program, file, "exec", dont_inherit=True)
        calling.guarded(file, lambda: "loading the plug-in", exec, code, vars(module))
    except SyntaxError as error:
        raise InputError(f"this is not Python: {error.msg}", file, error.lineno, error.offset) from None
    except (Undefined, Undecided, ValueError) as error:
        raise InputError(f"the plug-in cannot be loaded: {error}", file) from None
    return module


@dataclass(eq=False)
class Plugin:
    file: str
    digest: str
    sorts: list[str]
    signatures: list[Signature]
    program: str | None = None
    objects: Mapping[str, Any] = field(default_factory=dict)
    """The Python functions and the domains, by name. Empty if the program has not been run."""

    @staticmethod
    def run(file: str, program: str) -> Plugin:
        return Plugin.of(file, program, executed(file, program))

    @staticmethod
    def of(file: str, program: str, module: ModuleType) -> Plugin:
        own = [value for value in vars(module).values() if getattr(value, "__module__", None) == module.__name__]
        classes = [value for value in own if inspect.isclass(value) and issubclass(value, declaring.Domain)]
        functions = {f.__name__: f for f in own if isinstance(getattr(f, "lakatos", None), declaring.Declared)}
        functions |= problems.declared(vars(module)) if problems.is_problem(vars(module)) else {}
        if not classes and not functions:
            raise InputError("the plug-in declares nothing; mark a function with @function, or subclass Domain", file)
        domains = {kind.__name__: calling.guarded(file, partial(str, kind.__name__), kind) for kind in classes}
        signatures = [_signature(function, file) for function in functions.values()]
        return Plugin(file, digest(program), list(domains), signatures, program, functions | domains)

    @property
    def description(self) -> dict[str, Any]:
        return {"name": Path(self.file).name, "digest": self.digest, "sorts": self.sorts, "functions": self.signatures}

    @staticmethod
    def inert(description: dict[str, Any]) -> Plugin:
        signatures = [Signature(*fields) for fields in description["functions"]]
        return Plugin(description["name"], description["digest"], description["sorts"], signatures)

    def added_to(self, world: World, identity: str) -> World:
        if points.POINTS.name in self.sorts and isinstance(world.domains[points.POINTS.name], points.PointSets):
            # A plug-in's own sort of this name takes the place of ours, and of the functions on it.
            symbols = {name: symbol for name, symbol in world.symbols.items() if symbol not in points.FUNCTIONS}
            sorts = {name: sort for name, sort in world.sorts.items() if sort != points.POINTS}
            world = replace(world, symbols=symbols, sorts=sorts)
        if taken := next((name for name in self.sorts if name in (*world.sorts, "Bool", "Text", "Row")), None):
            raise InputError(f"there is already a sort named '{taken}'; rename the class", self.file)
        domains = [calling.PluginDomain(name, self.file, self.objects.get(name)) for name in self.sorts]
        sorts = {**world.sorts, **{domain.sort.name: domain.sort for domain in domains}}
        functions = [self._function(signature, sorts).from_source("plugin", identity) for signature in self.signatures]
        world = world.extended(functions, domains)
        for signature, function in zip(self.signatures, functions):
            try:
                if function.condition and function.condition.sort is not BOOL:
                    raise InputError("expected a formula")
                if function in _needed_by(function):
                    raise InputError("it depends on the function itself")
            except InputError as error:
                message = f"in the `where` of {function.name}: {error.message}"
                raise InputError(message, self.file, signature.line) from None
        for domain in domains if self.objects else ():
            domain.try_out()
        return world

    def _function(self, signature: Signature, sorts: Mapping[str, Sort]) -> Function:
        def sort(name: str, allowed: Mapping[str, Sort]) -> Sort:
            if name not in allowed:
                hint = "; floats are not exact" if name == "float" else suggestion(name, allowed)
                message = f"{signature.name} cannot use '{name}' here: the sorts are {', '.join(allowed)}{hint}"
                raise InputError(message, self.file, signature.line)
            return allowed[name]

        parameters = {name: sort(kind, sorts) for name, kind in signature.parameters.items()}
        result = sort(signature.result, {"Bool": BOOL, **{name: s for name, s in sorts.items() if s.is_number}})
        exact, vector = calling.not_loaded, None
        if own := self.objects.get(signature.name):
            exact = calling.checked(self.file, own, result, signature.partial)
            if own.lakatos.vector:
                vector = partial(calling.guarded, self.file, lambda: f"{signature.name}'s vector", own.lakatos.vector)
        return Function(
            signature.name, parameters, result, exact, vector, where=signature.where, opaque=signature.partial
        )


def _needed_by(function: Function) -> list[Symbol]:
    """The functions that tell where this one is defined, directly or not."""
    found: list[Symbol] = []
    for symbol in chain([function], found):
        parts = subterms(symbol.condition) if symbol.condition else ()
        found += {part.symbol for part in parts if isinstance(part, App)}.difference(found)
    return found


def _signature(function: Callable[..., Any], file: str) -> Signature:
    found, declared = inspect.signature(function), vars(function)["lakatos"]
    line = inspect.unwrap(function).__code__.co_firstlineno

    def sort_name(annotation: Any, what: str) -> str:
        if annotation is found.empty:
            raise InputError(f"annotate {what} of {function.__name__} with a sort, such as Nat", file, line)
        name = annotation if isinstance(annotation, str) else getattr(annotation, "__name__", str(annotation))
        return _PYTHON_TYPES.get(name, name)

    if word := next((name for name in (function.__name__, *found.parameters) if name in KEYWORDS), None):
        raise InputError(f"'{word}' is a word of the statement language; choose another name", file, line)
    parameters = {name: sort_name(p.annotation, f"the parameter {name}") for name, p in found.parameters.items()}
    result = sort_name(found.return_annotation, "the result")
    return Signature(function.__name__, parameters, result, declared.where, declared.partial, line)
