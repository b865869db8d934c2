"""The whole of a probe once its examples are labelled: the models, the verdict, and what explains it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from lakatos.display.progress import Progress
from lakatos.errors import LakatosError
from lakatos.language.terms import Term
from lakatos.language.vocabulary import suggestion
from lakatos.learning.clock import Clock
from lakatos.learning.extra import has_neural
from lakatos.learning.probe import controls, statistics
from lakatos.learning.probe.ablations import ablations
from lakatos.learning.probe.contest import Entrant, Fit, Split, on_growing_samples
from lakatos.learning.probe.encodings import Inputs
from lakatos.learning.probe.exact_rules import exact_rules
from lakatos.learning.probe.examples import MOST_CLASSES, Codes, Examples, Mask, Predictor, Target, counted, lumped
from lakatos.learning.probe.results import Ablation, ModelResult, Probe, Refit, RuleResult, Verdict
from lakatos.learning.probe.rules import Rule, RuleList, Rules, fitted_rules
from lakatos.learning.probe.splits import formula
from lakatos.ledger.entries import Record

MODELS = ("bayes", "trees", "transformer")
_SECONDS_FOR_A_TRANSFORMER = 8
_ABLATED_ROWS, _USUAL_TRIALS = (2000, 100_000), 30
_REFITTED_ROWS, _CLASSES_SHOWN, _TERMS_SHOWN = 300_000, 10, 5

Check = Callable[[Sequence[Term], float], list[Record]]
"""Settles formulas about the examples by a deadline."""


def models_named(written: str | Sequence[str] | None) -> Sequence[str]:
    if written is None:
        return MODELS
    names = re.findall(r"[^\s,;+]+", (written if isinstance(written, str) else ",".join(written)).lower())
    for name in names:
        if name not in (*MODELS, "rules", "majority"):
            raise LakatosError(f"'{name}' is not a model (rules, {', '.join(MODELS)}){suggestion(name, MODELS)}")
    return names


@dataclass
class Investigation:
    target: Target
    inputs: Inputs
    examples: Examples
    models: Collection[str]
    clock: Clock
    seed: int
    threads: int
    progress: Progress
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.split, self.views = Split.of(self.examples), self.inputs.views()
        self._ablations: dict[str, tuple[list[Ablation], bool]] = {}

    def run(self, question: dict[str, Any], check: Check) -> Probe:
        """The transformer comes last and takes what time is left, so a slow machine costs nothing else."""
        self.progress.start("Looking for rules")
        train, validation, test = self.split
        by_rules = self._entrant("rules", lambda part, end: fitted_rules(self.views, part, validation, end), 0.3)
        rules = by_rules.predict
        assert isinstance(rules, Rules)
        if (seen := by_rules.curve[-1].examples) < len(train):
            self.notes.append(f"The rules had time for only {seen:,} examples, so a larger --budget may show more.")
        self.progress.start("Checking exact rules")
        formulas = exact_rules(self.target, self.inputs.views_for_exact_rules(), rules, train, self.examples)
        conjectures = check(formulas, self.clock.after(0.1))

        majority = Entrant("majority", RuleList((Rule((), 0),)), []).examined(self.split, self.clock)
        varies = len(self.target.values) > 1
        trains = varies and "transformer" in self.models and self._can_train()
        entrants = [majority, by_rules, *(self._controls(0.2 if trains else 0.55) if varies else ())]
        tests = len(entrants) + trains  # One for each model but the majority guess, and one for dependence.
        mattering = self._ablate(_best(entrants), tests, 0.2 if trains else 0.6)
        refit = self._refit(mattering[0].input, 0.1 if trains else 0.6) if mattering else None
        if trains:
            entrants.append(self._transformer())
            self._ablate(entrants[-1], tests, 0.8)

        best, by_rule = _best(entrants), rules.shortest(test)
        results = [self._result(entrant, by_rule, tests) for entrant in entrants]
        p_of_dependence = min(tests * statistics.p_of_dependence(rules.nodes, test), 1)
        p_of_accuracy = min(result.p_value for result in results)
        verdict = self._verdict(p_of_accuracy, p_of_dependence)
        has_rules = verdict in (Verdict.PATTERN, Verdict.DEPENDENCE) and len(rules.shortest.rules) > 1
        explained = by_rule == test.labels if has_rules else majority.right
        details = self._details(rules.shortest) if has_rules else []
        split_on = (str(condition.view.term) for node in rules.nodes for condition in node.conditions)
        if len(self.target.values) > MOST_CLASSES:
            self.notes.append(
                f"The target takes {len(self.target.values):,} values. Only exact answers count, and rules give only "
                f"the {MOST_CLASSES} commonest, so a remainder of it or a comparison may show more."
            )
        classes, confusion = self._confusion(best)
        unexplained, unexplained_interval = statistics.difference(*_common(best.right, explained))
        return Probe(
            question=question,
            sizes={name: len(part) for name, part in self.split._asdict().items()},
            verdict=verdict,
            p_value=min(p_of_accuracy, p_of_dependence),
            tests=tests,
            model=best.name,
            accuracy=float(best.right.mean()),
            interval=statistics.interval(best.right),
            majority=float(majority.right.mean()),
            models=results,
            classes=classes,
            confusion=confusion,
            rules=[rule.sentence() for rule in details],
            rule_details=details,
            rule_accuracy=float(explained.mean()),
            unexplained=unexplained,
            unexplained_interval=unexplained_interval,
            depends_on=list(dict.fromkeys(split_on))[:_TERMS_SHOWN] if p_of_dependence < statistics.LEVEL else [],
            refit=refit,
            conjectures=conjectures,
            notes=self.notes,
        )

    def _entrant(self, name: str, fit: Fit, share: float, most_rows: int | None = None) -> Entrant:
        clock, (train, validation, _) = Clock(self.clock.after(share)), self.split
        entrant = on_growing_samples(name, fit, train[:most_rows], validation, clock.after(0.7))
        return entrant.examined(self.split, clock)

    def _controls(self, share_for_trees: float) -> Iterator[Entrant]:
        validation = self.split.validation
        if "bayes" in self.models and (divisors := controls.divisibility(self.views)):
            self.progress.start("Counting patterns of divisibility")
            yield self._entrant("bayes", lambda part, _: controls.fitted_bayes(divisors, part, validation), 0.1)
        if "trees" in self.models:
            self.progress.start("Boosting trees")

            def boosted(part: Examples, deadline: float) -> Predictor:
                return controls.fitted_trees(self.inputs.given, part, validation, deadline, self.seed, self.threads)

            yield self._entrant("trees", boosted, share_for_trees, controls.MOST_ROWS_FOR_TREES)

    def _can_train(self) -> bool:
        if not has_neural():
            self.notes.append("Ran without the transformer; pip install 'lakatos[neural]' adds it.")
        elif self.clock.left < _SECONDS_FOR_A_TRANSFORMER:
            self.notes.append("Ran without the transformer, which needs a larger --budget.")
        else:
            return True
        return False

    def _transformer(self) -> Entrant:
        self.progress.start("Training the transformer")
        from lakatos.learning.probe.sequence_model import SequenceModel

        model = SequenceModel(self.inputs.given, self.target, self.seed, self.threads)
        model.fit(self.split.train, self.split.validation, self.clock.after(0.62))
        return Entrant("transformer", model, model.curve).examined(self.split, Clock(self.clock.after(0.6)))

    def _verdict(self, p_of_accuracy: float, p_of_dependence: float) -> Verdict:
        if len(self.target.values) == 1:
            return Verdict.CONSTANT
        if p_of_accuracy < statistics.LEVEL:
            return Verdict.PATTERN
        return Verdict.DEPENDENCE if p_of_dependence < statistics.LEVEL else Verdict.CHANCE

    def _p_value(self, right: Mask, tests: int) -> float:
        return min(tests * statistics.p_of_accuracy(right, self.split.test.labels[: len(right)]), 1.0)

    def _result(self, entrant: Entrant, by_rule: Codes, tests: int) -> ModelResult:
        right, (found, is_all) = entrant.right, self._ablations.get(entrant.name, ([], True))
        agreement = float(np.equal(*_common(entrant.answers, by_rule)).mean())
        figures = float(right.mean()), statistics.interval(right), len(right), self._p_value(right, tests)
        return ModelResult(entrant.name, *figures, entrant.curve, agreement, found, not is_all)

    def _ablate(self, entrant: Entrant, tests: int, share: float) -> list[Ablation]:
        if self._p_value(entrant.right, tests) >= statistics.LEVEL:
            return []
        self.progress.start("Ablating")
        deadline = self.clock.after(share)
        affordable = int(entrant.pace * self.clock.left * share / _USUAL_TRIALS)
        test = self.split.test[: int(np.clip(affordable, *_ABLATED_ROWS))]
        self._ablations[entrant.name] = ablations(entrant.predict, self.inputs.groups, test, self.seed, deadline)
        return self._ablations[entrant.name][0]

    def _refit(self, group: str, share: float) -> Refit | None:
        if not (views := self.inputs.views(without=group)) or self.clock.left < 1:
            return None
        train, validation, test = self.split
        rules = fitted_rules(views, train[:_REFITTED_ROWS], validation, self.clock.after(share)).shortest
        right = rules(test) == test.labels
        details = self._details(rules) if self._p_value(right, 1) < statistics.LEVEL else []
        return Refit(group, float(right.mean()), [rule.sentence() for rule in details])

    def _details(self, rules: RuleList) -> list[RuleResult]:
        count, tested = len(rules.rules), len(self.split.test)
        places = rules.deciding(self.examples)
        right = np.array([rule.label for rule in rules.rules])[places] == self.examples.labels
        broken = np.bincount(places[~right], minlength=count)
        held = counted(places[-tested:], count, right[-tested:], 2).tolist()
        return [
            RuleResult(
                str(formula(rule.conditions)) if rule.conditions else None,
                self.target.said(rule.label),
                wrong + hits,
                hits,
                not exceptions,
            )
            for rule, (wrong, hits), exceptions in zip(rules.rules, held, broken)
        ]

    def _confusion(self, entrant: Entrant) -> tuple[list[str], list[list[int]]]:
        """The commonest classes in the order of their values, and then all the others as one."""
        shown = np.argsort(self.target.values[:_CLASSES_SHOWN]).tolist()
        given = np.where(entrant.answers < 0, _CLASSES_SHOWN, entrant.answers)
        truths, given = (lumped(labels, _CLASSES_SHOWN)[0] for labels in _common(self.split.test.labels, given))
        table, names = counted(truths, _CLASSES_SHOWN + 1, given, _CLASSES_SHOWN + 1), map(self.target.value, shown)
        others = [_CLASSES_SHOWN] * bool(table[-1].any() or table[:, -1].any())
        return [*map(str, names), *["others"] * len(others)], table[np.ix_(shown + others, shown + others)].tolist()


def _common(first: Any, second: Any) -> tuple[Any, Any]:
    """Cut to the examples that both reached."""
    return first[: len(second)], second[: len(first)]


def _best(entrants: Sequence[Entrant]) -> Entrant:
    return reduce(lambda best, entrant: entrant if entrant.leads(best) else best, entrants)
