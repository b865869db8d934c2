"""Finds the Lean theorems whose hypotheses contradict each other."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from lakatos.language import operators as ops
from lakatos.language.statements import Statement
from lakatos.lean.goals.reading import Outside, Tree, follows_from_reading, has_type_variables, read
from lakatos.ledger.entries import Record
from lakatos.ledger.store import Ledger
from lakatos.processes.workers import Pool
from lakatos.verifiers.chain import Chain, Options

_LONGEST_SECONDS = 2


def settled(pool: Pool, statements: Sequence[Statement], options: Options) -> list[Record]:
    """The records of statements that are only a means, and so stay out of the user's ledger."""
    with Ledger(":memory:") as ledger:
        records = dict(filter(None, Chain(ledger, pool, options).settle(statements)))
    return [records[place] for place in range(len(statements))]


def no_case(proposition: Mapping[str, Any]) -> Statement | None:
    """That the hypotheses in our fragment never hold together, if that is worth asking."""
    # To conclude False is how one says that the hypotheses are contradictory.
    if proposition["conclusion"][0] == "False":
        return None
    binders = [
        [kind, name, part]
        for kind, name, tree in proposition["binders"]
        if kind != "variable" or tree[0] == "variable"
        for part in (_conjuncts(tree) if kind == "hypothesis" else [tree])
    ]
    statement = _denial({**proposition, "binders": binders})
    if not statement and has_type_variables(proposition):
        # A type variable is read as Real, so what has no Real in it says nothing of any such type.
        marks = {"Real", "call"} if _mentions(proposition["definitions"], {"Real"}) else {"Real"}
        plain = [b for b in binders if b[0] in ("variable", "hypothesis") and not _mentions(b[2], marks)]
        statement = _denial({**proposition, "binders": plain})
    if not statement:
        return None
    used = ops.all_of(*statement.goal.hypotheses)
    return Statement(
        ops.for_all((v for v in statement.goal.variables if v in used.free), ops.IMPLIES(used, ops.FALSE)),
        statement.vocabulary,
    )


def _denial(proposition: Mapping[str, Any]) -> Statement | None:
    givens = [binder for binder in proposition["binders"] if binder[0] != "hypothesis"]

    def denial(hypotheses: list[Any]) -> Statement | None:
        try:
            return read({**proposition, "binders": givens + hypotheses, "conclusion": ["False", "Prop"]}).statement
        except Outside:
            return None

    hypotheses = [binder for binder in proposition["binders"] if binder[0] == "hypothesis"]
    statement = hypotheses and (denial(hypotheses) or denial([h for h in hypotheses if denial([h])]))
    return (
        statement if statement and statement.goal.hypotheses and follows_from_reading(proposition, statement) else None
    )


def _conjuncts(tree: Tree) -> list[Tree]:
    return [conjunct for part in tree[2:] for conjunct in _conjuncts(part)] if tree[0] == "And" else [tree]


def _mentions(tree: object, words: Collection[str]) -> bool:
    if isinstance(tree, dict | list):
        return any(_mentions(part, words) for part in (tree.values() if isinstance(tree, dict) else tree))
    return isinstance(tree, str) and tree.removeprefix("Many ") in words


def contradictions(
    pool: Pool, propositions: Sequence[Mapping[str, Any]], timeout: float, seed: int
) -> list[Record | None]:
    """For each proposition, the proof that its hypotheses never hold, if one is found."""
    denials = list(map(no_case, propositions))
    asked = {denial.formula: denial for denial in denials if denial}
    records = dict(zip(asked, settled(pool, list(asked.values()), Options(min(timeout, _LONGEST_SECONDS), seed))))
    return [records[d.formula] if d and records[d.formula].verdict.is_true else None for d in denials]
