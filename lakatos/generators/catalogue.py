"""The generators. A package adds its own under the entry point `lakatos.generators`."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

from lakatos.errors import LakatosError
from lakatos.generators.space import Generator, Space
from lakatos.language.vocabulary import suggestion

SAMPLERS = ("neural", "ngram", "mutation")
"""These have a loop of their own, in `generators.neural`."""
_BUILT_IN = {
    "oracle": "lakatos.generators.oracle.generator:GEOMETRIC",
    "oracle-plain": "lakatos.generators.oracle.generator:PLAIN",
    "oracle-random": "lakatos.generators.oracle.generator:RANDOM",
    "bounds": "lakatos.generators.bounds.generator:BOUNDS",
    "implications": "lakatos.generators.implications:IMPLICATIONS",
    "identities": "lakatos.generators.identities.generator:IDENTITIES",
}


@cache
def _added() -> dict[str, Generator]:
    loaded = [point.load() for point in entry_points(group="lakatos.generators")]
    return {generator.name: generator for generator in loaded}


def generator_named(name: str) -> Generator:
    if name in _BUILT_IN:
        module, attribute = _BUILT_IN[name].split(":")
        generator: Generator = getattr(import_module(module), attribute)
        return generator
    if name not in _added():
        known = [*_BUILT_IN, *SAMPLERS, *_added()]
        raise LakatosError(f"there is no generator '{name}' (there are {', '.join(known)}){suggestion(name, known)}")
    return _added()[name]


def generators_for(space: Space, name: str | None = None) -> list[Generator]:
    """The one that is named, or else the space's own and every added one, as far as they apply."""
    chosen = map(generator_named, [name] if name else [*space.generators, *_added()])
    return [generator for generator in chosen if generator.applies(space)]
