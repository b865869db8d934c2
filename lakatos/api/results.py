"""What the verbs return when there are several records, and where a ledger keeps their results."""

from __future__ import annotations

from lakatos.ledger.entries import Record

KEPT_DISCOVERIES, KEPT_PROBES = "discovery ", "probe "
"""How the digests start under which a ledger keeps each discovery's `outcome`, and each probe's result."""


class Records(list[Record]):
    """A list that a notebook shows as a table."""

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def _repr_html_(self) -> str:
        from lakatos.display.notebook import records_html

        return records_html(self)
