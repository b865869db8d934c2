"""First-order terms and formulas as Lean text, and the few shapes of proof term that everything else is built from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count

from lakatos.language.tptp.syntax import FALSE, TRUE, Apply, Formula, Quantified, Symbol, Term
from lakatos.lean.first_order.terms import Clause, variables_of
from lakatos.lean.names import numbered, theorem_name, variable_name

UNIVERSE, SOME_ELEMENT, HOLE = "α", Apply("ω"), Apply("ζ")
_CONNECTIVES = {"<=>": ("↔", 1), "=>": ("→", 2), "|": ("∨", 3), "&": ("∧", 4)}
_TIGHT = 5
_USED_IN_PROOFS = (
    *("True", "False", "Nonempty", "Classical", "And", "Or", "Iff", "Eq", "Exists", "Fin", "List", "Nat"),
    *("absurd", "congrArg", "id", "iff_of_false", "iff_of_true", "mt", "not_and", "not_exists", "not_or", "rfl"),
)

Refuter = Callable[[str], str]
"""Turns a proof of some formula into a proof of False."""


def grouped(text: str) -> str:
    return f"({text})" if " " in text else text


def applied(function: str, *arguments: str) -> str:
    return " ".join([function, *map(grouped, arguments)])


def function_of(variables: Sequence[str], body: str) -> str:
    return f"fun {' '.join(variables)} => {body}" if variables else body


def for_all(variables: Sequence[str], body: str) -> str:
    return f"∀ {' '.join(variables)} : {UNIVERSE}, {body}" if variables else body


def symbol_type(use: Symbol) -> str:
    return f"{UNIVERSE} → " * use.arity + ("Prop" if use.is_predicate else UNIVERSE)


class Spelling:
    """The Lean names of one theorem. Different things get different names, whatever they are called in TPTP."""

    def __init__(self) -> None:
        self._taken = {*_USED_IN_PROOFS, UNIVERSE, SOME_ELEMENT.symbol, HOLE.symbol}
        self._names = {TRUE.symbol: "True", FALSE.symbol: "False", **{a.symbol: a.symbol for a in (SOME_ELEMENT, HOLE)}}
        self._numbers = count(1)

    def new(self, wanted: str) -> str:
        """A name that nothing else has."""
        name = wanted if theorem_name(wanted, set()) == wanted else variable_name(wanted)
        while name in self._taken:
            name = f"{name[:-1]}'»" if name.endswith("»") else f"{name}'"
        self._taken.add(name)
        return name

    def of(self, symbol: str) -> str:
        """The name of a symbol or a variable."""
        if symbol not in self._names:
            self._names[symbol] = self.new(symbol.strip("'\"") or "empty")
        return self._names[symbol]

    def all_of(self, symbols: Iterable[str]) -> list[str]:
        return list(map(self.of, symbols))

    def local(self, letter: str = "h") -> str:
        name = numbered(letter, next(self._numbers))
        self._names[name] = name
        return name

    def restart_locals(self) -> None:
        self._numbers = count(1)

    def term(self, term: Term) -> str:
        if isinstance(term, str):
            return self.of(term)
        if term.symbol == "=":
            return " = ".join(map(self.term, term.arguments))
        return applied(self.of(term.symbol), *map(self.term, term.arguments))

    def negated(self, atom: Apply) -> str:
        return " ≠ ".join(map(self.term, atom.arguments)) if atom.symbol == "=" else f"¬{self.term(atom)}"

    def formula(self, formula: Formula, context: int = 0) -> str:
        """In brackets if it binds more loosely than its context."""
        if isinstance(formula, Apply):
            return self.term(formula)
        if isinstance(formula, Quantified):
            sign = "∀" if formula.quantifier == "!" else "∃"
            variables, body = formula.variables, formula.body
            while isinstance(body, Quantified) and body.quantifier == formula.quantifier:
                variables, body = variables + body.variables, body.body
            text = f"{sign} {' '.join(self.all_of(variables))} : {UNIVERSE}, {self.formula(body)}"
            return f"({text})" if context else text
        *others, last = formula.operands
        if formula.operator == "~":
            return self.negated(last) if isinstance(last, Apply) else f"¬{self.formula(last, _TIGHT)}"
        sign, level = _CONNECTIVES[formula.operator]
        parts = [*(self.formula(other, level + 1) for other in others), self.formula(last, level + (sign == "↔"))]
        text = f" {sign} ".join(parts)
        return f"({text})" if level < context else text

    def clause(self, clause: Clause) -> str:
        """As an implication: if the literals before the last fail, a positive last one holds."""
        parts = [self.negated(atom) if is_positive else self.term(atom) for atom, is_positive in clause]
        parts[-1:] = [self.term(clause[-1].atom)] if concludes(clause) else [*parts[-1:], "False"]
        return for_all(self.all_of(variables_of(clause)), " → ".join(parts))

    def denial(self, refute: Refuter) -> str:
        """A proof of ¬A, from a way to refute A."""
        name = self.local()
        body = refute(name)
        rest = body.removesuffix(f" {name}")
        return f"fun {name} => {body}" if _mentions(rest, name) or rest == body else rest

    def affirmation(self, refute: Refuter) -> str:
        """A proof of A, from a way to refute ¬A."""
        name = self.local()
        body = refute(name)
        rest = body.removeprefix(f"{name} ")
        if _mentions(rest, name) or rest == body:
            return f"Classical.byContradiction fun {name} => {body}"
        return rest[1:-1] if rest.startswith("(") else rest


def concludes(clause: Clause) -> bool:
    return bool(clause) and clause[-1].is_positive


def _mentions(text: str, local: str) -> bool:
    return bool(re.search(f"{local}(?![₀-₉])", text))
