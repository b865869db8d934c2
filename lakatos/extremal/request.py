"""What a search is asked for: a problem, built in or a user's, and a method."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from lakatos.errors import LakatosError
from lakatos.extremal.grids import NoIsosceles, NoSphere
from lakatos.extremal.no_square import NoSquare
from lakatos.extremal.problem import Problem
from lakatos.extremal.strategy import Method
from lakatos.extremal.users.problem import UserProblem
from lakatos.files import read_text
from lakatos.language.vocabulary import loosely, suggestion
from lakatos.learning.extra import has_neural, require_neural

PROBLEMS: dict[str, type[NoSquare | NoIsosceles | NoSphere]] = {
    kind.name: kind for kind in (NoSquare, NoIsosceles, NoSphere)
}


@dataclass(frozen=True)
class Request:
    problem: str | Path
    size: int
    method: str = Method.AUTO
    budget: float = 60
    target: float | None = None
    timeout: float = 1
    out: str | Path | None = None
    checkpoint: str | Path | None = None

    def posed(self, notes: Path) -> Problem:
        """`notes` is an empty folder that lasts as long as the search."""
        name, size = str(self.problem), self.size
        if isinstance(size, bool) or not isinstance(size, int) or size < 1:
            raise LakatosError("the size must be a whole number, at least 1")
        if kind := next((kind for known, kind in PROBLEMS.items() if loosely(known) == loosely(name)), None):
            if size not in kind.sizes:
                raise LakatosError(f"{kind.name} takes a size from {kind.sizes[0]} to {kind.sizes[-1]}")
            return kind(size)
        if name.lower().endswith(".py") or Path(name).exists():
            return UserProblem(name, read_text(name), size, self.timeout, notes)
        known, hint = ", ".join(PROBLEMS), suggestion(name, PROBLEMS)
        raise LakatosError(f"a problem is one of {known}, or a Python file, and not '{name}'{hint}")

    def chosen_method(self) -> Method:
        if (name := loosely(self.method)) not in list(Method):
            raise LakatosError(f"the method is one of {', '.join(Method)}, and not '{name}'{suggestion(name, Method)}")
        if name == Method.PATTERNBOOST:
            require_neural("PatternBoost")
        return Method(name) if has_neural() else Method.LOCAL
