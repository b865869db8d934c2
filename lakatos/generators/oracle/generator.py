"""Draws a few features, has a method of descent weigh them, and rounds the result to an inequality."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.generators.chance import every_column_matters
from lakatos.generators.oracle import descent
from lakatos.generators.oracle.rounding import Coefficients, Fitter, roundings
from lakatos.generators.space import Brief, Candidate, Generator, Space
from lakatos.generators.subjects.symmetric import elementary
from lakatos.generators.wording import complexity, nonnegative, op_of
from lakatos.language import operators as ops
from lakatos.language.terms import Term, Var, subterms
from lakatos.verifiers.numeric.vectorised import Array

_BATCH = 250
_MINIBATCH = 128
_MOST_POINTS = 3000
_MOST_FEATURES = 600
_LEAST_ROWS = 50
"""In a smaller table, freely chosen coefficients can satisfy every row by chance."""
_SIZES = (2, 3, 3, 3, 3, 4)
_SCALES = (1, 2, 3, 4, 6)
_symmetric = lru_cache(maxsize=8)(elementary)


def features_of(space: Space) -> list[Term]:
    """The quantities and their products, up to the space's degree. No square root is squared."""
    degrees = range(1, space.degree + 1)
    groups = itertools.chain.from_iterable(
        itertools.combinations_with_replacement(space.quantities, d) for d in degrees
    )
    powers = (Counter(group).items() for group in groups)
    plain = (factors for factors in powers if not any(e > 1 and op_of(q) == "sqrt" for q, e in factors))
    products = (ops.product(ops.power(q, e) for q, e in factors) for factors in plain)
    return list(dict.fromkeys((*space.seeds, *itertools.islice(products, _MOST_FEATURES))))


def _draw(space: Space, features: list[Term], size: int, count: int, rng: np.random.Generator) -> Array:
    """Sets of features. Short ones are likelier, the seeds likeliest, and the first of each set has a target."""
    liking = np.array([-0.9 * complexity(feature, space.quantities) for feature in features])
    liking[: len(space.seeds)] = np.logaddexp.reduce(liking) - np.log(max(len(space.seeds), 1) / 1.5)
    keys = liking + rng.gumbel(size=(count, len(features)))
    has_target = np.array([not set(space.targets).isdisjoint(subterms(feature)) for feature in features])
    keys[np.arange(count), np.where(has_target, keys, -np.inf).argmax(axis=1)] = np.inf
    return np.sort(np.argsort(-keys, axis=1)[:, :size], axis=1)


def _variables_outside(term: Term, part: Term) -> bool:
    return term is not part and (isinstance(term, Var) or any(_variables_outside(p, part) for p in term.parts))


def _is_irreducible(space: Space, terms: list[Term]) -> bool:
    """Not a multiple of a shorter statement, nor one about a single quantity in disguise."""
    if len(space.variables) > 1:
        if not all(any(_variables_outside(term, e) for term in terms) for e in _symmetric(space.variables)):
            return False
    # A bound on one invariant of objects shows only how far the sample reaches.
    elif not space.variables[0].sort.is_number and sum(term is not ops.ONE for term in terms) < 2:
        return False
    if len(terms) == 2 and all(op_of(term) == "^" for term in terms) and terms[0].parts[1] is terms[1].parts[1]:
        return False
    factors = [{f.parts[0] if op_of(f) == "^" else f for f in ops.operands("*", term)} for term in terms]
    return len(terms) > 1 and not set.intersection(*factors)


def _run(method: descent.Method, brief: Brief) -> Iterator[Candidate]:
    space, rng, features = brief.space, brief.rng, features_of(brief.space)
    rows = np.flatnonzero(brief.data.where(*space.hypotheses))
    # The simplest points come first and the counterexamples last; both bind more often than the rest.
    data = brief.data.rows(rows if len(rows) <= _MOST_POINTS else np.r_[rows[:2000], rows[2000 - _MOST_POINTS :]])
    if not data.size:
        return
    values = np.array([data(feature) for feature in features])
    values[np.abs(values) > 1e290] = np.nan
    tried: set[tuple[tuple[int, ...], Coefficients]] = set()
    step = min(_BATCH, -(-brief.count // len(_SIZES)))
    for start, size in zip(range(0, brief.count, step), itertools.cycle(_SIZES)):
        sets = _draw(space, features, min(size, len(features)), min(step, brief.count - start), rng)
        points = (data.size * rng.random(_MINIBATCH) ** 2).astype(int)
        points[:8] = np.arange(8) % data.size
        batch = values[:, points][sets].transpose(0, 2, 1)
        batch = np.where(np.isfinite(batch).all(axis=2, keepdims=True), batch, 0)
        thetas = method(batch, rng)
        thetas *= np.where(np.sign(batch @ thetas[:, :, None]).sum(axis=1) < 0, -1, 1)
        for chosen, theta in zip(sets, thetas):
            check_time()
            fresh = [r for r in roundings(theta, _SCALES) if (tuple(chosen), r) not in tried]
            block = values[chosen]
            known = np.isfinite(block).all(axis=0)
            if not fresh or not known.any():
                brief.discarded["duplicates" if known.any() else "trivial"] += 1
                continue
            fitter = Fitter(block if known.all() else block[:, known])
            rounded = next(filter(fitter.holds, fresh), None)
            tried.add((tuple(chosen), rounded or fresh[-1]))
            # One that fails beyond its minibatch goes on as it is, to be refuted and remembered.
            found = fitter.sharpened(rounded, rng.permutation(len(chosen)).tolist()) if rounded else (*fresh[-1], 0)
            terms = [*(features[index] for index in chosen), ops.ONE]
            if found and _is_irreducible(space, [term for c, term in zip(found, terms) if c]):
                inequality = nonnegative(zip(found, terms))
                if not space.is_scarce or (data.size >= _LEAST_ROWS and every_column_matters(space, data, inequality)):
                    yield Candidate(space.hypotheses, inequality)
                else:
                    brief.discarded["no better than chance"] += 1
            else:
                brief.discarded["trivial"] += 1


GEOMETRIC = Generator("oracle", partial(_run, descent.geometric), pace=400)
PLAIN = Generator("oracle-plain", partial(_run, descent.plain), pace=400)
RANDOM = Generator("oracle-random", partial(_run, descent.random), pace=400)
