"""A formula that is assumed true or false, taken apart one connective at a time as in a tableau."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from lakatos.language.tptp.matching import Binding
from lakatos.language.tptp.syntax import FALSE, TRUE, Apply, Connective, Formula, Quantified, joined, negation
from lakatos.lean.first_order.spelling import Refuter, Spelling, applied, grouped
from lakatos.lean.first_order.terms import Literal, free_variables, substitution

Lift = Callable[[str], str]
"""Turns a proof of one formula into a proof of another."""


class Signed(NamedTuple):
    formula: Formula
    is_true: bool

    @property
    def stated(self) -> Formula:
        return self.formula if self.is_true else negation(self.formula)

    def opposite(self, spelling: Spelling, refute: Refuter) -> str:
        return spelling.denial(refute) if self.is_true else spelling.affirmation(refute)


class All(NamedTuple):
    """Each part follows from the whole."""

    parts: tuple[tuple[Signed, Lift], ...]


class Either(NamedTuple):
    first: Signed
    second: Signed
    eliminator: str
    """The lemma that gives the second from the whole and the opposite of the first."""


class Bound(NamedTuple):
    is_universal: bool
    variable: str
    body: Signed
    converter: str
    """The lemma that restates the whole as a quantifier over the signed body."""

    def quantified(self, proof: str) -> str:
        return applied(self.converter, proof) if self.converter else proof


def view(signed: Signed) -> Literal | All | Either | Bound:
    formula, is_true = signed
    if isinstance(formula, Apply):
        return Literal(formula, is_true)
    if isinstance(formula, Quantified):
        variable, *others = formula.variables
        body = Quantified(formula.quantifier, tuple(others), formula.body) if others else formula.body
        converter = "" if is_true else "Classical.not_forall.mp" if formula.quantifier == "!" else "not_exists.mp"
        return Bound((formula.quantifier == "!") == is_true, variable, Signed(body, is_true), converter)
    left, right = formula.operands[0], joined(formula.operator, formula.operands[1:])
    match formula.operator, is_true:
        case "~", True:
            return All(((Signed(left, False), str),))
        case "~", False:
            return All(((Signed(left, True), _lemma("Classical.not_not.mp")),))
        case "&", True:
            return _pair(Signed(left, True), Signed(right, True), str)
        case "|", False:
            return _pair(Signed(left, False), Signed(right, False), _lemma("not_or.mp"))
        case "=>", False:
            return _pair(Signed(left, True), Signed(right, False), _lemma("Classical.not_imp.mp"))
        case "&", False:
            return Either(Signed(left, False), Signed(right, False), "not_and.mp")
        case "|", True:
            return Either(Signed(left, True), Signed(right, True), "Or.resolve_left")
        case "=>", True:
            return Either(Signed(left, False), Signed(right, True), "")
        case _, True:
            forth, back = Connective("=>", (left, right)), Connective("=>", (right, left))
            return _pair(Signed(forth, True), Signed(back, True), str)
    both, neither = Connective("&", (left, right)), Connective("&", (negation(left), negation(right)))
    return All(
        (
            (Signed(both, False), _lemma("mt (And.elim iff_of_true)")),
            (Signed(neither, False), _lemma("mt (And.elim iff_of_false)")),
        )
    )


def _lemma(name: str) -> Lift:
    return lambda proof: applied(name, proof)


def _pair(first: Signed, second: Signed, lift: Lift) -> All:
    return All(((first, lambda proof: f"{grouped(lift(proof))}.1"), (second, lambda p: f"{grouped(lift(p))}.2")))


def by_cases(spelling: Spelling, cases: Either, proof: str, refute_first: Refuter, refute_second: Refuter) -> str:
    opposite = cases.first.opposite(spelling, refute_first)
    return refute_second(applied(cases.eliminator, proof, opposite) if cases.eliminator else applied(proof, opposite))


def conjuncts(signed: Signed, proof: str) -> Iterator[tuple[Signed, str]]:
    if isinstance(shape := view(signed), All):
        for part, lift in shape.parts:
            yield from conjuncts(part, lift(proof))
    else:
        yield signed, proof


def substituted(formula: Formula, binding: Binding, rename: Callable[[str], str] = str) -> Formula:
    """With terms for its free variables, and its bound ones renamed."""
    if isinstance(formula, Apply):
        return Literal(formula, True).mapped(substitution(binding)).atom
    if isinstance(formula, Connective):
        return Connective(formula.operator, tuple(substituted(part, binding, rename) for part in formula.operands))
    names = {variable: rename(variable) for variable in formula.variables}
    body = substituted(formula.body, {**binding, **names}, rename)
    return Quantified(formula.quantifier, tuple(names.values()), body)


def rectified(formula: Formula) -> Formula:
    """The same closed formula, in which no two quantifiers bind the same name."""
    used: set[str] = set()

    def rename(variable: str) -> str:
        name = next(name for n in range(len(used) + 1) if (name := f"{variable}_{n}" if n else variable) not in used)
        used.add(name)
        return name

    return substituted(formula, {}, rename)


def numbered(formula: Formula) -> Formula:
    """With its bound variables named in order, so that two wordings agree on them."""
    numbers = count(1)

    def tidy(part: Formula) -> Formula:
        if isinstance(part, Apply):
            return part
        if isinstance(part, Connective):
            return Connective(part.operator, tuple(map(tidy, part.operands)))
        free = free_variables(part.body)
        names = {name: f"χ{next(numbers)}" if name in free else "χ0" for name in part.variables}
        return Quantified(part.quantifier, tuple(names.values()), substituted(tidy(part.body), names))

    return tidy(substituted(formula, {}, lambda name: f"{name}_"))


@lru_cache(maxsize=4096)
def evident(signed: Signed) -> str | None:
    """A proof of a formula that is assumed false, if it is `True` or has two sides that are the same."""
    match signed:
        case Signed(Apply("$true"), False):
            return "True.intro"
        case Signed(Apply("=", (left, right)), False) if left == right:
            return "rfl"
        case Signed(Connective("=>" | "<=>" as operator, (one, other)), False):
            if numbered(one) == numbered(other):
                return "id" if operator == "=>" else "Iff.rfl"
            if numbered(_simplified(one)) == numbered(_simplified(other)):
                return "by simp"
    return None


def _simplified(formula: Formula) -> Formula:
    """Without unused quantifiers, repeated operands and plain truths, which E removes before it compares two sides."""
    if isinstance(formula, Quantified):
        free = free_variables(body := _simplified(formula.body))
        used = tuple(variable for variable in formula.variables if variable in free)
        return Quantified(formula.quantifier, used, body) if used else body
    if isinstance(formula, Apply):
        return TRUE if evident(Signed(formula, False)) else formula
    operator, operands = formula.operator, tuple(map(_simplified, formula.operands))
    if operator in ("&", "|"):
        neutral, decisive = (TRUE, FALSE) if operator == "&" else (FALSE, TRUE)
        kept = tuple(dict.fromkeys(operand for operand in operands if operand != neutral))
        return decisive if decisive in kept else joined(operator, kept)
    if operator == "~":
        return FALSE if operands[0] == TRUE else TRUE if operands[0] == FALSE else negation(operands[0])
    if operands[0] == TRUE or (operator == "<=>" and operands[1] == TRUE):
        return operands[operands[0] == TRUE]
    return TRUE if operands[1] in (operands[0], TRUE) else Connective(operator, operands)
