"""Arithmetic functions: bounds between them, how they treat products, sums in closed form, and congruences."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from lakatos.arithmetic.limits import within
from lakatos.arithmetic.primes import next_prime, primes_up_to
from lakatos.domains.registry import World
from lakatos.generators.sample import Sample
from lakatos.generators.space import Random, Space
from lakatos.generators.subjects.points import distinct, frame_of, pieces, sorted_tuples, spread_tuples
from lakatos.generators.subjects.symmetric import variables_of
from lakatos.language import operators as ops
from lakatos.language.parser import parse_term
from lakatos.language.printer import quoted
from lakatos.language.sorts import NAT
from lakatos.language.terms import Term, Var
from lakatos.verifiers.instances import ground_calls

FUNCTIONS = ("totient", "divisor_sigma", "divisor_count", "primenu", "primeomega")
_PROPERTIES = ("isprime(n)", "not isprime(n)", "n % 2 = 0", "n % 2 = 1", "mobius(n) != 0")
_FACTORS = ("k", "k^2", "k^3", "(2*k - 1)", "k*(k + 1)", "(2*k - 1)^2")
_KERNELS = ("{}", "{}*2^k", "{}*3^k", "{}*fibonacci(k)", "{}*binomial(n, k)", "{}*factorial(k)", "{}*(-1)^k")
_OTHER_SUMMANDS = ("fibonacci(k)^2", "1/(k*(k + 1))", "harmonic(k)", "binomial(n, k)^2", "1/(4*k^2 - 1)")
_DIVIDENDS = (
    "n^{a} - n",
    "n^{a} - n^{b}",
    "{a}^(2*n) - {b}^(2*n)",
    "{a}^(2*n + 1) + {b}^(2*n + 1)",
    "fibonacci({a}*n)",
)
_SUMS, _CONGRUENCES = 6, 4
_MOST_BITS = 1000


def _extreme_number(most_bits: int, rng: Random) -> int:
    """Where arithmetic functions are largest and smallest: smooth numbers, prime powers and products of few primes."""
    bits = int(rng.integers(8, most_bits))
    if rng.random() < 0.25:
        factors = int(rng.integers(1, 4))
        return math.prod(next_prime(int(2 ** (min(bits, 60) / factors * rng.uniform(0.5, 1)))) for _ in range(factors))
    number, height, skipped = 1, rng.choice([0, 1, 3, 8, 40]), rng.choice([0, 0, 0, 1, 2])
    for p in primes_up_to(200)[skipped:40].tolist():
        if (larger := number * p ** (1 + int(height * rng.uniform(1, 2) / p))).bit_length() > bits:
            break
        number = larger
    return max(number, 2)


def _space(world: World, variables: tuple[Var, ...], texts: Sequence[str], properties: Sequence[str]) -> Space:
    length = len(variables)
    quantities = tuple(parse_term(text, world, variables) for text in texts)
    formulas = tuple(parse_term(text, world, variables) for text in properties)
    targets = tuple(call for call in ground_calls(quantities) if call.op != "sqrt")
    terms = (*targets, *formulas)

    def extremes(count: int, rng: Random) -> Sample:
        tuples = sorted({tuple(sorted(_extreme_number(120 // length, rng) for _ in variables)) for _ in range(count)})
        far = frame_of(variables, np.full((1, length), 2.0**40))
        estimated = [term for term in targets if np.isfinite(far(term)).all() and term.op != "gcd"]
        with within(math.inf, _MOST_BITS):
            exact = Sample.exactly([dict(zip(variables, t)) for t in tuples], (t for t in terms if t not in estimated))
        return Sample.measured(exact, terms)

    def data(rng: Random) -> Iterator[Sample]:
        tuples = distinct(
            sorted_tuples(length, 2, 1500 if length == 1 else 45), spread_tuples(length, 600, 5 / length, rng)
        )
        yield Sample.measured(frame_of(variables, tuples), terms)
        yield extremes(400, rng)

    def trials(rng: Random) -> Iterator[Sample]:
        yield extremes(1200, rng)
        tables = (
            sorted_tuples(length, 2, 100_000 if length == 1 else 400),
            spread_tuples(length, 20_000, 5.5 / length, rng),
        )
        yield from (Sample.measured(frame, terms) for frame in pieces(variables, *tables))

    hypotheses = tuple(ops.compare(variable, ">=", ops.number(2)) for variable in variables)
    generators = ("oracle", "bounds") if formulas else ("oracle",)
    return Space(
        world, variables, hypotheses, quantities, data, trials, generators, targets, formulas, degree=2, quota=8
    )


def _sequences(world: World, rng: Random) -> Space:
    (n,) = variables = variables_of(1, NAT)
    summands = [kernel.format(factor) for kernel, factor in itertools.product(_KERNELS, _FACTORS)]
    texts = [f"sum({text} for k in 1..n)" for text in rng.choice([*summands, *_OTHER_SUMMANDS], _SUMS, replace=False)]
    for pattern in rng.choice(_DIVIDENDS, _CONGRUENCES, replace=False):
        low = int(rng.integers(2, 5))
        texts.append(pattern.format(a=low + int(rng.choice([2, 4, 3])), b=low))
    sequences: tuple[Term, ...] = tuple(parse_term(text, world, variables) for text in texts)
    points = [Sample({n: np.arange(20.0)}, 20)]
    return Space(world, variables, (), (), lambda _: points, lambda _: (), ("identities",), sequences=sequences)


def is_arithmetic(world: World, name: str) -> bool:
    """Whether the name is that of a function from one integer to a number."""
    symbol = world.symbols[name]
    takes_one = len(symbol.variables) == 1 and (symbol.variables[0].sort.is_whole or name == "primepi")
    return takes_one and symbol(Var.of("n", NAT)).sort.is_number


def spaces(world: World, functions: Sequence[str], rng: Random) -> list[Space]:
    single = ["n", *(f"{quoted(name)}(n)" for name in functions), "sqrt(n)"]
    pairs = [text.format(quoted(name)) for name in functions[:3] for text in ("{0}(a*b)", "{0}(a)*{0}(b)")]
    return [
        _space(world, variables_of(1, NAT), single, _PROPERTIES),
        _space(world, variables_of(2, NAT), [*pairs, "gcd(a, b)", "a*b", "a + b"], ()),
        _sequences(world, rng),
    ]
