"""The world of a run, from the files that a user names."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lakatos.domains.graphs.domain import read_graphs
from lakatos.domains.registry import World, builtin_world
from lakatos.domains.sequences import is_b_file, read_sequence
from lakatos.files import read_text

PathLike = str | Path


def load_world(
    table: Any = None,
    sequence: PathLike | None = None,
    graphs: PathLike | None = None,
    plugins: PathLike | Iterable[PathLike] = (),
    decimal: str | None = None,
) -> World:
    """`table` is a path or a pandas DataFrame, `sequence` a b-file, and `graphs` a graph6 file. Plug-ins are run."""
    paths = [plugins] if isinstance(plugins, str | Path) else list(dict.fromkeys(plugins))
    if table is None and sequence is None and graphs is None and not paths:
        return builtin_world()
    # Most runs name no file, and start sooner without these.
    from lakatos.domains.plugins.loading import Plugin
    from lakatos.domains.sources import Sources
    from lakatos.domains.tables.reading import read_table

    if sequence is None and isinstance(table, str | Path) and subject_kind(table) == "sequence":
        table, sequence = None, table
    sources = Sources(
        None if table is None else read_table(table, decimal),
        None if sequence is None else read_sequence(sequence),
        () if graphs is None else read_graphs(graphs),
        [Plugin.run(str(path), read_text(path)) for path in paths],
    )
    return sources.world()


def subject_kind(path: PathLike) -> str:
    """Which argument of `load_world` a file is for: "table", "sequence" or "graphs"."""
    name, suffix = Path(path).name.lower(), Path(path).suffix.lower()
    if suffix in (".g6", ".graph6"):
        return "graphs"
    if re.fullmatch(r"b\d{6}\b.*", name) and suffix in (".txt", ""):
        return "sequence"
    return "sequence" if suffix in (".txt", ".b", "") and is_b_file(read_text(path)) else "table"
