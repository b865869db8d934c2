"""Checks a refutation against its problem.

The problem is its axioms with the denial of its conjecture. A leaf must be one of those. Any other step must follow
from its parents, or extend them by new symbols without saying anything new of the old. Rule names count for nothing.
"""

from __future__ import annotations

import graphlib
import itertools
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from lakatos.auditing.tstp.extensions import Irregular, is_definition, obligations
from lakatos.auditing.tstp.formulas import clause_shapes, shape
from lakatos.language.tptp.derivations import Step
from lakatos.language.tptp.printer import show_annotated
from lakatos.language.tptp.syntax import FALSE, Annotated, Formula, Symbol, atoms, denotes_itself, negation, signature
from lakatos.provers.first_order.eprover import SATURATED, run_e
from lakatos.provers.first_order.models import find_countermodel
from lakatos.provers.first_order.strategies import PLAIN, e_options

_FIRST_TRY_SECONDS = 0.5


@dataclass(frozen=True)
class Checked:
    holds: bool | None
    why: str
    used: tuple[str, ...] = ()
    """The names of the problem's formulas from which `$false` is derived."""


class _Flaw(Exception):
    pass


class _Duty(NamedTuple):
    """Something that a step needs, and the complaint if it is not so."""

    step: Step
    complaint: str
    premises: Sequence[Formula]
    conclusion: Formula
    is_necessary: bool = True


Mapper = Callable[[Callable[[_Duty], bool | None], Sequence[_Duty]], Iterable[bool | None]]


def check_refutation(
    program: str,
    steps: Sequence[Step],
    problem: Sequence[Annotated],
    seconds: float,
    deadline: float = float("inf"),
    mapper: Mapper = map,
) -> Checked:
    """`program` is E, and has `seconds` for each step. `mapper` may spread the steps over threads."""
    try:
        order = _in_order(steps)
        plan = _Plan(order, problem)
        duties = [duty for step in order for duty in plan.duties(step)]
    except _Flaw as flaw:
        return Checked(False, str(flaw))
    doubted: dict[str, None] = {}
    for duty, follows in zip(duties, mapper(partial(_follows, program, seconds, deadline), duties)):
        if follows is False and duty.is_necessary:
            return Checked(False, f"{_place(duty.step)} {duty.complaint}")
        if not follows:
            doubted[_place(duty.step)] = None
    used = plan.used(next(step for step in order if _content(step) == FALSE))
    if doubted:
        others = f" and {len(doubted) - 1} more" * (len(doubted) > 1)
        return Checked(None, f"E could not confirm {next(iter(doubted))}{others} in the time", used)
    return Checked(True, f"all {len(steps):,} steps are confirmed", used)


def leaves(steps: Iterable[Step]) -> list[Annotated]:
    """The problem as the proof itself tells it."""
    return [Annotated(step.name, step.role, step.formula) for step in steps if _is_leaf(step)]


def _is_leaf(step: Step) -> bool:
    return not (step.parents or step.is_introduced or step.rules)


def _place(step: Step) -> str:
    return f"step {step.name} (line {step.line})"


def _content(item: Step | Annotated) -> Formula:
    """What may be used of a formula: of a conjecture, only its denial."""
    return negation(item.formula) if item.role == "conjecture" else item.formula


def _atom_counts(formula: Formula) -> Hashable:
    return frozenset(Counter(atom.symbol for atom in atoms(formula)).items())


def _in_order(steps: Sequence[Step]) -> list[Step]:
    named: dict[str, Step] = {}
    for step in steps:
        if named.setdefault(step.name, step)[:4] != step[:4]:
            raise _Flaw(f"{_place(step)} has the name of another step")
    parents = {step.name: step.parents for step in named.values()}
    for name, others in parents.items():
        if missing := [other for other in others if other not in named]:
            raise _Flaw(f"{_place(named[name])} has the parent {missing[0]}, which is not in the proof")
    if not any(_content(step) == FALSE for step in steps):
        raise _Flaw("the proof never reaches $false")
    try:
        order = [named[name] for name in graphlib.TopologicalSorter(parents).static_order()]
    except graphlib.CycleError as cycle:
        raise _Flaw(f"steps rest on each other in a circle: {' -> '.join(cycle.args[1])}") from None
    # The order of the file is kept where it will do, for a definition may use a symbol of a step that it does not name.
    places = {name: place for place, name in enumerate(named)}
    is_sorted = all(places[other] < places[name] for name, others in parents.items() for other in others)
    return list(named.values()) if is_sorted else order


