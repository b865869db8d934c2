"""An inequality to refute, with what is known beside it, and the rewritings that simplify both."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from lakatos.arithmetic.polynomials import Polynomial, Ring, as_root, atoms_of, to_fraction
from lakatos.kernel.canonical import canonical
from lakatos.kernel.rules.algebra import replaced
from lakatos.language import operators as ops
from lakatos.language.terms import App, Term, Var, subterms
from lakatos.provers.draft import Draft


@dataclass(frozen=True)
class Target:
    """The context has `term` below zero (or, if `is_strict`, not above it); the aim is to show otherwise."""

    term: Term
    is_strict: bool = False
    nonnegative: tuple[Term, ...] = ()
    zero: tuple[Term, ...] = ()

    def about(self, term: Term, is_strict: bool | None = None) -> Target:
        return replace(self, term=canonical(term), is_strict=self.is_strict if is_strict is None else is_strict)

    @property
    def aim(self) -> Term:
        return ops.compare(self.term, ">" if self.is_strict else ">=", ops.ZERO)

    def without(self, zero: Term) -> Target:
        return replace(self, zero=tuple(other for other in self.zero if other is not zero))

    def relevant(self) -> Target:
        """Without the constraints that share no atom with it, even through other constraints."""
        atoms = set(atoms_of([self.term]))
        for _ in range(3):
            atoms.update(
                *(found for other in (*self.nonnegative, *self.zero) if atoms & (found := set(atoms_of([other]))))
            )

        def kept(terms: Sequence[Term]) -> tuple[Term, ...]:
            return tuple(term for term in terms if not atoms.isdisjoint(atoms_of([term])))

        return replace(self, nonnegative=kept(self.nonnegative), zero=kept(self.zero))


class Prover(Protocol):
    def __call__(self, draft: Draft, target: Target) -> None: ...


def difference(left: Term, right: Term) -> Term:
    return left if right is ops.ZERO else ops.NEG(right) if left is ops.ZERO else ops.SUB(left, right)


def target_of(draft: Draft, literal: App) -> Target:
    """For a comparison that the context holds. The other comparisons are the constraints."""
    nonnegative, zero = [], []
    for other in draft.context.literals:
        if (
            isinstance(other, App)
            and other is not literal
            and other.op in ops.COMPARE
            and other.op != "!="
            and other.free
        ):
            term = difference(*other.parts[:: -1 if other.op[0] == "<" else 1])
            if other.op == "=":
                zero.append(term)
            elif other not in draft.refuted and draft.context.ranges.is_regular(term):
                is_whole_step = len(other.op) == 1 and term.sort.is_whole
                nonnegative.append(ops.SUB(term, ops.ONE) if is_whole_step else term)
    term = difference(*literal.parts[:: -1 if literal.op[0] == ">" else 1])
    return Target(term, literal.op in ("<=", ">="), tuple(dict.fromkeys(nonnegative)), tuple(dict.fromkeys(zero)))


def factored(ring: Ring, top: Polynomial, bottom: Polynomial | None = None) -> Term:
    """As a product, in which signs are easier to see."""
    if top.is_zero():
        return ops.ZERO
    (content, above), (divisor, below) = top.factor(), (bottom or ring.one).factor()

    def product(factors: Iterable[tuple[Polynomial, int]]) -> Term:
        return ops.product(ops.power(ring.term(factor), int(count)) for factor, count in factors)

    numerator = ops.scaled(to_fraction(content / divisor), product(above))
    return ops.DIV(numerator, product(below)) if below else numerator


def _solved(draft: Draft, zero: Term, with_variables: bool) -> tuple[Term, Term] | None:
    """An atom that the equation gives outright, and its value. The first atom of an equation is what it defines."""
    ring = Ring([zero])
    if not draft.context.ranges.is_regular(zero):
        return None
    top, bottom = ring.fraction(zero)
    options: list[tuple[bool, bool, int, Term, Term, list[Polynomial]]] = []
    for atom in ring.used(top):
        layers = ring.in_powers_of(top, atom)
        is_nested = any(atom in subterms(*other.parts) for other in ring.atoms)
        is_wanted = not as_root(atom) and (not isinstance(atom, Var) or with_variables or len(ring.atoms) == 1)
        if (
            len(layers) == 2
            and is_wanted
            and not is_nested
            and 0 not in draft.signs(lead := factored(ring, layers[1], bottom))
        ):
            options.append((lead.constant is None, isinstance(atom, Var), len(options), atom, lead, layers))
    if not options:
        return None
    *_, atom, lead, layers = min(options)
    value = ring.term(-layers[0] / layers[1]) if layers[1].is_constant() else factored(ring, -layers[0], layers[1])
    if draft.context.ranges.gap(atom, canonical(value)).signs != {0}:
        draft.identity(ops.SUB(atom, value), ops.DIV(zero, lead))
    return atom, canonical(value)


def _fixes_a_variable(zero: Term) -> bool:
    return [type(atom) for atom in atoms_of([zero])] == [Var]


def eliminated(draft: Draft, target: Target, with_variables: bool = False) -> Target:
    """Uses each equation that defines an atom to remove that atom from everything else."""
    # A variable's value comes first, for it changes the other atoms.
    for place in sorted(range(len(target.zero)), key=lambda i: not _fixes_a_variable(target.zero[i])):
        if draft.is_closed or not (solution := _solved(draft, target.zero[place], with_variables)):
            continue
        atom, value = solution

        def rewritten(term: Term, is_target: bool = False, atom: Term = atom, value: Term = value) -> Term:
            new = canonical(replaced(term, atom, value))
            if new is not term and (new.constant is None or is_target) and draft.context.ranges.is_regular(new):
                draft.identity(new, term, where=[(atom, value)])
                return new
            return term if new.constant is None else new

        zero = tuple(ops.ZERO if i == place else rewritten(term) for i, term in enumerate(target.zero))
        target = replace(
            target, term=rewritten(target.term, True), nonnegative=tuple(map(rewritten, target.nonnegative)), zero=zero
        )
    return replace(
        target,
        zero=tuple(t for t in target.zero if t.constant is None),
        nonnegative=tuple(t for t in target.nonnegative if t.constant is None),
    )
