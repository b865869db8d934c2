"""The report: one HTML file that needs no other.

It holds an index of the statements, which the script searches and sorts, and their formulas and cards in compressed
bundles, of which the script opens only those that are on the screen.
"""

from __future__ import annotations

import gzip
import hashlib
import json
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from string import Template

from lakatos import __version__
from lakatos.display import panels
from lakatos.display.cards import KEY_LENGTH
from lakatos.display.markup import asset, note, text
from lakatos.display.terminal import plural, remarks
from lakatos.kernel.status import Status
from lakatos.ledger.entries import Record

OPENING = "<!doctype html>\n<!-- Written by lakatos report, which may replace it. -->\n"
_BUNDLE = 200
_ORDER = (Status.CONFLICT, Status.OPEN, Status.CONDITIONAL, Status.PROVED, Status.VACUOUS, Status.FALSIFIED)


class Page:
    def __init__(self, title: str):
        self.title = title
        self.counts = Counter[str]()
        self._index: list[tuple[object, ...]] = []
        self._pending: list[tuple[str, str]] = []
        self._bundles: list[str] = []
        self._sections: dict[str, list[str]] = {}

    def add_statement(self, record: Record, formula_html: str, card_html: str) -> None:
        self.counts[record.status] += 1
        said = [remark for remark in remarks(record) if not remark.startswith("checked by")]
        self._index.append(
            (
                record.entry.key[:KEY_LENGTH],
                record.name,
                record.statement,
                _ORDER.index(record.status),
                ", ".join(record.checked_by),
                record.seconds,
                "; ".join(said),
                [key[:KEY_LENGTH] for item in record.verdict.basis for key in item.assumes],
            )
        )
        self._pending.append((formula_html, card_html))
        if len(self._pending) == _BUNDLE:
            self._seal()

    def _seal(self) -> None:
        packed = gzip.compress(json.dumps(self._pending).encode(), compresslevel=3, mtime=0)
        self._bundles.append(f'<script type="text/plain" class="bundle">{b64encode(packed).decode()}</script>')
        self._pending = []

    def add_result(self, section: str, title_html: str, html: str) -> None:
        self._sections.setdefault(section, []).append(f'<article class="panel"><h3>{title_html}</h3>{html}</article>')

    def html(self, set_aside: int, notes: Sequence[str]) -> str:
        """`set_aside` counts the candidates that were generated and never reached the ledger."""
        self._seal()
        index = {"statuses": _ORDER, "bundle": _BUNDLE, "rows": self._index}
        script, total = asset("page.js"), self.counts.total()
        return OPENING + Template(asset("page.html")).substitute(
            title=text(self.title),
            summary=plural(total, "statement"),
            version=__version__,
            style=asset("content.css") + asset("page.css"),
            links="".join(f'<a href="#{name.lower()}">{name}</a>' for name in self._sections),
            funnel=panels.funnel(total + set_aside, self.counts) + "".join(map(note, notes)),
            statuses="".join(
                f'<label class="chip" data-is="{status}"><input type="checkbox" name="status" value="{status}">'
                f"{status} <b>{self.counts[status]:,}</b></label>"
                for status in _ORDER
                if self.counts[status]
            ),
            sections="".join(
                f'<section id="{name.lower()}"><h2>{name}</h2><div class="panels">{"".join(results)}</div></section>'
                for name, results in self._sections.items()
            ),
            # Without a "<", no text can close the element or open a comment in it.
            index=json.dumps(index, separators=(",", ":")).replace("<", "\\u003c"),
            bundles="\n".join(self._bundles),
            script=script,
            script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
