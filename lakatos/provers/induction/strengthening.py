"""Guesses a stronger statement, or a lemma, that induction can prove where the goal's own hypothesis is too weak."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np
from flint import fmpq_mat

from lakatos.arithmetic.limits import Undefined
from lakatos.arithmetic.polynomials import to_fmpq, to_fraction
from lakatos.arithmetic.reals import Real
from lakatos.domains.registry import builtin
from lakatos.kernel.canonical import canonical
from lakatos.kernel.classical import fits, summand
from lakatos.kernel.evaluation import evaluate, truth
from lakatos.language import operators as ops
from lakatos.language.operators import DIV, MUL, ONE, ZERO, compare, number
from lakatos.language.sorts import NAT
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Bind, Term, Var, substitute, subterms
from lakatos.provers.draft import Draft, Tactic
from lakatos.provers.induction.recurrences import positions, shifted
from lakatos.provers.induction.steps import below, by_induction, candidates, finish
from lakatos.provers.inequalities.strategy import refute
from lakatos.provers.inequalities.targets import difference
from lakatos.provers.residues import by_residues
from lakatos.verifiers.numeric.vectorised import Frame

_M = Var.of("m", NAT)
_DEGREE = 7
_SPARE_TERMS = 6
_STRETCH = 150


def _induct(draft: Draft) -> None:
    draft.first_of(partial(by_induction, with_solver=with_solver) for with_solver in (False, True))


def _sequences(draft: Draft) -> dict[Term, list[Term]]:
    """Each sum and recursive function of the context, as a term in m, with the indices at which it occurs."""
    found: dict[Term, list[Term]] = {}
    formulas = [*draft.context.literals, *draft.context.clauses]
    # A sum inside another comes to light when the outer one is unfolded.
    lasts = [
        canonical(substitute(summand(s), {s.variables[0]: index}))
        for s in subterms(*formulas)
        if isinstance(s, Bind)
        for _, index in positions(s)
    ]
    for term in subterms(*formulas, *lasts):
        for _, index in (
            positions(term) if term.free <= {*draft.context.variables.values()} and term.sort.is_number else ()
        ):
            if isinstance(term, Bind) and term.domain:
                general: Term = Bind.of(
                    term.kind, term.variables, ops.RANGE(term.domain.parts[0], _M), term.body, term.guard
                )
            elif isinstance(term, App) and term.op == "def":
                general = term.symbol(*(_M if arg is index else arg for arg in term.parts))
            else:
                continue
            if general.free == {_M} and index.free and fits(index, _M):
                found.setdefault(general, []).append(index)
    return found


def _values(sequence: Term, count: int) -> tuple[int, list[Fraction]]:
    """Where it starts to be defined, and its values from there, if they are rational."""
    for start in range(4):
        try:
            values = [evaluate(sequence, {_M: m}) for m in range(start, start + count)]
        except Undefined:
            continue
        return start, [] if any(isinstance(value, Real) for value in values) else list(map(Fraction, values))
    return 0, []


def _closed_form(sequence: Term) -> Goal | None:
    """A combination, with polynomial coefficients, of 1, a constant's powers, and the last summand."""
    powers = [
        part.parts[0]
        for part in subterms(sequence)
        if isinstance(part, App) and part.op == "^" and part.parts[0].constant and part.parts[1].free
    ]
    last = [substitute(summand(sequence), {sequence.variables[0]: _M})] if isinstance(sequence, Bind) else []
    kinds = [ONE, *last, *(ops.POW(base, _M) for base in dict.fromkeys([*powers, number(2), number(3), number(-1)]))]
    start, values = _values(sequence, 2 * (_DEGREE + 1) + _SPARE_TERMS)
    for degree, extra in ((degree, kind) for kind in kinds for degree in (1, 3, _DEGREE) if values):
        basis = [
            ops.product([ops.power(_M, d)] * (d > 0) + [kind])
            for kind in dict.fromkeys([ONE, extra])
            for d in range(degree + 1)
        ]
        try:
            rows = [
                [to_fmpq(evaluate(term, {_M: m})) for term in basis] + [to_fmpq(value)]
                for m, value in enumerate(values[1:], start + 1)
            ]
        except (Undefined, AttributeError):
            continue
        pivots = {
            next(j for j, x in enumerate(row) if x): row[-1] for row in fmpq_mat(rows).rref()[0].tolist() if any(row)
        }
        if len(basis) not in pivots:
            form = ops.combination((to_fraction(weight), basis[j]) for j, weight in pivots.items())
            least = start if truth(compare(sequence, "=", form), {_M: start}) else start + 1
            return Goal(
                (_M,),
                (compare(_M, ">=", number(least)),),
                ops.all_of(ops.DEFINED(sequence), compare(sequence, "=", form)),
            )
    return None


