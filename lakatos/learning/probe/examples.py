"""What the models are given: inputs as small codes, labels as classes, and the terms that the codes stand for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lakatos.domains import texts
from lakatos.domains.arrays import Integers
from lakatos.language import operators as ops
from lakatos.language.printer import level
from lakatos.language.sorts import BOOL
from lakatos.language.terms import Term
from lakatos.language.vocabulary import TEXT

Codes = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
MOST_CLASSES = 128


@dataclass(frozen=True, eq=False)
class Examples:
    items: Integers
    """The numbers, or the places of a table's rows. No model sees them."""
    columns: NDArray[np.uint16]
    """[inputs, examples]"""
    labels: Integers
    """Classes, of which 0 is the commonest in the training set, 1 the next, and so on."""

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice) -> Examples:
        return Examples(self.items[rows], self.columns[:, rows], self.labels[rows])


Predictor = Callable[[Examples], Codes]


@dataclass(frozen=True, eq=False)
class View:
    """A term whose values are numbered from 0, in their order if they have one."""

    term: Term
    size: int
    read: Callable[[Examples], Codes]
    groups: tuple[str, ...]
    """What an ablation calls the inputs that it is read from."""
    bounds: Callable[[int], tuple[Term, Term]] = lambda code: (ops.number(code), ops.number(code))
    """The least and the greatest value that a code stands for."""
    is_categorical: bool = False
    is_quantity: bool = False
    """Whether neighbouring codes are likely to mean much the same."""
    has_gaps: bool = False
    """Whether the last code stands for no value."""
    divisor: int | None = None
    """The number whose multiples have the code 0."""

    def among(self, allowed: Mask) -> Term:
        """The shortest formula that says that the code is one of those allowed."""
        if self.has_gaps and allowed[-1]:
            return ops.any_of(ops.NOT(ops.DEFINED(self.term)), self._among(allowed[:-1]))
        return self._among(allowed[: self.size - self.has_gaps])

    def _among(self, allowed: Mask) -> Term:
        if allowed.all():
            return ops.DEFINED(self.term)
        inside, outside = self._pieces(allowed), self._pieces(~allowed)
        is_one_value = len(outside) == 1 and (~allowed).sum() == 1 < allowed.sum()
        if len(outside) < len(inside) or is_one_value:
            return ops.all_of(*map(ops.negation, outside))
        return ops.any_of(*inside)

    def _pieces(self, allowed: Mask) -> list[Term]:
        edges = np.flatnonzero(np.diff(allowed, prepend=False, append=False)).reshape(-1, 2).tolist()
        pieces = []
        for first, end in edges:
            (low, top), high = self.bounds(first), self.bounds(end - 1)[1]
            is_inside = first > 0 and end < len(allowed)
            if not self.term.sort.is_number or low is high or (low is top and is_inside and end == first + 2):
                pieces += [equation(self.term, self.bounds(code)[0]) for code in range(first, end)]
            else:
                above = [ops.compare(self.term, ">=", low)] * (first > 0)
                pieces.append(ops.all_of(*above, *[ops.compare(self.term, "<=", high)] * (end < len(allowed))))
        return pieces


def equation(term: Term, value: Term) -> Term:
    if term.sort is BOOL:
        return term if value is ops.TRUE else ops.negation(term)
    return ops.RELATIONS["="](term, value)


@dataclass(frozen=True)
class Target:
    term: Term
    values: Integers
    """Each class's value: an integer, a truth value as 0 or 1, or the code of a text."""

    @staticmethod
    def of(term: Term, values: Integers, trained: int) -> tuple[Target, Integers]:
        """The target and the labels, with the classes ranked by the first `trained` values."""
        distinct, places = np.unique(values, return_inverse=True)
        order = np.argsort(-np.bincount(places[:trained], minlength=len(distinct)), kind="stable")
        return Target(term, distinct[order]), np.argsort(order)[places]

    def value(self, label: int) -> Term:
        value = int(self.values[label])
        if self.term.sort is BOOL:
            return ops.TRUE if value else ops.FALSE
        return texts.literal(texts.decoded(value)) if self.term.sort is TEXT else ops.number(value)

    def said(self, label: int) -> str:
        """That the target has this value. One that holds conditions of its own is not repeated."""
        if level(self.term) > ops.RELATION_LEVEL:
            return str(equation(self.term, self.value(label)))
        return f"the target is {self.value(label)}"


def lumped(labels: Integers, most: int = MOST_CLASSES) -> tuple[Integers, int]:
    """The labels, with all the rarest as the one class `most`, and the number of classes."""
    found = np.minimum(labels, most)
    return found, int(found.max(initial=0)) + 1


def counted(codes: Codes, size: int, labels: Integers, classes: int) -> Integers:
    """How many examples have each code and class."""
    return np.bincount(codes.astype(np.intp) * classes + labels, minlength=size * classes).reshape(size, classes)
