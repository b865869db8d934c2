"""Our formulas in core Lean.

Each comparison is read in the wider carrier of its sides: `n - 1` is in Int and `n/2` in Rat. Real variables range over
any ordered field K, with the roots that the formula needs. Lean's functions are total, so the caller passes formulas
whose truth does not depend on their values outside our domains.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from fractions import Fraction
from string import ascii_letters

from lakatos.arithmetic.polynomials import as_root
from lakatos.domains.declarations import Function
from lakatos.language import operators as ops
from lakatos.language.definedness import defined, is_opaque
from lakatos.language.definitions import Definition
from lakatos.language.sorts import BOOL, INT, NAT, RAT, REAL, Sort, widest
from lakatos.language.statements import Goal
from lakatos.language.terms import (
    QUANTIFIERS,
    App,
    Bind,
    Num,
    Term,
    Var,
    fresh,
    rebuilt,
    substitute,
    subterms,
)
from lakatos.lean.carriers import carrier, signature_of, whole_quotient
from lakatos.lean.library import CORE
from lakatos.lean.names import theorem_name, variable_name
from lakatos.provers.assistants import Unsupported

ATOM, APPLIED = 100, 90
Spelling = tuple[str, int]
"""A text, and how tightly it binds."""
_AGGREGATES = {"sum": "sum", "prod": "product"}
_SYMBOLS = {"and": "∧", "or": "∨", "->": "→", "<->": "↔", "!=": "≠", "<=": "≤", ">=": "≥"}


def at(spelling: Spelling, least: int = ATOM) -> str:
    return spelling[0] if spelling[1] >= least else f"({spelling[0]})"


def root_name(root: Term) -> str:
    degree = (as_root(root) or (root, 0))[1]
    return "cbrt" if isinstance(root, App) and root.op == "cbrt" else "sqrt" if degree == 2 else f"root{degree}"


class Words:
    """The methods take terms that `shaped` has given."""

    library = CORE
    tactics: tuple[str, ...] = ("grind",)
    """Those that may close a goal of any shape."""
    kept: tuple[str, ...] = ()
    """The functions that Lean has under a name of its own, though we define them through others."""

    def __init__(self, taken: Iterable[str] = ()):
        """`taken` has the names of the theorems that share a file with the definitions."""
        self._taken = {name.removesuffix("_eq") for name in taken}
        self._definitions: dict[Definition, str] = {}

    def definition_name(self, definition: Definition) -> str:
        """Two statements may give one name to different definitions, and a variable may have it too."""
        if definition not in self._definitions:
            stem = definition.name if definition.name[0] in ascii_letters else f"f{definition.name}"
            self._definitions[definition] = theorem_name(f"{stem}_rec", self._taken)
        return self._definitions[definition]

    def shaped(self, term: Term) -> Term:
        """The same value from the operations that Lean has: no decimals, negative powers or powers of roots."""
        match term:
            case Num(value):
                return ops.number(value)
            case App("defined", (inner,)) if not is_opaque(inner):
                return self.shaped(defined(inner))
            case App(op, args) if isinstance(term.symbol, Function) and (op not in self.kept or len(args) > 2):
                if meaning := term.symbol.unfolded(args):
                    return self.shaped(meaning)
            case App("^", (base, exponent)) if (n := exponent.constant) is not None and carrier(exponent) is not NAT:
                base = self.shaped(base)
                raised = ops.power(base, Fraction(1, n.denominator)) if n.denominator > 1 else base
                raised = ops.power(raised, abs(n.numerator))
                return ops.DIV(ops.ONE, raised) if n < 0 else raised
            case Bind(kind, (old,), App() as domain, body) if kind in QUANTIFIERS:
                # Lean reads `∀ n ∈ range 1 n` with the new n in the range.
                if any(old.name == outer.name for outer in domain.free):
                    new = fresh(old.name, old.sort, {outer.name for outer in term.free})
                    term = Bind.of(kind, (new,), domain, substitute(body, {old: new}))
        return rebuilt(term, self.shaped)

    def shaped_goal(self, goal: Goal) -> Goal:
        return Goal(goal.variables, tuple(map(self.shaped, goal.hypotheses)), self.shaped(goal.conclusion))

    def type_name(self, sort: Sort) -> str:
        if not sort.is_number:
            raise Unsupported(f"the sort {sort}")
        return "K" if sort is REAL else sort.name

    def typed(self, term: Term, sort: Sort) -> str:
        return f"({self.number(term, sort)[0]} : {self.type_name(sort)})"

    def argument(self, term: Term, sort: Sort) -> str:
        """The term as an argument of this type. For Nat and Int, one from a wider type is rounded down and cut off."""
        own = carrier(term)
        if own.within(sort):
            return at(self.number(term, sort))
        if not sort.is_whole:
            raise Unsupported("a real number in the place of a rational one")
        match term:
            case App("-", parts) if sort is NAT and all(carrier(part) is NAT for part in parts):
                return at(self.number(term, NAT))
        whole = self.typed(term, INT) if own is INT else self.floor(term)
        return whole + ".toNat" * (sort is NAT)

    def floor(self, term: Term) -> str:
        if carrier(term) is REAL:
            raise Unsupported("the whole part of a real number")
        return f"{self.typed(term, RAT)}.floor"

    def number(self, term: Term, sort: Sort) -> Spelling:
        """The term in a type at least as wide as its carrier. Casts stand on the leaves."""
        match term:
            case Num(value):
                return str(value), ATOM
            case App("+" | "-" | "*" | "/" as op, (left, right)):
                level = ops.LEVELS[op]
                return f"{at(self.number(left, sort), level)} {op} {at(self.number(right, sort), level + 1)}", level
            case App("neg", (inner,)):
                return f"-{at(self.number(inner, sort), APPLIED)}", ops.SIGN_LEVEL
            case App("^", (base, exponent)) if exponent.sort.is_whole:
                raised = self.argument(exponent, exponent.sort)
                raised = raised if exponent.sort is NAT else f"({raised} : {self.type_name(INT)})"
                return f"{at(self.number(base, sort), APPLIED)} ^ {raised}", ops.POWER_LEVEL
        own, spelled = carrier(term), self.leaf(term)
        if own is sort:
            return spelled
        self.check_cast(own)
        text = spelled[0] if spelled[1] >= APPLIED else f"({spelled[0]} : {self.type_name(own)})"
        return f"({text} : {self.type_name(sort)})", ATOM

    def check_cast(self, source: Sort) -> None:
        if not source.is_whole:
            raise Unsupported("a rational quantity beside a real one")

    def leaf(self, term: Term) -> Spelling:
        """A term whose type is its own carrier, whatever surrounds it."""
        own = carrier(term)
        match term:
            case Var(name):
                self.type_name(term.sort)
                return variable_name(name), ATOM
            case Bind():
                return self.aggregate(term)
            case App("if", (condition, chosen, otherwise)):
                branches = f"then {self.number(chosen, own)[0]} else {self.number(otherwise, own)[0]}"
                return f"(if {self.formula(condition)} {branches} : {self.type_name(own)})", ATOM
            case App("floor", (inner,)):
                if quotient := whole_quotient(inner):
                    return self.typed(ops.DIV(*quotient), own), ATOM
                return (self.typed(inner, INT), ATOM) if carrier(inner).is_whole else (self.floor(inner), APPLIED)
            case App("%", (left, right)):
                if not own.is_whole:
                    quotient_text = f"({self.floor(ops.DIV(left, right))} : {self.type_name(own)})"
                    return f"({self.argument(left, own)} - {self.argument(right, own)} * {quotient_text})", ATOM
                a, b = self.argument(left, own), self.argument(right, own)
                if right.sort is not NAT:
                    return f"Int.fmod {a} {b}", APPLIED
                return f"{self.typed(left, own) if _is_numerals(left) and own is INT else a} % {b}", ops.PRODUCT_LEVEL
            case App("def", args) if isinstance(term.symbol, Definition):
                values = (self.argument(a, v.sort) for a, v in zip(args, signature_of(term.symbol)[0]))
                return " ".join([self.definition_name(term.symbol), *values]), APPLIED
        if root := as_root(term):
            return self.root(term, self.argument(root[0], REAL))
        assert isinstance(term, App)
        return self.call(term)

    def parameters(self, *terms: Term) -> dict[str, str]:
        """The roots that K must have, each with the hypothesis that says what it is: types by name."""
        found = {}
        for term in subterms(*terms):
            if root := as_root(term):
                name, power = root_name(term), f"{root_name(term)} x ^ {root[1]} = x"
                found[name] = "K → K"
                found[f"{name}_spec"] = f"∀ x, {power}" if name == "cbrt" else f"∀ x, 0 ≤ x → 0 ≤ {name} x ∧ {power}"
        return found

    def root(self, root: Term, radicand: str) -> Spelling:
        return f"{root_name(root)} {radicand}", APPLIED

    def root_spec(self, root: Term) -> str:
        """The fact that says what the root is, before its radicand."""
        return f"{root_name(root)}_spec"

    def call(self, term: App) -> Spelling:
        if not (isinstance(term.symbol, Function) and "lean" in term.symbol.spellings):
            raise Unsupported("a power with a real exponent" if term.op == "^" else f"the function {term.symbol.name}")
        values = (self.argument(part, self.parameter_sort(term.symbol)) for part in term.parts)
        return " ".join([term.symbol.spellings["lean"], *values]), APPLIED

    def parameter_sort(self, function: Function) -> Sort:
        return INT if function.spellings["lean"].startswith("Int.") else NAT

    def limits(self, term: Bind) -> tuple[str, str]:
        """The ends of a range: the first of the variable's type, and the last an integer."""
        assert term.domain
        low, high = term.domain.parts
        if carrier(low).is_whole:
            return self.argument(low, term.variables[0].sort), self.argument(high, INT)
        first = f"(-{self.argument(ops.NEG(low), INT)})"
        return first + ".toNat" * (term.variables[0].sort is NAT), self.argument(high, INT)

    def members(self, term: Bind) -> Spelling:
        """The domain as a collection whose members have the variable's type."""
        assert isinstance(term.domain, App)
        if term.domain.op != "..":
            return self.call(term.domain)
        return " ".join([_range_name(term), *self.limits(term)]), APPLIED

    def aggregate(self, term: Bind) -> Spelling:
        index, own = term.variables[0], carrier(term)
        binder, members = f"fun {variable_name(index.name)} : {self.type_name(index.sort)} =>", at(self.members(term))
        if term.guard:
            members = f"({members}.filter {binder} decide ({self.formula(term.guard)}))"
        if term.kind in _AGGREGATES:
            values = f"{binder} {self.number(term.body, own)[0]}"
            return f"({_AGGREGATES[term.kind]} {members} {values} : {self.type_name(own)})", ATOM
        if own is REAL:
            raise Unsupported("the extreme of a range of real numbers")
        return f"({members}.map {binder} {self.typed(term.body, own)}).{term.kind}?.getD 0", APPLIED

    def proposition(self, term: Term) -> Spelling:
        assert term.sort is BOOL
        match term:
            case App("true" | "false" as op):
                return op.title(), ATOM
            case App("not", (inner,)):
                return f"¬{at(self.proposition(inner), APPLIED)}", ops.NOT_LEVEL
            case App("defined"):
                raise Unsupported("a function that may be undefined")
            case App(op, (left, right)) if op in ops.COMPARE:
                return self.comparison(left, op, right, widest(carrier(left), carrier(right))), ops.RELATION_LEVEL
            case App(op, parts) if op in _SYMBOLS:
                level = ops.LEVELS[op]
                least = [level + 1] * (len(parts) - 1) + [level + (op == "<->")]
                return f" {_SYMBOLS[op]} ".join(at(self.proposition(p), n) for p, n in zip(parts, least)), level
            case Bind(kind, _, _, body) if kind in QUANTIFIERS:
                return f"{'∀' if kind == 'forall' else '∃'} {self.binder(term)}, {self.formula(body)}", 0
        return self.predicate(term)

    def binder(self, term: Bind) -> str:
        variable = term.variables[0]
        over = f"∈ {self.members(term)[0]}" if term.domain else f": {self.type_name(variable.sort)}"
        return f"{variable_name(variable.name)} {over}"

    def predicate(self, term: Term) -> Spelling:
        return f"{self.leaf(term)[0]} = true", ops.RELATION_LEVEL

    def comparison(self, left: Term, op: str, right: Term, sort: Sort) -> str:
        # Numerals alone would be read in Nat.
        is_untyped = sort is not NAT and _is_numerals(left) and _is_numerals(right)
        first = self.typed(left, sort) if is_untyped else self.number(left, sort)[0]
        return f"{first} {_SYMBOLS.get(op, op)} {self.number(right, sort)[0]}"

    def formula(self, term: Term) -> str:
        return self.proposition(term)[0]

    def binders(self, variables: Sequence[Var]) -> list[str]:
        groups = itertools.groupby(variables, lambda variable: variable.sort)
        return [f"({' '.join(self.leaf(v)[0] for v in group)} : {self.type_name(sort)})" for sort, group in groups]

    def closed(self, goal: Goal) -> str:
        """As one formula, with an arrow for each hypothesis."""
        body = goal.conclusion
        for hypothesis in reversed(goal.hypotheses):
            body = ops.IMPLIES(hypothesis, body)
        return f"∀ {' '.join(self.binders(goal.variables))}, " * bool(goal.variables) + self.formula(body)

    def membership(self, term: Bind) -> str:
        """The lemma that says who is in a range."""
        return f"mem_{_range_name(term)}"

    def emptying(self, term: Bind) -> str:
        """The proof that a sum or a product over an empty range is 0 or 1."""
        return f"{_AGGREGATES[term.kind]}_empty ({_range_name(term)}_empty (by omega))"

    def peeling(self, term: Bind, last: Var) -> str:
        """The proof that takes the last term off a sum or a product."""
        return f"{_AGGREGATES[term.kind]}_step ({_range_name(term)}_step {self.leaf(last)[0]} (by omega))"


def _range_name(term: Bind) -> str:
    return "natRange" if term.variables[0].sort is NAT else "range"


def _is_numerals(term: Term) -> bool:
    """Whether nothing in the term's text gives it a type."""
    match term:
        case App("^", (base, exponent)):
            return exponent.sort.is_whole and _is_numerals(base)
        case App(op, parts) if op in ops.ARITHMETIC:
            return all(map(_is_numerals, parts))
    return isinstance(term, Num)
