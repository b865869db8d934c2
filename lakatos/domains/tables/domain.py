"""The sort `Row`, and a table's columns as functions of it."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lakatos.arithmetic.limits import Undecided, Undefined
from lakatos.domains import texts
from lakatos.domains.arrays import Integers
from lakatos.domains.declarations import Domain, Function
from lakatos.domains.tables.cells import BOOLEAN, NUMBER, TEXT
from lakatos.domains.tables.table import Column, Table
from lakatos.language import vocabulary
from lakatos.language.printer import quoted
from lakatos.language.sorts import BOOL, REAL, Sort

ROW = Sort("Row")
# Even a column of integers is Real: a proof must hold whatever numbers the table contains.
_SORTS = {NUMBER: REAL, BOOLEAN: BOOL, TEXT: vocabulary.TEXT}
_MOST_CLASSES = 12


def column_function(table: Table, column: Column) -> Function:
    function = Function(
        column.name,
        {"r": ROW},
        _SORTS[column.kind],
        lambda row: column.exact(row, (table.digest, column.name, table.lines[row])),
        lambda rows: column.values[rows],
        opaque=column.has_gaps,
    )
    function.remark = column.remark and f" ({column.remark})"
    function.radius = (lambda rows: column.radii[rows]) if column.is_rounded else None
    return function.from_source("column", table.digest)


class Rows(Domain):
    """A row is its place in the table, from 0. A witness gives its line in the file."""

    sort, variable = ROW, "r"

    def __init__(self, table: Table):
        self.table = table
        self.size = self.batch = len(table)

    @cached_property
    def terms(self) -> Sequence[str]:  # type: ignore[override]
        classes = {c.name: Counter(filter(None, c.cells)) for c in self.table.columns.values() if c.kind == TEXT}
        few = {name: counts for name, counts in classes.items() if 1 < len(counts) <= _MOST_CLASSES}
        return [f"{quoted(name)}(r) = {texts.literal(x)}" for name, counts in few.items() for x in sorted(counts)]

    def read(self, written: Any) -> int:
        if not (str(written).isascii() and str(written).isdigit()):
            raise Undefined
        row = bisect_left(self.table.lines, int(written))
        if self.table.lines[row : row + 1] != [int(written)]:
            raise Undecided(f"no row on line {written} is at hand")
        return row

    def write(self, value: int) -> int:
        return self.table.lines[value]

    def small(self, count: int) -> range:
        return range(min(count, len(self.table)))

    def random(self, count: int, rng: np.random.Generator) -> list[int]:
        found: list[int] = rng.integers(len(self.table), size=count).tolist() if len(self.table) else []
        return found

    def column(self, values: Sequence[int]) -> Integers:
        if isinstance(values, range):
            return np.arange(values.start, values.stop, values.step)
        return np.asarray(values, dtype=np.int64)

    def extent(self, count: int) -> str:
        total = len(self.table)
        return f"{f'the first {count:,} of the' if count < total else 'all'} {total:,} rows of {self.table.name}"

    def kept(self, written: Any) -> dict[str, Any]:
        return self.table.kept(self.read(written))

    def describe(self, value: int) -> str:
        cells = (f"{name} = {column.shown(value) or '(gap)'}" for name, column in self.table.columns.items())
        return f"line {self.write(value)} of {self.table.name}: {', '.join(cells)}"
