"""A sequence of which some terms are listed."""

from __future__ import annotations

import numpy as np

from lakatos.domains.registry import World
from lakatos.generators.sample import Sample
from lakatos.generators.space import Space
from lakatos.language import operators as ops
from lakatos.language.parser import parse_term
from lakatos.language.sorts import INT, NAT
from lakatos.language.terms import Var
from lakatos.verifiers.numeric.vectorised import Frame

_COMPANIONS = "n; log(n); totient(n); divisor_sigma(n); divisor_count(n); primeomega(n); primenu(n); primepi(n)"


def space(world: World, offset: int, count: int) -> Space:
    n = Var.of("n", NAT if offset >= 0 else INT)
    term = world.symbols["a"](n)
    quantities = (*(parse_term(text, world, [n]) for text in _COMPANIONS.split("; ")), term)
    points = Sample.measured(Frame({n: offset + np.arange(count, dtype=float)}, count), quantities)
    hypotheses = (ops.compare(n, ">=", ops.number(max(offset, 1))),)
    return Space(
        world,
        (n,),
        hypotheses,
        quantities,
        lambda _: [Sample(points.known, count)],
        lambda _: (),
        ("identities", "bounds"),
        (term,),
        (parse_term("isprime(n)", world, [n]),),
        (term,),
        is_scarce=True,
        quota=4,
        weight=0.2,
    )