def _invariants(sequence: Term) -> Iterator[Goal]:
    """Constant bounds that the first terms keep to."""
    values = Frame({_M: np.arange(14.0)}, 14)(sequence)
    start = int(np.argmax(np.isfinite(values)))
    if isinstance(sequence, Bind) or not np.isfinite(values[start]):
        return
    low, high = np.nanmin(values), np.nanmax(values)
    lower, upper = compare(sequence, ">=", number(math.floor(low))), compare(sequence, "<=", number(math.ceil(high)))
    positive = [compare(sequence, ">", ZERO)] * bool(0 < low < 1)
    for bounds in ([*positive, lower], [*positive, lower, upper])[: 1 + bool(high < 100)]:
        yield Goal((_M,), (compare(_M, ">=", number(start)),), ops.all_of(ops.DEFINED(sequence), *bounds))


def _with_lemmas(draft: Draft, lemmas: list[tuple[Goal, list[Term]]]) -> None:
    def informed(inner: Draft) -> None:
        for name, indices in proved:
            for index in dict.fromkeys(shifted(index, by) for index in indices for by in (0, -1)):
                inner.step("use", fact=name, values=[index])
        if not inner.attempt(partial(finish, with_solver=False), 0.5):
            inner.first_of([by_residues, partial(finish, with_solver=True)])

    def past_the_start(inner: Draft) -> None:
        for n in candidates(inner)[:1]:
            below(inner, n, int(inner.context.ranges.of(n).low) + 2)
            informed(inner)

    proved = [(name, indices) for lemma, indices in lemmas if (name := draft.lemma(lemma, _induct, 0.4))]
    if proved and not draft.first_of([informed, past_the_start], 0.3):
        by_induction(draft, True, informed)


def _slacks(n: Var, term: Term) -> Iterator[Term]:
    shapes = [DIV(ONE, ops.power(shifted(n, by), e)) for e in (1, 2, Fraction(1, 2), 3) for by in (0, 1, -1)]
    shapes += [DIV(ONE, ops.POW(number(base), n)) for base in (2, 3)] + [
        DIV(ONE, builtin("factorial")(n)),
        DIV(ONE, ops.ADD(MUL(number(2), n), ONE)),
    ]
    for part in subterms(term):
        if isinstance(part, Bind) and part.kind == "sum" and part.domain and part.free == {n}:
            last = substitute(summand(part), {part.variables[0]: part.domain.parts[1]})
            shapes += [last, MUL(n, last)]
    yield from (ops.scaled(c, shape) for c in (1, 2, Fraction(1, 2), 3, 4, Fraction(1, 3)) for shape in shapes)


def _with_slack(draft: Draft, n: Var, literal: App) -> Iterator[Tactic]:
    """A gap that shrinks toward a limit says nothing about the next term; one that stays above a slack does."""
    gap, low = difference(*literal.parts[:: -1 if literal.op[0] == ">" else 1]), int(draft.context.ranges.of(n).low)
    frame = Frame({n: low + np.arange(float(_STRETCH))}, _STRETCH)

    def with_lemma(inner: Draft, slack: Term, start: int) -> None:
        if name := inner.lemma(Goal((n,), (compare(n, ">=", number(start)),), compare(gap, ">=", slack)), _induct):
            below(inner, n, start)
            inner.step("use", fact=name, values=[n])
            inner.attempt(refute)

    found: list[tuple[int, int, Term]] = []
    for slack in _slacks(n, gap):
        rest = frame(gap) - frame(slack)
        with np.errstate(all="ignore"):
            good = (rest[:-1] >= -1e-13) & (np.diff(rest) >= -1e-13) & (frame(slack)[:-1] > 0)
        if good[20:].all():
            found.append((int(np.flatnonzero(~good).max(initial=-1)) + 1, len(found), slack))
    yield from (partial(with_lemma, slack=slack, start=low + start) for start, _, slack in sorted(found)[:3])


def ways_to_strengthen(draft: Draft) -> Iterator[Tactic]:
    sequences = _sequences(draft)
    if forms := [(form, indices) for sequence, indices in sequences.items() if (form := _closed_form(sequence))]:
        yield partial(_with_lemmas, lemmas=forms)
    last = ops.operands("and", draft.supposed)[-1]
    if (
        isinstance(last, App)
        and last.op in ("<", "<=", ">", ">=")
        and len(last.free) == 1
        and [*last.free] == candidates(draft)
    ):
        yield from _with_slack(draft, candidates(draft)[0], last)
    for sequence, indices in sequences.items():
        yield from (partial(_with_lemmas, lemmas=[(invariant, indices)]) for invariant in _invariants(sequence))
