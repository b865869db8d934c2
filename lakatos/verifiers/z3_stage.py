"""The Z3 stage. `unsat` is a proof; a model is only a suggestion, which the kernel evaluates."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import z3
from flint import fmpq_poly

from lakatos.arithmetic import elementary, reals
from lakatos.arithmetic.limits import Undecided, Undefined, check_time, time_left
from lakatos.arithmetic.polynomials import to_fmpq
from lakatos.domains.registry import builtin
from lakatos.kernel.classical import never_false
from lakatos.kernel.evaluation import evaluate
from lakatos.language import operators as ops
from lakatos.language.sorts import REAL
from lakatos.language.terms import App, Bind, Term, Var, substitute, subterms
from lakatos.verifiers.instances import ground_calls
from lakatos.verifiers.numeric.guards import Plan, solutions
from lakatos.verifiers.numeric.search import Found, Search
from lakatos.verifiers.stage import Counterexample, Failure, Outcome, Problem, Proof, Stage
from lakatos.verifiers.two_valued import Premise, background, counterexample_to, credits
from lakatos.verifiers.z3_translation import Translation

_MEMORY_MEGABYTES = 1500
_REFINEMENTS = 12
_TIDYING_SECONDS = 0.3
"""Past the end of a turn. They are taken from the time for the kernel's check, which a proof of Z3's does not get."""


def _solver(seconds: float, seed: int) -> Any:
    z3.set_param("memory_max_size", _MEMORY_MEGABYTES)
    solver = z3.Solver()
    solver.set(timeout=max(int(1000 * min(seconds, 10**6)), 1), random_seed=seed % 2**31)
    return solver


def solve(premises: Sequence[Premise], seconds: float, seed: int = 0) -> tuple[Any, dict[Var, Term]]:
    """Z3's answer, with the values of the number variables if it is `sat`."""
    check_time()
    translation = Translation([premise.formula for premise in premises])
    solver = _solver(min(seconds, time_left()), seed)
    solver.add(translation.assertions)
    try:
        answer = solver.check()
    except z3.Z3Exception:
        return z3.unknown, {}
    if answer != z3.sat:
        return answer, {}
    numbers = {v: c for v, c in translation.constants.items() if v.sort.is_number}
    return answer, {v: _term(solver.model().eval(c, model_completion=True)) for v, c in numbers.items()}


def is_contradictory(formulas: Sequence[Term]) -> bool:
    """For the steps that a certificate leaves to Z3. It is told only the facts that need no citation."""
    start = list(map(Premise, formulas))
    if solve(start, time_left() / 2)[0] == z3.unsat:
        return True
    known = [premise for premise in background(start) if not premise.needs_credit]
    return bool(known) and solve(start + known, time_left())[0] == z3.unsat


def _term(value: Any) -> Term:
    """A number of a model as a closed term, in radicals where they are at hand."""
    if z3.is_int_value(value):
        return ops.number(int(value.as_string()))
    if z3.is_rational_value(value):
        return ops.number(Fraction(value.as_string()))
    if not z3.is_algebraic_value(value):
        return ops.ZERO
    layers = [int(c) for c in fmpq_poly([to_fmpq(Fraction(c.as_string())) for c in value.poly()]).numer().coeffs()]
    exact, x = elementary.polynomial_root(value.index(), *reversed(layers)), Var.of("x", REAL)
    polynomial = ops.combination((c, ops.power(x, i) if i else ops.ONE) for i, c in enumerate(layers))
    for radical in solutions(polynomial, x):
        try:
            if reals.sign(evaluate(radical) - exact) == 0:
                written: Term = Plan((), {x: radical}).written({})[x]
                return written
        except (Undefined, Undecided):
            continue
    return builtin("polyroot")(*map(ops.number, (value.index(), *reversed(layers))))


