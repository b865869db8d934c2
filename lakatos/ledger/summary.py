"""An index of a ledger by status, so that counting a million statements reads none of them.

It is derived from the evidence, by the status rule, in the transaction that adds the evidence. No record comes from it.
Its marks say which rows and which rule it covers, and it is not used unless that is every row and this rule.
"""

from __future__ import annotations

import json
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lakatos.errors import LakatosError
from lakatos.kernel import status as rule
from lakatos.kernel.status import Status
from lakatos.language.normal_form import digest
from lakatos.ledger import hearings
from lakatos.ledger.database import FORMAT_VERSION, Database, MalformedRow

_STEP = 20_000
"""How many statements one transaction catches up on."""
_FORGET = "BEGIN DELETE FROM summary_marks; END"
_SCHEMA = [
    "CREATE TABLE summary (id INTEGER PRIMARY KEY, status TEXT NOT NULL, stage TEXT)",
    "CREATE INDEX summary_by_status ON summary (status, stage)",
    "CREATE TABLE summary_uses (assumed TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (assumed, key)) WITHOUT ROWID",
    "CREATE TABLE summary_marks (rule TEXT NOT NULL, statements INTEGER NOT NULL, evidence INTEGER NOT NULL)",
    # We only append. Whoever edits a ledger in another way voids the summary.
    *(
        f"CREATE TRIGGER summary_{change.lower()}_{table} AFTER {change} ON {table} {condition}{_FORGET}"
        for table in ("statements", "evidence")
        for change, condition in (
            ("UPDATE", ""),
            ("DELETE", ""),
            ("INSERT", f"WHEN new.id <= (SELECT {table} FROM summary_marks) "),
        )
    ),
]
_OURS = """FROM sqlite_schema WHERE sql IS NOT NULL AND type IN ('table', 'index', 'view', 'trigger')
    AND (lower(tbl_name) IN ('summary', 'summary_uses', 'summary_marks')
        OR (type = 'trigger' AND name GLOB 'summary_*'))"""
_LAST_ROWS = "SELECT coalesce((SELECT max(id) FROM statements), 0), coalesce((SELECT max(id) FROM evidence), 0)"
_TOUCHED = """WITH RECURSIVE touched (key) AS (SELECT key FROM evidence WHERE id > ?
        UNION SELECT summary_uses.key FROM touched JOIN summary_uses ON assumed = touched.key)
    SELECT id, key, wording FROM statements WHERE key IN touched AND +id <= ?"""


class _Marks(NamedTuple):
    """The statements up to this id are in the summary, as the evidence up to this id makes them."""

    statements: int
    evidence: int


@cache
def _rule_digest() -> str:
    return digest("".join(Path(str(module.__file__)).read_text("utf-8") for module in (rule, hearings)))


class Summary:
    def __init__(self, database: Database, fetch: hearings.Fetch):
        self._db, self._fetch = database, fetch

    def _marks(self) -> _Marks | None:
        if {sql for (sql,) in self._db.rows(f"SELECT sql {_OURS}")} != set(_SCHEMA):
            return None
        query = "SELECT statements, evidence FROM summary_marks WHERE rule = ? AND statements <= ? AND evidence <= ?"
        rows = self._db.rows(query, _rule_digest(), *self._last_rows())
        return _Marks(*rows[0]) if rows else None

    def _last_rows(self) -> _Marks:
        return _Marks(*self._db.rows(_LAST_ROWS)[0])

    def _start_afresh(self) -> _Marks:
        for kind, name in self._db.rows(f"SELECT type, replace(name, '\"', '\"\"') {_OURS}"):
            self._db.rows(f'DROP {kind} IF EXISTS "{name}"')
        for command in _SCHEMA:
            self._db.rows(command)
        self._db.rows(f"PRAGMA user_version = {FORMAT_VERSION}")
        marks = _Marks(0, self._last_rows().evidence)
        self._db.rows("INSERT INTO summary_marks VALUES (?, ?, ?)", _rule_digest(), *marks)
        return marks

    def _advance(self, most: int) -> None:
        """Within a transaction: takes in all new evidence, and up to `most` more statements."""
        marks = self._marks() or self._start_afresh()
        query = "SELECT id, key, wording FROM statements WHERE id > ? ORDER BY id LIMIT ?"
        new = self._db.rows(query, marks.statements, most)
        due = [*self._db.rows(_TOUCHED, marks.evidence, marks.statements), *new]
        with self._db.decoding():
            hearing = hearings.Hearing(self._fetch, (key for _, key, _ in due))
            verdicts = ((number, hearing.verdict(key, wording)) for number, key, wording in due)
            rows = [(number, v.status.value, v.basis[0].stage if v.basis else None) for number, v in verdicts]
            uses = {(used, key) for key, items in hearing.heard.items() for item in items for used in item.assumes}
        self._db.insert("INSERT OR REPLACE INTO summary VALUES (?, ?, ?)", rows)
        self._db.insert("INSERT OR IGNORE INTO summary_uses VALUES (?, ?)", uses)
        marks = _Marks(new[-1][0] if new else marks.statements, self._last_rows().evidence)
        self._db.rows("UPDATE summary_marks SET statements = ?, evidence = ?", *marks)

    def follow(self, added: int) -> None:
        """Within the transaction that added this many statements. An old, damaged row must not stop new ones."""
        with suppress(MalformedRow):
            self._advance(added)

    def _current(self, query: str, *parameters: object) -> list[Any] | None:
        """The query's rows once the summary has caught up. None if it cannot, as in a file that is read-only."""
        with suppress(LakatosError):
            while True:
                with self._db.transaction(writes=False):
                    if self._marks() == self._last_rows():
                        return self._db.rows(query, *parameters)
                with self._db.transaction():
                    self._advance(_STEP)
        return None

    def counts(self) -> dict[tuple[Status, str | None], int] | None:
        rows = self._current("SELECT status, stage, count(*) FROM summary GROUP BY status, stage")
        with self._db.decoding():
            return None if rows is None else {(Status(status), stage): count for status, stage, count in rows}

    def listed(self) -> list[tuple[str | None, str | None, str | None]]:
        """For an audit: the key, name and status of each row that catching up would leave as it is.

        A statement that has been left out has no status, and a row about no statement has no key.
        """
        with self._db.transaction(writes=False):
            if (marks := self._marks()) is None:
                return []
            stale = {number for number, *_ in self._db.rows(_TOUCHED, marks.evidence, marks.statements)}
            query = """SELECT id, key, name, status FROM statements LEFT JOIN summary USING (id) WHERE id <= ?
                UNION ALL SELECT id, NULL, NULL, status FROM summary WHERE id NOT IN (SELECT id FROM statements)"""
            return [row[1:] for row in self._db.rows(query, marks.statements) if row[0] not in stale]

    def ids(self, statuses: Collection[str]) -> list[int] | None:
        """Of the statements that have one of these statuses, oldest first."""
        query = "SELECT id FROM summary WHERE status IN (SELECT value FROM json_each(?))"
        rows = self._current(query, json.dumps(list(statuses)))
        return None if rows is None else sorted(number for (number,) in rows)
