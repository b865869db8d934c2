"""An ordered collection of formulas, and the goals among them."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from lakatos.errors import InputError
from lakatos.language.normal_form import digest
from lakatos.language.tptp.parser import ASSERTED_ROLES
from lakatos.language.tptp.printer import quote, show_formula
from lakatos.language.tptp.syntax import FALSE, Annotated, Formula, Symbol, joined, negation, signature

THEOREM_ROLES = ("theorem", "lemma", "corollary")
"""Said to follow from what precedes them. Such a formula is a premise until it is falsified."""
POSTULATED_ROLES = ("axiom", "hypothesis", "definition", "assumption")


@dataclass(frozen=True)
class Goal:
    """The formula at `position`. Its theory is the first `theory_size` formulas, which never include itself."""

    position: int
    theory_size: int
    given: tuple[int, ...] | None = None
    """The only premises that it may use, if they are fixed."""
    later: str = ""
    """A digest of the axioms after it, once they have ruled out a countermodel that the ledger holds."""

    @property
    def permitted(self) -> Sequence[int]:
        return range(self.theory_size) if self.given is None else self.given


class Library:
    def __init__(self, entries: Sequence[Annotated]) -> None:
        self.entries = entries
        self.names = [entry.name for entry in entries]
        self.positions = {name: position for position, name in enumerate(self.names)}
        self.texts = [show_formula(entry.formula) for entry in entries]
        self._spelled = {quote(name): position for position, name in enumerate(self.names)}
        self._signatures: dict[int, dict[str, Symbol]] = {}

    def is_asserted(self, position: int) -> bool:
        """False for a conjecture: what is proved from one holds only if it does."""
        return self.entries[position].role in ASSERTED_ROLES

    def signature(self, positions: Iterable[int]) -> dict[str, Symbol]:
        symbols: dict[str, Symbol] = {}
        for position in positions:
            if position not in self._signatures:
                self._signatures[position] = signature(self.entries[position].formula)
            symbols |= self._signatures[position]
        return symbols

    def problem(self, premises: Iterable[int], goal: int | None, negated: bool = False) -> str:
        """TPTP text that asks for the goal or its negation, or with no goal for a contradiction."""
        lines = [f"fof({quote(self.names[at])}, axiom, {self.texts[at]}).\n" for at in sorted(premises)]
        if goal is not None:
            lines.append(f"fof({quote(self.names[goal])}, conjecture, {'~' * negated}({self.texts[goal]})).\n")
        return "".join(lines)

    def spelled(self, names: Iterable[str]) -> tuple[int, ...]:
        """The positions of names as `problem` spells them, in order; -1 for an unknown one."""
        return tuple(sorted(self._spelled.get(name, -1) for name in names))

    @functools.cached_property
    def prefix_digests(self) -> list[str]:
        """Item n identifies the first n formulas."""
        lines = (f"{quote(entry.name)} {entry.role} {text}" for entry, text in zip(self.entries, self.texts))
        return list(accumulate(lines, lambda before, line: digest(f"{before} {line}"), initial="tptp"))


def denial_of(negated_conjectures: Iterable[Annotated]) -> Formula:
    return negation(joined("&", tuple(entry.formula for entry in negated_conjectures)))


def as_problem(entries: Sequence[Annotated], name: str) -> tuple[Library, list[Goal]]:
    """A TPTP problem: each conjecture is a goal over all the axioms, wherever they stand in the file.

    Negated conjectures together make one goal, their denial. With neither, the goal is `$false`, called `name`.
    """
    axioms = [entry for entry in entries if entry.role in ASSERTED_ROLES]
    goals = [entry for entry in entries if entry.role == "conjecture"]
    if denied := [entry for entry in entries if entry.role == "negated_conjecture"]:
        if goals:
            message = "a problem has conjectures or negated conjectures, but not both"
            raise InputError(message, denied[0].file, denied[0].line, 1)
        goals = [denied[0]._replace(role="conjecture", formula=denial_of(denied))]
    if not goals:
        while any(entry.name == name for entry in axioms):
            name += "_"
        goals = [Annotated(name, "conjecture", FALSE)]
    return Library([*axioms, *goals]), [Goal(len(axioms) + place, len(axioms)) for place in range(len(goals))]
