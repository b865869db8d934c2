"""The state of a proof by contradiction: two-valued formulas that are all true at a supposed counterexample."""

from __future__ import annotations

import copy
import math
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import NamedTuple

from lakatos.arithmetic.intervals import NONZERO, Interval, point
from lakatos.arithmetic.limits import OutOfTime, Undecided
from lakatos.arithmetic.polynomials import atoms_of, divisors_in, to_fraction
from lakatos.kernel.canonical import canonical, negated, ring_of
from lakatos.kernel.classical import counterexample, opened, plain
from lakatos.kernel.ranges import ALLOWED_SIGNS, Ranges
from lakatos.language import operators as ops
from lakatos.language.statements import Goal, Statement
from lakatos.language.terms import App, Bind, Term, Var, per_term, subterms

_SMALL = 60


class Rejected(Exception):
    """The certificate does not show what it should."""


class _Affine(NamedTuple):
    """A term is scale*core + offset, wherever its divisors are not zero."""

    core: Hashable
    scale: Fraction
    offset: Fraction
    simple: Term | None
    """The core as a term, if that is short."""


@per_term
def _affine(term: Term) -> _Affine | None:
    ring = ring_of(term)
    try:
        top, bottom = ring.fraction(term)
    except OutOfTime:
        raise
    except Undecided:
        return None
    offset = to_fraction(top[(0,) * top.context().nvars()]) if bottom.is_one() else Fraction(0)
    top = top - ring.constant(offset)
    if top.is_zero():
        return _Affine(0, Fraction(1), offset, ops.ZERO)
    scale = top.leading_coefficient()
    top = top / scale
    used = [i for i, degrees in enumerate(zip(top.degrees(), bottom.degrees())) if max(degrees) > 0]
    spelled = tuple(tuple((*(m[i] for i in used), c) for m, c in part.terms()) for part in (top, bottom))
    simple = ring.term(top) if bottom.is_one() and len(top) < 12 else None
    return _Affine((tuple(ring.atoms[i] for i in used), spelled), to_fraction(scale), offset, simple)


class _Known(Ranges):
    """Ranges that also recognise a recorded term when it is written another way."""

    def __init__(self, context: Context):
        super().__init__(context.known)
        self.context = context
        self._structure = Ranges(context.known)

    def _structural(self, term: Term) -> Interval:
        found = super()._structural(term)
        if isinstance(term, App) and term.op == "-" and (reverse := self.known.get(ops.SUB(*term.parts[::-1]))):
            found = found.meet(reverse.negated())
        is_sum = isinstance(term, App) and term.op in "+-"
        return found.meet(self.recorded(term)) if is_sum and term.size < _SMALL else found

    def gap(self, left: Term, right: Term) -> Interval:
        difference = left if right is ops.ZERO else ops.SUB(left, right)
        found = self.of(difference)
        found = found.meet(self.recorded(difference)) if len(found.signs) > 1 else found
        return found.whole() if difference.sort.is_whole else found

    def is_regular(self, term: Term) -> bool:
        """Whether no divisor in the term can be zero."""
        return all(0 not in self.gap(divisor, ops.ZERO).signs for divisor in divisors_in(term))

    def recorded(self, term: Term) -> Interval:
        form = _affine(term) if self.is_regular(term) else None
        if form is None:
            return Interval()
        found = self.context.cores.get(form.core, Interval())
        found = found.meet(self._structure.of(form.simple)) if form.simple else found
        found = found.times(point(form.scale))
        found = found.plus(point(form.offset)) if form.offset else found
        return found.meet(NONZERO) if (form.core, -form.offset / form.scale) in self.context.holes else found


