"""The spaces of statements that a request comes to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lakatos.domains.loading import load_world, subject_kind
from lakatos.domains.registry import World
from lakatos.errors import InputError, LakatosError
from lakatos.generators.discovery.request import Request
from lakatos.generators.space import Space
from lakatos.generators.subjects import integers, near, objects, primes, reals, sequences
from lakatos.language import operators as ops
from lakatos.language.definitions import expand
from lakatos.language.parser import parse_term
from lakatos.language.sorts import BOOL
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Term, Var, substitute, subterms
from lakatos.language.vocabulary import suggestion

NUMBER_SUBJECTS = ("primes", "integers", "reals")
_SORTS = {"graphs": "Graph", "groups": "SimpleGroup"}
_MOST_COLUMNS = 200
_QUOTA_FOR_ONE_TARGET = 56


def _world_and_kind(request: Request) -> tuple[World, str]:
    """The kind is a subject about numbers, `sequence`, or the name of a sort."""
    subject = request.subject
    plugins = [request.plugins] if isinstance(request.plugins, str | Path) else request.plugins
    if not isinstance(subject, str | Path):
        return load_world(table=subject, plugins=plugins), "Row"
    if Path(subject).suffix == ".py":
        world = load_world(plugins=[*plugins, subject])
        added = [name for name in world.domains if name not in _SORTS.values()]
        if not added:
            raise LakatosError(f"{subject} declares no domain; name a subject, and give the file with --plugin")
        return world, added[-1]
    if Path(subject).suffix in (".conj", ".lean"):
        raise LakatosError(f"{subject} holds statements, which `lakatos check` takes; --near explores around one")
    if subject not in (*NUMBER_SUBJECTS, *_SORTS) and Path(subject).exists():
        kind = subject_kind(Path(subject))
        world = load_world(**{kind: subject}, plugins=plugins, decimal=request.decimal)
        return world, {"table": "Row", "graphs": "Graph"}.get(kind, kind)
    world = load_world(plugins=plugins)
    kinds = {name: name for name in (*NUMBER_SUBJECTS, *world.domains)} | _SORTS
    if str(subject) not in kinds:
        known = ", ".join((*NUMBER_SUBJECTS, *_SORTS))
        raise LakatosError(f"'{subject}' is neither a file nor a subject ({known}){suggestion(str(subject), kinds)}")
    return world, kinds[str(subject)]


def _terms(world: World, variable: Var, text: str) -> list[Term]:
    """What a name, or a term in the variable, stands for."""
    if function := world.function(text.strip("`"), variable.sort.name):
        if len(function.variables) > 1:
            raise LakatosError(f"'{text}' takes more arguments; write it out, as in {text}({variable}, 1)")
        return objects.terms_for(world, App.of(function, (variable,)))
    if "(" not in text:
        known = [function.name for function in world.invariants(variable.sort.name)]
        what = "column" if variable.sort.name == "Row" else f"invariant of a {variable.sort}"
        raise LakatosError(f"there is no {what} named '{text}'{suggestion(text, known)}")
    term = parse_term(text, world, [variable])
    if not term.free or not (term.sort.is_number or term.sort is BOOL):
        raise LakatosError(f"'{text}' must be a number or a formula that depends on {variable}")
    return [term]


def _object_space(world: World, sort: str, request: Request) -> Space:
    variable = objects.variable_of(world, sort)
    terms = [t for name in request.names for t in _terms(world, variable, name)] or objects.usual_terms(world, variable)
    targets = _terms(world, variable, request.target) if request.target else []
    if request.target and not targets:
        raise LakatosError(f"'{request.target}' is text with too many different values to be a target")
    if request.names and not request.near and len({*terms, *targets}) < 2:
        raise LakatosError("a statement relates two things or more; add another to --using")
    if sort == "SimpleGroup" and not targets and not request.names:
        return replace(objects.space(world, variable, terms, targets=terms[:1]), quota=10)
    if len(terms) > _MOST_COLUMNS:
        raise LakatosError(f"{len(terms):,} columns pass the limit of {_MOST_COLUMNS}; choose some with --using")
    space = objects.space(world, variable, list(dict.fromkeys((*terms, *targets))), targets=targets)
    return replace(space, quota=_QUOTA_FOR_ONE_TARGET) if targets and sort in ("Graph", "Row") else space


def _number_spaces(world: World, kind: str, request: Request, seed: int) -> list[Space]:
    if kind == "integers":
        names = [*dict.fromkeys((*filter(None, [request.target]), *(request.names or integers.FUNCTIONS)))]
        known = [name for name in world.symbols if integers.is_arithmetic(world, name)]
        for name in (name for name in names if name not in known):
            raise LakatosError(f"'{name}' is not a function from one integer to a number{suggestion(name, known)}")
        spaces = integers.spaces(world, names, np.random.default_rng(seed))
        if not request.target:
            return spaces[: 2 if request.names else None]
        wanted = world.symbols[request.target]
        aimed = (replace(s, targets=tuple(t for t in s.targets if _calls(t, wanted))) for s in spaces)
        return [space for space in aimed if space.targets]
    if request.target or request.names:
        raise LakatosError(f"--target and --using do not apply to {'a b-file' if kind == 'sequence' else kind}")
    if world.sequence:
        return [sequences.space(world, world.sequence.offset, len(world.sequence.terms))]
    return (primes.spaces if kind == "primes" else reals.spaces)(world, request.degree)


def _calls(term: Term, symbol: object) -> bool:
    return any(isinstance(part, App) and part.symbol is symbol for part in subterms(term))


def _near_goal(world: World, spaces: Sequence[Space], text: str) -> Goal:
    """A formula without its quantifiers borrows the variables and hypotheses of the first space that it fits."""
    errors = []
    for space in spaces:
        try:
            formula = parse_term(text, world, space.variables)
        except InputError as error:
            errors.append(error)
            continue
        if formula.sort is not BOOL:
            raise LakatosError("--near needs a formula, and this is a number")
        return Goal.of(expand(formula), *((space.variables, space.hypotheses) if formula.free else ()))
    furthest = max(errors, key=lambda error: error.column or 0)
    usual = ", ".join(dict.fromkeys(variable.name for space in spaces for variable in space.variables))
    message = furthest.message.replace("; bind it", f"; use the subject's variables ({usual}) or bind it")
    raise InputError(message, "--near", furthest.line, furthest.column)


def _near_space(world: World, spaces: Sequence[Space], request: Request) -> Space:
    goal, first = _near_goal(world, spaces, request.near or ""), spaces[0]
    if getattr(goal.conclusion, "op", None) not in ops.COMPARE:
        raise LakatosError("--near needs an inequality or an equation, after any hypotheses")
    if [v.sort for v in goal.variables] != [v.sort for v in first.variables] or first.variables[0].sort.is_number:
        return near.around(world, goal)
    renaming = dict(zip(first.variables, goal.variables))
    return near.around(world, goal, [substitute(quantity, renaming) for quantity in first.quantities])


def spaces_of(request: Request, seed: int) -> list[Space]:
    world, kind = _world_and_kind(request)
    spaces = (
        [_object_space(world, kind, request)] if kind in world.domains else _number_spaces(world, kind, request, seed)
    )
    spaces = [_near_space(world, spaces, request)] if request.near else spaces
    total = sum(space.quota for space in spaces)
    return [replace(space, quota=-(-space.quota * (request.top or total) // total)) for space in spaces]
