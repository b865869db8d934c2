"""What Jupyter shows for a record or a result. It holds no script, and takes the notebook's own colours."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from lakatos.display import formulas, panels
from lakatos.display.cards import Dossier, card, object_figure
from lakatos.display.markup import asset, badge, note, table, text
from lakatos.display.terminal import plural, remarks
from lakatos.ledger.entries import Record

_MOST_ROWS = 100


def framed(html: str) -> str:
    # The two other classes keep MathJax from reading a user's dollar signs as mathematics.
    return f'<div class="lakatos tex2jax_ignore mathjax_ignore"><style>{asset("content.css")}</style>{html}</div>'


def record_html(record: Record, dossier: Dossier | None = None) -> str:
    typeset = formulas.typeset(record.entry)
    return framed(
        f"<p>{badge(record.status)} <strong>{text(record.name)}</strong></p>"
        f'<div class="formula">{typeset.formula}</div>'
        f"{note('; '.join(remarks(record)))}{card(record, typeset, dossier or Dossier())}"
    )


def _summary(words: Sequence[str], noun: str) -> str:
    counts = ", ".join(f"{count:,} {word}" for word, count in Counter(words).most_common())
    shown = f" The first {_MOST_ROWS} are shown." * (len(words) > _MOST_ROWS)
    return note(f"{plural(len(words), noun)}{counts and ': '}{counts}.{shown}")


def _records(records: Sequence[Record]) -> str:
    def row(record: Record) -> tuple[str, ...]:
        said = [*remarks(record), *([f"tight {record.extra['tight']}"] if record.extra.get("tight") else [])]
        formula = formulas.typeset(record.entry).formula
        return badge(record.status), text(record.name), f'<div class="formula">{formula}</div>{note("; ".join(said))}'

    return table(("status", "name", "statement"), map(row, records[:_MOST_ROWS]))


def records_html(records: Sequence[Record], more_html: str = "") -> str:
    return framed(_records(records) + _summary([record.status for record in records], "statement") + more_html)


def construction_html(record: Record, svg: str, caption: str) -> str:
    return record_html(record, Dossier(picture=object_figure(svg, caption)))


def probe_html(result: Mapping[str, Any], conjectures: Sequence[Record]) -> str:
    return framed(f"<p>{panels.probe_title(result)}</p>{panels.probe(result, _records(conjectures))}")


def audit_html(claims: Sequence[Mapping[str, Any]]) -> str:
    """The claims come as `--json` prints them. Those that need attention go first."""
    ordered = sorted(claims, key=lambda claim: (claim["outcome"] == "stands", claim["outcome"] != "fails"))
    rows = (
        [badge(claim["outcome"]), *(text(claim[field]) for field in ("name", "claimed", "found", "why"))]
        for claim in ordered[:_MOST_ROWS]
    )
    summary = _summary([claim["outcome"] for claim in claims], "claim")
    return framed(table(("outcome", "name", "claimed", "found", "why"), rows) + summary)
