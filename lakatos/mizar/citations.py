"""MPTP's premises in the user's library, which has renumbered most of them since MPTP was made."""

from __future__ import annotations

import re

from lakatos.language.tptp.syntax import Formula
from lakatos.mizar.articles import Passage, environment_of
from lakatos.mizar.first_order import environment, in_mizar
from lakatos.mizar.verifier import Mizar, MizarStopped
from lakatos.provers.assistants import Unsupported

_CITABLE = re.compile(r"([td])([1-9]\d{0,2})_([a-z][a-z\d_]{4,7})")
_REQUIREMENTS = ("boole", "subset", "numerals", "arithm")
_LATER = 3
"""Numbers fall as items are cancelled, and seldom rise."""


class Citations:
    def __init__(self, mizar: Mizar | None, seconds: float):
        self._mizar, self._seconds = mizar, seconds
        self._found: dict[tuple[str, Formula], str | None] = {}

    def of(self, name: str, formula: Formula) -> str | None:
        """`XBOOLE_0:def 4` for d4_xboole_0. None for what Mizar applies by itself, such as a registration."""
        if not (found := _CITABLE.fullmatch(name)) or found[3] in _REQUIREMENTS:
            return None
        stem, number = f"{found[3].upper()}:{'def ' * (found[1] == 'd')}", int(found[2])
        if (name, formula) not in self._found:
            try:
                self._found[name, formula] = self._located(stem, number, formula)
            except (Unsupported, MizarStopped):
                self._found[name, formula] = f"{stem}{number}"
        return self._found[name, formula]

    def _located(self, stem: str, number: int, formula: Formula) -> str | None:
        """The nearest item of the article from which the verifier sees the premise to follow."""
        if self._mizar is None:
            return f"{stem}{number}"
        text, needs = in_mizar(formula), environment([formula])
        others = sorted(range(1, number + _LATER + 1), key=lambda other: abs(other - number))
        for references in ([f"{stem}{number}", None], [f"{stem}{other}" for other in others[1:]]):
            passages = [Passage((), text, [f"by {cited};"] if cited else (), needs) for cited in references]
            accepted = self._mizar.accepted(passages, environment_of(passages), self._seconds)
            if any(accepted):
                return references[accepted.index(True)]
        return None
