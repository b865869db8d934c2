"""What a generator is: it takes a space, data and an allowance, and yields candidates that hold on the data."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lakatos.domains.registry import World
from lakatos.generators.sample import Sample
from lakatos.generators.wording import complexity, tidied
from lakatos.language import operators as ops
from lakatos.language.statements import Statement
from lakatos.language.terms import Term, Var

Random = np.random.Generator


@dataclass(frozen=True, eq=False)
class Space:
    """Statements about the same variables, made of the same terms, and where to test them."""

    world: World
    variables: tuple[Var, ...]
    hypotheses: tuple[Term, ...]
    """What every statement may assume."""
    quantities: tuple[Term, ...]
    data: Callable[[Random], Iterable[Sample]]
    """The points that generators start from, simplest first."""
    trials: Callable[[Random], Iterable[Sample]]
    """Many more points, which the finalists must survive."""
    generators: tuple[str, ...]
    """The built-in generators that run unless the user names one."""
    targets: tuple[Term, ...] = ()
    """Every statement says something about one of these."""
    properties: tuple[Term, ...] = ()
    sequences: tuple[Term, ...] = ()
    """Terms in the one whole variable, whose formulas and recurrences are wanted."""
    degree: int = 1
    """The most quantities that the oracle multiplies together."""
    seeds: tuple[Term, ...] = ()
    """Terms that the oracle keeps close to: those of a statement of the user's."""
    neighbours: Callable[[Sample, Random], Sample] | None = None
    """A point near each of the given ones, for climbing towards counterexamples."""
    is_table: bool = False
    """The points are all that there are, so a constant may be as large as they make it."""
    is_scarce: bool = False
    """No more points can be had to test on, so chance has to be ruled out."""
    trial_pace: float = math.inf
    """How many points of the trials are taken for each second of the budget."""
    quota: int = 10
    """The most statements to show."""
    weight: float = 1
    """Its share of the candidates."""


@dataclass(frozen=True)
class Candidate:
    hypotheses: tuple[Term, ...]
    conclusion: Term
    generator: str = field(default="", compare=False)
    remark: str = field(default="", compare=False)

    @property
    def formula(self) -> Term:
        return ops.implication(ops.all_of(*self.hypotheses), self.conclusion)

    def complexity(self, space: Space) -> float:
        added = [hypothesis for hypothesis in self.hypotheses if hypothesis not in space.hypotheses]
        return complexity(self.conclusion, space.quantities) + 1.5 * len(added)

    def statement(self, space: Space) -> Statement:
        return Statement(ops.for_all(space.variables, tidied(self.formula)), space.world)


@dataclass(frozen=True)
class Brief:
    """One run of a generator. `limits.check_time()` raises when the budget is spent; what was yielded is kept."""

    space: Space
    data: Sample
    """It includes every counterexample to the earlier rounds."""
    count: int
    """How many candidates to try."""
    rng: Random
    standing: Sequence[Candidate] = ()
    """The best statements so far, which new ones should improve on."""
    round: int = 0
    memory: dict[Any, Any] = field(default_factory=dict)
    """The generator's own, from round to round."""
    discarded: Counter[str] = field(default_factory=Counter)
    """Where the generator counts the candidates that it tried and did not yield, by reason."""


@dataclass(frozen=True)
class Generator:
    name: str
    run: Callable[[Brief], Iterable[Candidate]]
    applies: Callable[[Space], bool] = lambda space: bool(space.quantities)
    pace: int = 1000
    """How many candidates it is given for each second of the budget."""
    is_exact: bool = False
    """It confirms its few statements itself, in exact arithmetic, and all of them are shown."""
