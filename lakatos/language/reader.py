"""Reads a file of statements, definitions and facts. A line that cannot be read does not stop the others."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from lakatos.errors import InputError
from lakatos.language.definitions import MAX_EXPANDED_SIZE, Definition, TooLarge, expand
from lakatos.language.parser import Parser
from lakatos.language.sorts import BOOL, REAL, Sort
from lakatos.language.statements import Statement
from lakatos.language.termination import find_decreasing
from lakatos.language.terms import MAX_DEPTH, App, Term, Var, subterms
from lakatos.language.tokens import END, Tokens, unquoted
from lakatos.language.vocabulary import Vocabulary

MAX_STATEMENT_LENGTH = 1_000_000
_NAME = r"\w[\w.'-]*|`(?:[^`\n]|``)+`"
_LABEL = re.compile(rf"\s*({_NAME})\s*:")
_FACT = re.compile(rf"""\s*fact\b\s*(?:({_NAME})?\s*(?:["“]([^"”\n]*)["”])?\s*:)?""")


def read_statements(text: str, vocabulary: Vocabulary, file: str | None = None) -> Iterator[Statement | InputError]:
    reader = _Reader(vocabulary, file)
    for line, chunk in _chunks(text):
        try:
            if statement := reader.read(chunk, line):
                yield statement
        except InputError as error:
            yield error


def read_statement(text: str, vocabulary: Vocabulary) -> Statement:
    """The one statement of a text, which may make definitions first."""
    found = []
    for item in read_statements(text, vocabulary):
        if isinstance(item, InputError):
            raise item
        found.append(item)
    if len(found) != 1:
        raise InputError(f"expected one statement, found {len(found)}")
    return found[0]


def _chunks(text: str) -> Iterator[tuple[int, str]]:
    """Each statement's first line number and text, with the lines that continue it."""
    first, margin, lines = 0, 0, list[str]()
    for number, line in enumerate(text.split("\n"), 1):
        content = line.lstrip()
        indent = len(line) - len(content)
        if not content or content[0] == "#" or (lines and indent > margin):
            lines += [line] if lines else []
            continue
        if lines:
            yield first, "\n".join(lines)
        first, margin, lines = number, indent, [line]
    if lines:
        yield first, "\n".join(lines)


class _Reader:
    def __init__(self, vocabulary: Vocabulary, file: str | None):
        self.vocabulary, self.file = vocabulary, file
        self.defined_at: dict[str, int] = {}
        self.named_at: dict[str, tuple[int, Term]] = {}
        self.users = defaultdict[str, list[Definition]](list)
        """The definitions that use each name. They must stay ahead of one that hides it."""

    def read(self, chunk: str, line: int) -> Statement | None:
        if len(chunk) > MAX_STATEMENT_LENGTH:
            message = f"a statement of more than {MAX_STATEMENT_LENGTH:,} characters, which is the limit"
            raise InputError(message, self.file, line, 1)
        label = _LABEL.match(chunk)
        fact = None if label else _FACT.match(chunk)
        head = label or fact
        tokens = Tokens(chunk, head.end() if head else 0, self.file, line)
        if not head and tokens.accept("def"):
            self._define(tokens, line)
            return None
        formula = Parser(tokens, self.vocabulary).of_sort(BOOL)
        tokens.expect(END)
        _check_size(formula, tokens)
        name = unquoted(head[1]) if head and head[1] else None
        if name and (earlier := self.named_at.setdefault(name, (line, formula)))[1] is not formula:
            raise InputError(f"'{name}' already names the statement on line {earlier[0]}", self.file, line, 1)
        return Statement(formula, self.vocabulary, name, (fact[2] or "") if fact else None)

    def _define(self, tokens: Tokens, line: int) -> None:
        known = self.vocabulary
        name = Parser(tokens, known).name("the name being defined")
        # Until this definition is accepted the name means nothing, not even what it meant before.
        others = {other: symbol for other, symbol in known.symbols.items() if other != name}
        self.vocabulary = replace(known, symbols=others)
        if self.defined_at.setdefault(name, line) != line:
            raise tokens.error(f"'{name}' is already defined on line {self.defined_at[name]}", 1)
        variables = self._parameters(tokens)
        tokens.expect("=")
        start, errors = tokens.index, []
        # A recursive call is read before the body's sort is known.
        for result in (REAL, BOOL):
            definition, tokens.index = Definition(name, variables, result), start
            vocabulary = replace(known, symbols={**others, name: definition})
            try:
                body = Parser(tokens, vocabulary, variables).term()
                tokens.expect(END)
                definition.define(body)
                if not definition.opaque or body.sort.within(result):
                    break
                errors.append(tokens.error(f"'{name}' is used both as a number and as a formula", start))
            except InputError as error:
                errors.append(error)
        else:
            raise max(errors, key=lambda error: (error.line, error.column))
        _check_size(body, tokens)
        if definition.opaque:
            if not (found := find_decreasing(definition)):
                raise tokens.error(f"cannot show that '{name}' ends: no argument decreases to a base case", 1)
            definition.decreasing, definition.base = found
        definition = definition.shared(*self.users[name])
        for used in {part.symbol.name for part in subterms(body) if isinstance(part, App)}:
            self.users[used].append(definition)
        self.vocabulary = replace(known, symbols={**others, name: definition})

    def _parameters(self, tokens: Tokens) -> tuple[Var, ...]:
        parser, variables = Parser(tokens, self.vocabulary), dict[str, Var]()
        if tokens.accept("("):
            while not variables or tokens.accept(","):
                name = parser.name("a parameter's name")
                if name in variables:
                    raise tokens.error("a name is bound twice", tokens.index - 1)
                sort = parser.sort() if tokens.accept("in") else self._sort_by_use(name, tokens)
                if sort.is_number and sort is not REAL:
                    raise tokens.error("a parameter takes any number, so it needs no sort", tokens.index - 1)
                variables[name] = Var.of(name, sort)
            tokens.expect(")")
        return tuple(variables.values())

    def _sort_by_use(self, name: str, tokens: Tokens) -> Sort:
        """A parameter is a number unless the body hands it to a function of graphs, groups or the like."""
        for function, bracket, argument in zip(tokens.items, tokens.items[1:], tokens.items[2:]):
            symbol = self.vocabulary.symbols.get(unquoted(function)) if (bracket, argument) == ("(", name) else None
            if symbol and symbol.variables and not symbol.variables[0].sort.is_number:
                return symbol.variables[0].sort
        return REAL


def _check_size(term: Term, tokens: Tokens) -> None:
    try:
        if term.size > MAX_EXPANDED_SIZE or expand(term).depth > MAX_DEPTH:
            raise TooLarge
    except TooLarge:
        limits = f"{MAX_EXPANDED_SIZE:,} symbols or {MAX_DEPTH} operations deep"
        raise tokens.error(f"with its definitions spelled out this passes the limit of {limits}", 0) from None
