"""What a search gives back."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lakatos.ledger.entries import Record


@dataclass(frozen=True)
class Construction:
    """The best object of a search."""

    problem: str
    size: int
    score: float
    object: Any
    seconds: float
    method: str
    found_by: str
    effort: dict[str, int]
    """The units spent on each kind of work, before a resumption too."""
    temperature: float | None
    """Of the model's last samples, if it was trained."""
    faults: dict[str, int]
    """What went wrong in the problem's functions or in a worker, and how often."""
    picture: Path | None
    record: Record = field(repr=False)
    """The proved statement that such an object exists."""
    svg: str = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        plain = {name: value for name, value in vars(self).items() if name not in ("record", "svg")}
        proved = {name: self.record.to_dict()[name] for name in ("name", "statement", "status", "checked_by")}
        return plain | {"picture": self.picture and str(self.picture)} | proved

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def __str__(self) -> str:
        drawn = f", drawn in {self.picture}" if self.picture else ""
        written = self.object if isinstance(self.object, str) else json.dumps(self.object)
        return f"{self.problem}, size {self.size}: score {self.score} in {self.seconds:.1f} s{drawn}\n{written}"

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        from lakatos.display.notebook import construction_html

        return construction_html(self.record, self.svg, str(self))
