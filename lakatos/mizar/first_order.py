"""MPTP's formulas in Mizar's notation. MPTP spells a variable's type out as a guard, which becomes a type again."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, reduce
from importlib.resources import files
from operator import or_
from typing import NamedTuple

from lakatos.language.sorts import REAL
from lakatos.language.terms import Var
from lakatos.language.tptp.syntax import FALSE, TRUE, Apply, Connective, Formula, Quantified, Term, atoms, subterms
from lakatos.mizar.environment import Environment
from lakatos.mizar.notation import Notation
from lakatos.provers.assistants import Unsupported

_PLACE = re.compile(r"\$(\d)")
_ALIKE = re.compile(r"for ([\w,]+) being ((?:(?! for | holds | ex ).)+) for (\w+) being \2(?= for | holds | ex )")
_WORDS = {"&": " & ", "|": " or ", "=>": " implies ", "<=>": " iff "}
_TAKES_OBJECTS = re.compile(r"=|k[124]_tarski|k\d_enumset1|k[1-4]_mcart_1")
_OBJECT_PLACES = {("r2_hidden", 0), ("k1_funct_1", 1)}
_SHORT_TYPES = (
    (r"Element of \(bool (\w+|\((?:the carrier of )\w+\))\)$", r"Subset of \1"),
    (r"Element of \(bool \[: (.*) :\]\)$", r"Relation of \1"),
    (r"quasi_total Function-like Relation of", "Function of"),
    (r"Function-like Relation-like set$", "Function"),
    (r"Relation-like set$", "Relation"),
    (r"\bordinal set$", "Ordinal"),
)


class _Entry(NamedTuple):
    template: str
    rank: int
    """The place of its article in the library."""


@cache
def _table() -> tuple[dict[str, _Entry], list[Environment]]:
    """Each symbol, and what each article adds to an environment."""
    symbols, articles = {"=": _Entry("$0 = $1", 0)}, list[Environment]()
    for line in files("lakatos.mizar").joinpath("symbols.txt").read_text("ascii").splitlines():
        if line.startswith(" "):
            name, template = line.split(maxsplit=1)
            symbols[name] = _Entry(template, len(articles) - 1)
        elif line and not line.startswith("#"):
            name, *words = line.split()
            articles.append(
                Environment.of(
                    vocabularies=" ".join(filter(str.isupper, words)),
                    **dict.fromkeys(("notations", "constructors", *filter(str.islower, words)), name),
                )
            )
    return symbols, articles


def _entry(symbol: str) -> _Entry:
    if symbol not in _table()[0]:
        raise Unsupported(f"the symbol {symbol}")
    return _table()[0][symbol]


def environment(formulas: Iterable[Formula]) -> Environment:
    """Every article of the table up to the last that these need, so that two environments never disagree in order."""
    symbols, articles = _table()
    used = {part.symbol for f in formulas for atom in atoms(f) for part in subterms(atom) if isinstance(part, Apply)}
    last = max(symbols[symbol].rank for symbol in (used & symbols.keys()) | {"m1_subset_1"})
    return reduce(or_, articles[: last + 1], Environment.of(requirements="BOOLE SUBSET"))


def _conjuncts(formula: Formula) -> list[Formula]:
    if isinstance(formula, Connective) and formula.operator == "&":
        return [leaf for part in formula.operands for leaf in _conjuncts(part)]
    return [formula]


def _typing(formula: Formula) -> tuple[Apply, bool] | None:
    """The adjective or type that the formula gives to a variable, and whether it is denied."""
    is_denied = isinstance(formula, Connective) and formula.operator == "~"
    atom = formula.operands[0] if is_denied and isinstance(formula, Connective) else formula
    if isinstance(atom, Apply) and atom.arguments and atom.symbol[0] in ("v" if is_denied else "vml"):
        return atom, is_denied
    return None


class _Writer:
    def __init__(self) -> None:
        self._notation = Notation()

    def _name(self, variable: str) -> str:
        return self._notation.name(Var.of(variable, REAL))

    def _filled(self, atom: Apply, types: Mapping[str, Sequence[Term]]) -> str:
        template, arguments = _entry(atom.symbol).template, atom.arguments
        shown = {int(place) for place in _PLACE.findall(template)} | ({0} if atom.symbol[0] in "vml" else set())
        if max(shown, default=-1) >= len(arguments):
            raise Unsupported(f"{atom.symbol} with {len(arguments)} arguments")
        inferable = set(_reached([arguments[place] for place in shown if atom.symbol[0] not in "ml" or place], types))
        if any(argument not in inferable for place, argument in enumerate(arguments) if place not in shown):
            raise Unsupported(f"{atom.symbol} where the types of its arguments do not determine the others")
        return _PLACE.sub(lambda place: self._operand(arguments[int(place[1])], types), template)

    def _operand(self, term: Term, types: Mapping[str, Sequence[Term]]) -> str:
        if isinstance(term, str):
            return self._name(term)
        if term.symbol[0] not in "kgu":
            raise Unsupported(f"the symbol {term.symbol} as a function")
        text = self._filled(term, types)
        return text if _entry(term.symbol).template.startswith(("{", "[ ", "[: ")) else f"({text})"

    def formula(self, formula: Formula, types: Mapping[str, Sequence[Term]]) -> str:
        if isinstance(formula, Quantified):
            return self._quantified(formula, dict(types))
        if isinstance(formula, Connective):
            parts = _conjuncts(formula) if formula.operator == "&" else formula.operands
            texts = [self._part(part, types) for part in parts]
            return f"not {texts[0]}" if formula.operator == "~" else _WORDS[formula.operator].join(texts)
        if formula in (TRUE, FALSE):
            return "not " * (formula == TRUE) + "contradiction"
        if formula.symbol[0] in "kgu":
            raise Unsupported(f"the symbol {formula.symbol} as a predicate")
        text = self._filled(formula, types)
        return f"{self._operand(formula.arguments[0], types)} is {text}" if formula.symbol[0] in "vml" else text

    def _part(self, formula: Formula, types: Mapping[str, Sequence[Term]]) -> str:
        is_tight = isinstance(formula, Apply) or (isinstance(formula, Connective) and formula.operator == "~")
        return self.formula(formula, types) if is_tight else f"({self.formula(formula, types)})"

    def _quantified(self, formula: Quantified, types: dict[str, Sequence[Term]]) -> str:
        body, guards, is_universal = formula.body, list[tuple[Apply, bool]](), formula.quantifier == "!"
        if isinstance(body, Connective) and body.operator == ("=>" if is_universal else "&"):
            found = list(map(_typing, _conjuncts(body.operands[0])))
            if _are_types(found, formula.variables):
                guards, rest = [guard for guard in found if guard], body.operands[1:]
                body = rest[0] if len(rest) == 1 else Connective("&", rest)
        declared = []
        for variable in formula.variables:
            own = [(atom, is_denied) for atom, is_denied in guards if atom.arguments[0] == variable]
            if variable in types:
                raise Unsupported(f"a second variable named {variable}")
            types[variable] = [argument for atom, _ in own for argument in atom.arguments[1:]]
            modes = [self._filled(atom, types) for atom, _ in own if atom.symbol[0] != "v"]
            # Mizar reads adjectives from the right, and MPTP lists first those that the others need.
            words = ["non " * denied + self._filled(atom, types) for atom, denied in own[::-1] if atom.symbol[0] == "v"]
            text = " ".join([*words, *(modes or ["set" if words or _is_set(variable, body) else "object"])])
            for long, short in _SHORT_TYPES:
                text = re.sub(long, short, text)
            declared.append(f"{'for' if is_universal else 'ex'} {self._name(variable)} being {text}")
        if not is_universal:
            return " st ".join([*declared, self.formula(body, types)])
        is_nested = isinstance(body, Quantified)
        return " ".join([*declared, *["holds"] * (not is_nested), self.formula(body, types)])


def _are_types(guards: Sequence[tuple[Apply, bool] | None], variables: Sequence[str]) -> bool:
    """Whether each is about one of the variables in terms of earlier ones, and none has two types."""
    modes = []
    for guard in guards:
        if not guard or (subject := guard[0].arguments[0]) not in variables:
            return False
        later = variables[variables.index(subject) :]
        if any(part in later for argument in guard[0].arguments[1:] for part in subterms(argument)):
            return False
        modes += [subject] * (guard[0].symbol[0] != "v")
    return len(modes) == len(set(modes))


def _reached(terms: Iterable[Term], types: Mapping[str, Sequence[Term]]) -> Iterator[Term]:
    """The subterms, with those of the types of their variables, and the carrier of each."""
    for term in terms:
        for part in subterms(term):
            yield from (part, Apply("u1_struct_0", (part,)))
            yield from _reached(types.get(part, ()), types) if isinstance(part, str) else ()


def _is_set(variable: str, body: Formula) -> bool:
    """Today's library has objects, which only some symbols take. Every object is a set."""
    return any(
        argument == variable and not (_TAKES_OBJECTS.fullmatch(part.symbol) or (part.symbol, place) in _OBJECT_PLACES)
        for atom in atoms(body)
        for part in subterms(atom)
        if isinstance(part, Apply)
        for place, argument in enumerate(part.arguments)
    )


def in_mizar(formula: Formula) -> str:
    """Raises `Unsupported`."""
    text, count = _Writer().formula(formula, {}), 1
    while count:
        text, count = _ALIKE.subn(r"for \1,\3 being \2", text)
    return text
