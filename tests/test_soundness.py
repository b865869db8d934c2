"""Random statements through the whole chain, with every verdict attacked.

LAKATOS_SOUNDNESS sets how many; each thousand has a seed of its own, so `pytest -n auto` shares them out.
"""

import os
import random
from collections import Counter

import pytest
from support import ALL_FUNCTIONS, BINDERS, UNDECIDED, UNDEFINED, outcome, random_formula, random_number, statement

import lakatos
from lakatos.arithmetic.limits import Undecided, within
from lakatos.kernel.obligations import refutes
from lakatos.verifiers.numeric.search import Found, Search

COUNT, BATCH = int(os.environ.get("LAKATOS_SOUNDNESS", 300)), 1000
VOCABULARIES = [ALL_FUNCTIONS, [], ["sqrt", "cbrt", "abs"], ["exp", "log", "sin"], ["factorial", "floor", "primepi"]]
SORTS = [BINDERS, *(f"forall n, m, x in {sort}:" for sort in ("Nat", "Int", "Real"))]
INVARIANTS = """order size minimum_degree maximum_degree diameter radius independence_number domination_number
matching_number clique_number chromatic_number vertex_cover_number total_domination_number zero_forcing_number residue
annihilation_number girth spectral_radius""".split()  # noqa: SIM905
PROPERTIES = ["connected", "bipartite", "tree", "regular", "triangle_free", "claw_free", "chordal", "planar"]


def random_graph_statement(rng):
    """Mostly about the invariants of which the provers know facts."""
    a, b, c = (f"{name}(G)" for name in rng.sample(INVARIANTS, 3))
    hypotheses = "".join(f"{name}(G) -> " for name in rng.sample(PROPERTIES, rng.randint(0, 2)))
    other = rng.choice([b, f"{b} + {c}", f"{b} - {c}", f"{b}*{c}", f"{b}/{c}", f"2*{b}", f"{b} + 1", f"{b} - 1"])
    return f"forall G in Graph: {hypotheses}{a} {rng.choice(['<=', '<=', '<', '>=', '!='])} {other}"


def random_binding(rng, functions, names):
    """What `random_formula` leaves out: other domains, quantifiers with none, and asking whether a term is defined."""
    number, inner = random_number(rng, 1, functions, names), random_formula(rng, 0, functions, (*names, "d"))
    quantifier, sort = rng.choice(["forall", "exists"]), rng.choice(["Nat", "Int", "Real", f"divisors({number})"])
    return rng.choice([f"({quantifier} d in {sort}: {inner})", f"defined({number})", f"(not defined({number}))"])


def random_statement(rng):
    if rng.random() < 0.1:
        return random_graph_statement(rng)
    functions, names = rng.choice(VOCABULARIES), rng.choice([("n",), ("n", "x"), ("n", "m", "x")])
    hypotheses = "".join(
        f"{random_formula(rng, rng.randint(0, 1), functions, names)} -> " for _ in range(rng.randint(0, 2))
    )
    if rng.random() < 0.15:
        hypotheses += f"{random_binding(rng, functions, names)} {rng.choice(['->', 'or', 'and', '<->'])} "
    return f"{rng.choice(SORTS)} {hypotheses}{random_formula(rng, 2, functions, names)}"


def counterexample(read, seed):
    try:
        with within(0.03):
            Search(read.goal, read.vocabulary, seed).thorough()
    except Found as found:
        return found.witness
    except Undecided:
        pass
    return None


def values_at_random_points(rng, goal):
    for _ in range(20 * all(variable.sort.is_number for variable in goal.variables)):
        yield outcome(goal.body, {v: rng.randint(0 if v.sort.name == "Nat" else -6, 6) for v in goal.variables})


@pytest.mark.parametrize("start", range(0, COUNT, BATCH))
def test_no_verdict_falls(start):
    rng = random.Random(start)
    texts = [random_statement(rng) for _ in range(min(BATCH, COUNT - start))]
    records = lakatos.check(texts, ledger=None, timeout=0.3, jobs=1, seed=start)
    for text, record in zip(texts, records, strict=True):
        read = statement(text)
        assert record.status != "conflict", text
        if (
            record.status == "falsified"
            and record.checked_by == ["exact"]
            and record.verdict.basis[0].certificate is None
        ):
            assert refutes(read, record.witness or {}) is not None, text
        elif record.status in ("proved", "conditional", "vacuous"):
            allowed = {UNDECIDED} | ({True} if record.status == "proved" else {True, UNDEFINED})
            assert set(values_at_random_points(rng, read.goal)) <= allowed, text
            assert not read.goal.variables or counterexample(read, start + 1) is None, text
    statuses = Counter(record.status.value for record in records)
    print(dict(statuses))
    assert statuses["falsified"] and statuses["proved"]
