"""Guesses formulas for each sequence of a space from its first terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from lakatos.arithmetic.limits import OutOfTime, Undecided, Undefined, check_time
from lakatos.generators.identities.closed_forms import closed_form
from lakatos.generators.identities.congruences import common_modulus, congruences
from lakatos.generators.identities.recurrences import least_recurrence
from lakatos.generators.space import Brief, Candidate, Generator
from lakatos.kernel.evaluation import evaluate
from lakatos.language import operators as ops
from lakatos.language.sorts import NAT
from lakatos.language.terms import App, Bind, Rational, Term, Var

_FITTED_TERMS, _MOST_TERMS = 64, 400
_MOST_EXCEPTIONS = 2
_MOST_CONGRUENCES = 4


def _first_terms(sequence: Term, n: Var, start: int, count: int) -> list[Rational]:
    values = []
    for index in range(start, start + count):
        try:
            values.append(evaluate(sequence, {n: index}))
        except OutOfTime:
            raise
        except (Undefined, Undecided):
            break
    return values


def _from(n: Var, start: int) -> tuple[Term, ...]:
    return () if start == 0 and n.sort is NAT else (ops.compare(n, ">=", ops.number(start)),)


def _holds(equation: Term, n: Var, indices: Sequence[int]) -> bool:
    """Whether the kernel finds no fault with the formula as it is written."""
    for index in indices:
        check_time()
        with suppress(Undefined, Undecided):
            if not evaluate(equation, {n: index}):
                return False
    return True


def _formulas(sequence: Term, n: Var, first: int, values: Sequence[Rational]) -> Iterator[Candidate]:
    """A closed form and a recurrence, each from the earliest index at which one holds."""
    # A sum wants its closed form, and a formula is one already; only a list of terms wants both.
    wants_form, wants_recurrence = isinstance(sequence, Bind) or _is_listed(sequence), _is_listed(sequence)
    for skipped in range(_MOST_EXCEPTIONS + 1):
        if not (wants_form or wants_recurrence):
            return
        fitted = values[skipped : skipped + _FITTED_TERMS]
        indices = range(first + skipped, first + skipped + len(fitted))
        recurrence = least_recurrence(indices, fitted)
        later = range(indices.start, first + len(values), 1 + len(values) // 40)
        form = closed_form(n, indices, fitted, recurrence) if wants_form else None
        if form and _holds(equation := ops.RELATIONS["="](sequence, form), n, later):
            wants_form = False
            yield Candidate(_from(n, indices.start), equation)
        if wants_recurrence and recurrence and _holds(equation := recurrence.equation(sequence, n), n, later):
            wants_recurrence = False
            yield Candidate(_from(n, indices.start), equation)


def _is_listed(sequence: Term) -> bool:
    return isinstance(sequence, App) and bool(sequence.symbol.variables) and isinstance(sequence.parts[0], Var)


def _run(brief: Brief) -> Iterator[Candidate]:
    space = brief.space
    n, first = space.variables[0], int(brief.data(space.variables[0]).min())
    for sequence in space.sequences if brief.round == 0 else ():
        values = _first_terms(sequence, n, first, _MOST_TERMS if _is_listed(sequence) else _FITTED_TERMS * 3 // 4)
        formulas = list(_formulas(sequence, n, first, values))
        yield from formulas
        if not isinstance(sequence, Bind) and all(value.denominator == 1 for value in values):
            most = 1 if not _is_listed(sequence) else _MOST_CONGRUENCES // (1 + bool(formulas))
            yield from _congruences(sequence, n, first, list(map(int, values)))[:most]


def _congruences(sequence: Term, n: Var, first: int, values: list[int]) -> list[Candidate]:
    """The first terms are passed over if that alone makes one hold everywhere, as with the primes, which are odd."""
    moduli = [common_modulus(values[skipped:]) for skipped in range(_MOST_EXCEPTIONS + 1)]
    skipped = next((place for place, modulus in enumerate(moduli) if modulus > 1), 0)
    found = congruences(sequence, n, range(first + skipped, first + len(values)), values[skipped:])
    # Those that say what divides a term are the ones that people look for.
    ranked = sorted(found, key=lambda item: bool(item[0]) and item[1].parts[1] is not ops.ZERO)
    return [Candidate((*_from(n, first + skipped), *where), conclusion) for where, conclusion in ranked]


IDENTITIES = Generator("identities", _run, lambda space: bool(space.sequences), pace=1, is_exact=True)
