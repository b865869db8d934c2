"""An integer sequence from an OEIS b-file, as the function `a(n)`."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lakatos.arithmetic.limits import Undecided
from lakatos.domains.arrays import Floats
from lakatos.domains.declarations import Function
from lakatos.errors import InputError
from lakatos.files import read_text
from lakatos.language.normal_form import digest
from lakatos.language.sorts import INT
from lakatos.language.terms import MAX_DIGITS

_PAIR = re.compile(r"([+-]?[0-9]+)[\s,;:]+([+-]?[0-9]+)[,;]?")


@dataclass(eq=False)
class KnownTerms:
    """The sequence goes on past these terms, but nothing is known of it there."""

    offset: int
    written: list[str]

    @cached_property
    def terms(self) -> list[int]:
        return list(map(int, self.written))

    @cached_property
    def digest(self) -> str:
        return digest(f"{self.offset}:{','.join(self.written)}")

    @property
    def description(self) -> dict[str, Any]:
        return {"offset": self.offset, "written": self.written}

    def term(self, n: int) -> int:
        if n - self.offset >= len(self.written):
            raise Undecided(f"the b-file ends at a({self.offset + len(self.written) - 1})")
        return int(self.written[n - self.offset])

    @cached_property
    def _floats(self) -> Floats:
        found = np.array([*map(float, self.written), math.nan])
        return np.where(np.isinf(found), math.nan, found)

    def estimates(self, n: Floats) -> Floats:
        return self._floats[np.minimum(n - self.offset, len(self.written)).astype(np.int64)]

    def function(self) -> Function:
        found = Function("a", {"n": INT}, INT, self.term, self.estimates, where=f"n >= {self.offset}")
        return found.from_source("sequence", self.digest)


def is_b_file(text: str) -> bool:
    """A table starts with its header, and a b-file with an index and a term."""
    lines = _lines_of_data(text[: 2**20])
    return bool(lines and _PAIR.fullmatch(lines[0][1]))


def _lines_of_data(text: str) -> list[tuple[int, str]]:
    stripped = (line.partition("#")[0].replace("−", "-").strip().strip("\x1a") for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(stripped, 1) if line]


def read_sequence(path: str | Path) -> KnownTerms:
    """Each line has an index and a term, and the indices go up by one."""
    offset, written = 0, list[str]()
    for number, line in _lines_of_data(read_text(path)):
        if not written and line[0].isalpha():  # A title, or the names of the columns.
            continue
        if len(line) > MAX_DIGITS:
            raise InputError(f"a term of more than {MAX_DIGITS:,} digits, which is the limit", str(path), number)
        if not (pair := _PAIR.fullmatch(line)):
            raise InputError(f"expected an index and an integer, found '{line[:40]}'", str(path), number)
        offset = offset if written else int(pair[1])
        if int(pair[1]) != offset + len(written):
            raise InputError(f"expected the index {offset + len(written)}, found {pair[1][:40]}", str(path), number)
        written.append("-" * (pair[2][0] == "-") + (pair[2].lstrip("+-0") or "0"))
    if not written:
        raise InputError("there is no term in the file", str(path))
    return KnownTerms(offset, written)
