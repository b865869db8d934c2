"""Proves that something exists by giving it: a value that a search finds, or a simple term in the other variables."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from lakatos.domains.registry import builtin
from lakatos.kernel.classical import fits
from lakatos.language import operators as ops
from lakatos.language.statements import Goal
from lakatos.language.terms import Bind, Term, Var, substitute, subterms
from lakatos.provers.draft import Draft, by_solver
from lakatos.verifiers.instances import is_call
from lakatos.verifiers.numeric.search import Found, Search
from lakatos.verifiers.numeric.vectorised import FALSE, TRUE

_MOST_TRIED = 4


def _universal(formula: Term) -> tuple[list[Var], Term]:
    variables = []
    while isinstance(formula, Bind) and formula.kind == "forall" and not formula.domain:
        variables.append(formula.variables[0])
        formula = formula.body
    return variables, formula


def _searched(draft: Draft) -> Iterator[Sequence[Term]]:
    variables, body = _universal(draft.supposed)
    world = draft.effort.problem.world
    try:
        Search(Goal(tuple(variables), (), body), world).thorough()
    except Found as found:
        written = [(variable.sort, found.witness[variable.name]) for variable in variables]
        texts = [value if sort.is_number else world.domains[sort.name].as_term(value) for sort, value in written]
        if None not in texts:
            yield [draft.context.statement.term(str(text)) for text in texts]


def _guessed(draft: Draft) -> Iterator[Sequence[Term]]:
    """Terms that do at most samples, and fail at hardly any."""
    variables, body = _universal(draft.supposed)
    given = sorted(draft.supposed.free, key=str)
    stems: list[Term] = [
        *given,
        *(join(a, b) for a, b in itertools.permutations(given, 2) for join in (ops.ADD, ops.SUB, ops.MUL)),
    ]
    stems += [
        shape(stem)
        for stem in stems
        for shape in (ops.NEG, partial(ops.scaled, Fraction(1, 2)), partial(ops.DIV, ops.ONE))
    ]
    stems += [builtin(name)(stem) for stem in stems for name in ("floor", "abs", "sqrt", "nextprime", "log", "exp")]
    terms = [ops.combination([(1, stem), (step, ops.ONE)]) for step in (0, 1, -1, Fraction(1, 2)) for stem in stems]
    # The plainest come first: they read best, and an assistant can follow them.
    terms.sort(key=lambda term: (any(map(is_call, subterms(term))), term.size))
    choices = itertools.product(*([term for term in terms if fits(term, variable)] for variable in variables))
    for values in itertools.islice(choices, 2000):
        truths = draft.samples(substitute(body, dict(zip(variables, values))))
        if (truths == FALSE).mean() > 0.7 and (truths == TRUE).mean() < 0.02:
            yield values


def _with_example(draft: Draft, values: Sequence[Term]) -> None:
    draft.step("example", formula=draft.supposed, values=values)
    by_solver(draft)


def by_example(draft: Draft) -> None:
    variables, _ = _universal(draft.supposed)
    given = draft.supposed.free
    if variables and (not given or all(variable.sort.is_number for variable in (*variables, *given))):
        found = _guessed(draft) if given else _searched(draft)
        draft.first_of(partial(_with_example, values=values) for values in itertools.islice(found, _MOST_TRIED))
