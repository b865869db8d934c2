"""An author's guesses as the prover takes them: premises to rank a library by, and lemmas to cut with."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lakatos.errors import InputError
from lakatos.generators.checking import Bench
from lakatos.generators.neural.authors import Author
from lakatos.generators.neural.novelty import Known, is_tautology
from lakatos.generators.neural.tptp import FORMULA, formula_of, is_symbol, law_of, symbol_word
from lakatos.kernel.status import Status
from lakatos.language.tptp.syntax import Formula
from lakatos.learning.extra import start_torch
from lakatos.ledger.entries import Record
from lakatos.provers.first_order.campaign import Campaign, Settings
from lakatos.provers.first_order.cuts import Cuts
from lakatos.provers.first_order.library import Goal, Library

_GUESSES = 32
_GUESSES_FOR_LEMMAS = 128
_LEMMAS = 16
_TRAINED_ON = "the model was trained on this theorem"


class Adviser:
    def __init__(self, author: Author, library: Library, seed: int):
        self.author, self.library, self.seed = author, library, seed
        self._known, self._known_size = Known(), 0

    def known(self) -> list[Goal]:
        """The library's theorems that the author was trained on, with those of their premises that precede them."""
        positions, goals = self.library.positions, []
        for example in self.author.training.examples:
            at = positions.get(example.name, -1)
            given = sorted(positions[name] for name in example.premises if positions.get(name, at) < at)
            if given and law_of(self.library.entries[at].formula) == example.law:
                goals.append(Goal(at, at, tuple(given)))
        return goals

    def premises(self, goal: Formula) -> list[Formula]:
        return list(map(formula_of, self.author.premises(law_of(goal), _GUESSES, self.seed)))

    def lemmas(self, goal: Goal) -> list[Formula]:
        """Guesses in the symbols of the goal's theory, but not the goal and not what that theory plainly has.

        Goals must be asked about in the library's order.
        """
        entries = self.library.entries
        for entry in entries[self._known_size : goal.theory_size]:
            self._known.add(entry.name, law_of(entry.formula))
        self._known_size = goal.theory_size
        symbols = {symbol_word(*item) for item in self.library.signature([*goal.permitted, goal.position]).items()}
        law = law_of(entries[goal.position].formula)
        taken, lemmas = Known([("goal", law)]), []
        for guess, _ in Counter(self.author.premises(law, _GUESSES_FOR_LEMMAS, self.seed)).most_common():
            is_open = not (taken.same(guess) or is_tautology(guess) or self._known.above(guess))
            if is_open and all(word in symbols for word in guess if is_symbol(word)):
                taken.add("lemma", guess)
                lemmas.append(guess)
        return list(map(formula_of, lemmas[:_LEMMAS]))


def model_author(model: str | Path) -> Author:
    start_torch("prediction", 1)  # Each search has a core of its own, and predicts on that.
    from lakatos.generators.neural.model import Model

    author = Model.load(Path(model))
    if not any(example.law[0].kind == FORMULA for example in author.training.examples):
        raise InputError("this model was not trained on TPTP, so it cannot predict premises", str(model))
    return author


def advised(
    session: Bench,
    author: Author,
    library: Library,
    goals: Sequence[Goal],
    known: Sequence[Goal],
    settings: Settings,
    cuts: bool,
) -> Iterator[Record]:
    """With cuts, the goals that need them come after all the others."""
    adviser = Adviser(author, library, session.seed)
    known = [*adviser.known(), *known]
    campaign = Campaign(session.ledger, library, goals, known, replace(settings, guesser=adviser.premises))
    seen = {example.law for example in author.training.examples}

    def marked(goal: Goal, record: Record) -> Record:
        is_seen = law_of(library.entries[goal.position].formula) in seen
        return replace(record, extra={**record.extra, "remark": _TRAINED_ON}) if is_seen else record

    unsettled = []
    session.progress.start("Proving", len(goals))
    for record, goal in zip(session.progress.advancing(campaign.run(session.pool)), campaign.goals):
        if cuts and record.status in (Status.OPEN, Status.CONDITIONAL):
            unsettled.append(goal)
        else:
            yield marked(goal, record)
    if unsettled := sorted(unsettled, key=lambda goal: goal.position):
        session.progress.start("Guessing lemmas", len(unsettled))
        guessed = {goal: adviser.lemmas(goal) for goal in session.progress.advancing(unsettled)}
        session.progress.start("Proving with lemmas", len(unsettled))
        yield from map(marked, unsettled, session.progress.advancing(Cuts(campaign, guessed).run(session.pool)))
    session.progress.close()
