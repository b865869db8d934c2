"""Two-valued formulas as Z3 expressions.

Z3's own division, remainder and power differ from ours, so each is spelled out. Whatever Z3 does not know becomes an
unknown function, or an unknown constant where there are no quantifiers, which keeps real problems within nlsat.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import z3

from lakatos.kernel.classical import membership
from lakatos.language.operators import COMPARE
from lakatos.language.sorts import BOOL, INT, NAT, RAT, REAL, Sort
from lakatos.language.terms import QUANTIFIERS, App, Bind, Term, Var, stand_in, substitute, subterms

_MAX_MULTIPLIED_OUT = 64
_Scope = Mapping[Var, Any]


def _direct(make: Callable[..., Any], is_variadic: bool = False) -> Callable[..., Any]:
    """A connective of Z3's C interface. Its Python twin spends most of its time coercing what are already formulas."""

    def connect(*parts: Any) -> Any:
        context, asts = parts[0].ctx, [part.ast for part in parts]
        arguments = (len(asts), (z3.Ast * len(asts))(*asts)) if is_variadic else asts
        return z3.BoolRef(make(context.ref(), *arguments), context)

    return connect


_CONNECTIVES: dict[str, Callable[..., Any]] = {
    "and": _direct(z3.Z3_mk_and, is_variadic=True),
    "or": _direct(z3.Z3_mk_or, is_variadic=True),
    "not": _direct(z3.Z3_mk_not),
    "->": _direct(z3.Z3_mk_implies),
    "<->": lambda a, b: a == b,
    "true": lambda: z3.BoolVal(True),
    "false": lambda: z3.BoolVal(False),
}


def _z3_sort(sort: Sort) -> Any:
    if sort.is_number:
        return z3.IntSort() if sort.is_whole else z3.RealSort()
    return z3.BoolSort() if sort is BOOL else z3.DeclareSort(sort.name)


def _real(x: Any) -> Any:
    return z3.ToReal(x) if z3.is_int(x) else x


def _multiplied_out(x: Any, n: int) -> Any:
    return z3.Product([x] * n) if n > 1 else x if n else z3.IntVal(1)


