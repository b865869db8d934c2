"""Known facts about powers and remainders, which are operators and so have no entry of their own."""

from __future__ import annotations

from lakatos.domains.declarations import Fact
from lakatos.domains.registry import builtin

_TEXTS = {
    "power_edges": "forall x, y in Real: (x > 0 -> x^y > 0) and (y = 0 or x = 1 -> x^y = 1)",
    "power_nonzero": "forall x, y in Real: x != 0 and defined(x^y) -> x^y != 0",
    "power_of_one": "forall x, y in Real: (y = 1 -> x^y = x) and (x = 0 and y > 0 -> x^y = 0)",
    "power_tangent": "forall x, y in Real: x >= 1 and y >= 1 -> x^y >= 1 + y*(x - 1)",
    "power_monotone": "forall x, y, z in Real: x > 0 and y < z -> (x > 1 -> x^y < x^z) and (x < 1 -> x^y > x^z)",
    "power_step": "forall x, y, z in Real: z = y + 1 and (x > 0 or y >= 0) -> x^z = x*x^y",
    "power_of_larger": "forall x, w, y in Real: 0 <= x < w and y > 0 -> x^y < w^y",
    "multiple": "forall q, b in Int: b != 0 -> (q*b) % b = 0",
    "power_of_minus_one": "forall x in Real, n in Int: x = -1 -> x^n*x^n = 1",
}
GENERAL_FACTS = {name: Fact(name, text) for name, text in _TEXTS.items()}
for _fact in GENERAL_FACTS.values():
    _fact.function = builtin("exp")  # For its vocabulary alone.
