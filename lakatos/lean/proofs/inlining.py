"""A proof that needs no prelude, so that it can stand inside a user's own theorem."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from lakatos.kernel.evidence import Claim
from lakatos.language.statements import Statement
from lakatos.lean.library import CORE
from lakatos.lean.proofs.script import block
from lakatos.lean.proofs.writing import Writer
from lakatos.lean.theorems import Theorem, theorems_for
from lakatos.lean.translation import Words
from lakatos.provers.assistants import Unsupported

_FIELD = re.compile(r"(?<![\w.'])K(?![\w'])")
_CASTS = "letI : NatCast K := Lean.Grind.Semiring.natCast; letI : IntCast K := Lean.Grind.Ring.intCast; "
_WITH_CASTS = ("Rat", "ℚ", "Real", "ℝ")
_SECONDS = 20


class Inline(NamedTuple):
    proposition: str
    """Over the roots, each followed by what it is; then the variables and the hypotheses."""
    proof: str
    roots: tuple[str, ...]
    """`sqrt`, `cbrt`, `root3` and so on."""


def inline(statement: Statement, certificate: Any, field: str = "Rat", defined: Any = None) -> Iterator[Inline]:
    """`certificate` shows that the statement is never false, and `defined` that it is defined. Either may be None."""
    given = {Claim.NEVER_FALSE: certificate, Claim.DEFINED: defined}
    certificates = {claim.value: found["steps"] for claim, found in given.items() if found and "steps" in found}
    try:
        for theorem in theorems_for(Words(), statement, Claim.TRUE):
            proof = Writer(statement, theorem, certificates, _SECONDS).translated()
            if proof and (found := _closed(theorem, proof, field)):
                yield found
    except Unsupported:
        return


def _closed(theorem: Theorem, proof: str, field: str) -> Inline | None:
    words, parameters = theorem.words, theorem.parameters
    binders = " ".join(f"({name} : {kind})" for name, kind in parameters.items())
    proposition = f"∀ {binders}, " * bool(binders) + words.closed(theorem.goal)
    if theorem.recursions or (lemmas := CORE.local_lemmas(proposition + " " + proof)) is None:
        return None
    names = [*parameters, *(words.leaf(variable)[0] for variable in theorem.goal.variables), *theorem.names]
    tactics = textwrap.dedent(proof.removeprefix("by").lstrip("\n"))
    proof = block(CORE.spelled_out("\n".join([*lemmas, *[f"intro {' '.join(names)}"] * bool(names), tactics])))
    if "if " in proposition:
        proposition, proof = f"open Classical in {proposition}", f"open Classical in {proof}"
    if field not in _WITH_CASTS:
        proposition, proof = _CASTS + proposition, _CASTS + proof
    proposition, proof = (_FIELD.sub(lambda _: field, text) for text in (proposition, proof))
    return Inline(proposition, proof, tuple(parameters)[::2])
