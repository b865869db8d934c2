"""Splits what is supposed into cases, each with one comparison to refute."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lakatos.arithmetic.polynomials import Ring, as_root
from lakatos.kernel.canonical import canonical
from lakatos.kernel.classical import plain
from lakatos.kernel.context import Rejected
from lakatos.kernel.rules.algebra import real_roots
from lakatos.language import operators as ops
from lakatos.language.definedness import requirement
from lakatos.language.terms import App, Term, subterms
from lakatos.provers.draft import Draft, Tactic, by_identity
from lakatos.provers.inequalities.targets import Prover, Target, eliminated, factored, target_of
from lakatos.provers.samples import sign_of_term


def _by_equations(draft: Draft, target: Target) -> None:
    """For a term that is supposed not to be zero."""
    ring = Ring([target.term], under_roots=True)
    if ring.reduced(ring.fraction(target.term)[0], real_roots(draft.context, ring))[0].is_zero():
        draft.identity(target.term, ops.ZERO)
    draft.first_of(by_identity(target.term, ops.ZERO, modulo=zero) for zero in target.zero)


def _with_bound(draft: Draft, target: Target, bound: Term, multiple: Term, rest: Term, prover: Prover) -> None:
    others = replace(target, nonnegative=tuple(term for term in target.nonnegative if term is not bound))
    weight, remainder = others.about(multiple, False), others.about(rest)
    draft.need(weight.aim, partial(prover, target=weight))
    draft.need(remainder.aim, partial(_prove, target=remainder, prover=prover))
    draft.identity(target.term, ops.ADD(ops.MUL(weight.term, bound), remainder.term))


def _prove(draft: Draft, target: Target, prover: Prover) -> None:
    if not draft.first_of(_ways_to_use_a_bound(draft, target, prover)):
        prover(draft, target)


def _ways_to_use_a_bound(draft: Draft, target: Target, prover: Prover) -> Iterator[Tactic]:
    """Takes away the multiple of a known inequality that cancels a sum, a factorial or the like, as in an induction."""
    for bound in target.nonnegative[::-1] if not draft.is_closed else ():
        ring = Ring([target.term, bound])
        (a, b), (c, d) = ring.fraction(target.term), ring.fraction(bound)
        shared = [atom for atom in ring.used(a) if atom in ring.used(c) and atom not in ring.used(b * d)]
        if opaque := [atom for atom in shared if atom.parts and not as_root(atom)]:
            atom = max(opaque, key=lambda atom: atom.size)
            mine, theirs = ring.in_powers_of(a, atom), ring.in_powers_of(c, atom)
            if len(mine) == len(theirs) == 2:
                quotients = (mine[1] * d, theirs[1] * b), (mine[0] * theirs[1] - mine[1] * theirs[0], theirs[1] * b)
                multiple, rest = (
                    factored(ring, top / top.gcd(bottom), bottom / top.gcd(bottom)) for top, bottom in quotients
                )
                yield partial(_with_bound, target=target, bound=bound, multiple=multiple, rest=rest, prover=prover)


def refute_with(draft: Draft, prover: Prover) -> None:
    """Splits what is supposed into comparisons, and hands each to the prover."""
    supposed, again = draft.supposed, partial(refute_with, prover=prover)
    if draft.is_closed:
        return
    if isinstance(supposed, App) and supposed.op == "or":
        for case in supposed.parts:
            draft.need(ops.NOT(case), again)
        return
    literals = [part for part in ops.operands("and", supposed) if isinstance(part, App) and part.op in ops.COMPARE]
    # Those that merely say where the last one is defined are no use as targets.
    needs = {
        need
        for part in literals
        for inner in subterms(part)
        for need in ops.operands("and", canonical(plain(requirement(inner))))
    }
    literals = [part for part in literals if part not in needs]
    if supposed is ops.TRUE or not literals or literals[-1].op == "=":
        literals += [
            part
            for part in list(draft.context.literals)[::-1]
            if isinstance(part, App) and part.op in ("<", "<=", ">", ">=")
        ][:2]
        draft.refuted = set()
    draft.first_of(
        (partial(_refute_literal, literal=literal, prover=prover) for literal in literals[::-1][:3]),
        1 if len(literals) == 1 else 0.8,
    )


def _refute_literal(draft: Draft, literal: App, prover: Prover) -> None:
    choices = [
        part for part in subterms(literal) if isinstance(part, App) and part.op == "if" and part.free <= literal.free
    ]
    for choice in choices[::-1]:
        if draft.context.decide(choice.parts[0]) is None:
            draft.by_cases(choice.parts[0], partial(_refute_literal, literal=literal, prover=prover))
            return
    for choice in choices[::-1]:
        draft.step("unfold", term=choice)
    target = target_of(draft, literal)
    if literal.op == "!=":
        if not draft.attempt(lambda inner: _by_equations(inner, eliminated(inner, target, with_variables=True))):
            for relation in ("<=", ">="):
                draft.need(
                    ops.compare(literal.parts[0], relation, literal.parts[1]), partial(refute_with, prover=prover)
                )
    elif literal.op == "=":
        apart = replace(target, is_strict=True, zero=tuple(zero for zero in target.zero if zero is not target.term))
        if (sign := sign_of_term(draft.samples, target.term)) not in (1, -1):
            raise Rejected("it changes sign")
        prover(draft, apart if sign == 1 else apart.about(ops.NEG(target.term)))
    else:
        _prove(draft, eliminated(draft, target), prover)
