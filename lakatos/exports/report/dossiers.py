"""Gathers from a ledger what a statement's card shows."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lakatos.display.cards import Dossier, object_figure
from lakatos.display.explanation import explanations
from lakatos.display.formulas import Typeset, typeset
from lakatos.display.markup import note
from lakatos.display.replay import replay_command, was_hunted
from lakatos.domains.graphs.graph import Graph
from lakatos.domains.loading import load_world
from lakatos.domains.registry import World, builtin_world, world_from
from lakatos.errors import InputError
from lakatos.exports.report.plots import has_sides, tightness_plot
from lakatos.extremal import drawing
from lakatos.kernel.evidence import LEAN
from lakatos.language.reader import read_statement
from lakatos.language.statements import Statement
from lakatos.ledger.entries import OUR_LANGUAGE, Entry, Record
from lakatos.ledger.store import Ledger

MOST_EVALUATED = 2000
"""Of each status. Evaluating a statement takes ten times as long as the rest of its card."""
_EVALUATING_SECONDS = 30


class Dossiers:
    def __init__(self, ledger: Ledger, given: World | None = None):
        """`given` holds the table and the plug-ins that the user named."""
        self.ledger = ledger
        self.unevaluated = 0
        self._given = given
        self._contexts: dict[str, tuple[World, Any]] = {"": (builtin_world(), None)}
        self._evaluated, self._seconds = Counter[str](), 0.0

    def _context(self, digest: str) -> tuple[World, Any]:
        if digest not in self._contexts:
            recipe = self.ledger.context(digest)
            self._contexts[digest] = self._whole_world(digest, recipe) or world_from(recipe), recipe
        return self._contexts[digest]

    def _whole_world(self, digest: str, recipe: Any) -> World | None:
        """A ledger keeps no table's rows. A file of that name is used only if its content is still the same."""
        if self._given and self._given.context == digest:
            return self._given
        if recipe and recipe["table"]:
            name = Path(recipe["table"]["name"]).name
            for path in filter(Path.is_file, (Path(self.ledger.path).with_name(name), Path(name))):
                with suppress(InputError):
                    if (world := load_world(path)).context == digest:
                        return world
        return None

    def typeset(self, entry: Entry) -> Typeset:
        return typeset(entry, self._context(entry.context)[0] if entry.language == OUR_LANGUAGE else None)

    def _statement(self, entry: Entry) -> Statement | None:
        with suppress(InputError):
            return read_statement(entry.source_text, self._context(entry.context)[0])
        return None

    def of(self, record: Record) -> Dossier:
        entry, start, plot = record.entry, time.monotonic(), ""
        is_ours = entry.language == OUR_LANGUAGE
        is_due = self._evaluated[record.status] < MOST_EVALUATED and self._seconds < _EVALUATING_SECONDS
        statement = self._statement(entry) if is_ours and (is_due or was_hunted(record)) else None
        recipe = self._context(entry.context)[1] if is_ours else None
        evidence = explanations(self.ledger, record, evaluates=is_due and statement is not None)
        if is_due and statement and has_sides(statement):
            plot = tightness_plot(record, statement) or _without_plot(recipe)
        if plot or (is_due and record.witness):
            self._evaluated[record.status] += 1
            self._seconds += time.monotonic() - start
        self.unevaluated += is_ours and not is_due
        keys = dict.fromkeys(key for item in record.verdict.basis for key in item.assumes)
        return Dossier(
            evidence,
            [self.ledger.keyed(key) for key in keys],
            _picture(record.extra["object"]) if "object" in record.extra else "",
            plot,
            replay_command(self.ledger, record, recipe, statement),
            self._in_lean(record) if LEAN in record.checked_by else "",
        )

    def _in_lean(self, record: Record) -> str:
        entry = record.entry
        for item in reversed(self.ledger.evidence([entry.key])[entry.key]):
            match item.certificate:
                case {"theorem": theorem, "proof": proof} if (item.checker, item.wording) == (LEAN, entry.wording):
                    return f"example {theorem} := {proof}"
        return ""


def _without_plot(recipe: Any) -> str:
    needed = [source["name"] for source in (recipe["table"], *recipe["plugins"]) if source] if recipe else []
    hint = f" The report may need {' and '.join(needed)}, as it was, through --table or --plugin." * bool(needed)
    return note(f"No plot: no simple case gave both sides a value.{hint}")


def _picture(written: Any) -> str:
    """The object that a search found: a graph, points of a grid, or whatever else a user's problem is about."""
    svg = ""
    if isinstance(written, str):
        with suppress(ValueError):
            svg = drawing.of_graph(Graph.from_graph6(written), "")
    elif isinstance(written, list) and written:
        points: Sequence[Any] = [item if isinstance(item, list) else [item] for item in written]
        if len(set(map(len, points))) == 1 and {type(x) for point in points for x in point} == {int}:
            side = range(min(0, *map(min, points)), max(map(max, points)) + 1)
            svg = drawing.of_points(points, [side] * len(points[0]), "")
    return object_figure(svg, written)
