"""The errors that are shown to a user as a message, never as a traceback."""

from __future__ import annotations


class LakatosError(Exception):
    """Something that the user can put right. The message says what."""


class InputError(LakatosError):
    """Input that cannot be read, with its place where there is one. Lines and columns count from 1."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None, column: int | None = None):
        super().__init__(message, file, line, column)
        self.message, self.file, self.line, self.column = message, file, line, column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        return f"{place}: {self.message}" if place else self.message