def _needed(premises: list[Premise], seconds: float, seed: int, by_core: bool = False) -> list[Premise] | None:
    """Premises that are contradictory, if Z3 finds that these are: all of them, or those of its unsatisfiable core."""
    translation, solver = Translation([premise.formula for premise in premises]), _solver(seconds, seed)
    marks = {id(p.origin): z3.FreshBool() for p in premises if by_core and p.needs_credit}
    for premise, formula in zip(premises, translation.formulas):
        solver.add(z3.Implies(marks[id(premise.origin)], formula) if id(premise.origin) in marks else formula)
    solver.add(translation.side_conditions)
    with suppress(z3.Z3Exception):
        if solver.check(*marks.values()) == z3.unsat:
            unused = {origin for origin, mark in marks.items() if mark not in solver.unsat_core()}
            return [premise for premise in premises if id(premise.origin) not in unused]
    return None


def _proof(premises: list[Premise], seed: int) -> Proof:
    """Drops each citation and lemma that Z3 can do without."""
    end = time.monotonic() + max(time_left(), 0) + _TIDYING_SECONDS
    if any(premise.needs_credit for premise in premises):
        premises = _needed(premises, (end - time.monotonic()) / 4, seed, by_core=True) or premises
    pending = [list(dict.fromkeys(id(premise.origin) for premise in premises if premise.needs_credit))]
    while pending and (left := end - time.monotonic()) > 0.02:
        # A core need not be the least, and Z3 may have found none, so the rest are dropped by halves.
        if group := pending.pop():
            if fewer := _needed([premise for premise in premises if id(premise.origin) not in group], left / 8, seed):
                premises = fewer
            elif len(group) > 1:
                pending += [group[: len(group) // 2], group[len(group) // 2 :]]
    facts = list(dict.fromkeys(premise.origin.name for premise in premises if premise.origin))
    return Proof({"given": facts} if facts else None, *credits(premises), tool=f"Z3 {z3.get_version_string()}")


def _run(problem: Problem) -> Outcome:
    goal, search = problem.goal, Search(problem.goal, problem.world, problem.seed)
    start = [counterexample_to(goal)]
    is_quantified = any(isinstance(part, Bind) and part.domain is None for part in subterms(goal.body))
    samples: list[Term] = []
    known: list[Premise] = []
    timed_out, suspect = False, None
    for turn in range(_REFINEMENTS):
        previous, known = known, [p for p in background(start, problem.lemmas, samples) if problem.may_use(p.origin)]
        if turn and len(known) == len(previous):
            break
        # Facts can turn an easy problem into a nonlinear one, so the first try goes without them.
        rounds = [[], known] if known and not turn and not problem.lemmas else [known]
        if problem.lemmas and not turn:
            rounds.append(
                known + [Premise(never_false(lemma.statement.goal.formula), lemma) for lemma in problem.lemmas]
            )
        values: dict[Var, Term] = {}
        for premises in rounds:
            answer, model = solve(start + premises, time_left() / (1 if premises is rounds[-1] else 3), problem.seed)
            if answer == z3.unsat:
                return _proof(start + premises, problem.seed)
            timed_out |= answer == z3.unknown and time_left() < 0.05
            if answer == z3.sat and all(v.sort.is_number for v in goal.variables):
                values = dict.fromkeys(goal.variables, ops.ZERO) | model
                point = {v: values[v] if values[v].constant is None else values[v].constant for v in goal.variables}
                mirrored = {v: x.parts[0] if isinstance(x, App) and x.op == "neg" else x for v, x in point.items()}
                try:
                    search.try_point(mirrored)  # sqrt(2) reads better than -sqrt(2).
                    if not search.try_point(point) and is_quantified:
                        suspect = suspect or search.written(point)
                except Found as found:
                    return Counterexample(found.witness)
        if suspect is not None:
            return Counterexample(suspect)
        # The model guessed wrongly at some function's values. Tell Z3 the true ones there, and ask again.
        calls = [call for call in ground_calls([start[0].formula]) if call.free <= values.keys()]
        samples += [substitute(call, values) for call in calls]
        if timed_out:
            break
    return Failure("no answer in time" if timed_out else "no proof from what it knows", needs_time=timed_out)


STAGE = Stage("z3", _run, lambda problem: 2, checker="z3", uses_lemmas=True)
