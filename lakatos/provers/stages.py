"""The stages that write certificates, each with its share of the time for a statement of a given shape."""

from __future__ import annotations

from lakatos.arithmetic.polynomials import as_root, atoms_of
from lakatos.domains.estimates import ESTIMATES
from lakatos.kernel.classical import plain
from lakatos.kernel.evidence import Claim
from lakatos.language.definedness import fails
from lakatos.language.terms import App, Bind, Var, subterms
from lakatos.provers.calculus import by_calculus, is_transcendental
from lakatos.provers.covering import by_boxes
from lakatos.provers.draft import as_stage
from lakatos.provers.examples import by_example
from lakatos.provers.induction.recurrences import is_sequence
from lakatos.provers.induction.strategy import by_recursion
from lakatos.provers.inequalities.strategy import refute
from lakatos.provers.residues import by_residues
from lakatos.verifiers.numeric.sampling import axes_of
from lakatos.verifiers.stage import Problem, Stage


def _has_numbers(problem: Problem) -> bool:
    return bool(problem.goal.variables) and all(variable.sort.is_number for variable in problem.goal.variables)


def _algebra(problem: Problem) -> float:
    atoms = atoms_of([plain(problem.goal.conclusion)])
    is_algebraic = all(
        isinstance(atom, Var) or as_root(atom) or (isinstance(atom, App) and atom.op == "if") for atom in atoms
    )
    return 0 if not _has_numbers(problem) else 12 if is_algebraic else 1


def _residues(problem: Problem) -> float:
    is_rational = _has_numbers(problem) and all(variable.sort.rank < 4 for variable in problem.goal.variables)
    return 2 * (
        is_rational
        and any(
            isinstance(part, App) and part.op in ("%", "gcd", "isprime", "=", "!=")
            for part in subterms(problem.goal.body)
        )
    )


def _induction(problem: Problem) -> float:
    has_integer = _has_numbers(problem) and any(variable.sort.is_whole for variable in problem.goal.variables)
    parts = subterms(problem.goal.body)
    return 6 * (
        has_integer
        and any(is_sequence(part) and not (isinstance(part, App) and part.op == "primepi") for part in parts)
    )


def _example(problem: Problem) -> float:
    supposed = fails(problem.goal.conclusion)
    return 4 * (isinstance(supposed, Bind) and supposed.kind == "forall" and not supposed.domain)


def _bounds(problem: Problem) -> float:
    if not _has_numbers(problem):
        return 0
    has_estimates = any(isinstance(part, App) and part.op in ESTIMATES for part in subterms(problem.goal.body))
    is_finite = all(
        axis.high - axis.low < 1e300 for axis in axes_of(problem.goal.variables, problem.goal.hypotheses, {})
    )
    return 8 if has_estimates or is_finite else 1


# With no steps at all the kernel often sees that a statement is defined, and then no solver need be trusted for it.
SIGNS = Stage("signs", as_stage(lambda _: None), lambda problem: problem.claim is Claim.DEFINED, first_turn=0.2)
EXAMPLE = Stage("example", as_stage(by_example), _example, first_turn=0.4)
ALGEBRA = Stage("algebra", as_stage(refute), _algebra, first_turn=1)
RESIDUES = Stage("residues", as_stage(by_residues), _residues, first_turn=0.2)
INDUCTION = Stage("induction", as_stage(by_recursion), _induction, first_turn=1)
BOUNDS = Stage("bounds", as_stage(by_boxes), _bounds, first_turn=0.4)
CALCULUS = Stage(
    "calculus",
    as_stage(by_calculus),
    lambda problem: 6 * (_has_numbers(problem) and is_transcendental(problem.goal.conclusion)),
    first_turn=0.7,
)
