"""A ledger's rows. Evidence and attempts are only ever added, and each batch is on disk before it is reported."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, Self

from lakatos.errors import LakatosError
from lakatos.kernel.evidence import Attempt, Claim, Evidence
from lakatos.ledger.database import Database
from lakatos.ledger.entries import Entry
from lakatos.ledger.summary import Summary

DEFAULT_PATH = "lakatos.db"
_PAGE = 2000
_ENTRY_COLUMNS = "key, name, text, definitions, language, context, details"
_ENTRIES = f"SELECT id, {_ENTRY_COLUMNS} FROM statements"
_BODY_FIELDS = [f.name for f in fields(Evidence)][3:]

Finding = Evidence | Attempt


class Ledger:
    def __init__(self, path: str | Path = DEFAULT_PATH, create: bool = True, read_only: bool = False):
        """Opens a ledger. The path ":memory:" gives one that is not kept."""
        self.path = str(path)
        if (read_only or not create) and not Path(path).exists():
            raise LakatosError(f"there is no ledger at {path}; `check` and `discover` make one, and --ledger names it")
        self._db = Database(self.path, read_only)
        self.summary, self.decoding = Summary(self._db, self.evidence), self._db.decoding

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, batch: Iterable[tuple[Entry, Sequence[Finding]]]) -> None:
        """Writes statements, each with what was found about it, all or nothing."""
        statements, names, evidence, attempts = [], [], [], []
        for entry, findings in batch:
            key, wording, details = entry.key, entry.wording, json.dumps(entry.details)
            statements.append(
                (key, entry.name, entry.text, entry.definitions, entry.language, entry.context, details, wording)
            )
            names.append((entry.name, key, wording))
            for item in findings:
                if isinstance(item, Attempt):
                    attempts.append((key, item.stage, item.note, item.seconds))
                    continue
                body = {name: value for name in _BODY_FIELDS if (value := getattr(item, name)) or name == "witness"}
                evidence.append((key, item.claim, item.stage, item.checker, json.dumps(body | {"wording": wording})))
        with self._db.transaction():
            self._db.insert(
                f"INSERT OR IGNORE INTO statements ({_ENTRY_COLUMNS}, wording) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                statements,
            )
            self._db.insert("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", names)
            self._db.insert("INSERT INTO evidence (key, claim, stage, checker, body) VALUES (?, ?, ?, ?, ?)", evidence)
            self._db.insert("INSERT INTO attempts (key, stage, note, seconds) VALUES (?, ?, ?, ?)", attempts)
            self.summary.follow(len(statements))

    def add_context(self, digest: str, body: Any) -> None:
        """Keeps the JSON that statements with this `context` are read with."""
        with self._db.transaction():
            self._db.rows("INSERT OR IGNORE INTO contexts VALUES (?, ?)", digest, json.dumps(body))

    def context(self, digest: str) -> Any:
        with self.decoding():
            return json.loads(self._db.value("SELECT body FROM contexts WHERE digest = ?", digest) or "null")

    def contexts(self, prefix: str) -> list[Any]:
        """The JSON under each digest that starts with the prefix, oldest first."""
        rows = self._db.rows("SELECT body FROM contexts WHERE instr(digest, ?) = 1 ORDER BY rowid", prefix)
        with self.decoding():
            return [json.loads(body) for (body,) in rows]

    def evidence(self, keys: Iterable[str]) -> dict[str, list[Evidence]]:
        found: dict[str, list[Evidence]] = {key: [] for key in keys}
        rows = self._by_keys("key, claim, stage, checker, body", "evidence", found)
        with self.decoding():
            for key, claim, stage, checker, body in rows:
                rest = json.loads(body)
                for name in ("witness", "cites", "assumes"):
                    if rest.get(name) is not None:
                        rest[name] = tuple(rest[name])
                found[key].append(Evidence(Claim(claim), stage, checker, **rest))
        return found

    def attempts(self, keys: Iterable[str]) -> dict[str, list[Attempt]]:
        found: dict[str, list[Attempt]] = {key: [] for key in keys}
        with self.decoding():
            for key, *rest in self._by_keys("key, stage, note, seconds", "attempts", found):
                found[key].append(Attempt(*rest))
        return found

    def _by_keys(self, columns: str, table: str, keys: Iterable[str]) -> list[Any]:
        query = f"SELECT {columns} FROM {table} WHERE key IN (SELECT value FROM json_each(?)) ORDER BY id"
        return self._db.rows(query, json.dumps(list(keys)))

    def pages(self, language: str | None = None) -> Iterator[list[Entry]]:
        """Every entry, oldest first, a page at a time so that no lock is held in between."""
        last = -math.inf
        query = f"{_ENTRIES} WHERE id > ? AND language = coalesce(?, language) ORDER BY id LIMIT ?"
        while rows := self._db.rows(query, last, language, _PAGE):
            last = rows[-1][0]
            yield self._entries(rows)

    def pages_of(self, ids: Sequence[int]) -> Iterator[list[Entry]]:
        query = f"{_ENTRIES} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"
        for start in range(0, len(ids), _PAGE):
            yield self._entries(self._db.rows(query, json.dumps(ids[start : start + _PAGE])))

    def with_proofs(self, language: str, most: int = -1) -> list[Entry]:
        """One entry of each statement that has a proof of some kind, newest first."""
        proofs = "SELECT key FROM evidence WHERE claim IN ('true', 'never false')"
        query = f"{_ENTRIES} WHERE language = ? AND key IN ({proofs}) GROUP BY key ORDER BY id DESC LIMIT ?"
        return self._entries(self._db.rows(query, language, most))

    def named(self, name: str) -> Entry | None:
        """The entry that was last given this name."""
        rows = self._db.rows(f"{_ENTRIES} NATURAL JOIN names WHERE name = ?", name)
        return self._entries(rows)[0] if rows else None

    def latest_keys(self, names: Iterable[str]) -> dict[str, str]:
        query = "SELECT name, key FROM names WHERE name IN (SELECT value FROM json_each(?))"
        return dict(self._db.rows(query, json.dumps(list(names))))

    def names(self, most: int) -> list[str]:
        return [name for (name,) in self._db.rows("SELECT name FROM statements ORDER BY id DESC LIMIT ?", most)]

    def keyed(self, key: str, wording: str | None = None) -> Entry:
        """The latest entry with this key, or with this key and wording."""
        query = f"{_ENTRIES} WHERE key = ? AND wording = coalesce(?, wording) ORDER BY id DESC LIMIT 1"
        with self.decoding():
            return self._entries(self._db.rows(query, key, wording))[0]

    def _entries(self, rows: Iterable[Sequence[Any]]) -> list[Entry]:
        with self.decoding():
            return [
                Entry(key, name, text, definitions, language, context, json.loads(details))
                for _, key, name, text, definitions, language, context, details in rows
            ]
