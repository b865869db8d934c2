"""Splits what is supposed into cases, each with one comparison to refute."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from lakatos.arithmetic.polynomials import Ring
from lakatos.kernel.canonical import canonical
from lakatos.kernel.classical import plain
from lakatos.kernel.context import Rejected
from lakatos.kernel.rules.algebra import real_roots
from lakatos.language import operators as ops
from lakatos.language.definedness import requirement
from lakatos.language.terms import App, subterms
from lakatos.provers.draft import Draft, by_identity
from lakatos.provers.inequalities.targets import Prover, Target, eliminated, target_of
from lakatos.provers.samples import sign_of_term


def _by_equations(draft: Draft, target: Target) -> None:
    """For a term that is supposed not to be zero."""
    ring = Ring([target.term], under_roots=True)
    if ring.reduced(ring.fraction(target.term)[0], real_roots(draft.context, ring))[0].is_zero():
        draft.identity(target.term, ops.ZERO)
    draft.first_of(by_identity(target.term, ops.ZERO, modulo=zero) for zero in target.zero)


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
        prover(draft, eliminated(draft, target))
