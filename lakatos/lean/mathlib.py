"""Our formulas in Mathlib's terms."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lakatos.arithmetic.polynomials import as_root
from lakatos.domains.declarations import Function
from lakatos.language import operators as ops
from lakatos.language.sorts import INT, NAT, RAT, REAL, Sort
from lakatos.language.terms import App, Bind, Term, Var
from lakatos.lean.carriers import carrier
from lakatos.lean.library import MATHLIB
from lakatos.lean.names import variable_name
from lakatos.lean.translation import APPLIED, ATOM, Spelling, Words, root_name
from lakatos.provers.assistants import Unsupported

_TYPES = {NAT: "ℕ", INT: "ℤ", RAT: "ℚ", REAL: "ℝ"}
_APPLICATION = re.compile(r"[\w.]+( \{\d\})*|\{0\}[\w.]+")
_GRAPH = "Graph"
_BY_MEMBERSHIP = "by intros; simp only [Finset.mem_Icc, Finset.mem_Ico]; omega"


def _vertex_type(graph: Var) -> str:
    return "V_" + variable_name(graph.name).strip("«»").replace("_", "_'")


def _is_half_open(term: Bind) -> bool:
    """Whether the range is of natural numbers, and may end below 0."""
    return term.variables[0].sort is NAT and term.domain is not None and carrier(term.domain.parts[1]) is not NAT


class MathlibWords(Words):
    library = MATHLIB
    tactics = ("grind", "positivity", "nlinarith", "norm_num")
    kept = ("abs", "min", "max")

    def type_name(self, sort: Sort) -> str:
        return _TYPES.get(sort) or super().type_name(sort)

    def binders(self, variables: Sequence[Var]) -> list[str]:
        if not (graph := next((variable for variable in variables if variable.sort.name == _GRAPH), None)):
            return super().binders(variables)
        place, vertices = variables.index(graph), _vertex_type(graph)
        own = f"{{{vertices} : Type}} [Fintype {vertices}] [Nonempty {vertices}]"
        own += f" ({variable_name(graph.name)} : SimpleGraph {vertices})"
        return [*super().binders(variables[:place]), own, *self.binders(variables[place + 1 :])]

    def check_cast(self, source: Sort) -> None:
        """Mathlib casts every kind of number."""

    def floor(self, term: Term) -> str:
        return f"⌊{self.typed(term, carrier(term))}⌋"

    def parameters(self, *terms: Term) -> dict[str, str]:
        return {}

    def root(self, root: Term, radicand: str) -> Spelling:
        if (name := root_name(root)) in ("sqrt", "cbrt"):
            return f"{'Real.sqrt' if name == 'sqrt' else name} {radicand}", APPLIED
        return f"(({radicand} : ℝ) ^ (({(as_root(root) or (root, 1))[1]} : ℕ) : ℝ)⁻¹)", ATOM

    def root_spec(self, root: Term) -> str:
        is_named = root_name(root) in ("sqrt", "cbrt")
        return super().root_spec(root) if is_named else f"root_spec {(as_root(root) or (root, 1))[1]} (by decide)"

    def call(self, term: App) -> Spelling:
        own = carrier(term)
        match term:
            case App("^", parts):
                return f"({' ^ '.join(self.typed(part, REAL) for part in parts)})", ATOM
            case App("abs", (inner,)):
                return self.typed(inner, own) if own is NAT else f"|{self.typed(inner, own)}|", ATOM
            case App("min" | "max" as op, parts):
                return " ".join([op, *(self.typed(part, own) for part in parts)]), APPLIED
        function = term.symbol
        if not (isinstance(function, Function) and "mathlib" in function.spellings):
            raise Unsupported(f"the function {function.name}")
        values = [self._value(function, part, parameter) for part, parameter in zip(term.parts, function.variables)]
        graphs = [_vertex_type(part) for part in term.parts if isinstance(part, Var) and part.sort.name == _GRAPH]
        text = function.spellings["mathlib"].format(*values, vertices="".join(graphs))
        # Only a plain application has a type of its own whatever surrounds it.
        if _APPLICATION.fullmatch(function.spellings["mathlib"]) or not own.is_number:
            return text, APPLIED
        return f"({text} : {self.type_name(own)})", ATOM

    def _value(self, function: Function, term: Term, parameter: Var) -> str:
        if isinstance(term, Var) and term.sort.name == _GRAPH:
            return variable_name(term.name)
        if not term.sort.is_number:
            raise Unsupported(f"a value of the sort {term.sort}")
        return self.argument(term, self.parameter_sort(function) if "lean" in function.spellings else parameter.sort)

    def predicate(self, term: Term) -> Spelling:
        return self.leaf(term)

    def members(self, term: Bind) -> Spelling:
        assert isinstance(term.domain, App)
        if term.domain.op != "..":
            return super().members(term)
        sort, high = term.variables[0].sort, term.domain.parts[1]
        first = f"({self.limits(term)[0]} : {self.type_name(sort)})"
        if _is_half_open(term):
            return f"Finset.Ico {first} {self.argument(ops.ADD(high, ops.ONE), NAT)}", APPLIED
        return f"Finset.Icc {first} {self.argument(high, sort)}", APPLIED

    def aggregate(self, term: Bind) -> Spelling:
        own, index = carrier(term), variable_name(term.variables[0].name)
        over = self.binder(term) + (f" with {self.formula(term.guard)}" if term.guard else "")
        if term.kind in ("sum", "prod"):
            body = self.number(term.body, own)
            text = body[0] if body[1] >= ops.PRODUCT_LEVEL else f"({body[0]})"
            return f"({'∑' if term.kind == 'sum' else '∏'} {over}, {text} : {self.type_name(own)})", ATOM
        members = self.members(term)[0]
        members = f"({members}).filter fun {index} => {self.formula(term.guard)}" if term.guard else members
        image = f"({members}).image fun {index} => {self.typed(term.body, own)}"
        return f"Option.getD ({image}).{term.kind} 0", APPLIED

    def membership(self, term: Bind) -> str:
        return "Finset.mem_Ico" if _is_half_open(term) else "Finset.mem_Icc"

    def emptying(self, term: Bind) -> str:
        lemma = "Finset.sum_eq_zero" if term.kind == "sum" else "Finset.prod_eq_one"
        return f"{lemma} fun _ member => absurd member ({_BY_MEMBERSHIP})"

    def peeling(self, term: Bind, last: Var) -> str:
        lemma = "sum_step" if term.kind == "sum" else "product_step"
        return f"{lemma} {self.leaf(last)[0]} ({_BY_MEMBERSHIP}) ({_BY_MEMBERSHIP})"
