"""Random first-order formulas over a small signature, and a library with a family of similar theorems."""

from lakatos.auditing.ledgers.first_order import Posed
from lakatos.language.tptp.syntax import FALSE, TRUE, Apply, Connective, Quantified
from lakatos.provers.first_order.runs import InThisProcess

FUNCTIONS = {"a": 0, "'B c'": 0, "f": 1, "'it\\'s'": 2}
PREDICATES = {"r": 0, "p": 1, "'12'": 2, "=": 2}


def random_term(rng, variables, depth):
    if variables and rng.random() < 0.6:
        return rng.choice(variables)
    symbol = rng.choice([name for name, arity in FUNCTIONS.items() if depth or not arity])
    return Apply(symbol, tuple(random_term(rng, variables, depth - 1) for _ in range(FUNCTIONS[symbol])))


def random_formula(rng, depth=3, variables=()):
    kind = rng.choice(["~", "&", "|", "=>", "<=>", "!", "?", "atom"]) if depth else "atom"
    if kind == "atom":
        symbol = rng.choice(list(PREDICATES))
        atom = Apply(symbol, tuple(random_term(rng, variables, 1) for _ in range(PREDICATES[symbol])))
        return atom if rng.random() < 0.95 else rng.choice([TRUE, FALSE])
    if kind in "!?":
        bound = tuple(rng.sample("XYZ", rng.randint(1, 2)))
        return Quantified(kind, bound, random_formula(rng, depth - 1, variables + bound))
    count = 1 if kind == "~" else rng.randint(2, 3) if kind in "&|" else 2
    return Connective(kind, tuple(random_formula(rng, depth - 1, variables) for _ in range(count)))


def family_library(count):
    """Theorem `t{i}_...` needs `bridge`, `link{i}` and `start`; every `noise{i}` looks more like it and is useless."""
    lines = [
        "fof(bridge, axiom, ![X]: (middle(X) => ?[Y]: (goal(X,Y) & good(Y)))).",
        "fof(start, axiom, ![X]: (first(X) => middle(X))).",
    ]
    for i in range(count):
        lines.append(f"fof(link{i}, axiom, ![X]: (p{i}(X) => first(X))).")
        lines.append(f"fof(noise{i}, axiom, ![X,Y]: ((p{i}(X) & goal(X,Y)) => q{i}(Y))).")
        lines.append(f"fof(t{i}_part{i % 2}, theorem, ![X]: (p{i}(X) => ?[Y]: goal(X,Y))).")
    return "\n".join(lines)


def recheck(ledger, record):
    """Whether an audit confirms the evidence behind a first-order verdict."""
    posed, (evidence,) = Posed.of(ledger, record.entry), record.verdict.basis
    assumed = [Posed.of(ledger, ledger.keyed(key)).identity for key in evidence.assumes]
    return posed.replayed(InThisProcess(), evidence, assumed, 60).holds
