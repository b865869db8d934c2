"""The refutation that E prints, and what it used."""

import re
from dataclasses import dataclass

_REFUTATION = re.compile(r"^[#%] SZS output start CNFRefutation\n(.*?)^[#%] SZS output end CNFRefutation", re.M | re.S)
_NAME = r"'(?:[^'\\]|\\.)*'|[^,\s]+"
_INPUT_STEP = re.compile(rf"^\w+\(({_NAME}), (\w+), .*, file\('<stdin>', \1\)(?:, \['\w+'\])?\)\.$", re.M)


@dataclass(frozen=True)
class Refutation:
    """E's derivation of the empty clause, in TPTP with one step a line."""

    text: str

    @property
    def premises(self) -> tuple[str, ...]:
        """The names of the input formulas that it used, the conjecture aside."""
        return tuple(name for name, role in _INPUT_STEP.findall(self.text) if role != "conjecture")

    @property
    def uses_conjecture(self) -> bool:
        """False when the premises contradict each other by themselves."""
        return any(role == "conjecture" for _, role in _INPUT_STEP.findall(self.text))


def find_refutation(output: str) -> Refutation | None:
    """The refutation in E's output, unless there is none or it was cut short."""
    found = _REFUTATION.search(output)
    return Refutation(found[1]) if found and "$false" in found[1] else None
