"""Reads terms by precedence climbing, checking names and sorts as it goes."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from lakatos.errors import InputError
from lakatos.language import operators as ops
from lakatos.language.printer import KEYWORDS, PLAIN_NAME
from lakatos.language.sorts import BOOL, REAL, Sort
from lakatos.language.terms import AGGREGATES, MAX_DEPTH, MAX_DIGITS, QUANTIFIERS, App, Bind, Num, Symbol, Term, Var
from lakatos.language.tokens import END, Tokens, unquoted
from lakatos.language.vocabulary import TEXT, Vocabulary, suggestion, takes

MAX_NESTING = 200
_Binder = tuple[tuple[Var, ...], Term | None]
_CLOSERS = (")", ",", ":", END)
_OTHER_NAMES = {"ln": "log", "e": "exp(1)", "phi": "totient", "sigma": "divisor_sigma", "mu": "mobius"}
_OTHER_NAMES |= {"tau": "divisor_count", "tan": "sin(x)/cos(x)", "choose": "binomial", "range": "1..n"}
_TRUTHS = {"true": ops.TRUE, "false": ops.FALSE}


def parse_term(text: str, vocabulary: Vocabulary, variables: Iterable[Var] = ()) -> Term:
    """A term or a formula in which `variables` may be free."""
    parser = Parser(Tokens(text), vocabulary, variables)
    term = parser.term()
    parser.tokens.expect(END)
    return term


def _kind(sort: Sort) -> str:
    named = {BOOL: "a formula", TEXT: "text"}.get(sort, sort.name if sort.members else f"a {sort}")
    return "a number" if sort.is_number else named


class Parser:
    def __init__(self, tokens: Tokens, vocabulary: Vocabulary, variables: Iterable[Var] = ()):
        self.tokens, self.vocabulary = tokens, vocabulary
        self.scope = {variable.name: variable for variable in variables}
        self.nesting = 0

    def of_sort(self, sort: Sort, least: int = 1) -> Term:
        """A term of the given sort; any number sort stands for all four."""
        start = self.tokens.index
        term = self.term(least)
        if not (term.sort.rank and sort.rank):
            self._require(term, sort, start)
        return term

    def _require(self, term: Term, sort: Sort, start: int) -> None:
        if not (term.sort.rank and sort.rank) and term.sort.name != sort.name:
            before, token = self.tokens.items[self.tokens.index - 1 : self.tokens.index + 1]
            # In `2n` or `n!`, the term only seemed to end.
            if before not in ops.LEVELS and not (token in KEYWORDS or token in ops.LEVELS or token in _CLOSERS):
                raise self.tokens.unexpected("an operator")
            remark = getattr(term.symbol, "remark", "") if isinstance(term, App) else ""
            raise self.tokens.error(f"expected {_kind(sort)}, found {_kind(term.sort)}{remark}", start)

    def term(self, least: int = 1) -> Term:
        """A term whose operators bind at level `least` or tighter."""
        tokens, items = self.tokens, self.tokens.items
        start = tokens.index
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise tokens.error(f"nested more than {MAX_NESTING} deep, which is the limit")
        left = self._operand()
        while (level := ops.LEVELS.get(op := items[tokens.index], 0)) >= least:
            sort = BOOL if level < ops.NOT_LEVEL else REAL
            if level == ops.RELATION_LEVEL:
                left = self._comparisons(left, start)
                continue
            if not (left.sort.rank and sort.rank):
                self._require(left, sort, start)
            tokens.index += 1
            right = self.of_sort(sort, level if op in ("->", "^") else level + 1)
            if op in ("and", "or"):
                parts = [left, right]
                while tokens.accept(op):
                    parts.append(self.of_sort(BOOL, level + 1))
                left = App.of(ops.INFIX[op], tuple(parts))
            else:
                left = App.of(ops.INFIX[op], (left, right))
            if left.depth > MAX_DEPTH:
                raise tokens.error(f"more than {MAX_DEPTH} operations deep, which is the limit", start)
        self.nesting -= 1
        return left

    def _comparisons(self, left: Term, start: int) -> Term:
        links = []
        while (op := self.tokens.peek()) in ops.RELATIONS:
            self.tokens.index += 1
            if left.sort is BOOL and op in ("=", "!="):
                right = self.of_sort(BOOL, ops.RELATION_LEVEL + 1)
                links.append(ops.IFF(left, right) if op == "=" else ops.NOT(ops.IFF(left, right)))
            else:
                is_text = left.sort is TEXT and op in ("=", "!=") and not self.tokens.peek()[:1].isdigit()
                sort = TEXT if is_text else REAL
                self._require(left, sort, start)
                right = self.of_sort(sort, ops.RELATION_LEVEL + 1)
                links.append(App.of(ops.RELATIONS[op], (left, right)))
            left = right
        return ops.AND(*links) if len(links) > 1 else links[0]

    def _operand(self) -> Term:
        tokens = self.tokens
        token = tokens.items[tokens.index]
        tokens.index += 1
        if token in self.scope and token not in KEYWORDS and token.isidentifier() and tokens.peek() != "(":
            return self.scope[token]
        if "0" <= token[:1] <= "9":
            if len(token) > MAX_DIGITS:
                raise tokens.error(f"a numeral of more than {MAX_DIGITS} digits, which is the limit", tokens.index - 1)
            return Num.of(Fraction(token) if "." in token else int(token))
        if token == "(":
            inner = self.term()
            tokens.expect(")")
            return inner
        if token == "-":
            return ops.NEG(self.of_sort(REAL, ops.SIGN_LEVEL))
        if token == "not":
            return ops.NOT(self.of_sort(BOOL, ops.NOT_LEVEL))
        if token in QUANTIFIERS:
            return self._quantified(token)
        if token == "if":
            return self._conditional()
        if token[:1] == '"' and len(token) > 1 and (text := self.vocabulary.text(unquoted(token))):
            return text
        tokens.index -= 1
        name = self.name("a term")
        return self._call(name) if tokens.peek() == "(" else self._constant(name)

    def name(self, wanted: str = "a name") -> str:
        token = self.tokens.peek()
        if token in KEYWORDS or not (PLAIN_NAME.match(token) or (token[:1] == "`" and len(token) > 2)):
            raise self.tokens.unexpected(wanted)
        self.tokens.index += 1
        return unquoted(token)

    def _unknown(self, name: str, index: int) -> InputError:
        is_call = self.tokens.items[index + 1] == "("
        if name in _OTHER_NAMES and is_call != (name == "e"):
            hint = f"; did you mean '{_OTHER_NAMES[name]}'?"
        elif len(name) == 1:
            hint = (
                f"; define it, as in 'def {name}(n) = ...'" if is_call else f"; bind it, as in 'forall {name} in Real:'"
            )
        else:
            variables = () if is_call else self.scope
            hint = suggestion(name, [*variables, *self.vocabulary.symbols, *AGGREGATES, *QUANTIFIERS, *_TRUTHS])
        return self.tokens.error(f"unknown name '{name}'{hint}", index)

    def _constant(self, name: str) -> Term:
        if name == "π" and name not in self.scope and not self.vocabulary.meanings(name):
            name = "pi"
        if name in self.scope:
            return self.scope[name]
        if symbol := self.vocabulary.meaning(name, None):
            if symbol.variables:
                raise self.tokens.error(f"'{name}' is a function: write {name}(...)", self.tokens.index - 1)
            return symbol()
        if name in _TRUTHS:
            return _TRUTHS[name]
        raise self._unknown(name, self.tokens.index - 1)

    def _call(self, name: str) -> Term:
        tokens = self.tokens
        start = tokens.index - 1
        tokens.index += 1
        if name in AGGREGATES and (clause := self._for_clause()):
            return self._aggregate(name, clause)
        if name == "π" and not self.vocabulary.meanings(name):
            name = "primepi"
        if name != "defined" and not self.vocabulary.meanings(name):
            raise self._not_a_function(name, start)
        first = self.term()
        symbol = self.vocabulary.meaning(name, first.sort)
        if symbol is None or (name == "defined" and not takes(symbol, first.sort)):
            tokens.expect(")")
            return ops.DEFINED(first)
        args, parameters = [first], symbol.variables
        if not parameters:
            raise tokens.error(self._arity(symbol), start)
        self._require(first, parameters[0].sort, start + 2)
        while tokens.accept(","):
            if len(args) == len(parameters) and not symbol.variadic:
                raise tokens.error(self._arity(symbol), start)
            args.append(self.of_sort(parameters[min(len(args), len(parameters) - 1)].sort))
        tokens.expect(")")
        if len(args) < len(parameters):
            raise tokens.error(self._arity(symbol), start)
        return App.of(symbol, tuple(args))

    def _not_a_function(self, name: str, start: int) -> InputError:
        if name in AGGREGATES:
            return self.tokens.error(f"write {name}(EXPR for k in DOMAIN)", start)
        if name in self.scope:
            return self.tokens.error(f"'{name}' is not a function (write * for a product)", start)
        return self._unknown(name, start)

    @staticmethod
    def _arity(symbol: Symbol) -> str:
        count = len(symbol.variables)
        return f"'{symbol.name}' takes {'at least ' * symbol.variadic}{count} argument{'s' * (count != 1)}"

    def _conditional(self) -> Term:
        condition = self.of_sort(BOOL)
        self.tokens.expect("then")
        start = self.tokens.index
        chosen = self.term()
        self.tokens.expect("else")
        if chosen.sort is BOOL:
            return ops.IF(condition, chosen, self.of_sort(BOOL))
        self._require(chosen, REAL, start)
        return ops.IF(condition, chosen, self.of_sort(REAL, ops.SUM_LEVEL))

    def _quantified(self, kind: str) -> Term:
        outer = self.scope
        binders = self._binders(finite=False)
        self.tokens.expect(":")
        body = self.of_sort(BOOL)
        self.scope = outer
        for variables, domain in reversed(binders):
            body = Bind.of(kind, variables, domain, body)
        return body

    def _for_clause(self) -> int | None:
        """The index of the `for` that belongs to the bracket just opened."""
        depth = 0
        for index in range(self.tokens.index, len(self.tokens.items)):
            token = self.tokens.items[index]
            depth += (token == "(") - (token == ")")
            if depth < 0:
                break
            if token == "for" and depth == 0:
                return index
        return None

    def _aggregate(self, kind: str, clause: int) -> Term:
        # The names are bound after the expression that uses them, so the clause is read first.
        tokens, outer = self.tokens, self.scope
        start, tokens.index = tokens.index, clause
        binders = []
        while tokens.accept("for"):
            binders += self._binders(finite=True)
        guard = self.of_sort(BOOL) if tokens.accept("if") else None
        tokens.expect(")")
        end, tokens.index = tokens.index, start
        body = self.of_sort(REAL)
        tokens.expect("for")
        tokens.index, self.scope = end, outer
        for variables, domain in reversed(binders):
            body = Bind.of(kind, variables, domain, body, guard)
            # An outer min or max passes over the inner ones that are empty.
            guard = Bind.of("exists", variables, domain, guard or ops.TRUE) if kind in ("min", "max") else None
        return body

    def _binders(self, finite: bool) -> list[_Binder]:
        binders: list[_Binder] = []
        while not binders or self.tokens.accept(","):
            start = self.tokens.index
            names = [self.name("a variable's name")]
            while self.tokens.accept(","):
                names.append(self.name("a variable's name"))
            if len(set(names)) < len(names):
                raise self.tokens.error("a name is bound twice", start)
            if not self.tokens.accept("in"):
                raise self.tokens.unexpected(
                    "'in', as in 'k in 1..n'" if finite else "'in', as in 'forall n in Nat: n >= 0'"
                )
            group = self._group(names, finite, start)
            binders += group
            if len(binders) > MAX_NESTING:
                raise self.tokens.error(f"more than {MAX_NESTING} variables, which is the limit", start)
            self.scope = self.scope | {v.name: v for variables, _ in group for v in variables}
        return binders

    def _group(self, names: list[str], finite: bool, start: int) -> list[_Binder]:
        tokens = self.tokens
        token, at = tokens.peek(), tokens.index
        if PLAIN_NAME.match(token) and tokens.items[at + 1] in (":", ",", ")", "if", "for", END):
            sort = self.sort()
            if finite:
                raise tokens.error(f"expected a finite domain such as 1..n, found the whole of {sort}", at)
            return [((Var.of(name, sort),), None) for name in names]
        if token in self.vocabulary.sorts and token not in self.scope:
            tokens.index += 1
            raise tokens.unexpected("':'")
        domain = self.term(ops.RELATION_LEVEL + 1)
        members = domain.sort.members
        if not members:
            raise tokens.error(f"expected a sort or a finite domain such as 1..n, found {_kind(domain.sort)}", at)
        if len(members) > 1:
            if len(names) != len(members):
                raise tokens.error(f"{domain} binds {len(members)} names", start)
            return [(tuple(map(Var.of, names, members)), domain)]
        if any(variable.name in names[:-1] for variable in domain.free):
            raise tokens.error("a variable hides a name that its own domain uses", start)
        return [((Var.of(name, members[0]),), domain) for name in names]

    def sort(self) -> Sort:
        name, sorts = self.name("a sort"), self.vocabulary.sorts
        if name not in sorts:
            hint = {"N": "Nat", "Z": "Int", "Q": "Rat", "R": "Real"}.get(name, name)
            advice = "; give a table with --table" if name == "Row" else suggestion(hint, sorts)
            raise self.tokens.error(f"unknown sort '{name}'{advice}", self.tokens.index - 1)
        return sorts[name]
