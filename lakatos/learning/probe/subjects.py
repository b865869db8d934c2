"""What `probe` is asked for, and the labelled examples that this comes to."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from lakatos.domains.arrays import EXACT_FLOATS, Floats, Integers
from lakatos.domains.registry import World
from lakatos.domains.tables.domain import ROW
from lakatos.errors import InputError, LakatosError
from lakatos.language import operators as ops
from lakatos.language.parser import parse_term
from lakatos.language.sorts import BOOL
from lakatos.language.terms import App, Term, Var, subterms
from lakatos.language.vocabulary import TEXT, suggestion
from lakatos.learning.probe import encodings, labelling
from lakatos.learning.probe.encodings import Inputs, Numbers
from lakatos.learning.probe.labelling import N
from lakatos.processes.workers import Pool

R = Var.of("r", ROW)
LEAST_EXAMPLES, MOST_EXAMPLES = 20, 10**7
_FEW_COMBINATIONS = 100
_EXAMPLES_A_SECOND, _USUAL_EXAMPLES, _USUAL_CELLS, _MOST_CELLS = 20_000, (20_000, 2_000_000), 2 * 10**8, 10**9


@dataclass(frozen=True)
class Request:
    target: str
    where: str | None = None
    encoding: str | Sequence[str] | None = None
    budget: float = 60
    primes: str | Sequence[int] = "first 100"
    without: str | int | Sequence[int] = ()
    base: int = 1000
    max: int | float | str | None = None
    examples: int | None = None
    models: str | Sequence[str] | None = None
    shuffle: bool = False
    table: Any = None
    using: Sequence[str] = ()
    decimal: str | None = None
    plugins: str | Path | Sequence[str | Path] = ()


@dataclass(frozen=True)
class Subject:
    variable: Var
    target: Term
    where: Term
    inputs: Inputs
    items: Integers
    """In random order, and no two the same."""
    values: Integers
    population: str
    described_inputs: str
    notes: list[str] = field(default_factory=list)


def _parsed(text: str, world: World, variable: Var, place: str) -> Term:
    """A term in the variable. For a table, a column's bare name will do."""
    if variable is R:
        if function := world.function(text.strip().strip("`"), ROW.name):
            return function(R)
        if "(" not in text:
            columns = [function.name for function in world.invariants(ROW.name)]
            hint = (
                "; in a formula, write a column x as x(r)" if set(text) & set("<=>%+*") else suggestion(text, columns)
            )
            raise InputError(f"there is no column named '{text}'{hint}", place)
    try:
        return parse_term(text, world, [variable])
    except InputError as error:
        message = re.sub("; bind it.*", f"; the variable is {variable}", error.message)
        raise InputError(message, place, error.line, error.column) from None


def _question(request: Request, world: World, variable: Var) -> tuple[Term, Term]:
    target = _parsed(request.target, world, variable, "<target>")
    if not (target.free and (target.sort.is_number or target.sort in (BOOL, TEXT))):
        raise LakatosError(f"the target must be an integer or a formula that depends on {variable}")
    where = _parsed(request.where, world, variable, "--where") if request.where else ops.TRUE
    if where.sort is not BOOL:
        raise LakatosError(f"--where needs a formula, such as {where} != 0")
    return target, where


def _largest(written: int | float | str | None, world: World) -> int | None:
    """From a number, or from `10^9`, `1e9` or `1,000,000`."""
    if written is None:
        return None
    text = re.sub(r"(?<=[0-9])[eE]\+?", "*10^", re.sub(r"[,_ ](?=[0-9]{3}\b|[0-9]{3}_)", "", str(written)))
    if type(value := _parsed(text, world, N, "--max").constant) is not int or value < 1:
        raise LakatosError(f"--max must be a positive integer up to 10^18, such as 10^9, and not {written}")
    return value


def _encode(inputs: Inputs, term: Term, numbers: Numbers, largest: int, names: list[str], request: Request) -> str:
    """Adds the inputs that stand for one integer, and says what they are."""
    said = []
    if "digits" in names:
        if not 2 <= request.base <= encodings.LARGEST_BASE:
            raise LakatosError(f"the base must be from 2 to {encodings.LARGEST_BASE:,}")
        inputs.add_digits(term, numbers, largest, request.base)
        said.append(f"digits in base {request.base}")
    if modular := [name for name in names if name in ("residues", "legendre")]:
        withheld = encodings.primes_named(request.without)
        if not (primes := [p for p in encodings.primes_named(request.primes) if p not in withheld]):
            raise LakatosError("no prime is left for the inputs")
        for prime in primes:
            inputs.add_prime(term, numbers, prime, modular)
        kinds = " and ".join(modular).replace("legendre", "Legendre symbols")
        holes = ", ".join(str(p) for p in withheld if primes[0] < p < primes[-1])
        which = f"{len(primes)} primes from {primes[0]} to {primes[-1]}" if primes[1:] else primes[0]
        said.append(f"{kinds} modulo {which}" + f" without {holes}" * bool(holes))
    return " and ".join(said)


