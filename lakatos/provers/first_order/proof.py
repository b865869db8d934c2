"""The derivations that E prints, and what a refutation used."""

import re
from dataclasses import dataclass
from typing import NamedTuple

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_NAME = rf"{QUOTED}|[^,\s]+"
_REFUTATION = re.compile(r"^[#%] SZS output start CNFRefutation\n(.*?)^[#%] SZS output end CNFRefutation", re.M | re.S)
_INPUT_STEP = re.compile(rf"^\w+\(({_NAME}), (\w+), .*, file\('<stdin>', \1\)(?:, \['\w+'\])?\)\.$", re.M)
# E puts no space after a comma inside a formula, except in a list of variables.
_FORMULA = rf"""(?:[^,'"\[\n]+|{QUOTED}|\[[^\]]*\]|,(?! |inference\())*+"""
_STEP = re.compile(rf"^(\w+)\(({_NAME}), (\w+), ({_FORMULA}), ?(.*)\)\.$", re.M)
_REFERENCE = re.compile(rf"(?:^|[\[,] ?)({QUOTED}|\w+)(?=[\],]|$)")


class Step(NamedTuple):
    language: str
    name: str
    role: str
    formula: str
    source: str

    @property
    def references(self) -> list[str]:
        """The names in its source: its parents first, then any labels."""
        return _REFERENCE.findall(self.source)


def read_steps(text: str) -> list[Step]:
    return [Step(*parts) for parts in _STEP.findall(text)]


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
