"""Terms as quotients of polynomials. Whatever is not +, -, *, / or a whole power is an atom, an unknown of the ring."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from lakatos.arithmetic.limits import Undecided, check_time
from lakatos.language import operators as ops
from lakatos.language.sorts import BOOL
from lakatos.language.terms import App, Rational, Term, per_term

Polynomial = Any
"""flint's fmpq_mpoly."""
Monomial = tuple[int, ...]
MAX_DEGREE = 200
MAX_TERMS = 300_000


def to_fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def to_fmpq(value: Rational) -> Any:
    return fmpq(value.numerator, value.denominator)


def coefficients(polynomial: Polynomial) -> dict[Monomial, Fraction]:
    return {tuple(map(int, monomial)): to_fraction(c) for monomial, c in polynomial.terms()}


def is_arithmetic(term: Term) -> bool:
    match term:
        case App("^", (_, exponent)):
            return isinstance(exponent.constant, int) and abs(exponent.constant) <= MAX_DEGREE
    return isinstance(term, App) and term.op in ops.ARITHMETIC


def atoms_of(terms: Iterable[Term]) -> list[Term]:
    """The atoms of number terms, and of the comparisons in formulas, in order of appearance."""
    seen: set[Term] = set()

    def walk(term: Term) -> Iterator[Term]:
        if term not in seen and term.constant is None:
            seen.add(term)
            if is_arithmetic(term) or (
                isinstance(term, App) and (term.op in ops.RELATIONS or term.op in ops.CONNECTIVES)
            ):
                for part in term.parts:
                    yield from walk(part)
            elif term.sort is not BOOL:
                yield term

    return [found for term in terms for found in walk(term)]


@per_term
def divisors_in(term: Term) -> tuple[Term, ...]:
    """What must not be zero for the term to equal its quotient of polynomials."""
    if term.constant is not None or not (isinstance(term, App) and is_arithmetic(term)):
        return ()
    is_inverse = term.op == "^" and (term.parts[1].constant or 0) < 0
    own = term.parts[1:] if term.op == "/" else term.parts[:1] if is_inverse else ()
    inner = (divisor for part in term.parts for divisor in divisors_in(part))
    return tuple(dict.fromkeys((*inner, *(divisor for divisor in own if not divisor.constant))))


def as_root(atom: Term) -> tuple[Term, int] | None:
    """The radicand and the degree, if the atom is a root."""
    match atom:
        case App("^", (base, exponent)) if isinstance(exponent.constant, Fraction) and exponent.constant.numerator == 1:
            return base, exponent.constant.denominator
        case App("cbrt", (base,)):
            return base, 3
    return None


