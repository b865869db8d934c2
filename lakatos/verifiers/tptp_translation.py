"""Two-valued formulas as first-order TPTP, over one universe with a predicate for each sort.

Arithmetic is a set of unknown functions with a few true axioms, so a proof is sound and a saturation means nothing.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise

from lakatos.kernel.classical import membership
from lakatos.language.normal_form import digest
from lakatos.language.sorts import BOOL, Sort
from lakatos.language.terms import QUANTIFIERS, App, Bind, Rational, Term, Var, stand_in, substitute

_Scope = Mapping[Var, str]
_CONNECTIVES = {"and": " & ", "or": " | ", "->": " => ", "<->": " <=> "}
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "over", "%": "remainder", "^": "power", "neg": "opposite"}
_ARITHMETIC = {
    "nat_is_int": "![X]: (is_nat(X) <=> (is_int(X) & leq(n_0,X)))",
    "int_is_rat": "![X]: (is_int(X) => is_rat(X))",
    "leq_total": "![X,Y]: (leq(X,Y) | leq(Y,X))",
    "leq_antisymmetric": "![X,Y]: ((leq(X,Y) & leq(Y,X)) => X = Y)",
    "leq_transitive": "![X,Y,Z]: ((leq(X,Y) & leq(Y,Z)) => leq(X,Z))",
    "plus_commutes": "![X,Y]: plus(X,Y) = plus(Y,X)",
    "times_commutes": "![X,Y]: times(X,Y) = times(Y,X)",
    "plus_zero": "![X]: plus(X,n_0) = X",
    "times_one": "![X]: times(X,n_1) = X",
    "plus_monotone": "![X,Y,Z]: (leq(X,Y) <=> leq(plus(X,Z),plus(Y,Z)))",
    "times_monotone": "![X,Y,Z]: ((leq(X,Y) & leq(n_0,Z)) => leq(times(X,Z),times(Y,Z)))",
    "minus_undoes_plus": "![X,Y]: plus(minus(X,Y),Y) = X",
    "int_closed": "![X,Y]: ((is_int(X) & is_int(Y)) => (is_int(plus(X,Y)) & is_int(times(X,Y)) & is_int(minus(X,Y))))",
}


class Translation:
    """Every object is coded as a real number, so the order axioms hold of the whole universe."""

    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._uses: Counter[str] = Counter()
        self._numerals: set[Rational] = {0, 1}
        self._side: dict[str, None] = {}

    def axioms(self) -> list[tuple[str, str]]:
        """What is known of arithmetic, and of the symbols in the formulas translated so far."""
        ordered = sorted(self._numerals)
        facts = [f"~leq({_numeral(b)},{_numeral(a)})" for a, b in pairwise(ordered)]
        facts += [f"is_int({_numeral(n)})" for n in ordered if n.denominator == 1]
        return [*_ARITHMETIC.items(), *{f"symbol_{digest(fact)[:12]}": fact for fact in [*facts, *self._side]}.items()]

    def _name(self, key: Hashable, stem: str) -> str:
        """The same function gets the same name in every problem, so that one proof's clauses can guide another."""
        if key not in self._names:
            plain = re.sub(r"\W", "", stem, flags=re.ASCII)
            self._names[key] = f"{plain}_{self._uses[plain]}"
            self._uses[plain] += 1
        return self._names[key]

    def _sorted(self, text: str, sort: Sort) -> list[str]:
        if sort.rank == 4:
            return []
        predicate = f"is_{sort.name.lower()}" if sort.is_number else self._name(sort, f"s_{sort.name}")
        return [f"{predicate}({text})"]

    def _note(self, facts: Sequence[str], scope: _Scope) -> None:
        inside = [limit for variable, name in scope.items() for limit in self._sorted(name, variable.sort)]
        for fact in facts:
            guarded = f"(({' & '.join(inside)}) => {fact})" if inside else fact
            self._side[f"![{','.join(scope.values())}]: {guarded}" if scope else fact] = None

    def _unknown(self, key: Hashable, stem: str, args: Sequence[Term], sort: Sort, scope: _Scope) -> str:
        name = self._name((key, len(args)), f"{'p' if sort is BOOL else 'f'}{len(args)}_{stem}")
        text = f"{name}({','.join(self.translate(arg, scope) for arg in args)})" if args else name
        self._note(self._sorted(text, sort) if sort is not BOOL else [], scope)
        return text

    def translate(self, term: Term, scope: _Scope | None = None) -> str:
        scope = scope if scope and not term.free.isdisjoint(scope) else {}
        if term.constant is not None:
            self._numerals.add(term.constant)
            return _numeral(term.constant)
        if isinstance(term, Var):
            return scope[term] if term in scope else self._unknown(term, term.name, (), term.sort, {})
        if isinstance(term, Bind) and term.kind in QUANTIFIERS:
            return self._quantified(term, scope)
        if not isinstance(term, App) or term.op == "if":
            free = sorted(term.free, key=lambda variable: (variable.name, variable.sort.name))
            text = self._unknown(term, "value", free, term.sort, scope)
            if isinstance(term, App):
                condition, chosen, otherwise = (self.translate(part, scope) for part in term.parts)
                self._note([f"(({condition} => {text} = {chosen}) & ({condition} | {text} = {otherwise}))"], scope)
            return text
        if term.op == "defined":
            inner = term.parts[0]
            assert isinstance(inner, App)
            return self._unknown(("defined", inner.symbol), "defined", inner.parts, BOOL, scope)
        return self._application(term, scope)

    def _application(self, term: App, scope: _Scope) -> str:
        op, args = term.op, [self.translate(part, scope) for part in term.parts]
        if op in _CONNECTIVES:
            return f"({_CONNECTIVES[op].join(args)})"
        if op in _OPERATORS:
            return f"{_OPERATORS[op]}({','.join(args)})"
        forms = {"true": "$true", "false": "$false", "not": "(~ {0})", "=": "({0} = {1})", "!=": "({0} != {1})"}
        forms |= {"<=": "leq({0},{1})", ">=": "leq({1},{0})", "<": "(~ leq({1},{0}))", ">": "(~ leq({0},{1}))"}
        if op in forms:
            return forms[op].format(*args)
        return self._unknown(term.symbol, term.symbol.name, term.parts, term.sort, scope)

    def _quantified(self, term: Bind, scope: _Scope) -> str:
        serial = len(self._names)
        bound = {stand_in(f"{serial} {i}", v.sort): f"X{serial}_{i}" for i, v in enumerate(term.variables)}
        self._names[object()] = ""
        inner = {**scope, **bound}
        inside = [limit for variable, name in bound.items() for limit in self._sorted(name, variable.sort)]
        if term.domain and (member := membership(list(bound), term.domain)):
            inside.append(self.translate(member, inner))
        elif isinstance(domain := term.domain, App):
            inside.append(self._unknown(domain.symbol, domain.symbol.name, [*domain.parts, *bound], BOOL, inner))
        body = self.translate(substitute(term.body, dict(zip(term.variables, bound))), inner)
        mark, joint = ("!", "=>") if term.kind == "forall" else ("?", "&")
        return f"({mark}[{','.join(bound.values())}]: (({' & '.join(inside) or '$true'}) {joint} {body}))"


def _numeral(value: Rational) -> str:
    return "n_" + str(value).replace("-", "minus_").replace("/", "_over_")


def problem_text(conjecture: Term, axioms: Sequence[tuple[str, Term]]) -> str:
    """A problem that is a theorem only if the conjecture follows from the axioms. Names must be TPTP's lower words."""
    translation = Translation()
    named = [(name, translation.translate(formula)) for name, formula in axioms]
    last = f"fof(goal, conjecture, {translation.translate(conjecture)}).\n"
    return "".join(f"fof({name}, axiom, {text}).\n" for name, text in [*translation.axioms(), *named]) + last
