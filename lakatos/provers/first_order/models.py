"""Small finite models, found by Z3 with every quantifier spelled out, and checked by the kernel."""

import time
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from lakatos.kernel.first_order import FiniteModel, is_countermodel
from lakatos.language.tptp.syntax import FALSE, Apply, Connective, Formula, Symbol, denotes_itself, negation, signature
from lakatos.provers.first_order.smt import applied, declarations, smt_formula, smt_name

MAX_SIZE = 16
_ATOMS_A_SECOND = 50_000


class ModelSearch(NamedTuple):
    model: FiniteModel | None
    next_size: int
    """No smaller size has a countermodel."""
    cpu_seconds: float


def find_countermodel(theory: Sequence[Formula], statement: Formula, seconds: float, size: int = 1) -> ModelSearch:
    """The smallest model of the theory, from `size` up, in which the statement is false."""
    import z3

    start = time.process_time()
    formulas = [*theory, negation(statement)]
    symbols = {symbol: use for formula in formulas for symbol, use in signature(formula).items()}
    model = None
    while size <= MAX_SIZE and model is None:
        left = seconds - (time.process_time() - start)
        cells = sum(size ** (use.arity + 1) for use in symbols.values())
        if cells + sum(_atom_count(formula, size) for formula in formulas) > left * _ATOMS_A_SECOND:
            break
        solver = z3.SimpleSolver(ctx=z3.Context())
        solver.set(timeout=max(1, int(left * 1000)))
        solver.from_string(_script(formulas, symbols, size))
        answer = solver.check()
        if answer == z3.unknown:
            break
        if answer == z3.sat:
            model = _read_model(solver, symbols, size)
        else:
            size += 1
    checked = model if model and is_countermodel(model, theory, statement) else None
    return ModelSearch(checked, size, time.process_time() - start)


def is_seen_to_satisfy(model: FiniteModel, formulas: Sequence[Formula]) -> bool:
    """False also where that would take more than a moment to tell."""
    is_small = sum(_atom_count(formula, model.size) for formula in formulas) <= _ATOMS_A_SECOND
    return is_small and is_countermodel(model, formulas, FALSE)


def _atom_count(formula: Formula, size: int) -> int:
    if isinstance(formula, Apply):
        return 1
    if isinstance(formula, Connective):
        return sum(_atom_count(operand, size) for operand in formula.operands)
    return int(size ** len(formula.variables)) * _atom_count(formula.body, size)


def _script(formulas: Sequence[Formula], symbols: Mapping[str, Symbol], size: int) -> str:
    domain = [f"e{element}" for element in range(size)]
    claims = [smt_formula(formula, domain) for formula in formulas]
    for distinct in (domain, [smt_name(symbol) for symbol in symbols if denotes_itself(symbol)]):
        if len(distinct) > 1:
            claims.append(applied("distinct", distinct))
    cells = [
        (max(point, default=-1), applied(smt_name(symbol), [domain[element] for element in point]))
        for symbol, use in symbols.items()
        if not use.is_predicate
        for point in product(range(size), repeat=use.arity)
    ]
    # Elements can be numbered in the order in which the cells first mention them, which spares Z3 some symmetries.
    highest = -1
    for argument, cell in sorted(cells, key=lambda pair: pair[0]):
        highest = max(highest, argument) + 1
        claims.append(applied("or", [f"(= {cell} {element})" for element in domain[: highest + 1]]))
    constants = "".join(f"(declare-const {element} U)" for element in domain)
    return declarations(symbols) + constants + "".join(f"(assert {claim})" for claim in claims)


def _read_model(solver: Any, symbols: Mapping[str, Symbol], size: int) -> FiniteModel:
    import z3

    found = solver.model()
    sort = z3.DeclareSort("U", solver.ctx)
    domain = [z3.Const(f"e{element}", sort) for element in range(size)]
    numbers = {found.eval(element, True).get_id(): number for number, element in enumerate(domain)}
    tables = {}
    for symbol, use in symbols.items():
        result = z3.BoolSort(solver.ctx) if use.is_predicate else sort
        function = z3.Function(smt_name(symbol), *[sort] * use.arity, result)
        values = [found.eval(function(*point), True) for point in product(domain, repeat=use.arity)]
        tables[symbol] = [int(z3.is_true(value)) if use.is_predicate else numbers[value.get_id()] for value in values]
    return FiniteModel(size, tables)
