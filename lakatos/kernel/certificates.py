"""Checks a certificate that a goal is never false.

A certificate is a list of steps, each a JSON object that names its `rule`. It supposes a counterexample, adds
formulas that must be true there, and is accepted if they become contradictory. The rules that hold other proofs, or
that bring in knowledge, are here; those that compute are under `rules`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from lakatos.arithmetic.limits import Undefined, check_time, citations, cite
from lakatos.domains.general_facts import GENERAL_FACTS
from lakatos.errors import InputError
from lakatos.kernel.canonical import canonical, negated
from lakatos.kernel.classical import admissible, fits, instance, plain, summand, unfolding
from lakatos.kernel.context import Context, Rejected
from lakatos.kernel.evaluation import evaluate
from lakatos.kernel.obligations import world_of
from lakatos.kernel.rules import algebra, boxes, periods
from lakatos.kernel.rules.calculus import derivative
from lakatos.language import operators as ops
from lakatos.language.definitions import TooLarge
from lakatos.language.sorts import BOOL, INT, REAL
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import App, Bind, Term, Var, fresh, substitute

Step = dict[str, Any]
Solver = Callable[[Sequence[Term]], bool]
"""Says whether two-valued formulas are contradictory. Whoever passes one trusts it."""
INDUCTION_HYPOTHESIS = "the induction hypothesis"


class Accepted(NamedTuple):
    cites: tuple[str, ...]
    assumes: tuple[str, ...]
    used_solver: bool


def check_certificate(
    statement: Statement, goal: Goal, certificate: Any, lemmas: Mapping[str, Statement], solver: Solver | None = None
) -> Accepted:
    """Raises `Rejected` if it is no proof, and `Undecided` if checking it is out of reach."""
    checker = Checker(lemmas, solver)
    try:
        with citations() as cited:
            if certificate["steps"] == [{"rule": "evaluate"}]:
                _evaluate(goal)
            else:
                checker.refute(Context(statement, goal), certificate["steps"])
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError, InputError, TooLarge) as error:
        raise Rejected(f"a step is malformed: {error}") from None
    return Accepted(tuple(sorted(cited)), tuple(checker.assumed), checker.used_solver)


def _evaluate(goal: Goal) -> None:
    try:
        if goal.body.free or not evaluate(goal.body):
            raise Rejected("evaluation does not show the goal")
    except Undefined:
        pass


class Checker:
    def __init__(self, lemmas: Mapping[str, Statement], solver: Solver | None = None):
        self.lemmas, self.solver = lemmas, solver
        self.assumed: dict[str, None] = {}
        self.used_solver = False
        self.rules: dict[str, Callable[[Context, Step], None]] = {
            "have": self._have,
            "lemma": self._lemma,
            "use": self._use,
            "example": _example,
            "unfold": _unfold,
            "induction": _induction,
            "telescope": self._telescope,
            "mean value": self._mean_value,
            "solver": self._solver,
            "identity": algebra.identity,
            "difference substitution": algebra.difference_substitution,
            "rational roots": algebra.rational_roots,
            "boxes": boxes.cover,
            "residues": periods.residues,
        }

    def apply(self, context: Context, step: Step) -> None:
        check_time()
        self.rules[step["rule"]](context, step)
        context.is_at_start &= step["rule"] == "lemma"

    def refute(self, context: Context, steps: Sequence[Step]) -> None:
        for step in steps:
            if not context.is_closed:
                self.apply(context, step)
        if not context.is_closed:
            raise Rejected("the steps reach no contradiction")

    def _have(self, context: Context, step: Step) -> None:
        """A `formula` holds because its negation is refuted by `steps`. This is also how cases are split."""
        formula = _formula(context.read(step["formula"]))
        self._show(context, formula, step["steps"])
        context.assume(formula)

    def _show(
        self, context: Context, formula: Term, steps: Sequence[Step], new: Var | None = None, given: Term = ops.TRUE
    ) -> None:
        self.refute(supposing(context, formula, new, given), steps)

    def _lemma(self, context: Context, step: Step) -> None:
        """A `statement` with a proof of its own, which later steps may `use` by `name`."""
        goal = Goal.of(_formula(context.statement.term(step["statement"])))
        self.refute(Context(context.statement, goal), step["steps"])
        context.facts[step["name"]] = goal

    def _use(self, context: Context, step: Step) -> None:
        """An instance, at `values`, of an earlier `fact` of the proof, a known one, or the ledger's `lemma`."""
        if "lemma" in step:
            goal = self.lemmas[step["lemma"]].goal
            self.assumed[step["lemma"]] = None
        elif step["fact"] in context.facts:
            goal = context.facts[step["fact"]]
        else:
            fact = GENERAL_FACTS.get(step["fact"]) or world_of(context.statement).facts[step["fact"]]
            goal = fact.goal
            if fact.source:
                cite(fact.name)
        values = dict(zip(goal.variables, map(context.read, step["values"]), strict=True))
        if not all(fits(value, variable) for variable, value in values.items()):
            raise Rejected("a value is not of its variable's sort")
        context.assume(instance(goal, values))

    def _telescope(self, context: Context, step: Step) -> None:
        """A combination of `sums` over one range has the differences of a `potential` as its terms."""
        index, members, termwise, total = telescoping(context, step)
        self._show(context, termwise, step["steps"], index, members)
        context.assume(total)

    def _mean_value(self, context: Context, step: Step) -> None:
        """A `function` of x changes from `low` to `high` by its slope at some `point` between, times their distance."""
        between, closed, smooth, conclusion = mean_value(context, step)
        self._show(context, smooth, step["steps"], between, closed)
        context.declare(between)
        context.assume(conclusion)

    def _solver(self, context: Context, _: Step) -> None:
        self.used_solver = True
        context.is_closed = self.solver is not None and self.solver([*context.literals, *context.clauses])