class Ring:
    def __init__(self, terms: Iterable[Term], under_roots: bool = False):
        """With `under_roots`, the atoms of radicands are atoms too."""
        self.atoms = atoms_of(terms)
        for atom in self.atoms if under_roots else ():
            if root := as_root(atom):
                self.atoms += [inner for inner in atoms_of(root[:1]) if inner not in self.atoms]
        self.context = fmpq_mpoly_ctx.get(("x", max(len(self.atoms), 1)), "deglex")
        self.one = self.context.constant(1)
        self.unknowns = dict(zip(self.atoms, self.context.gens()))
        self._fractions = {atom: (unknown, self.one) for atom, unknown in self.unknowns.items()}

    def constant(self, value: Rational) -> Polynomial:
        return self.context.constant(to_fmpq(value))

    def fraction(self, term: Term) -> tuple[Polynomial, Polynomial]:
        """A numerator and a denominator. Wherever the term is defined, the denominator is not zero."""
        if term not in self._fractions:
            check_time()
            top, bottom = self._convert(term)
            if bottom.is_zero():
                raise Undecided("a divisor is identically zero")
            if not bottom.is_constant():
                common = top.gcd(bottom)
                top, bottom = top / common, bottom / common
            lead = bottom.leading_coefficient()
            self._fractions[term] = top / lead, bottom / lead
        return self._fractions[term]

    def polynomial(self, term: Term) -> Polynomial | None:
        top, bottom = self.fraction(term)
        return top if bottom.is_one() else None

    def _convert(self, term: Term) -> tuple[Polynomial, Polynomial]:
        if term.constant is not None:
            return self.constant(term.constant), self.one
        assert isinstance(term, App) and is_arithmetic(term), term
        a, b = self.fraction(term.parts[0])
        if term.op == "neg":
            return -a, b
        if term.op == "^":
            exponent = term.parts[1].constant
            assert isinstance(exponent, int)
            top, bottom = _power(a, abs(exponent)), _power(b, abs(exponent))
            return (top, bottom) if exponent >= 0 else (bottom, top)
        c, d = self.fraction(term.parts[1])
        if term.op in "*/":
            return (times(a, c), times(b, d)) if term.op == "*" else (times(a, d), times(b, c))
        return times(a, d) + times(c, b) * (1 if term.op == "+" else -1), times(b, d)

    def term(self, polynomial: Polynomial) -> Term:
        weighted = [(c, self.monomial(exponents)) for exponents, c in coefficients(polynomial).items()]
        if weighted and weighted[0][0] < 0:
            weighted.sort(key=lambda item: item[0] < 0)
        # In groups, so that a long polynomial stays within the limit on depth.
        groups = [ops.combination(weighted[start : start + 200]) for start in range(0, len(weighted), 200)]
        return ops.combination((1, group) for group in groups)

    def monomial(self, exponents: Monomial) -> Term:
        return ops.product(ops.power(atom, e) for atom, e in zip(self.atoms, exponents) if e)

    def quotient(self, top: Polynomial, bottom: Polynomial) -> Term:
        if bottom.is_constant():
            return self.term(top / bottom)
        return ops.DIV(self.term(top), self.term(bottom))

    def in_powers_of(self, polynomial: Polynomial, atom: Term) -> list[Polynomial]:
        """The coefficients of atom^0, atom^1 and so on."""
        index = self.atoms.index(atom)
        layers: list[dict[Monomial, Any]] = [{} for _ in range(max(polynomial.degrees()[index], 0) + 1)]
        for exponents, c in polynomial.terms():
            layers[exponents[index]][(*exponents[:index], 0, *exponents[index + 1 :])] = c
        return [self.context.from_dict(layer) for layer in layers]

    def reduced(self, polynomial: Polynomial, roots: Iterable[Term]) -> tuple[Polynomial, Polynomial]:
        """A numerator and a denominator in which no root has a power as high as its degree."""
        bottom = self.one
        for atom in sorted(roots, key=lambda root: -root.depth):
            radicand, degree = as_root(atom) or (atom, 1)
            layers, (p, q) = self.in_powers_of(polynomial, atom), self.fraction(radicand)
            if (most := (len(layers) - 1) // degree) > 0:
                powers = [times(_power(p, j), _power(q, most - j)) for j in range(most + 1)]
                raised = (
                    times(layer, powers[j // degree]) * self.unknowns[atom] ** (j % degree)
                    for j, layer in enumerate(layers)
                )
                polynomial, bottom = sum(raised, self.constant(0)), bottom * powers[0]
        return polynomial, bottom

    def used(self, polynomial: Polynomial) -> list[Term]:
        return [atom for atom, degree in zip(self.atoms, polynomial.degrees()) if degree > 0]


def _check_terms(by_count: int, unknowns: int, degree: int) -> None:
    if by_count > MAX_TERMS and math.comb(unknowns + max(degree, 0), unknowns) > MAX_TERMS:
        raise Undecided(f"a polynomial passes the limit of {MAX_TERMS:,} terms")


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    _check_terms(len(a) * len(b), a.context().nvars(), int(a.total_degree() + b.total_degree()))
    return a * b


def _power(a: Polynomial, n: int) -> Polynomial:
    if a.total_degree() * n > 50 * MAX_DEGREE:
        raise Undecided("a polynomial's degree is too high")
    _check_terms(math.comb(len(a) + n, n), a.context().nvars(), int(a.total_degree() * n))
    return a**n
