"""What a user adds to the built-in world, and the two ways in which that travels.

A worker gets all of it through a private folder. A ledger gets a recipe: enough to read the statements, without a
table's rows and without any code.
"""

from __future__ import annotations

import json
import shutil
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from lakatos.domains.graphs.domain import Graphs, read_graphs
from lakatos.domains.graphs.graph import Graph
from lakatos.domains.plugins.loading import Plugin
from lakatos.domains.registry import Handover, World, builtin_world
from lakatos.domains.sequences import KnownTerms
from lakatos.domains.tables.domain import Rows, column_function
from lakatos.domains.tables.table import Table
from lakatos.errors import LakatosError
from lakatos.language.normal_form import digest

RECIPE_VERSION = 1


@dataclass(eq=False)
class Sources:
    table: Table | None = None
    sequence: KnownTerms | None = None
    graphs: Sequence[Graph] = ()
    """To be tried first. They change the meaning of no statement."""
    plugins: Sequence[Plugin] = ()

    @cached_property
    def recipe(self) -> dict[str, Any]:
        return {
            "version": RECIPE_VERSION,
            "table": None if self.table is None else self.table.description,
            "sequence": self.sequence and self.sequence.description,
            "plugins": [plugin.description for plugin in self.plugins],
        }

    def world(self) -> World:
        world, programs = builtin_world().extended([], [Graphs(self.graphs)] if self.graphs else []), ""
        for plugin in self.plugins:
            # A plug-in may build on the sorts and the functions of those before it.
            programs = digest(programs + plugin.digest)
            world = plugin.added_to(world, programs)
        if self.sequence:
            world = world.extended([self.sequence.function()])
        if self.table is not None:
            columns = [column_function(self.table, column) for column in self.table.columns.values()]
            world = world.extended(columns, [Rows(self.table)])
        data = [source.digest for source in (self.sequence, self.table) if source is not None]
        return world.extended([], [], digest(json.dumps([programs, *data])), self.recipe, self)

    @cached_property
    def handover(self) -> Handover:
        folder = Path(mkdtemp(prefix="lakatos-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        try:
            programs = [(plugin.file, plugin.program) for plugin in self.plugins if plugin.program]
            (folder / "recipe.json").write_text(json.dumps([self.recipe, programs]))
            if self.graphs:
                (folder / "graphs.g6").write_text("\n".join(graph.graph6() for graph in self.graphs))
            if self.table is not None:
                self.table.save(folder)
        except OSError as error:
            raise LakatosError(f"cannot write to {folder}: {error.strerror}; set TMPDIR to another folder") from None
        return Handover(str(folder))


@lru_cache(maxsize=4)
def received(handover: Handover) -> World:
    folder = Path(handover.folder)
    recipe, programs = json.loads((folder / "recipe.json").read_text())
    sources = Sources(
        recipe["table"] and Table.saved(recipe["table"], folder),
        recipe["sequence"] and KnownTerms(**recipe["sequence"]),
        read_graphs(folder / "graphs.g6") if (folder / "graphs.g6").exists() else (),
        [Plugin.run(file, program) for file, program in programs],
    )
    return sources.world()


def recalled(recipe: Any, kept: Any) -> World:
    return _recalled(json.dumps([recipe, kept]))


@lru_cache(maxsize=16)
def _recalled(text: str) -> World:
    recipe, kept = json.loads(text)
    if recipe.get("version") != RECIPE_VERSION:
        raise LakatosError("the ledger was written by a newer version of Lakatos; upgrade to open it")
    sources = Sources(
        recipe["table"] and Table.recalled(recipe["table"], kept.get("rows", []) if isinstance(kept, dict) else []),
        recipe["sequence"] and KnownTerms(**recipe["sequence"]),
        plugins=list(map(Plugin.inert, recipe["plugins"])),
    )
    return sources.world()
