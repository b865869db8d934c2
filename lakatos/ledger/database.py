"""The SQLite file of a ledger: its tables, its transactions, and what to tell a user when it fails."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lakatos.errors import LakatosError

FORMAT_VERSION = 2
"""Format 2 is format 1 with the tables of `summary`, which adds them when it first writes."""
_APPLICATION_ID = int.from_bytes(b"LKTS")
_PATIENCE_SECONDS = 60
_SCHEMA = """
CREATE TABLE statements (id INTEGER PRIMARY KEY, key TEXT NOT NULL, name TEXT NOT NULL, text TEXT NOT NULL,
    definitions TEXT NOT NULL, language TEXT NOT NULL, context TEXT NOT NULL, details TEXT NOT NULL,
    wording TEXT NOT NULL, UNIQUE (key, name, wording));
CREATE TABLE names (name TEXT PRIMARY KEY, key TEXT NOT NULL, wording TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE evidence (id INTEGER PRIMARY KEY, key TEXT NOT NULL, claim TEXT NOT NULL, stage TEXT NOT NULL,
    checker TEXT NOT NULL, body TEXT NOT NULL);
CREATE INDEX evidence_by_key ON evidence (key, claim);
CREATE TABLE attempts (id INTEGER PRIMARY KEY, key TEXT NOT NULL, stage TEXT NOT NULL, note TEXT NOT NULL,
    seconds REAL NOT NULL);
CREATE INDEX attempts_by_key ON attempts (key);
CREATE TABLE contexts (digest TEXT PRIMARY KEY, body TEXT NOT NULL)
"""
_TABLES_FOUND = """SELECT count(*) FROM sqlite_schema
    WHERE type = 'table' AND name IN ('statements', 'names', 'evidence', 'attempts', 'contexts')"""
_DAMAGED = "is damaged; restore a copy, or start another with --ledger"
_ADVICE = {
    "SQLITE_NOTADB": "is not a ledger, or its first bytes are damaged; choose another path with --ledger",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_FULL": "cannot grow because the disk is full; free some space and run the command again",
    "SQLITE_IOERR": "gave a disk error; check the disk, its free space and your quota, and run the command again",
    "SQLITE_BUSY": "is locked by another program; run the command again when that has finished",
    "SQLITE_CANTOPEN": "cannot be opened; check that its folder exists and can be written to",
    "SQLITE_READONLY_ROLLBACK": "was left in the middle of a write; `lakatos status` on it puts that right",
    "SQLITE_READONLY": "cannot be written to; check its permissions, or choose another path with --ledger",
}


class MalformedRow(LakatosError, ValueError):
    """The file is sound, but a row holds something that we never write."""


class Database:
    def __init__(self, path: str, read_only: bool):
        self.path = path
        with self._explained():
            target = f"{Path(path).absolute().as_uri()}?mode=ro" if read_only else path
            self._connection = sqlite3.connect(target, _PATIENCE_SECONDS, isolation_level=None, uri=read_only)
        try:
            self.rows("PRAGMA cache_size = -65536")
            if not read_only and not self.value("SELECT count(*) FROM sqlite_schema"):
                self._create()
            self._recognise()
        except BaseException:
            self.close()
            raise

    def _create(self) -> None:
        with self.transaction():
            if not self.value("SELECT count(*) FROM sqlite_schema"):
                for command in _SCHEMA.split(";"):
                    self.rows(command)
                self.rows(f"PRAGMA application_id = {_APPLICATION_ID}")
                self.rows(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _recognise(self) -> None:
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise LakatosError(f"{self.path} {_ADVICE['SQLITE_NOTADB']}")
        self._refuse_if_newer()
        if self.value(_TABLES_FOUND) != 5:  # A view in a table's place is a program, and need never end.
            raise LakatosError(f"{self.path} {_DAMAGED}")

    def _refuse_if_newer(self) -> None:
        if self.value("PRAGMA user_version") > FORMAT_VERSION:
            raise LakatosError(f"{self.path} was written by a newer version of Lakatos; upgrade to open it")

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            # An error with no name is Python's own: the bytes of a text are not UTF-8.
            name = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT" * isinstance(error, sqlite3.OperationalError))
            kind = name if name in _ADVICE else "_".join(name.split("_")[:2])
            advice = _ADVICE.get(kind, f"cannot be used ({error}); restore a copy, or start another with --ledger")
            raise LakatosError(f"{self.path} {advice}") from None
        except UnicodeEncodeError as error:  # A name from the command line can hold any bytes.
            raise LakatosError(f"{error.object[:80]!a} is not UTF-8 text") from None
        except UnicodeDecodeError:  # SQLite's message quotes a damaged schema.
            raise LakatosError(f"{self.path} {_DAMAGED}") from None

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """For code that takes the rows to be of the form that we write."""
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise MalformedRow(f"{self.path} {_DAMAGED}; `lakatos audit` says which claims still stand") from None

    @contextmanager
    def transaction(self, writes: bool = True) -> Iterator[None]:
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            self._refuse_if_newer()  # Another command may have upgraded it since it was opened.
            yield

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(query, parameters).fetchall()

    def value(self, query: str, *parameters: object) -> Any:
        rows = self.rows(query, *parameters)
        return rows[0][0] if rows else None

    def insert(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        """Within a transaction."""
        self._connection.executemany(query, rows)
