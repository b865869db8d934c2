"""The state of a Mizar proof by contradiction, and the steps that need no hint."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Mapping
from fractions import Fraction

from lakatos.arithmetic.polynomials import atoms_of
from lakatos.kernel.ranges import ALLOWED_SIGNS
from lakatos.language import operators as ops
from lakatos.language.terms import App, Bind, Term, Var, fresh, substitute
from lakatos.mizar.notation import Notation, typed
from lakatos.mizar.proofs.algebra import polynomial, vector
from lakatos.mizar.proofs.atoms import facts_about
from lakatos.mizar.proofs.rewriting import Rewriter
from lakatos.mizar.proofs.signs import NOT_NEGATIVE, NOT_ZERO, POSITIVE, Sign, Signs
from lakatos.mizar.proofs.steps import Block, Reason, Step
from lakatos.mizar.translation import Recurrence
from lakatos.provers.assistants import Stuck

Known = tuple[Term, tuple[Reason, ...]]
_SUBTRACTED = {">=": "XREAL_1:48", ">": "XREAL_1:50", "!=": "XCMPLX_1:15"}


def opened(formula: Term) -> Term:
    """The formula with `and`, `or`, a quantifier or a literal outermost."""
    match formula:
        case App("->", (premise, conclusion)):
            return ops.OR(ops.negation(premise), conclusion)
        case App("<->", (left, right)):
            return ops.AND(ops.IMPLIES(left, right), ops.IMPLIES(right, left))
        case App("not", (inner,)):
            match inner := opened(inner):
                case App("and" | "or" as op, parts):
                    return (ops.OR if op == "and" else ops.AND)(*map(ops.negation, parts))
                case Bind(kind, variables, _, body):
                    return Bind.of("exists" if kind == "forall" else "forall", variables, None, ops.negation(body))
            return ops.negation(inner)
    return formula


def _cases(formula: Term) -> list[Term]:
    outer = opened(formula)
    is_clause = isinstance(outer, App) and outer.op == "or"
    return [case for part in outer.parts for case in _cases(part)] if is_clause else [formula]


class Context:
    def __init__(
        self, block: Block, notation: Notation, recurrences: Mapping[Term, tuple[Recurrence, Step]], taken: set[str]
    ):
        self.block, self.notation, self.recurrences, self.taken = block, notation, recurrences, taken
        self.values: dict[Var, tuple[Term, Step]] = {}
        """The variables that are rewritten away."""
        self.sources: list[Known] = []
        self.closed: Step | None = None
        self._forget()

    def _forget(self) -> None:
        self.signs = Signs(self.block)
        self.rewritten = Rewriter(self.block, self.values, self.recurrences, self.evident)
        self.clauses: list[tuple[list[Term], tuple[Reason, ...]]] = []
        self.others: dict[Term, tuple[Reason, ...]] = {}
        """Universal formulas, and literals that are not comparisons."""
        self.atoms: dict[Term, None] = {}

    def inner(self, block: Block) -> Context:
        other = copy.copy(self)
        for name in ("values", "sources", "clauses", "others", "atoms"):
            setattr(other, name, getattr(self, name).copy())
        other.block, other.signs = block, Signs(block, self.signs)
        other.rewritten = Rewriter(block, other.values, self.recurrences, other.evident)
        other.rewritten.done.update(self.rewritten.done)
        other.rewritten.spellings.update(self.rewritten.spellings)
        return other

    def shown(self, formula: Term, refute: Callable[[Context], Step | None]) -> Step | None:
        """A step that proves the formula, if `refute` finds a contradiction in its negation."""
        inner = self.inner(Block())
        inner.assume(denial := ops.negation(formula), inner.block.say("assume", denial))
        if not (end := inner.closed or refute(inner)):
            return None
        inner.conclude(end)
        return self.block.add(Step(formula, proof=inner.block))

    def conclude(self, contradiction: Step) -> None:
        is_plain = contradiction.claim is ops.FALSE and not (contradiction.opening or contradiction.proof)
        self.block.say("thus", "thesis", *(contradiction.reasons if is_plain else [contradiction]))

    def evident(self, formula: Term) -> Step | None:
        """The same for what the sign of one term decides."""
        if not (isinstance(formula, App) and formula.op in ops.COMPARE):
            return self.shown(formula, Context.glance)
        (left, first), (right, second) = map(self.rewritten, formula.parts)
        difference = left if right is ops.ZERO else ops.SUB(left, right)
        sign = self.signs.of(difference)
        if not sign.signs or not sign.signs <= ALLOWED_SIGNS[formula.op]:
            return None
        reasons: tuple[Reason, ...] = (*first, *second)
        if left.constant is None or right.constant is None:
            reference = {">=": 49, ">": 47, "<=": 50, "<": 48}.get(formula.op)
            back = [f"XREAL_1:{reference}" if reference else "XCMPLX_1:15"] * (right is not ops.ZERO)
            reasons = (self.block.have(formula.symbol(left, right), self.signs.stated(sign), *back), *reasons)
        return self.block.have(formula, *reasons)

    def consider(self, new: Var, claim: Term, *reasons: Reason) -> Step:
        return self.block.say(f"consider {self.notation.declared([new])} such that", claim, *reasons)

    def replace(self, variable: Var, value: Term, step: Step) -> None:
        """Reads all that is known again, with a term for the variable."""
        self.values[variable] = value, step
        sources, self.sources = self.sources, []
        self._forget()
        for formula, reasons in sources:
            self.assume(formula, *reasons)

    def assume(self, formula: Term, *reasons: Reason) -> None:
        if self.closed:
            return
        match opened(formula):
            case App("and", parts):
                for part in parts:
                    self.assume(part, *reasons)
            case Bind("exists", (variable,), _, body):
                there = self.block.have(formula, *reasons)
                body = substitute(body, {variable: (new := fresh(variable.name, variable.sort, self.taken))})
                self.assume(body, self.consider(new, body, there))
            case outer:
                self.sources.append((formula, reasons))
                self._add(formula, outer, reasons)

    def _add(self, formula: Term, outer: Term, reasons: tuple[Reason, ...]) -> None:
        match outer:
            case App("true"):
                pass
            case App("false"):
                self.closed = self.block.have(ops.FALSE, *reasons)
            case App("or"):
                self.clauses.append((_cases(outer), reasons))
            case App(op, parts) if op in ops.COMPARE:
                self._compare(op, parts[0], parts[1], reasons)
            case Bind():
                self.others[outer] = (self.block.have(formula, *reasons),)
            case _:
                is_denied = isinstance(outer, App) and outer.op == "not"
                atom, more = self.rewritten(outer.parts[0] if is_denied else outer)
                literal = ops.NOT(atom) if is_denied else atom
                self.others[literal] = (step := self.block.have(literal, *reasons, *more),)
                if against := self.others.get(ops.negation(literal)):
                    self.closed = self.block.have(ops.FALSE, step, *against)

    def _compare(self, op: str, left: Term, right: Term, reasons: tuple[Reason, ...]) -> None:
        (a, first), (b, second) = self.rewritten(left), self.rewritten(right)
        sides = (a, b) if first or second else (left, right)
        given = (self.block.have(ops.RELATIONS[op](*sides), *reasons, *first, *second),)
        if op in ("<", "<="):
            a, op, b = b, ops.MIRRORED[op], a
        if a.constant is not None and b.constant is not None:
            self.closed = self.closed or (None if ops.COMPARE[op](a.constant, b.constant) else given[0])
        elif b is ops.ZERO:
            self.learn(Sign(a, frozenset(ALLOWED_SIGNS[op]), given))
        elif a is ops.ZERO:
            self.learn(Sign(b, frozenset(ALLOWED_SIGNS[ops.MIRRORED[op]]), given))
        else:
            reference = [_SUBTRACTED[op]] if op in _SUBTRACTED else []
            self.learn(Sign(ops.SUB(a, b), frozenset(ALLOWED_SIGNS[op]), (*given, *reference)))

    def record(self, sign: Sign) -> None:
        """Adds a sign that should outlast `replace`."""
        self.sources.append((sign.formula, (self.signs.stated(sign),)))
        self.learn(sign)

    def learn(self, sign: Sign) -> None:
        """Adds the sign of a rewritten term."""
        self.meet(sign.term)
        sign = self.signs.learn(sign)
        if not sign.signs:
            self.closed = self.closed or self.signs.stated(sign)
        elif sign.signs != NOT_ZERO:
            for side in (1, -1):
                if -side not in sign.signs and not self.closed:
                    self._round(sign.scaled(side))

    def meet(self, term: Term) -> None:
        """Adds what the library says of the term's atoms."""
        for atom in atoms_of([term]):
            if atom not in self.atoms:
                self.atoms[atom] = None
                for part in atom.parts:
                    if part.sort.is_number and not (isinstance(atom, App) and atom.op == "div"):
                        self.meet(part)
                for step in facts_about(atom, self.block):
                    self._conditionally(step)

    def _conditionally(self, step: Step) -> None:
        formula, reasons = step.claim, [step]
        assert isinstance(formula, Term)
        if isinstance(formula, App) and formula.op == "->" and (met := self.evident(formula.parts[0])):
            formula, reasons = formula.parts[1], [step, met]
        count = len(self.sources)
        self.assume(formula, *reasons)
        del self.sources[count:]  # They come back with their atom.

    def _round(self, sign: Sign) -> None:
        """An integer that is at least 1/2, or more than 0, is at least 1."""
        weights = {monomial: c for monomial, c in vector(sign.term).items() if monomial is not ops.ONE}
        if not weights or not all(typed(monomial).is_whole for monomial in weights):
            return
        numerators, denominators = zip(*((c.numerator, c.denominator) for c in weights.values()))
        unit = Fraction(math.gcd(*numerators), math.lcm(*denominators))
        bound = -vector(sign.term).get(ops.ONE, 0) / unit
        if bound.denominator == 1 and sign.signs != POSITIVE:
            return
        whole = polynomial({monomial: c / unit for monomial, c in weights.items()})
        below, least = ops.number(math.floor(bound)), ops.number(math.floor(bound) + 1)
        rest = ops.number(bound - math.floor(bound))
        above = Sign(ops.ADD(sign.scaled(1 / unit).term, rest), POSITIVE, sign.reasons)
        gap = self.signs.moved(above, ops.SUB(whole, below))
        step = self.block.have(ops.RELATIONS["<"](below, whole), self.signs.stated(gap), "XREAL_1:47")
        step = self.block.have(ops.RELATIONS["<="](ops.ADD(below, ops.ONE), whole), step, "INT_1:7")
        self.learn(Sign(ops.SUB(whole, least), NOT_NEGATIVE, (step, "XREAL_1:48")))

    def glance(self) -> Step | None:
        """A contradiction among the known signs."""
        for known in list(self.signs.known.values()) if not self.closed else ():
            others = [self.signs.by_parts(known.term), self.signs.by_one_fact(known.term, but=known)]
            for found in (*others, *[self.signs.by_combination(known.term)] * (known.signs == NOT_ZERO)):
                if found.signs and not self.closed and not self.signs.known[known.term].signs <= found.signs:
                    self.learn(found)
        self.closed = self.closed or self.signs.contradiction()
        return self.closed

    def propagate(self) -> None:
        """Drops each case that fails at a glance, and each clause that holds at one."""
        progress = True
        while progress and not self.glance():
            clauses, self.clauses, progress = self.clauses, [], False
            for cases, reasons in clauses:
                if self.closed or any(self._holds(case) for case in cases):
                    continue
                left = list(cases)
                for case in cases:
                    if len(left) > 1 and (step := self._fails(case)):
                        left.remove(case)
                        reasons = (*reasons, step)
                if len(left) > 1:
                    self.clauses.append((left, reasons))
                else:
                    progress = True
                    self.assume(left[0], *reasons)

    def _holds(self, case: Term) -> bool:
        return isinstance(case, App) and case.op in ops.COMPARE and self.evident(case) is not None

    def _fails(self, case: Term) -> Step | None:
        try:
            return self.evident(ops.negation(case))
        except Stuck:
            return None
