"""The ways to show a model an integer or a column, and the further terms that a rule may read off those inputs."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np

from lakatos.arithmetic.primes import factorisation, primes_up_to
from lakatos.domains import texts
from lakatos.domains.arrays import Floats, Integers
from lakatos.domains.registry import builtin, builtin_world
from lakatos.errors import LakatosError
from lakatos.language import operators as ops
from lakatos.language.parser import parse_term
from lakatos.language.sorts import BOOL, INT
from lakatos.language.terms import Num, Term, Var, substitute
from lakatos.language.vocabulary import TEXT, suggestion
from lakatos.learning.probe.examples import Codes, Examples, View

ENCODINGS = ("digits", "residues", "legendre", "values")
MOST_INPUTS, LARGEST_PRIME, LARGEST_BASE, MOST_TEXTS = 1000, 10_000, 10_000, 255
_MOST_VALUES = 2048
_LARGEST_POWER, _LARGEST_REFINED = 1000, 7
_MOST_EXCEPTIONS = 8
_X = Var.of("x", INT)

Numbers = Callable[[Integers], Integers]
"""Gives an integer for each item."""


def encodings_named(text: str | Sequence[str]) -> list[str]:
    names = re.findall(r"[^\s,;+]+", (text if isinstance(text, str) else ",".join(text)).lower())
    for name in names or [""]:
        if name not in (*ENCODINGS, "all"):
            raise LakatosError(f"'{name}' is not an encoding ({', '.join(ENCODINGS)}){suggestion(name, ENCODINGS)}")
    return [name for name in ENCODINGS if name in names or ("all" in names and name != "values")]


def primes_named(text: str | int | Sequence[int]) -> list[int]:
    """From `first 100`, or from a list of primes and ranges such as `2, 11..97`."""
    written = str(text) if isinstance(text, str | int) else ",".join(map(str, text))
    known, found = [p for p in primes_up_to(LARGEST_PRIME).tolist() if p <= LARGEST_PRIME], set[int]()
    for item in re.findall(r"[^\s,;]+", re.sub(r"\s*(\.\.|-)\s*|(?<=first)[\s:]+", r"\1", written.lower())):
        if not (match := re.fullmatch(r"(first)?([0-9]{1,20})(?:(?:\.\.|-)([0-9]{1,20}))?", item)):
            raise LakatosError(f"cannot read '{item}' as primes; write 2,3,5 or 3..547 or 'first 100'")
        low, high = int(match[2]), int(match[3] or match[2])
        if high > (len(known) if match[1] else LARGEST_PRIME):
            raise LakatosError(f"'{item}' passes the limit: the primes must be below {LARGEST_PRIME:,}")
        if not (chosen := known[:high] if match[1] else [p for p in known if low <= p <= high]):
            advice = "" if match[1] or match[3] else f" is not a prime; for several, write 'first {low}' or 2..{low}"
            raise LakatosError(f"'{item}'{advice or ' holds no prime'}")
        found.update(chosen)
    return sorted(found)


def _term(text: str, of: Term) -> Term:
    return substitute(parse_term(text, builtin_world(), [_X]), {_X: of})


def _remainders(numbers: Integers, modulus: int) -> Integers:
    return numbers - numbers // modulus * modulus  # Division by one number is vectorised, and `%` is not.


def _powers(prime: int) -> list[int]:
    return [prime**k for k in range(1, 10) if k == 1 or prime**k <= _LARGEST_POWER]


@dataclass
class Inputs:
    given: list[View] = field(default_factory=list)
    """What every model sees, in the order of `Examples.columns`."""
    _finer: list[View] = field(default_factory=list)
    _encoders: list[Callable[[Integers], Codes]] = field(default_factory=list)
    _from_digits: list[View] = field(default_factory=list)
    _divisibility: dict[Term, dict[int, View]] = field(default_factory=dict)

    def _add(self, term: Term, size: int, group: str, encode: Callable[[Integers], Codes], **details: Any) -> View:
        if (place := len(self.given)) == MOST_INPUTS:
            raise LakatosError(f"the limit is {MOST_INPUTS:,} inputs; choose fewer with --primes or --using")
        self.given.append(View(term, size, lambda examples: examples.columns[place], (group,), **details))
        self._encoders.append(encode)
        return self.given[-1]

    def add_digits(self, term: Term, numbers: Numbers, largest: int, base: int) -> None:
        units = [base**k for k in range(64) if k == 0 or base**k <= largest]

        def digit(unit: int, items: Integers) -> Codes:
            return _remainders(numbers(items) // unit, base)

        digits = []
        for k, unit in enumerate(units):
            shifted, is_top = f"floor(x/{base}{f'^{k}' * (k > 1)})" if k else "x", unit == units[-1]
            shown = _term(shifted if is_top else f"{shifted} % {base}", term)
            size = largest // unit + 1 if is_top else base
            digits.append(self._add(shown, size, f"the digit {shown}", partial(digit, unit), is_categorical=not is_top))

        def remainder(needed: Sequence[View], modulus: int, examples: Examples) -> Codes:
            total = sum(view.read(examples).astype(np.int64) * unit for view, unit in zip(needed, units))
            return _remainders(np.asarray(total), modulus).astype(np.uint16)

        for modulus in sorted(power for prime, _ in factorisation(base) for power in _powers(prime)):
            needed = [view for view, unit in zip(digits, units) if unit % modulus]
            read, groups = partial(remainder, needed, modulus), tuple(view.groups[0] for view in needed)
            self._from_digits.append(View(_term(f"x % {modulus}", term), modulus, read, groups, divisor=modulus))

    def add_prime(self, term: Term, numbers: Numbers, prime: int, encodings: Collection[str]) -> None:
        group, views = f"the prime {prime}" + f" of {term}" * (not isinstance(term, Var)), []

        def residues(items: Integers, modulus: int = prime) -> Integers:
            return _remainders(numbers(items), modulus)

        if "residues" in encodings or prime <= 3:  # Modulo 2 and 3 the symbol is the residue.
            shown = _term(f"x % {prime}", term)
            views.append(self._add(shown, prime, group, residues, is_categorical=prime < 32, divisor=prime))
        if "legendre" in encodings and prime > 3:
            symbols = np.full(prime, 2)
            symbols[np.arange(prime) ** 2 % prime], symbols[0] = 1, 0
            levels = [(ops.number(value),) * 2 for value in (0, 1, prime - 1)]
            euler = _term(f"x^{prime // 2} % {prime}", term)
            details = {"bounds": levels.__getitem__, "is_categorical": True, "divisor": prime}
            views.append(self._add(euler, 3, group, lambda items: symbols[residues(items)], **details))
        self._divisibility.setdefault(term, {})[prime] = views[0]
        for power in _powers(prime)[1:] if prime <= _LARGEST_REFINED else ():
            read = partial(lambda modulus, examples: residues(examples.items, modulus), power)
            self._finer.append(View(_term(f"x % {power}", term), power, read, (group,)))

    def add_values(self, term: Term, values: Floats) -> None:
        """A column as it is, with NaN at its gaps. Numbers with many values go into ranges with equal shares."""
        present = np.sort(values[values == values])
        lows = np.unique(present)
        if len(lows) > _MOST_VALUES:
            lows = np.unique(present[np.arange(_MOST_VALUES) * len(present) // _MOST_VALUES])
        highs = present[np.append(np.searchsorted(present, lows[1:]), len(present)) - 1]
        codes = np.where(values == values, np.searchsorted(lows, values, side="right") - 1, len(lows))

        def written(value: float) -> Term:
            if term.sort is BOOL:
                return ops.TRUE if value else ops.FALSE
            if term.sort is TEXT:
                return texts.literal(texts.decoded(value))
            size = Num.of(Fraction(repr(abs(float(value)))))
            return ops.NEG(size) if value < 0 else size

        self._add(
            term,
            len(lows) + (has_gaps := len(present) < len(values)),
            str(term),
            codes.__getitem__,
            bounds=lambda code: (written(lows[code]), written(highs[code])),
            has_gaps=has_gaps,
            is_categorical=not term.sort.is_number,
            is_quantity=term.sort.is_number,
        )

    def examples(self, items: Integers, labels: Integers) -> Examples:
        columns = np.empty((len(self.given), len(items)), dtype=np.uint16)
        for start in range(0, len(items), 2**14):
            for row, encode in zip(columns, self._encoders):
                row[start : start + 2**14] = encode(items[start : start + 2**14])
        return Examples(items, columns, labels)

    @cached_property
    def groups(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for place, view in enumerate(self.given):
            found.setdefault(view.groups[0], []).append(place)
        return found

    def _plain(self, *more: View) -> list[View]:
        distinct = {view.term: view for view in reversed([*self.given, *self._from_digits, *more])}
        return list(reversed(distinct.values()))

    def views_for_exact_rules(self) -> list[View]:
        """With the remainders by powers of the smallest primes, which no model may see."""
        return self._plain(*self._finer)

    def views(self, without: str | None = None) -> list[View]:
        """The inputs, and what follows from them alone: small remainders from digits, and counts of prime factors."""
        found = [view for view in self._plain() if without not in view.groups]
        for term, by_prime in self._divisibility.items():
            if len(kept := {prime: view for prime, view in by_prime.items() if without not in view.groups}) > 2:
                found += _counts(term, kept)
        return found


def _counts(term: Term, by_prime: dict[int, View]) -> list[View]:
    """How many of the primes divide the number, and whether that is odd."""
    low, high = min(by_prime), max(by_prime)
    missing = [p for p in primes_up_to(high).tolist() if low < p < high and p not in by_prime]
    if len(missing) <= _MOST_EXCEPTIONS < len(by_prime):
        others = "".join(f" and p != {p}" for p in missing)
        count = _term(f"sum(1 for p in {low}..{high} if x % p = 0 and isprime(p){others})", term)
    else:
        count = builtin("primenu")(builtin("gcd")(term, ops.number(math.prod(by_prime))))
    size, groups = min(len(by_prime), 15) + 1, tuple(view.groups[0] for view in by_prime.values())

    def read(examples: Examples) -> Codes:
        total = np.zeros(len(examples), dtype=np.uint16)
        for view in by_prime.values():
            total += view.read(examples) == 0
        return np.minimum(total, size - 1)

    parity = View(ops.MOD(count, ops.number(2)), 2, lambda examples: read(examples) & 1, groups)
    return [View(count, size, read, groups), parity]
