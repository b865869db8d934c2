"""Puts a ledger's statements, searches, discoveries and probes on a page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lakatos.display import panels
from lakatos.display.cards import anchor, card
from lakatos.display.markup import badge, code, listed, text
from lakatos.display.page import OPENING, Page
from lakatos.domains.registry import World
from lakatos.errors import LakatosError
from lakatos.exports.report.dossiers import MOST_EVALUATED, Dossiers
from lakatos.ledger.entries import Entry, Record
from lakatos.ledger.records import records_of
from lakatos.ledger.store import Ledger


def refuse_to_overwrite(path: Path) -> None:
    if path.is_dir():
        raise LakatosError(f"{path} is a folder; name the page, as in {path / 'report.html'}")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(OPENING)) not in (b"", OPENING.encode()):
                raise LakatosError(f"{path} would be overwritten, and is not an earlier report; choose another name")


def _link(entry: Entry) -> str:
    return f'<a href="{anchor(entry)}">{text(entry.name)}</a>'


class Assembly:
    def __init__(self, ledger: Ledger, given: World):
        self.page = Page(Path(ledger.path).name)
        self._ledger, self._dossiers, self._set_aside = ledger, Dossiers(ledger, given), 0

    def add_statement(self, record: Record) -> None:
        dossier, typeset = self._dossiers.of(record), self._dossiers.typeset(record.entry)
        self.page.add_statement(record, typeset.formula, card(record, typeset, dossier))
        if dossier.picture:
            title = f"{_link(record.entry)} {badge(record.status)}"
            self.page.add_result("Searches", title, f'<div class="formula">{typeset.formula}</div>{dossier.picture}')

    def add_runs(self, discoveries: Sequence[Mapping[str, Any]], probes: Sequence[Mapping[str, Any]]) -> None:
        for run in discoveries:
            self.page.add_result("Discoveries", code(run["subject"]), panels.discovery(run))
            self._set_aside += sum(run["dropped"].values())
        for result in probes:
            conjectures = listed(map(self._conjecture, result["conjectures"]))
            self.page.add_result("Probes", panels.probe_title(result), panels.probe(result, conjectures))

    def _conjecture(self, kept: Mapping[str, Any]) -> str:
        """With the status that it has now, which may not be the one that the probe saw."""
        if not (entry := self._ledger.named(kept["name"])):
            return code(kept["statement"])
        [record], formula = records_of(self._ledger, [entry]), self._dossiers.typeset(entry).formula
        return f'{badge(record.status)} {_link(entry)}<div class="formula">{formula}</div>'

    @property
    def notes(self) -> list[str]:
        """What the page leaves out."""
        return [
            f"Plots and values at counterexamples stop after {MOST_EVALUATED:,} statements of each status, or when "
            "they take too long; `lakatos report PAGE NAME...` gives them for any others."
        ] * bool(self._dossiers.unevaluated)

    def html(self, is_partial: bool) -> str:
        partial = ["This page has only the statements that were asked for."] * is_partial
        return self.page.html(self._set_aside, partial + self.notes)
