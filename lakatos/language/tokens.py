"""Splits the text of one statement into tokens, and says where a token stands."""

from __future__ import annotations

import re

from lakatos.errors import InputError

END = ""
_TOKEN = re.compile(
    r"[^\Wℕℤℚℝ\d]\w*|[0-9]+(?:\.[0-9]+)?|<->|->|<=|>=|!=|==|\*\*|\.\.|\#[^\n]*"
    r"""|`(?:[^`\n]|``)+`|"(?:[^"\n]|"")*"|\S"""
)
_NOT_TEXT = re.compile(r"[\ud800-\udfff]")
"""What Python makes of the bytes of a command's argument that are not UTF-8."""
_PLAIN_FORMS = dict(
    zip(
        "** == ∀ ∃ ∈ ℕ ℤ ℚ ℝ ≤ ≥ ≠ → ↔ ∧ ∨ ¬ − × · ⋅".split(),  # noqa: SIM905
        "^ = forall exists in Nat Int Rat Real <= >= != -> <-> and or not - * * *".split(),  # noqa: SIM905
    )
)
_OTHER_NOTATIONS = {
    theirs: ours
    for ours, spellings in {
        "->": "=> ⇒ ⟹ implies",
        "<->": "<=> ⇔ ⟺ iff",
        "<=": "=<",
        "!=": "<> /=",
        "'and'": "& /\\",
        "% for a remainder": "mod",
        "- for a minus": "– —",
        "/": "÷",
        "floor(a/b), or # for a comment": "//",
        "factorial(n)": "!",
        "exists, and say that any two are equal": "exists!",
        "sqrt(x)": "√",
        "abs(x), n % d = 0, or 'or'": "|",
        "round brackets, and 1..n for a range": "[ {",
    }.items()
    for theirs in spellings.split()
}


class Tokens:
    """A cursor over the tokens of `text` from `start`. Places are worked out only when there is an error."""

    def __init__(self, text: str, start: int = 0, file: str | None = None, first_line: int = 1):
        self.text, self.start, self.file, self.first_line = text, start, file, first_line
        if not text.isascii() and (stray := _NOT_TEXT.search(text)):
            raise self._error_at("this is not UTF-8 text", stray.start())
        plain = _PLAIN_FORMS.get
        self.items = [plain(token, token) for token in _TOKEN.findall(text, start) if token[0] != "#"]
        self.items.append(END)
        self.index = 0

    def peek(self) -> str:
        return self.items[self.index]

    def accept(self, token: str) -> bool:
        found = self.items[self.index] == token
        self.index += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(f"'{token}'" if token else "an operator or the end of the statement")

    def unexpected(self, wanted: str) -> InputError:
        token, before = self.peek(), self.items[self.index - 1] if self.index else ""
        message = f"expected {wanted}, found {repr(token[:40]) if token else 'the end of the statement'}"
        if ours := _OTHER_NOTATIONS.get(before + token) or _OTHER_NOTATIONS.get(token.lower()):
            return self.error(f"{message} (write {ours})")
        error = self.error(message)
        if token and self.index and error.line != self.error("", self.index - 1).line and before != ":":
            return self.error(f"{message} (an indented line continues the one above)")
        if before[:1].isdigit() and re.fullmatch(r"[eE]\d*", token):
            return self.error(f"{message} (write 10^(-3) for 1e-3)")
        if (before[:1].isdigit() or before == ")") and (token == "(" or token[:1].isalpha()):
            return self.error(f"{message} (write * for a product)")
        return error

    def error(self, message: str, index: int | None = None) -> InputError:
        spans = [match.span() for match in _TOKEN.finditer(self.text, self.start) if match[0][0] != "#"]
        index = self.index if index is None else index
        offset = spans[index][0] if index < len(spans) else spans[-1][1] if spans else self.start
        return self._error_at(message, offset)

    def _error_at(self, message: str, offset: int) -> InputError:
        line = self.first_line + self.text.count("\n", 0, offset)
        return InputError(message, self.file, line, offset - self.text.rfind("\n", 0, offset))


def unquoted(token: str) -> str:
    mark = token[0]
    return token[1:-1].replace(2 * mark, mark) if mark in '`"' else token
