"""Puts a ledger's evidence before the status rule."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable

from lakatos.kernel.evidence import LEAN, MIZAR, Evidence
from lakatos.kernel.status import Judge, Verdict

Fetch = Callable[[Iterable[str]], dict[str, list[Evidence]]]


class Hearing:
    """Verdicts on the statements with these keys. The evidence of what they assume is fetched as it is needed."""

    def __init__(self, fetch: Fetch, keys: Iterable[str], trusted: Collection[str] = ()):
        self._fetch, self._trusted, self.heard = fetch, trusted, fetch(keys)

    def evidence(self, key: str) -> list[Evidence]:
        if key not in self.heard:
            self.heard |= self._fetch([key])
        return self.heard[key]

    def verdict(self, key: str, wording: str) -> Verdict:
        # An assistant has checked one wording, not everything that shares its normal form.
        counted = [item for item in self.evidence(key) if item.checker not in (LEAN, MIZAR) or item.wording == wording]
        return Judge(self.evidence, self._trusted).verdict(key, counted)
