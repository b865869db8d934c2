"""Candidate laws of a theory, smallest first, as QuickSpec finds them: by what terms come to in its finite models."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, product

import numpy as np
from numpy.typing import NDArray

from lakatos.generators.theories.laws import VARIABLES, Law, rank, size_of, variables_of
from lakatos.kernel.first_order import FiniteModel
from lakatos.language.tptp.syntax import Apply, Symbol, Term, subterms

MOST_TERMS_OF_A_SIZE = 20_000
_ATOM_SIZE = 6
_MOST_OPERATIONS = 2
_MOST_ATOMS = 400
_MOST_PAIRED = 80
Values = NDArray[np.intp]


class Tester:
    """Evaluates a term at every assignment of the variables in every model, all in one array."""

    def __init__(self, symbols: Mapping[str, Symbol], models: Sequence[FiniteModel]) -> None:
        self.symbols = symbols
        points = [
            (number, model.size, *point)
            for number, model in enumerate(models)
            for point in product(range(model.size), repeat=len(VARIABLES))
        ]
        which, self._sizes, *columns = np.array(points, dtype=np.intp).reshape(-1, 2 + len(VARIABLES)).T
        self._values: dict[Term, Values] = dict(zip(VARIABLES, columns))
        self._tables: dict[str, tuple[Values, Values]] = {}
        for symbol in symbols:
            tables = [model.tables[symbol] for model in models]
            starts = np.cumsum([0, *map(len, tables)])[which]
            self._tables[symbol] = starts, np.array([value for table in tables for value in table], dtype=np.intp)
        self.everywhere = (1 << len(points)) - 1

    def values(self, term: Term) -> Values:
        if isinstance(term, str):
            return self._values[term]
        arguments = [self._kept(argument) for argument in term.arguments]
        if term.symbol == "=":
            return np.asarray(arguments[0] == arguments[1], dtype=np.intp)
        starts, table = self._tables[term.symbol]
        cells = np.zeros_like(starts)
        for argument in arguments:
            cells = cells * self._sizes + argument
        return np.asarray(table[starts + cells])

    def _kept(self, term: Term) -> Values:
        if term not in self._values:
            self._values[term] = self.values(term)
        return self._values[term]

    def fingerprint(self, term: Term) -> int:
        return hash(self.values(term).tobytes())

    def truth(self, atom: Apply) -> int:
        """A bit for each point."""
        return int.from_bytes(np.packbits(self.values(atom), bitorder="little").tobytes(), "little")


def terms_of_size(size: int, symbols: Mapping[str, Symbol], smaller: Sequence[Term], predicates: bool) -> list[Term]:
    """Every application of that size whose arguments are among `smaller`."""
    by_size: dict[int, list[Term]] = {}
    for term in smaller:
        by_size.setdefault(size_of(term), []).append(term)

    def arguments(count: int, total: int) -> Iterator[tuple[Term, ...]]:
        if count == 0 and total == 0:
            yield ()
        for first in range(1, total - count + 2) if count else ():
            for rest in arguments(count - 1, total - first) if first in by_size else ():
                yield from ((term, *rest) for term in by_size[first])

    found = (
        Apply(symbol, parts)
        for symbol, use in symbols.items()
        if use.is_predicate == predicates
        for parts in arguments(use.arity, size - 1)
    )
    variables = VARIABLES if size == 1 and not predicates else ()
    return sorted([*variables, *islice(found, MOST_TERMS_OF_A_SIZE)], key=rank)


def implications(tester: Tester, terms: Sequence[Term]) -> list[Law]:
    """Atoms that always or never hold, and implications with one or two hypotheses, that no model denies."""
    symbols = {**tester.symbols, "=": Symbol(2, True)}
    atoms: dict[int, Apply] = {}
    laws: list[Law] = []
    for size in range(1, _ATOM_SIZE + 2):
        for atom in terms_of_size(size, symbols, terms, predicates=True) if len(atoms) < _MOST_ATOMS else ():
            assert isinstance(atom, Apply)
            is_backwards = atom.symbol == "=" and rank(atom.arguments[0]) <= rank(atom.arguments[1])
            if is_backwards or _operations(atom) > _MOST_OPERATIONS:
                continue
            truth = tester.truth(atom)
            if truth in (0, tester.everywhere):
                laws.append(Law((), atom) if truth else Law((atom,), None))
            elif truth in atoms:
                laws += [Law((atom,), atoms[truth]), Law((atoms[truth],), atom)]
            elif len(atoms) < _MOST_ATOMS:
                atoms[truth] = atom
    for truth, atom in atoms.items():
        laws += [Law((atom,), atoms[other]) for other in atoms if other != truth and not truth & ~other]
    smallest = list(atoms)[:_MOST_PAIRED]
    for first, second in combinations(smallest, 2):
        both, hypotheses = first & second, (atoms[first], atoms[second])
        if not both:
            laws.append(Law(hypotheses, None))
        elif both not in (first, second):
            needing_both = (other for other in smallest if not both & ~other and first & ~other and second & ~other)
            laws += [Law(hypotheses, atoms[other]) for other in needing_both]
    plain = {law.normalised() for law in laws if _is_plain(law)}
    return sorted(plain, key=lambda law: (len(law.hypotheses), law.size, -len(variables_of(*law.atoms)), law.text))


def _is_plain(law: Law) -> bool:
    """True implications are legion, and those with many operations are seldom worth reading."""
    if sum(map(_operations, law.atoms)) > _MOST_OPERATIONS:
        return False
    return not (law.conclusion and any(map(_only_names_a_term, law.hypotheses)))


def _operations(atom: Apply) -> int:
    return sum(not isinstance(part, str) and bool(part.arguments) for term in atom.arguments for part in subterms(term))


def _only_names_a_term(atom: Apply) -> bool:
    """A hypothesis `X = t` says nothing that putting t for X would not."""
    sides = atom.arguments if atom.symbol == "=" else ()
    return any(isinstance(side, str) and side not in variables_of(other) for side, other in zip(sides, sides[::-1]))