class _Plan:
    def __init__(self, order: Sequence[Step], problem: Sequence[Annotated]):
        self.steps = {step.name: step for step in order}
        self.parents = {step.name: step.parents for step in order}
        self.problem = {entry.name: entry for entry in problem}
        self.known = {symbol for entry in problem for symbol in signature(entry.formula)}
        self.leaves: dict[str, str] = {}
        """The problem's name for each leaf."""
        self._covered: set[str] = set()
        self._clauses: dict[str, set[Hashable]] = {}

    def used(self, last: Step) -> tuple[str, ...]:
        seen = {last.name}
        for name in reversed(self.steps):
            seen.update(self.parents[name] if name in seen else ())
        return tuple(dict.fromkeys(own for name, own in self.leaves.items() if name in seen))

    def duties(self, step: Step) -> Iterator[_Duty]:
        names, content = self.parents[step.name], _content(step)
        if _is_leaf(step):
            yield from self._leaf(step)
        elif step.name not in self._covered:
            premises = [_content(self.steps[name]) for name in names]
            if new := self._new(step):
                yield from self._extension(step, premises, new)
            elif not any(self._clauses_of(step.name) <= self._clauses_of(name) for name in names):
                complaint = (
                    f"does not follow from {', '.join(names)}"
                    if names
                    else "has no parents, defines no new symbol and is no tautology"
                )
                yield _Duty(step, complaint, premises, content)

    def _clauses_of(self, name: str) -> set[Hashable]:
        if name not in self._clauses:
            self._clauses[name] = clause_shapes(_content(self.steps[name]))
        return self._clauses[name]

    def _new(self, step: Step) -> dict[str, Symbol]:
        symbols = signature(step.formula).items()
        return {symbol: use for symbol, use in symbols if symbol not in self.known and not denotes_itself(symbol)}

    @cached_property
    def _by_atoms(self) -> dict[Hashable, list[Annotated]]:
        found: dict[Hashable, list[Annotated]] = defaultdict(list)
        for entry in self.problem.values():
            found[_atom_counts(entry.formula)].append(entry)
        return found

    def _leaf(self, step: Step) -> Iterator[_Duty]:
        """Provers respell a formula, and some drop its name. If it does not look the same, E has to say that it is."""
        content, named = _content(step), self.problem.get(step.origin[1] if step.origin else step.name)
        if named and shape(_content(named)) == shape(content):
            self.leaves[step.name] = named.name
            return
        alike = self._by_atoms.get(_atom_counts(step.formula), [])
        if own := next((entry for entry in alike if shape(_content(entry)) == shape(content)), None):
            self.leaves[step.name] = own.name
            return
        if self._new(step) or not (own := named or next(iter(alike), None)):
            raise _Flaw(f"{_place(step)} is a leaf, but not a formula of the problem")
        if own.role == "conjecture" and shape(own.formula) == shape(content):
            raise _Flaw(f"{_place(step)} takes the conjecture {own.name} for granted")
        self.leaves[step.name] = own.name
        what = f"what the problem calls {own.name}" if named else "a formula of the problem"
        for premise, conclusion in itertools.permutations([_content(own), content]):
            yield _Duty(step, f"is a leaf, but not {what}", [premise], conclusion, bool(named) or len(alike) == 1)

    def _extension(self, step: Step, premises: list[Formula], new: dict[str, Symbol]) -> Iterator[_Duty]:
        # Some provers give the clauses of one Skolemised formula as steps of their own.
        names, group = self.parents[step.name], {step.name: step}
        siblings = [other for other in self.steps.values() if names and self.parents[other.name] == names]
        while linked := [s for s in siblings if s.name not in group and not self._new(s).keys().isdisjoint(new)]:
            for other in linked:
                group[other.name], new = other, new | self._new(other)
        self.known.update(new)
        self._covered.update(group)
        formulas = list(map(_content, group.values()))
        if len(formulas) > 1 or len(new) > 1 or not is_definition(formulas[0], new):
            yield from _extending(step, premises, formulas, new)


def _extending(step: Step, premises: list[Formula], formulas: list[Formula], new: Mapping[str, Symbol]) -> list[_Duty]:
    complaint = f"brings in {', '.join(new)}, and says more than a definition or a Skolem function may"
    with suppress(Irregular):
        return [
            _Duty(step, complaint, [*premises, *granted], conclusion, not granted)
            for conclusion, granted in obligations(formulas, new)
        ]
    return [_Duty(step, complaint, premises, formula, False) for formula in formulas]


def _follows(program: str, seconds: float, deadline: float, duty: _Duty) -> bool | None:
    lines = [show_annotated(f"p{number}", "axiom", premise) for number, premise in enumerate(duty.premises)]
    text = "\n".join([*lines, show_annotated("step", "conjecture", duty.conclusion), ""])
    first = min(_FIRST_TRY_SECONDS, seconds / 4)
    for strategy, share in ((PLAIN, first), ("goal", first), ("", first), ("cases", seconds / 4), (PLAIN, seconds / 2)):
        if (allowed := min(share, deadline - time.monotonic())) <= 0:
            break
        if not strategy:
            if find_countermodel(duty.premises, duty.conclusion, allowed).model:
                return False
            continue
        run = run_e(program, text, allowed, e_options(strategy))
        if run.proof or (run.status in SATURATED and not _may_tell_numerals_apart(duty)):
            return run.proof is not None
    return None


def _may_tell_numerals_apart(duty: _Duty) -> bool:
    """TPTP lets a prover do so, and E, as we run it, does not."""
    symbols = {symbol for formula in (*duty.premises, duty.conclusion) for symbol in signature(formula)}
    return sum(map(denotes_itself, symbols)) > 1
