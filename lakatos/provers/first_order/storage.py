"""First-order statements, evidence and experience in the ledger."""

import functools
import json
from typing import Any

from lakatos.errors import LakatosError
from lakatos.kernel.evidence import EXACT, Attempt, Claim, Evidence
from lakatos.language.normal_form import digest
from lakatos.language.tptp.parser import parse_formula
from lakatos.language.tptp.syntax import Annotated
from lakatos.ledger.entries import TPTP, Entry
from lakatos.ledger.store import Finding, Ledger
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.outcome import Outcome
from lakatos.provers.first_order.portfolio import Results
from lakatos.provers.first_order.precedents import Precedent

FORMAT = 1
_WON = "found a proof"


class Shelf:
    """One library's place in a ledger. A statement's key covers its theory and the premises that it may use."""

    def __init__(self, ledger: Ledger, library: Library) -> None:
        self.ledger, self.library = ledger, library
        self.digest = library.prefix_digests[-1]

    def entry(self, goal: Goal, **notes: Any) -> Entry:
        text = self.library.texts[goal.position]
        key = digest(f"{self.library.prefix_digests[goal.theory_size]} {goal.given} {text}{goal.later}")
        context = digest(json.dumps(self._context(goal)))
        return Entry(key, self.library.names[goal.position], text, language=TPTP, context=context, details=notes)

    def _context(self, goal: Goal) -> dict[str, Any]:
        fields = {name: value for name, value in vars(goal).items() if value != ""}
        return {"format": FORMAT, "library": self.digest, **fields}

    def add(self, goal: Goal, findings: list[Finding], **notes: Any) -> Entry:
        entry = self.entry(goal, **notes)
        self.ledger.add_context(entry.context, self._context(goal))
        self.ledger.add([(entry, findings)])
        return entry

    def store_library(self) -> None:
        formulas = [[entry.name, entry.role, text] for entry, text in zip(self.library.entries, self.library.texts)]
        self.ledger.add_context(self.digest, {"format": FORMAT, "formulas": formulas})

    def findings(self, outcome: Outcome, assumes: tuple[str, ...], tool: str, seed: int, limit: float) -> list[Finding]:
        attempts = [Attempt(trial.name, _WON if trial.won else trial.note, trial.seconds) for trial in outcome.trials]
        seconds = max(0.0, outcome.seconds - sum(trial.seconds for trial in outcome.trials))
        evidence = functools.partial(Evidence, stage=outcome.tactic, seed=seed, limit=limit, seconds=seconds)
        certificate: dict[str, Any] = {"format": FORMAT}
        if model := outcome.countermodel:
            certificate["countermodel"] = {"size": model.size, "tables": model.tables}
            return [*attempts, evidence(Claim.FALSE, checker=EXACT, certificate=certificate)]
        proof = outcome.proof or outcome.contradiction or outcome.disproof
        if proof is None:
            return [*attempts] or [Attempt("portfolio", "the time limit leaves no room for a run of E", seconds)]
        certificate |= {
            "premises": [self.library.names[at] for at in proof.premises],
            "options": list(proof.options),
            "plain": proof.is_plain,
            "proof": proof.refutation.text,
        }
        if learned := outcome.precedent:
            certificate |= {
                "listed": [self.library.names[at] for at in learned.listed],
                "clauses": learned.clauses,
                "completion": learned.completion,
                "helped": learned.helped,
            }
        claim = Claim.TRUE if outcome.proof else Claim.NO_CASE if outcome.contradiction else Claim.FALSE
        return [*attempts, evidence(claim, checker="e", certificate=certificate, assumes=assumes, tool=tool)]

    def precedents(self) -> dict[int, Precedent]:
        """The ledger's proofs of theorems that this library has, under the same names, from premises that it has."""
        positions, found = self.library.positions, {}
        for page in self.ledger.pages(TPTP):
            ours = [e for e in page if e.name in positions and self.library.texts[positions[e.name]] == e.text]
            evidence = self.ledger.evidence(entry.key for entry in ours)
            for entry in ours:
                for item in evidence[entry.key]:
                    kept = item.certificate or {}
                    if kept.get("format") == FORMAT and "listed" in kept and positions.keys() >= set(kept["listed"]):
                        listed, used = (tuple(map(positions.__getitem__, kept[key])) for key in ("listed", "premises"))
                        clauses = tuple(kept["clauses"])
                        found[positions[entry.name]] = Precedent(
                            listed, used, clauses, kept["completion"], kept["helped"]
                        )
        return found

    def results(self) -> Results:
        """How each tactic has fared on every first-order goal in the ledger."""
        results = Results()
        for page in self.ledger.pages(TPTP):
            for attempts in self.ledger.attempts(entry.key for entry in page).values():
                results.add({attempt.stage: attempt.note == _WON for attempt in attempts})
        return results


def stored_goal(ledger: Ledger, entry: Entry) -> tuple[Library, Goal]:
    """A statement with its library, from the ledger alone."""
    context = ledger.context(entry.context)
    if not context or context["format"] > FORMAT:
        raise LakatosError(f"{ledger.path} has no theory for {entry.name} that this version of Lakatos can read")
    given = None if context["given"] is None else tuple(context["given"])
    goal = Goal(context["position"], context["theory_size"], given, context.get("later", ""))
    return _stored_library(ledger, context["library"]), goal


def with_cuts(library: Library, goal: Goal, evidence: Evidence | None) -> tuple[Library, Goal]:
    """The problem that the evidence answers: the goal's own, with any lemmas guessed for it as conjectures."""
    if not evidence or not (cuts := (evidence.certificate or {}).get("cuts")):
        return library, goal
    lemmas = [Annotated(name, "conjecture", parse_formula(text)) for name, text in cuts]
    size = goal.theory_size + len(lemmas)
    given = None if goal.given is None else (*goal.given, *range(goal.theory_size, size))
    return Library([*library.entries[: goal.theory_size], *lemmas, library.entries[goal.position]]), Goal(
        size, size, given
    )


@functools.lru_cache(maxsize=1)
def _stored_library(ledger: Ledger, key: str) -> Library:
    return Library([Annotated(name, role, parse_formula(text)) for name, role, text in ledger.context(key)["formulas"]])
