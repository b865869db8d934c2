"""Records as one document: JSON Lines, CSV or LaTeX."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable

from lakatos.language.latex import escaped, latex
from lakatos.language.statements import Statement
from lakatos.ledger.entries import Record
from lakatos.report.terminal import remarks, witness_text

_COLUMNS = ("name", "statement", "status", "checked_by", "witness", "defined_where", "cites", "assumes", "seconds")
_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm}
\newtheorem{theorem}{Theorem}
\newtheorem{conjecture}[theorem]{Conjecture}
\newtheorem{refuted}[theorem]{False statement}
\begin{document}
"""


def json_lines(records: Iterable[Record]) -> str:
    return "".join(f"{record.to_json()}\n" for record in records)


def _cell(value: object) -> str:
    if isinstance(value, dict | list):
        value = witness_text(value) if isinstance(value, dict) else "; ".join(value)
    text = "" if value is None else str(value)
    # A spreadsheet would run such a cell as a formula.
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def comma_separated(records: Iterable[Record]) -> str:
    text = io.StringIO()
    rows = ([*(_cell(getattr(record, column)) for column in _COLUMNS), record.entry.definitions] for record in records)
    csv.writer(text).writerows([(*_COLUMNS, "definitions"), *rows])
    return text.getvalue()


def latex_article(records: Iterable[Record], read: Callable[[Record], Statement | None]) -> str:
    blocks = []
    for record in records:
        kind = "theorem" if record.verdict.is_true else "refuted" if record.status == "falsified" else "conjecture"
        lines = [rf"\begin{{{kind}}}[{{{escaped(record.name)}}}]"]
        if statement := read(record):
            lines += [rf"\[ {latex(d(*d.variables))} := {latex(d.body)} \]" for d in statement.definitions]
            lines.append(rf"\[ {latex(statement.formula)} \]")
        else:
            lines.append(rf"\texttt{{{escaped(record.statement)}}}")
        lines += [
            escaped(f"{record.status.title()}: {'; '.join(remarks(record))}".rstrip(": ")) + ".",
            rf"\end{{{kind}}}",
        ]
        blocks.append("\n".join(lines) + "\n\n")
    return _PREAMBLE + ("".join(blocks) or "No statements.\n") + "\\end{document}\n"
