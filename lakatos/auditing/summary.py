"""An audit as text: a line for each claim, and last the claims that need attention."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from lakatos.auditing.claims import Audited, Outcome
from lakatos.display.terminal import plural, table

_TRUSTED = {"lean": "Lean's kernel", "exact": "our kernel", "z3": "Z3", "sympy": "SymPy", "e": "E", "mizar": "Mizar"}
_LONGEST_REASON = 400


def summary(claims: Sequence[Audited]) -> str:
    listed = [(claim.outcome.value, _name(claim), claim.found, _trusting(claim.trust)) for claim in claims]
    parts = [table(("outcome", "name", "found", "trusting"), listed)]
    if changes := [claim for claim in claims if claim.extra.get("change", "same") != "same"]:
        changed = [(c.extra["change"], c.name, c.extra["before"] or "", c.found) for c in changes]
        parts.append(table(("change", "name", "before", "now"), sorted(changed, key=lambda row: row[0])))
    counts = Counter(claim.outcome for claim in claims)
    tally = ", ".join(f"{outcome} {counts[outcome]:,}" for outcome in reversed(Outcome) if counts[outcome])
    parts.append(f"{plural(len(claims), 'claim')}: {tally}.")
    attention = [claim for outcome in Outcome for claim in claims if claim.outcome is outcome is not Outcome.STANDS]
    if not attention:
        return "\n\n".join(parts) + " None needs attention."
    rows = [(c.outcome.value, _name(c), c.claimed, c.found, _reason(c)) for c in attention]
    return (
        "\n\n".join(parts) + " These need attention:\n\n" + table(("outcome", "name", "claimed", "found", "why"), rows)
    )


def _name(claim: Audited) -> str:
    return claim.name + " (superseded)" * ("superseded" in claim.extra)


def _reason(claim: Audited) -> str:
    return " ".join(claim.why.removeprefix(f"{claim.outcome}: ").split())[:_LONGEST_REASON]


def _trusting(trust: Sequence[str]) -> str:
    return ", ".join(_TRUSTED.get(name, name) for name in trust)
