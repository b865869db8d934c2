"""A difference substitution, as nested lemmas about polynomials whose variables are not negative."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from lakatos.arithmetic.polynomials import Polynomial, Ring, to_fmpq
from lakatos.kernel.rules.algebra import binomial_square, split_cone
from lakatos.language import operators as ops
from lakatos.language.terms import Term, Var, substitute
from lakatos.lean.proofs import signed
from lakatos.lean.proofs.forms import content, written
from lakatos.lean.proofs.scope import Scope
from lakatos.lean.proofs.script import apply, block, bullet
from lakatos.lean.proofs.signed import Sign, Signed
from lakatos.provers.assistants import Stuck, leaf_summands


class Cone(NamedTuple):
    """The first polynomial is not negative where the variables and the other polynomials have these signs."""

    polynomials: Sequence[Polynomial]
    signs: Sequence[Sign]
    """Of the variables, and then of the constraints."""


class Lemma(NamedTuple):
    name: str
    conditions: list[tuple[Term, Sign]]
    conclusion: Term
    sign: Sign


def by_substitution(
    scope: Scope, given: Sequence[Var], terms: Sequence[Term], values: Sequence[Term], tree: Any
) -> None:
    """Adds the sign of the first term, with `values` for the `given` variables. The other terms are its constraints."""
    signs = []
    for term in (*given, *terms[1:]):
        if not (found := scope.signs.best(scope.normal(substitute(term, dict(zip(given, values)))))):
            raise Stuck
        signs.append(found.sign if found.sign is not Sign.ZERO or term not in given else Sign.NONNEGATIVE)
    spare, *variables = (scope.new_variable("x", scope.field) for _ in range(len(given) + 1))
    ring, substitution = Ring([*given, *terms]), _Substitution(variables, spare)
    cone = Cone([ring.polynomial(term) for term in terms], signs)
    found = _by_schur(scope, cone.polynomials[0], values)
    found = found or substitution.use(scope, substitution.lemma(scope, cone, tree), values)
    scope.script.tactic(f"have {(name := scope.script.name())} := {found.proof}")
    scope.add(found.term, found.sign, name)


def _by_schur(scope: Scope, polynomial: Polynomial, values: Sequence[Term]) -> Signed | None:
    """The commonest case has a lemma of its own."""
    power = int(polynomial.total_degree()) - 2
    if len(values) != 3 or power < 1:
        return None
    x, y, z = polynomial.context().gens()
    if polynomial != sum(a**power * (a - b) * (a - c) for a, b, c in ((x, y, z), (y, x, z), (z, x, y))):
        return None
    x, y, z = values
    first, second, third = (
        ops.product([ops.POW(a, ops.number(power)), ops.SUB(a, b), ops.SUB(a, c)])
        for a, b, c in ((x, y, z), (y, x, z), (z, x, y))
    )
    proof = apply("schur", str(power), *(scope.show(value, Sign.NONNEGATIVE) for value in values))
    return Signed(Fraction(1), ops.ADD(ops.ADD(first, second), third), Sign.NONNEGATIVE, proof)


class _Substitution:
    def __init__(self, variables: Sequence[Var], spare: Var):
        self.variables, self.spare, self.ring = variables, spare, Ring(variables)

    def _term(self, polynomial: Polynomial) -> Term:
        return written(self.ring, polynomial / to_fmpq(content(polynomial)))

    def lemma(self, outer: Scope, cone: Cone, tree: Any) -> Lemma:
        conclusion, *constraints = map(self._term, cone.polynomials)
        conditions = list(zip((*self.variables, *constraints), cone.signs))
        scope = Scope(outer.words, outer.field, outer.script.inner())
        names = [scope.script.name() for _ in conditions]
        spelled = " ".join(scope.text(variable) for variable in self.variables)
        scope.script.tactic(f"intro {spelled} {' '.join(names)}")
        if isinstance(tree, dict):
            sign, last = self._split(scope, cone, tree, conclusion, list(zip(conditions, names)))
        else:
            for (term, known), name in zip(conditions, names):
                scope.add(term, known, name)
            found = self._leaf(scope, cone, tree).scaled(1 / content(cone.polynomials[0]))
            sign = Sign.POSITIVE if found.sign is Sign.POSITIVE else Sign.NONNEGATIVE
            last = f"exact {scope.carried(conclusion, found, sign)}"
        claims = (scope.words.comparison(*s.of(t), scope.field) for t, s in (*conditions, (conclusion, sign)))
        statement = f"∀ {spelled} : {scope.words.type_name(scope.field)}, {' → '.join(claims)}"
        return Lemma(outer.script.have(statement, block(scope.script.ending(last))), conditions, conclusion, sign)

    def use(self, scope: Scope, lemma: Lemma, values: Sequence[Term]) -> Signed:
        at = dict(zip(self.variables, values))
        proofs = [scope.show(substitute(term, at), sign) for term, sign in lemma.conditions]
        proof = apply(lemma.name, *map(scope.text, values), *proofs)
        return Signed(Fraction(1), substitute(lemma.conclusion, at), lemma.sign, proof)

    def _leaf(self, scope: Scope, cone: Cone, taken: Sequence[Any]) -> Signed:
        parts = []
        for coefficient, exponents, factor in leaf_summands(cone.polynomials, taken):
            part = self.ring.monomial(exponents)
            if isinstance(factor, list):
                binomial = binomial_square(cone.polynomials[0], *factor).sqrt()
                part = ops.MUL(part, ops.power(written(self.ring, binomial), 2))
            elif factor is not None:
                part = ops.MUL(part, written(self.ring, cone.polynomials[1 + factor]))
            parts.append((coefficient, part))
        evident = [found.scaled(c) for c, term in parts if c and (found := scope.signs.best(term, False))]
        if not (total := signed.total(evident) if evident else signed.constant(0)):
            raise Stuck
        return total

    def _split(
        self, scope: Scope, cone: Cone, tree: Any, goal: Term, known: Sequence[tuple[tuple[Term, Sign], str]]
    ) -> tuple[Sign, str]:
        i, j, ratio = int(tree["split"][0]), int(tree["split"][1]), Fraction(tree["split"][2])
        x, y = self.variables[i], self.variables[j]

        def child(place: int, other: int, by: Fraction, sign: Sign, subtree: Any) -> Lemma:
            signs = [sign if k == place else old for k, old in enumerate(cone.signs)]
            return self.lemma(scope, Cone([split_cone(p, place, other, by) for p in cone.polynomials], signs), subtree)

        above = child(i, j, ratio, Sign.NONNEGATIVE, tree["above"])
        below = child(j, i, 1 / ratio, Sign.POSITIVE, tree["below"]) if "below" in tree else above
        sign = Sign.POSITIVE if above.sign is below.sign is Sign.POSITIVE else Sign.NONNEGATIVE
        name, excess, cases = scope.script.name(), scope.script.name(), []
        bounds = ops.scaled(ratio, y), ops.scaled(1 / ratio, x)
        for lemma, larger, bound, is_first in ((above, x, bounds[0], True), (below, y, bounds[1], False)):
            case, gap = scope.inner(), Sign.NONNEGATIVE if is_first else Sign.POSITIVE
            if is_first:
                difference = f"sub_nonneg_of_le {name}"
            else:
                found = Signed(1 / ratio, ops.SUB(bounds[0], x), gap, f"sub_pos_of_lt (lt_of_not_ge {name})")
                difference = case.stated(ops.SUB(y, bound), found, gap)
            equal = scope.script.name()
            opened = apply(f"exists_add_of_{gap.value}", difference)
            case.script.tactic(f"obtain ⟨{case.text(self.spare)}, {excess}, {equal}⟩ := {opened}")
            case.script.tactic(f"subst {equal}")
            shifted = {larger: ops.ADD(self.spare, bound)}
            case.add(self.spare, gap, excess)
            for (term, old), hypothesis in known:
                case.add(substitute(term, shifted), old, hypothesis)
            values = {larger: self.spare} if is_first or "below" in tree else {x: self.spare, y: x}
            used = self.use(case, lemma, [values.get(variable, variable) for variable in self.variables])
            case.add(used.term, used.sign, used.proof)
            target = substitute(goal, shifted)
            if not (reason := case.signs.showing(target, sign)):
                raise Stuck
            cases.append(bullet(case.script.ending(f"exact {case.carried(target, reason, sign)}")))
        split = f"by_cases {name} : {scope.words.comparison(bounds[0], '<=', x, scope.field)}"
        return sign, "\n".join([split, *cases])
