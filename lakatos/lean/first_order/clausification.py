"""Proves the clauses that E took from a formula, and defines their Skolem functions by Hilbert's ε.

A clause follows one path through the formula: one part of each conjunction, and all of each disjunction. Matching that
path against the clause gives the instantiation, and shows which existential quantifier a Skolem symbol stands for.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from lakatos.language.tptp.matching import Binding, match
from lakatos.language.tptp.syntax import FALSE, Apply, Formula, Symbol, Term
from lakatos.lean.first_order.inferences import Denied
from lakatos.lean.first_order.script import Script
from lakatos.lean.first_order.signed import All, Either, Signed, by_cases, evident, rectified, substituted, view
from lakatos.lean.first_order.spelling import SOME_ELEMENT, UNIVERSE, applied, for_all, function_of, symbol_type
from lakatos.lean.first_order.terms import Clause, Literal, Path, free_variables, literal_matches, substitution


class Existential(NamedTuple):
    path: Path
    variable: str
    body: Signed
    outer: tuple[Existential, ...]
    """Those around it whose variables it mentions."""
    universals: tuple[str, ...]
    """The universal variables around it. Its Skolem function takes some of them, in this order."""
    needed: frozenset[str]
    """Those that it depends on, directly or through the outer ones."""


Skolems = Mapping[Path, Apply]
"""For the existential quantifier at a path, its Skolem symbol applied to its parameters."""


class Route(NamedTuple):
    """The part taken of each conjunction, the values of the variables, and the existential quantifiers passed."""

    choices: Mapping[Path, int]
    binding: Binding
    existentials: tuple[Existential, ...]


class Clausifier:
    """`reserved` has the symbols that already mean something, and so are no Skolem symbols of this formula."""

    def __init__(self, script: Script, formula: Formula, reserved: Collection[str]) -> None:
        self.script, self.root, self.reserved = script, Signed(rectified(formula), True), reserved
        self.skolems: dict[Path, Apply] = {}
        self._existentials: dict[Path, Existential] = {}
        self._specifications: dict[Path, str] = {}

    def align(self, clauses: Sequence[Clause]) -> list[Route] | None:
        """A route for each clause, all with the same reading of the Skolem symbols."""
        found = self._aligned(clauses, {})
        self.skolems = dict(found[1]) if found else {}
        return found and found[0]

    def _aligned(self, clauses: Sequence[Clause], skolems: Skolems) -> tuple[list[Route], Skolems] | None:
        if not clauses:
            return [], skolems
        tried = []
        for route in self._routes(self.root, (), (), clauses[0], Route({}, {}, ())):
            for binding, extended in self._identified(route.existentials[::-1], route.binding, skolems):
                if extended not in tried:
                    tried.append(extended)
                    if rest := self._aligned(clauses[1:], extended):
                        return [route._replace(binding=binding), *rest[0]], rest[1]
                    if extended == skolems:
                        return None
        return None

    def _routes(
        self, signed: Signed, path: Path, scope: tuple[str | Existential, ...], clause: Clause, route: Route
    ) -> Iterator[Route]:
        self.script.check_time()
        shape = view(signed)
        if signed == (FALSE, True) or evident(signed):
            yield route
        elif isinstance(shape, Literal):
            for binding in literal_matches(shape, clause, route.binding):
                # E renames a universal variable and no more, and to allow more would multiply the false starts.
                values = [binding[item] for item in scope if isinstance(item, str) and item in binding]
                if all(isinstance(value, str) for value in values) and len(set(values)) == len(values):
                    yield route._replace(binding=binding)
        elif isinstance(shape, All):
            for place, (part, _) in enumerate(shape.parts):
                chosen = route._replace(choices={**route.choices, path: place})
                yield from self._routes(part, (*path, place), scope, clause, chosen)
        elif isinstance(shape, Either):
            for halfway in self._routes(shape.first, (*path, 0), scope, clause, route):
                yield from self._routes(shape.second, (*path, 1), scope, clause, halfway)
        elif shape.is_universal:
            yield from self._routes(shape.body, (*path, 0), (*scope, shape.variable), clause, route)
        elif shape.variable not in free_variables(shape.body.formula):
            yield from self._routes(shape.body, (*path, 0), scope, clause, route)
        else:
            if path not in self._existentials:
                free = free_variables(signed.formula)
                outer = tuple(item for item in scope if not isinstance(item, str) and item.variable in free)
                universals = tuple(item for item in scope if isinstance(item, str))
                needed = frozenset(universals).intersection(free).union(*(item.needed for item in outer))
                self._existentials[path] = Existential(path, shape.variable, shape.body, outer, universals, needed)
            found = self._existentials[path]
            passed = route._replace(existentials=(*route.existentials, found))
            yield from self._routes(shape.body, (*path, 0), (*scope, found), clause, passed)

    def _identified(
        self, existentials: Sequence[Existential], binding: Binding, skolems: Skolems
    ) -> Iterator[tuple[Binding, Skolems]]:
        """Reads what each existential variable matched as a Skolem symbol applied to universal variables."""
        if not existentials:
            yield binding, skolems
            return
        first, value = existentials[0], binding.get(existentials[0].variable)
        if value is None:
            yield from self._identified(existentials[1:], binding, skolems)
            return
        if isinstance(value, str):
            return
        if first.path in skolems:
            terms: Iterable[Apply] = [skolems[first.path]]
        elif value.symbol in self.reserved or any(value.symbol == term.symbol for term in skolems.values()):
            return
        else:
            choices = combinations(first.universals, len(value.arguments))
            terms = (Apply(value.symbol, taken) for taken in choices if first.needed.issubset(taken))
        for term in terms:
            self.script.check_time()
            if (extended := match(term, value, binding)) is not None:
                yield from self._identified(existentials[1:], extended, {**skolems, first.path: term})

    def refuter(self, name: str, route: Route) -> Callable[[Denied], str]:
        """A proof of False from the formula, which Lean has under this name, when the route's clause is denied."""
        for existential in route.existentials:
            self._define(existential)
        instance = substitution(route.binding, SOME_ELEMENT)
        witnesses = {found.variable: instance(self.skolems[found.path]) for found in route.existentials}
        instance, spelling = substitution({**route.binding, **witnesses}, SOME_ELEMENT), self.script.spelling

        def values(variables: Sequence[Term]) -> list[str]:
            return [spelling.term(instance(variable)) for variable in variables]

        def refute(signed: Signed, path: Path, denied: Denied, proof: str) -> str:
            shape = view(signed)
            if fact := evident(signed):
                return applied(proof, fact)
            if isinstance(shape, Literal):
                return proof if shape.atom == FALSE else denied.refute(shape.mapped(instance), proof)
            if isinstance(shape, All):
                part, lift = shape.parts[place := route.choices[path]]
                return refute(part, (*path, place), denied, lift(proof))
            if isinstance(shape, Either):
                first = partial(refute, shape.first, (*path, 0), denied)
                return by_cases(spelling, shape, proof, first, partial(refute, shape.second, (*path, 1), denied))
            if shape.is_universal:
                proof = applied(shape.quantified(proof), *values([shape.variable]))
            elif path not in self._specifications:  # The variable is not used.
                local = spelling.local()
                rest = refute(shape.body, (*path, 0), denied, local)
                return applied("Exists.elim", shape.quantified(proof), f"fun _ {local} => {rest}")
            else:
                arguments = values(self.skolems[path].arguments)
                proof = applied(self._specifications[path], *arguments, shape.quantified(proof))
            return refute(shape.body, (*path, 0), denied, proof)

        return lambda denied: refute(self.root, (), denied, name)

    def _define(self, existential: Existential) -> None:
        if existential.path in self._specifications:
            return
        spelling = self.script.spelling
        outer = {item.variable: self.skolems[item.path] for item in existential.outer}
        if existential.path not in self.skolems:  # No clause of the proof mentions it.
            needed = existential.needed.union(*map(free_variables, outer.values()))
            taken = tuple(variable for variable in existential.universals if variable in needed)
            self.skolems[existential.path] = Apply(self.script.new_symbol(), taken)
        term = self.skolems[existential.path]
        body, variable = existential.body.stated, spelling.of(existential.variable)
        before = spelling.formula(substituted(body, outer))
        after = spelling.formula(substituted(body, outer | {existential.variable: term}), 2)
        symbol, parameters = spelling.of(term.symbol), list(map(spelling.term, term.arguments))
        claim = for_all(parameters, f"(∃ {variable} : {UNIVERSE}, {before}) → {after}")
        self._specifications[existential.path] = name = spelling.new(f"{term.symbol}_spec")
        witness, proof = (function_of(parameters, f"Classical.{end}") for end in ("epsilon _", "epsilon_spec"))
        self.script.lines += [
            f"obtain ⟨{symbol}, {name}⟩ : ∃ {symbol} : {symbol_type(Symbol(len(parameters), False))}, {claim} :=",
            f"  ⟨{witness}, {proof}⟩",
        ]
