"""Small pieces of HTML. A parameter named `html`, and a table's cells, are markup; all other text is escaped here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from importlib.resources import files


@cache
def asset(name: str) -> str:
    return files("lakatos.display").joinpath("assets", name).read_text("utf-8")


def text(value: object) -> str:
    return f"{value:,}" if type(value) is int else escape(str(value))


def code(value: object) -> str:
    return f"<code>{escape(str(value))}</code>"


def badge(word: str) -> str:
    """A status, an audit's outcome or a probe's verdict."""
    return f'<span class="badge" data-is="{escape(word)}">{escape(word)}</span>'


def note(words: str) -> str:
    return f'<p class="note">{escape(words)}</p>' if words else ""


def block(title: str, html: str, kind: str = "") -> str:
    """Nothing, if there is nothing to put under the title."""
    return f'<div class="block {kind}"><h4>{escape(title)}</h4>{html}</div>' if html else ""


def listed(html: Iterable[str]) -> str:
    items = "".join(f"<li>{item}</li>" for item in html)
    return items and f"<ul>{items}</ul>"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "") -> str:
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in header)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return body and f'<div class="wide"><table class="{kind}"><thead><tr>{head}</tr></thead><tbody>{body}</table></div>'