def _wanted(request: Request, inputs: Inputs) -> int:
    """The size of the sample depends on the request alone."""
    if request.examples is None:
        return min(
            int(np.clip(_EXAMPLES_A_SECOND * request.budget, *_USUAL_EXAMPLES)), _USUAL_CELLS // len(inputs.given)
        )
    if not LEAST_EXAMPLES <= request.examples <= (most := min(MOST_EXAMPLES, _MOST_CELLS // len(inputs.given))):
        raise LakatosError(f"with these inputs, the number of examples must be from {LEAST_EXAMPLES} to {most:,}")
    return request.examples


def integers(request: Request, world: World, pool: Pool, random: np.random.Generator, deadline: float) -> Subject:
    target, where = _question(request, world, N)
    names = encodings.encodings_named(request.encoding or "residues")
    if request.using or "values" in names:
        raise LakatosError("--using and the encoding 'values' are for the columns of a --table")
    largest = _largest(request.max, world)
    if world.sequence and largest is None:
        largest = world.sequence.offset + len(world.sequence.terms) - 1
    among, inputs = labelling.candidates(where, largest), Inputs()
    described = _encode(inputs, N, lambda numbers: numbers, among[-1], names, request)
    wanted = _wanted(request, inputs)
    numbers, values, dropped = labelling.Labeller(target, where, world, deadline).draw(pool, among, wanted, random)
    notes = [f"Left out {count:,} numbers at which a value is {reason}." for reason, count in dropped.items()]
    population = f"n from {among[0]:,} to {among[-1]:,}"
    return Subject(N, target, where, inputs, numbers, values, population, described, notes)


def _are_integers(values: Floats) -> bool:
    return bool(((values == np.rint(values)) & (np.abs(values) < EXACT_FLOATS)).all())


def _copies_together(items: Integers, inputs: Inputs, random: np.random.Generator) -> Integers:
    """Rows with the same inputs go to one side of the split, unless the inputs have few combinations to begin with."""
    hashes = np.zeros(len(items), dtype=np.int64)
    for codes in inputs.examples(items, items).columns:
        hashes += codes * random.integers(2**62, size=1)
    distinct, kinds = np.unique(hashes, return_inverse=True)
    if len(distinct) < max(_FEW_COMBINATIONS, len(items) / 4):
        return items
    return items[np.argsort(random.permutation(len(distinct))[kinds], kind="stable")]


def rows(request: Request, world: World, column_of: Callable[[Term], Floats], random: np.random.Generator) -> Subject:
    """`column_of` gives a term's value in each row: 1 or 0 for a formula, and NaN where there is none."""
    table = world.table
    assert table is not None
    if request.max is not None:
        raise LakatosError("--max is for integers; choose a table's rows with --where")
    target, where = _question(request, world, R)
    values, chosen, notes = column_of(target), column_of(where) == 1, list(world.notes)
    if gaps := int((chosen & np.isnan(values)).sum()):
        notes.append(f"Left out {gaps:,} rows in which the target has no value.")
    items = random.permutation(np.flatnonzero(chosen & (values == values)))
    if not _are_integers(values[items]):
        example = f"{target} > {np.median(values[items]):.6g}"
        raise LakatosError(f"the target must take integers below 2^53; try a comparison, such as '{example}'")

    listed = [_parsed(text, world, R, "--using") for text in request.using]
    used = {part.symbol for part in subterms(target) if isinstance(part, App)}
    terms = listed or [function(R) for function in world.invariants(ROW.name) if function not in used]
    names, inputs, said, taken = encodings.encodings_named(request.encoding or "values"), Inputs(), "", []
    for term in dict.fromkeys(terms):
        if not (term.sort.is_number or term.sort in (BOOL, TEXT)):
            raise LakatosError(f"{term} cannot be an input: it is not a number, a formula or text")
        column = np.full(len(table), np.nan)
        column[items] = column_of(term)[items]
        distinct = len(np.unique(column[items]))
        if term.sort is TEXT and distinct > min(encodings.MOST_TEXTS, len(items) // 2):
            notes.append(f"Left out {term}, which is text with too many different values.")
        elif distinct > 1:
            least = 0 if "digits" in names else -np.inf
            if is_encoded := term.sort.is_number and _are_integers(column[items]) and column[items].min() >= least:
                numbers = np.nan_to_num(column).astype(np.int64)
                said = _encode(inputs, term, numbers.__getitem__, int(numbers.max()), names, request)
            if "values" in names or not is_encoded:
                inputs.add_values(term, column)
            taken.append(str(term))
    if len(items) >= LEAST_EXAMPLES:
        if not taken:
            raise LakatosError(f"{table.name} has no other column that varies, so there is nothing to learn from")
        if names != ["values"] and not said:
            raise LakatosError(
                "that encoding needs a column of integers below 2^53, without gaps (or signs, for digits)"
            )
        items = _copies_together(items[: _wanted(request, inputs)], inputs, random)
    described = (", ".join(taken) if len(taken) <= 4 else f"{len(taken)} columns") + f" ({said})" * bool(said)
    return Subject(R, target, where, inputs, items, values[items].astype(np.int64), table.name, described, notes)
