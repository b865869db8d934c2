"""Hints are clauses as text, with Skolem symbols named so that they mean the same in every proof.

E numbers Skolem symbols as it meets them. Here each is named after the formula that it came from and its place
among that formula's; those of the conjecture, after their place alone. Hints are renamed to suit a problem, never
the problem to suit the hints, so no choice made here can make a proof unsound.
"""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, permutations
from pathlib import Path

from lakatos.errors import InputError
from lakatos.files import read_text
from lakatos.language.normal_form import digest
from lakatos.language.tptp.parser import parse_statements
from lakatos.language.tptp.printer import show_formula
from lakatos.language.tptp.syntax import FALSE, Annotated, Apply, Connective, Formula, Quantified, Symbol, joined
from lakatos.provers.first_order.proof import QUOTED, Refutation, Step, read_steps

GOAL = "goal"
_WORD = re.compile(rf"{QUOTED}|[\w$]+")
_E_SKOLEM = re.compile(r"\besk(\d+)_(\d+)\b")
_E_SYMBOL = re.compile(r"\b(?:esk|epred)\d+_\d+\b")
_OUR_SKOLEM = re.compile(r"\bsk_[0-9a-z]+_\d+_\d+\b")
_VARIANTS = 6


def skolem_names(steps: Sequence[Step]) -> dict[str, str]:
    """Our name for each of E's Skolem symbols."""
    roots: dict[str, str | None] = {}
    names: dict[str, str] = {}
    for step in steps:
        if step.source.startswith("file("):
            roots[step.name] = GOAL if step.role == "conjecture" else digest(_renamed(step.formula, {}))[:8]
            continue
        root = roots[step.name] = next((roots[name] for name in step.references if name in roots), None)
        if root and "skolemize" in step.source:
            fresh = {found[0]: found for found in _E_SKOLEM.finditer(step.formula) if found[0] not in names}
            for place, found in enumerate(sorted(fresh.values(), key=lambda found: int(found[1]))):
                names[found[0]] = f"sk_{root}_{place}_{found[2]}"
    return names


def proof_clauses(proof: Refutation) -> tuple[str, ...]:
    """The clauses of a proof as hints. Those with a symbol that E made up for this proof alone are left out."""
    steps = read_steps(proof.text)
    names = skolem_names(steps)
    clauses = (_renamed(step.formula, names) for step in steps if step.language == "cnf" and "$" not in step.formula)
    return tuple(dict.fromkeys(clause for clause in clauses if not _E_SYMBOL.search(clause)))


def _renamed(clause: str, names: Mapping[str, str]) -> str:
    variables: dict[str, str] = {}

    def rename(found: re.Match[str]) -> str:
        word = found[0]
        return variables.setdefault(word, f"X{len(variables) + 1}") if word[0].isupper() else names.get(word, word)

    return _WORD.sub(rename, clause)


def words(clause: str) -> list[str]:
    return _WORD.findall(clause)


@functools.lru_cache(maxsize=100_000)
def skolems_in(clause: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_OUR_SKOLEM.findall(clause)))


@functools.lru_cache(maxsize=100_000)
def symbols_in(clause: str) -> frozenset[str]:
    """The clause's symbols that come from the library."""
    return frozenset(word for word in words(clause) if not word[0].isupper()).difference(skolems_in(clause))


def fitted(clause: str, spellings: Mapping[str, str], any_skolem: bool) -> list[str]:
    """The hint in the Skolem symbols of one problem. With `any_skolem`, others of the same arity are tried too."""
    skolems = skolems_in(clause)
    if not skolems:
        return [clause]
    choices = [tuple(skolems)] if all(name in spellings for name in skolems) else []
    if any_skolem:
        arities = [_arity(name) for name in skolems]
        usable = sorted((name for name in spellings if _arity(name) in arities), key=lambda name: GOAL not in name)
        others = islice(permutations(usable, len(skolems)), 200)
        choices += islice((other for other in others if list(map(_arity, other)) == arities), _VARIANTS)
    return [_substituted(clause, dict(zip(skolems, map(spellings.__getitem__, choice)))) for choice in choices]


def _substituted(clause: str, names: Mapping[str, str]) -> str:
    return _OUR_SKOLEM.sub(lambda found: names[found[0]], clause)


def _arity(skolem: str) -> str:
    return skolem.rpartition("_")[2]


def watchlist_lines(clauses: Iterable[str]) -> list[str]:
    return [f"cnf(h{place}, plain, {clause})." for place, clause in enumerate(clauses)]


def read_hints(path: Path, symbols: Mapping[str, Symbol]) -> tuple[str, ...]:
    """The clauses in a user's file. Other formulas are passed over, so that a proof printed by E can serve.

    A symbol used otherwise than in `symbols` is refused here, because it would crash E.
    """
    statements = parse_statements(read_text(path), str(path), dict(symbols))
    bodies = [_matrix(statement.formula) for statement in statements if isinstance(statement, Annotated)]
    hints = tuple(dict.fromkeys(show_formula(body) for body in bodies if body))
    if not hints:
        raise InputError("there are no hints here: write each as a clause, cnf(name, plain, p(X) | ~q(X)).", str(path))
    return hints


def _matrix(formula: Formula) -> Formula | None:
    """The formula as a flat disjunction of literals, if it is a clause."""
    while isinstance(formula, Quantified) and formula.quantifier == "!":
        formula = formula.body
    literals: list[Formula] = []
    pending = [formula]
    while pending:
        part = pending.pop()
        if isinstance(part, Connective) and part.operator == "|":
            pending += reversed(part.operands)
        elif isinstance(part.operands[0] if isinstance(part, Connective) and part.operator == "~" else part, Apply):
            literals.append(part)
        else:
            return None
    return None if literals == [FALSE] else joined("|", tuple(literals))