class Context:
    def __init__(self, statement: Statement, goal: Goal):
        self.statement, self.goal = statement, goal
        self.variables = {variable.name: variable for variable in goal.variables}
        self.literals: dict[Term, None] = {}
        """The formulas that are not disjunctions, in order."""
        self.clauses: list[Term] = []
        self.known: dict[Term, Interval] = {}
        self.cores: dict[Hashable, Interval] = {}
        self.holes: set[tuple[Hashable, Fraction]] = set()
        """Values that a core does not have."""
        self._recorded: set[Term] = set()
        self.facts: dict[str, Goal] = {}
        """Statements that this proof has shown never to be false. Besides their own, they may use its variables."""
        self.ranges = _Known(self)
        self.is_closed = False
        self.is_at_start = True
        self.assume(counterexample(goal))

    def copy(self) -> Context:
        other = copy.copy(self)
        for name in ("variables", "literals", "clauses", "known", "cores", "holes", "facts", "_recorded"):
            setattr(other, name, getattr(self, name).copy())
        other.ranges, other.is_at_start = _Known(other), False
        return other

    def read(self, text: str, extra: Iterable[Var] = ()) -> Term:
        return canonical(plain(self.statement.term(text, (*self.variables.values(), *extra))))

    def declare(self, variable: Var) -> Var:
        if variable.name in self.variables:
            raise Rejected(f"{variable} is not a new name")
        self.variables[variable.name] = variable
        return variable

    def signs(self, term: Term) -> frozenset[int]:
        return self.ranges.gap(term, ops.ZERO).signs

    def decide(self, formula: Term) -> bool | None:
        if formula in self.literals or negated(formula) in self.literals:
            return formula in self.literals
        if isinstance(formula, App) and formula.op in ("and", "or"):
            verdicts, decisive = set(map(self.decide, formula.parts)), formula.op == "or"
            return decisive if decisive in verdicts else None if None in verdicts else not decisive
        return self.ranges.decide(formula)

    def assume(self, formula: Term) -> None:
        """Adds a formula, with all that follows at a glance: a disjunction with one case left gives that case."""
        pending = [canonical(formula)]
        while pending and not self.is_closed:
            for part in pending:
                self._add(part)
            count = 0
            while count < len(self.literals):
                count = len(self.literals)
                for literal in list(self.literals):
                    self._record(literal)
            self.is_closed |= any(self.ranges.decide(literal) is False for literal in self.literals)
            clauses, self.clauses, pending = self.clauses, [], []
            for clause in clauses if not self.is_closed else ():
                verdicts = {case: self.decide(case) for case in ops.operands("or", clause)}
                cases = [case for case, verdict in verdicts.items() if verdict is not False]
                if len(cases) < 2:
                    pending.append(ops.any_of(*cases))
                elif True not in verdicts.values():
                    self.clauses.append(ops.any_of(*cases))

    def _add(self, formula: Term) -> None:
        for part in ops.operands("and", formula):
            if isinstance(part, App) and part.op == "or":
                self.clauses.append(part)
                continue
            if isinstance(part, Bind) and part.kind == "exists" and part not in self.literals:
                inner = (v.name for v in subterms(part) if isinstance(v, Var) and v not in part.variables)
                if body := opened(part, {*self.variables, *inner}):
                    self.variables |= {v.name: v for v in sorted(body.free - part.free, key=str)}
                    self._add(canonical(body))
            self.is_closed |= negated(part) in self.literals
            self.literals[part] = None

    def _record(self, literal: Term) -> None:
        if not (isinstance(literal, App) and literal.op in ALLOWED_SIGNS) or literal in self._recorded:
            return
        left, right = literal.parts
        signs = ALLOWED_SIGNS[literal.op]
        allowed = Interval(-math.inf if -1 in signs else 0, math.inf if 1 in signs else 0)
        allowed = allowed if 0 in signs else allowed.meet(NONZERO)
        difference = left if right is ops.ZERO else ops.SUB(left, right)
        allowed = allowed.whole() if difference.sort.is_whole else allowed
        self._narrow(difference, allowed)
        for side, other, by in ((left, right, allowed), (right, left, allowed.negated())):
            if side.constant is None and other is not ops.ZERO and other.size < _SMALL:
                self._narrow(side, by.plus(self.ranges.of(other)))
        if self.ranges.is_regular(difference) and (form := _affine(difference)):
            self._recorded.add(literal)
            if 0 not in signs:
                self.holes.add((form.core, -form.offset / form.scale))
            core = (allowed.plus(point(-form.offset)) if form.offset else allowed).times(point(1 / form.scale))
            self.cores[form.core] = core = core.meet(self.cores.get(form.core, core))
            self.is_closed |= not core.signs
            if form.simple and form.simple is not ops.ZERO:
                self._narrow(form.simple, core)
        self.ranges = _Known(self)

    def _narrow(self, term: Term, interval: Interval) -> None:
        self.known[term] = interval = interval.meet(self.known.get(term, interval))
        self.is_closed |= not interval.signs
        if 0 not in interval.signs and isinstance(term, App) and term.op in ("*", "^") and atoms_of([term]) != [term]:
            # The factors of a product that is not zero are not zero.
            factors = ops.operands("*", term) if term.op == "*" else term.parts[:1] if term.parts[1].constant else ()
            for factor in factors:
                self._add(ops.compare(factor, "!=", ops.ZERO))
