"""Statements about one object of a domain: a graph, a group, a row of a table, or whatever a plug-in adds."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lakatos.domains.declarations import Function
from lakatos.domains.graphs.domain import Graphs
from lakatos.domains.registry import World, builtin_world
from lakatos.generators.sample import Sample
from lakatos.generators.space import Random, Space
from lakatos.generators.subjects import graphs
from lakatos.generators.subjects.points import in_batches
from lakatos.language.parser import parse_term
from lakatos.language.sorts import BOOL
from lakatos.language.terms import App, Bind, Term, Var, substitute, subterms
from lakatos.verifiers.numeric.vectorised import Frame

Batches = Callable[[Random], Iterable[Sequence[Any]]]
_USUAL = {
    "SimpleGroup": "cayley_diameter(H); log(group_order(H)); generator_order(H, 1) + generator_order(H, 2); "
    "generator_order(H, 1)*generator_order(H, 2); generator_trace(H, 1) + generator_trace(H, 2); "
    "generator_trace(H, 1)*generator_trace(H, 2)",
    "Graph": "order(G); size(G); minimum_degree(G); maximum_degree(G); diameter(G); radius(G); independence_number(G); "
    "domination_number(G); matching_number(G); clique_number(G); chromatic_number(G); zero_forcing_number(G); "
    "residue(G); bipartite(G); tree(G); regular(G); triangle_free(G); claw_free(G); chordal(G); planar(G)",
}
_GRAPH_CLASSES = (
    "maximum_degree(G) <= 3; minimum_degree(G) >= 2; minimum_degree(G) >= 3; diameter(G) <= 2; radius(G) <= 2; "
    "maximum_degree(G) >= order(G)/2"
)


def variable_of(world: World, sort_name: str) -> Var:
    return Var.of(world.domains[sort_name].variable, world.sorts[sort_name])


def _parsed(world: World, variable: Var, texts: Iterable[str]) -> list[Term]:
    """Terms that are written in the domain's usual variable."""
    usual = variable_of(world, variable.sort.name)
    return [substitute(parse_term(text, world, [usual]), {usual: variable}) for text in texts]


def terms_for(world: World, call: App) -> list[Term]:
    """The call itself or, for a column of text with few values, the formula for each value."""
    if call.sort.is_number or call.sort is BOOL:
        return [call]
    (variable,) = call.free
    return [term for term in _parsed(world, variable, world.domains[variable.sort.name].terms) if call in term.parts]


def usual_terms(world: World, variable: Var) -> list[Term]:
    sort = variable.sort.name
    calls = [function(variable) for function in world.invariants(sort)]
    calls = [call for call in calls if call.sort.is_number or call.sort is BOOL]
    if sort not in _USUAL:
        return [*calls, *_parsed(world, variable, world.domains[sort].terms)]
    built_in = [function(variable) for function in builtin_world().invariants(sort)]
    return [*_parsed(world, variable, _USUAL[sort].split("; ")), *(call for call in calls if call not in built_in)]


def _measured(world: World, variable: Var, objects: Sequence[Any], terms: Sequence[Term]) -> Sample:
    column = world.domains[variable.sort.name].column(objects)
    sample = Sample.measured(Frame({variable: column}, len(column)), terms)
    if variable.sort.name != "Row":
        return sample
    cells = {term: term.symbol for term in terms if isinstance(term, App) and isinstance(term.symbol, Function)}
    return Sample(sample.known, sample.size, {term: f.radius(column) for term, f in cells.items() if f.radius})


def _calls(formula: Term, variable: Var) -> set[Term]:
    return {part for part in subterms(formula) if variable in part.parts}


def space(
    world: World,
    variable: Var,
    terms: Sequence[Term],
    hypotheses: Sequence[Term] | None = None,
    targets: Sequence[Term] = (),
) -> Space:
    """Without `hypotheses`, those usual for the sort apply. Without `targets`, each of the terms is one."""
    domain, sort = world.domains[variable.sort.name], variable.sort.name
    if hypotheses is None:
        hypotheses = _parsed(world, variable, ["connected(G)", "order(G) >= 2"] if sort == "Graph" else [])
    calls = [part for part in subterms(*terms, *hypotheses) if variable in part.parts and part.free == {variable}]
    # Of two ways to write one law, the first is kept, and a table's later columns are the likelier results.
    targets = targets or [term for term in terms[:: -1 if sort == "Row" else 1] if term not in hypotheses]

    # Plain arithmetic on the calls is no column, so that it follows when a wrong value is put in a call's place.
    costly = [term for term in terms if any(isinstance(part, Bind) for part in subterms(term))]
    columns = [t for t in dict.fromkeys((*calls, *costly, *targets)) if t.sort.is_number or t.sort is BOOL]

    def measuring(batches: Batches) -> Callable[[Random], Iterator[Sample]]:
        def samples(rng: Random) -> Iterator[Sample]:
            domain.prepare([call.symbol for call in calls if isinstance(call, App)])
            return (_measured(world, variable, objects, columns) for objects in batches(rng) if len(objects))

        return samples

    def data(rng: Random) -> Iterator[Sequence[Any]]:
        yield from in_batches(domain.small(1000), 100)
        yield from (domain.random(100, rng) for _ in range(6))

    def trials(rng: Random) -> Iterator[Sequence[Any]]:
        yield from in_batches(domain.small(3000)[1000:], 200)
        yield from itertools.takewhile(len, (domain.random(200, rng) for _ in range(200)))

    def neighbours(points: Sample, rng: Random) -> Sample:
        return _measured(world, variable, domain.nearby(points(variable).tolist(), rng), columns)

    can_climb = len(domain.nearby(domain.small(1), np.random.default_rng(0))) > 0
    found = Space(
        world,
        (variable,),
        tuple(hypotheses),
        tuple(term for term in terms if term.sort.is_number),
        measuring(data),
        measuring(trials),
        ("bounds", "implications", "oracle"),
        tuple(targets),
        tuple(term for term in terms if term.sort is BOOL and term not in hypotheses),
        neighbours=neighbours if can_climb else None,
        quota=20 if sort in ("Graph", "Row") else 12,
        trial_pace=100,
    )
    if sort == "Row":
        rows = measuring(lambda _: [domain.small(domain.size or 0)])
        return replace(
            found, data=rows, trials=lambda _: (), generators=found.generators[:2], is_table=True, is_scarce=True
        )
    if sort == "Graph":
        assert isinstance(domain, Graphs)

        classes = [c for c in _parsed(world, variable, _GRAPH_CLASSES.split("; ")) if _calls(c, variable) <= set(terms)]
        return replace(
            found,
            properties=(*found.properties, *(c for c in classes if not set(found.targets) <= _calls(c, variable))),
            data=measuring(lambda rng: graphs.data(domain, rng)),
            trials=measuring(lambda rng: graphs.trials(domain, rng)),
            generators=found.generators[:2],
            trial_pace=4000,
        )
    return found
