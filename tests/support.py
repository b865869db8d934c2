"""What many tests need: reading statements, running the command, and seeded random statements."""

import json
import subprocess
import sys
from fractions import Fraction

from lakatos.arithmetic.limits import Undecided, Undefined, within
from lakatos.domains.registry import builtin_world
from lakatos.kernel.evaluation import evaluate
from lakatos.language.parser import parse_term
from lakatos.language.reader import read_statement
from lakatos.language.sorts import INT, NAT, RAT
from lakatos.language.terms import Var

COMMAND = [sys.executable, "-m", "lakatos"]
VARIABLES = (Var.of("n", NAT), Var.of("m", INT), Var.of("x", RAT))
BINDERS = "forall n in Nat, m in Int, x in Rat:"
RATIONAL_FUNCTIONS = ["abs", "floor", "ceil", "primepi", "factorial", "fibonacci", "mobius", "totient", "harmonic"]
RATIONAL_FUNCTIONS += ["divisor_sigma", "divisor_count", "primenu", "primeomega", "liouville", "nextprime", "prime"]
ALL_FUNCTIONS = [*RATIONAL_FUNCTIONS, "sqrt", "cbrt", "exp", "log", "sin", "cos"]
UNDEFINED, UNDECIDED = "undefined", "undecided"


def statement(text):
    return read_statement(text, builtin_world())


def term(text, variables=VARIABLES):
    return parse_term(text, builtin_world(), variables)


def outcome(of, point=None):
    try:
        with within(5, 4096):
            return evaluate(of, point)
    except Undefined:
        return UNDEFINED
    except Undecided:
        return UNDECIDED


def run(*arguments, folder, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], cwd=folder, capture_output=True, text=True, **options)


def records(result):
    return {record["name"]: record for record in map(json.loads, result.stdout.splitlines())}


def random_point(rng):
    values = rng.randint(0, 6), rng.randint(-4, 4), Fraction(rng.randint(-6, 6), rng.choice([1, 2, 3]))
    return dict(zip(VARIABLES, values))


def random_number(rng, depth, functions=ALL_FUNCTIONS, names=("n", "m", "x")):
    def inner(more=()):
        return random_number(rng, depth - 1, functions, (*names, *more))

    def leaf():
        return rng.choice([*names, *names, "0", "1", "2", "3", "0.5"])

    kind = rng.random() if depth else 1
    if kind < 0.48:
        return f"({inner()} {rng.choice('++--**/%')} {inner()})"
    if kind < 0.56:
        return f"({inner()})^{rng.choice(['2', '3', '0', '(-1)', 'n', 'm', '(n + 1)'])}"
    if kind < 0.60:
        return f"(-{inner()})"
    if kind < 0.74 and functions:
        return f"{rng.choice(functions)}({leaf()} {rng.choice('+-*')} {leaf()})"
    if kind < 0.79:
        name = rng.choice(["min", "max", "gcd", "lcm", "binomial"] if functions else ["min", "max"])
        return f"{name}({inner()}, {leaf()})"
    if kind < 0.83:
        return f"(if {random_formula(rng, depth - 1, functions, names)} then {inner()} else {inner()})"
    if kind < 0.88 and functions:
        guard = rng.choice(["", "", " if k % 2 = 0", " if 1/k > 0"])
        return f"{rng.choice(['sum', 'prod', 'min', 'max'])}({inner(['k'])} for k in {leaf()}..{leaf()}{guard})"
    return leaf()


def random_formula(rng, depth, functions=ALL_FUNCTIONS, names=("n", "m", "x")):
    def inner(more=()):
        return random_formula(rng, depth - 1, functions, (*names, *more))

    kind = rng.random() if depth else 1
    if kind < 0.3:
        return f"({inner()} {rng.choice(['and', 'or', '->', '<->'])} {inner()})"
    if kind < 0.36:
        return f"(not {inner()})"
    if kind < 0.42:
        quantifier, low, high = rng.choice(["forall", "exists"]), rng.choice(["0", "m", "1/n"]), rng.choice("n2")
        return f"({quantifier} j in {low}..{high}: {inner(['j'])})"
    if kind < 0.46 and functions:
        return f"isprime({random_number(rng, 1, functions, names)})"
    left, right = (random_number(rng, depth, functions, names) for _ in range(2))
    return f"{left} {rng.choice(['=', '!=', '<', '<=', '>', '>='])} {right}"