def _formula(term: Term) -> Term:
    if term.sort is not BOOL:
        raise Rejected("not a formula")
    return term


def supposing(context: Context, false: Term, new: Var | None = None, given: Term = ops.TRUE) -> Context:
    """The context in which a formula is refuted, perhaps at a new variable of which something is given."""
    inner = context.copy()
    if new:
        inner.declare(new)
    inner.assume(ops.all_of(given, negated(canonical(false))))
    return inner


def _example(context: Context, step: Step) -> None:
    """A universal `formula` that is known holds at some `values`."""
    formula = context.read(step["formula"])
    if formula not in context.literals:
        raise Rejected("the formula is not known")
    for value in map(context.read, step["values"]):
        match formula:
            case Bind("forall", (variable,), None, body) if fits(value, variable):
                if not context.decide(canonical(plain(admissible(value, variable, body)))):
                    raise Rejected("a value may be negative or undefined")
                formula = substitute(body, {variable: value})
            case _:
                raise Rejected("a value is not for a universal variable of its sort")
    context.assume(formula)


def _unfold(context: Context, step: Step) -> None:
    context.assume(unfolding(context.read(step["term"])) or ops.TRUE)


def _induction(context: Context, step: Step) -> None:
    """Of all counterexamples, take one with the least `variable`: the goal holds wherever that is smaller."""
    goal, n = context.goal, context.variables[step["variable"]]
    if not (context.is_at_start and n in goal.variables and n.sort.is_whole and context.ranges.of(n).low > -math.inf):
        raise Rejected("induction comes before all but lemmas, on an integer with a lower bound")
    taken = set(context.variables)
    others = {variable: fresh(variable.name, variable.sort, taken) for variable in goal.variables}
    smaller = ops.compare(others[n], "<", n)
    context.facts[INDUCTION_HYPOTHESIS] = Goal(tuple(others.values()), (smaller,), substitute(goal.body, others))


def telescoping(context: Context, step: Step) -> tuple[Var, Term, Term, Term]:
    """The index, its range, what must hold at each index, and what follows."""
    k = Var.of(step["index"], INT)
    weighted = [(context.read(weight), context.read(text)) for weight, text in step["sums"]]
    sums = [total for _, total in weighted if isinstance(total, Bind) and total.kind == "sum"]
    domain = sums[0].domain
    if (
        len(sums) < len(weighted)
        or not (isinstance(domain, App) and domain.op == "..")
        or any(s.domain is not domain for s in sums)
    ):
        raise Rejected("the sums are not over one range")
    low, high = domain.parts
    if not (low.sort.is_whole and high.sort.is_whole) or k.name in context.variables:
        raise Rejected("the ends of a range must be integers, and its index new")
    potential, after = context.read(step["potential"], [k]), ops.ADD(high, ops.ONE)

    def claim(terms: Sequence[Term], start: Term, end: Term) -> Term:
        combined = ops.combination((1, ops.MUL(weight, term)) for (weight, _), term in zip(weighted, terms))
        change = ops.SUB(substitute(potential, {k: end}), substitute(potential, {k: start}))
        return ops.compare(combined, "=", change)

    termwise = claim([substitute(summand(s), {s.variables[0]: k}) for s in sums], k, ops.ADD(k, ops.ONE))
    members = ops.all_of(ops.compare(k, ">=", low), ops.compare(k, "<=", high))
    return k, members, termwise, ops.implication(ops.compare(low, "<=", after), claim(sums, low, after))


def mean_value(context: Context, step: Step) -> tuple[Var, Term, Term, Term]:
    """The new point, the closed interval, what must hold all over that, and what follows."""
    x = Var.of(step["point"], REAL)
    function, low, high = context.read(step["function"], [x]), context.read(step["low"]), context.read(step["high"])
    if x.name in context.variables or context.ranges.gap(high, low).signs - {1}:
        raise Rejected("the ends must be in order, and the point new")
    needs: list[Term] = []
    slope = derivative(function, x, needs)
    change = ops.SUB(substitute(function, {x: high}), substitute(function, {x: low}))
    closed, inside = (ops.all_of(ops.compare(low, less, x), ops.compare(x, less, high)) for less in ("<=", "<"))
    conclusion = ops.all_of(inside, ops.compare(change, "=", ops.MUL(ops.SUB(high, low), slope)))
    return x, closed, ops.all_of(*needs), conclusion