class Translation:
    """`assertions` are the formulas, followed by what must hold of the unknowns that they needed."""

    def __init__(self, formulas: Sequence[Term]):
        self._has_quantifiers = any(isinstance(p, Bind) and p.kind in QUANTIFIERS for p in subterms(*formulas))
        self.constants: dict[Var, Any] = {}
        self._done: dict[Term, Any] = {}
        self._functions: dict[Hashable, Any] = {}
        self._applied: dict[Hashable, list[tuple[list[Any], Any]]] = {}
        self.side_conditions: list[Any] = []
        self.formulas = [self.translate(formula, {}) for formula in formulas]

    @property
    def assertions(self) -> list[Any]:
        return self.formulas + self.side_conditions

    def translate(self, term: Term, scope: _Scope) -> Any:
        if not term.free.isdisjoint(scope):
            return self._cast(self._convert(term, scope), term.sort)
        if term not in self._done:
            self._done[term] = self._cast(self._convert(term, {}), term.sort)
        return self._done[term]

    @staticmethod
    def _cast(value: Any, sort: Sort) -> Any:
        if not sort.is_number:
            return value
        return _real(value) if not sort.is_whole else value if z3.is_int(value) else z3.ToInt(value)

    def _in_sort(self, value: Any, sort: Sort) -> list[Any]:
        if sort is RAT and self._has_quantifiers:
            return [self._unknown("is_rational", [value], BOOL, {})]
        return [value >= 0] if sort is NAT else []

    def _assert(self, condition: Any, scope: _Scope) -> None:
        inside = [limit for variable, value in scope.items() for limit in self._in_sort(value, variable.sort)]
        self.side_conditions.append(
            z3.ForAll(list(scope.values()), z3.Implies(z3.And(inside), condition)) if scope else condition
        )

    def _unknown(self, key: Hashable, args: list[Any], sort: Sort, scope: _Scope) -> Any:
        """Some function of the arguments."""
        key, name = (key, sort.is_whole, len(args)), f"f{len(self._functions) + len(self._applied)}"
        if self._has_quantifiers:
            key = (key, *(arg.sort().name() for arg in args))
            if key not in self._functions:
                self._functions[key] = z3.Function(name, *(arg.sort() for arg in args), _z3_sort(sort))
            value = self._functions[key](*args)
        else:
            value, earlier = z3.FreshConst(_z3_sort(sort), "f"), self._applied.setdefault(key, [])
            for others, other in earlier:
                self._assert(z3.Implies(z3.And([a == b for a, b in zip(args, others)]), value == other), {})
            earlier.append((args, value))
        if sort is NAT:
            self._assert(value >= 0, scope)
        return value

    def _convert(self, term: Term, scope: _Scope) -> Any:
        if term.constant is not None:
            return z3.IntVal(str(term.constant)) if term.sort.is_whole else z3.RealVal(str(term.constant))
        if isinstance(term, Var):
            if term in scope:
                return scope[term]
            self.constants[term] = value = z3.Const(f"x{len(self.constants)}", _z3_sort(term.sort))
            self.side_conditions += self._in_sort(value, term.sort)
            return value
        if isinstance(term, Bind):
            return self._bind(term, scope)
        assert isinstance(term, App)
        if term.op == "defined":
            inner = term.parts[0]
            assert isinstance(inner, App)
            return self._unknown(
                ("defined", inner.symbol), [self.translate(a, scope) for a in inner.parts], BOOL, scope
            )
        return self._apply(term, [self.translate(arg, scope) for arg in term.parts], scope)

    def _apply(self, term: App, args: list[Any], scope: _Scope) -> Any:
        op = term.op
        if op in _CONNECTIVES:
            return _CONNECTIVES[op](*args)
        if op in COMPARE:
            return COMPARE[op](*args)
        match op, args:
            case "+", [a, b]:
                return a + b
            case "-", [a, b]:
                return a - b
            case "*", [a, b]:
                return a * b
            case "neg", [a]:
                return -a
            case "/", [a, b]:
                return _real(a) / _real(b)
            case "%", [a, b] if z3.is_int(a) and z3.is_int(b):
                return a % b if term.parts[1].sort is NAT else z3.If(b > 0, a % b, -(-a % -b))
            case "%", [a, b]:
                return _real(a) - _real(b) * z3.ToInt(_real(a) / _real(b))
            case "^", [a, _] if (exponent := term.parts[1].constant) is not None:
                if max(abs(exponent.numerator), exponent.denominator) <= _MAX_MULTIPLIED_OUT:
                    return self._power(a, Fraction(exponent), scope)
            case "if", [condition, a, b]:
                return z3.If(condition, a, b)
            case "floor", [a] if not scope:
                below = self._unknown(op, [_real(a)], INT, scope)
                self._assert(z3.And(below <= a, a < below + 1), scope)
                return below
            case "floor", [a]:
                return z3.ToInt(_real(a))
        return self._unknown(term.symbol, args, term.sort, scope)

    def _power(self, base: Any, exponent: Fraction, scope: _Scope) -> Any:
        if (degree := exponent.denominator) > 1:
            root = self._unknown(("root", degree), [_real(base)], REAL, scope)
            self._assert(z3.Implies(base >= 0, z3.And(root >= 0, _multiplied_out(root, degree) == base)), scope)
            base = root
        value = _multiplied_out(base, abs(exponent.numerator))
        return value if exponent >= 0 else 1 / _real(value)

    def _bind(self, term: Bind, scope: _Scope) -> Any:
        if term.kind not in QUANTIFIERS:
            free = sorted(term.free, key=lambda variable: (variable.name, variable.sort.name))
            return self._unknown(term, [self.translate(variable, scope) for variable in free], term.sort, scope)
        # Stand-ins keep the variables apart from any that they hide, which the domain may mention.
        bound = {
            stand_in(str(place), v.sort): z3.FreshConst(_z3_sort(v.sort), "v")
            for place, v in enumerate(term.variables, len(scope))
        }
        inner = {**scope, **bound}
        inside = [limit for variable, value in bound.items() for limit in self._in_sort(value, variable.sort)]
        if term.domain and (member := membership(list(bound), term.domain)):
            inside.append(self.translate(member, inner))
        elif isinstance(domain := term.domain, App):
            args = [self.translate(arg, scope) for arg in domain.parts]
            inside.append(self._unknown(domain.symbol, [*args, *bound.values()], BOOL, inner))
        body = self.translate(substitute(term.body, dict(zip(term.variables, bound))), inner)
        if term.kind == "forall":
            return z3.ForAll(list(bound.values()), z3.Implies(z3.And(inside), body))
        return z3.Exists(list(bound.values()), z3.And(*inside, body))
