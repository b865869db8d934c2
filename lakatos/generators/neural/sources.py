"""Builds a corpus from the files that users have, each kind in the order in which it was written."""

from __future__ import annotations

import graphlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lakatos.domains.registry import builtin_world
from lakatos.errors import InputError
from lakatos.files import read_text
from lakatos.generators.neural import prefix_files, statements, tptp
from lakatos.generators.neural.corpus import Corpus, Example, Passage
from lakatos.generators.neural.ledgers import proved_in
from lakatos.language.normal_form import digest
from lakatos.language.reader import read_statements
from lakatos.language.tptp.derivations import read_derivation
from lakatos.language.tptp.reader import PROBLEM_SUFFIXES, read_tptp
from lakatos.language.tptp.syntax import Symbol, signature
from lakatos.ledger.store import Ledger
from lakatos.provers.first_order.goals import read_goals
from lakatos.provers.first_order.library import Library

if TYPE_CHECKING:
    from lakatos.mizar.reading import Article

MIZAR, LEAN = "mizar", "lean"
_LEAN_FORMAT = 1
_TPTP = re.compile(r"^\s*(?:fof|cnf|tff|thf|include)\s*\(", re.M)
_NAMES = re.compile(r"^\s*[\w'\"]+\s*:(?!:)", re.M)
_SQLITE = b"SQLite format 3\0"


def _kind(path: Path) -> str | None:
    """By content where a suffix says little."""
    with path.open("rb") as file:
        start = file.read(2**16)
    if start.startswith(_SQLITE):
        return "ledger"
    head, suffix = "\n".join(start.decode("utf-8-sig", "ignore").splitlines()), path.suffix.lower()
    lines = [line for line in head.splitlines()[:5] if line.strip()]
    if "::_thesis:" in head:
        return "export"
    if suffix in (".miz", ".conj", ".jsonl"):
        return {".miz": "article", ".conj": "statements", ".jsonl": "lean"}[suffix]
    if "\0" in head and suffix not in PROBLEM_SUFFIXES:  # Such as a model or its picture, kept beside the corpus.
        return None
    if _TPTP.search(head) or suffix in PROBLEM_SUFFIXES:
        return "proof" if re.search(r"\binference\s*\(", head) else "library"
    if lines and all(map(prefix_files.LINE.fullmatch, lines)) and re.search(r"\bc[!=~&|?]", head):
        return "prefix"
    return "goals" if _NAMES.search(head) else None


def _natural(path: Path) -> list[str | int]:
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", str(path)))]


class Sources:
    """The files of each kind. A folder stands for the files under it that are of a kind that can be read."""

    def __init__(self, paths: Sequence[Path]):
        self.files: dict[str, list[Path]] = defaultdict(list)
        self.symbols: dict[str, Symbol] = {}
        self.notes: list[str] = []
        self._named = set(paths)
        for path in paths:
            if not path.exists():
                raise InputError("there is no such file or folder", str(path))
            inside = sorted(filter(Path.is_file, path.rglob("*")), key=_natural) if path.is_dir() else [path]
            kinds = {file: kind for file in inside if (kind := _kind(file))}
            if not any(kind == "library" for kind in kinds.values()) and path.is_dir():
                kinds = {file: kind for file, kind in kinds.items() if kind != "goals"}
            if not kinds:
                message = "expected TPTP formulas or proofs, lists of premises, Mizar, a ledger, .conj or a Lean corpus"
                raise InputError(message, str(path))
            for file, kind in kinds.items():
                self.files[kind].append(file)

    def corpora(self, read_article: Callable[[Path], Article]) -> list[Corpus]:
        """The reader of Mizar is handed in, for its package stands beside this one."""
        if self.files["goals"] and not self.files["library"]:
            message = "this lists premises by name, so the TPTP library that has them must be given too"
            raise InputError(message, str(self.files["goals"][0]))
        readers: dict[str, Callable[[list[Path]], Corpus]] = {
            "library": self._libraries,
            "proof": _proofs,
            "prefix": self._prefix,
            "statements": _statements,
            "ledger": _ledgers,
            "article": lambda paths: _articles(map(read_article, paths)),
            "export": _exports,
            "lean": _lean,
        }
        return [read(list(dict.fromkeys(self.files[kind]))) for kind, read in readers.items() if self.files[kind]]

    def _libraries(self, paths: list[Path]) -> Corpus:
        entries = {(e.name, e.formula): e for path in paths for e in read_tptp(path, self.symbols)}
        library, premises = Library(list(entries.values())), dict[int, list[str]]()
        for path in self.files["goals"]:
            goals, errors = read_goals(path, library)
            if errors and (goals or path in self._named):
                raise errors[0]
            if errors:
                self.notes.append(f"{path} was left out: it does not list premises of this library.")
            premises |= {goal.position: [library.names[at] for at in goal.given or ()] for goal in goals}
        return Corpus(tptp.examples(library.entries, premises))

    def _prefix(self, paths: list[Path]) -> Corpus:
        blocks = [block for path in paths for block in re.split(r"\n\s*\n", read_text(path).strip())]
        lines = [[" ".join(line.split()) for line in block.split("\n")] for block in blocks]
        distinct = dict.fromkeys(line for block in lines for line in block)
        formulas = prefix_files.read_lines(list(filter(prefix_files.LINE.fullmatch, distinct)), self.symbols)
        if unread := len(distinct) - len(formulas):
            self.notes.append(f"{unread:,} lines of prefix notation were left out: no arities make just one formula.")
        laws = {line: tptp.law_of(formula) for line, formula in formulas.items()}
        corpus = Corpus()
        for conjecture, *premises in lines:
            used = [Example(digest(line), laws[line], is_theorem=False) for line in premises if line in laws]
            corpus.examples += used
            if conjecture in laws:
                corpus.examples.append(Example(digest(conjecture), laws[conjecture], tuple(e.name for e in used)))
        return corpus


def _proofs(paths: list[Path]) -> Corpus:
    """The premises, the derived clauses that are in the problem's own symbols, and the conjecture."""
    corpus = Corpus()
    for path in paths:
        steps = read_derivation(read_text(path), str(path))
        stated = [step for step in steps if not step.rules and not step.is_introduced]
        symbols = {symbol for step in stated for symbol in signature(step.formula)}
        tainted = {step.name for step in stated if step.role.endswith("conjecture")}
        used = [Example(s.name, tptp.law_of(s.formula), is_theorem=False) for s in stated if s.name not in tainted]
        for step in steps:
            if not tainted.isdisjoint(step.parents):  # It follows from the denial of the conjecture.
                tainted.add(step.name)
            elif step.rules and step.is_clause and symbols.issuperset(signature(step.formula)):
                law = tptp.law_of(step.formula)
                used.append(Example(digest(repr(law)), law, is_theorem=False))
        names = tuple(example.name for example in used)
        corpus.examples += used + [
            Example(s.name, tptp.law_of(s.formula), names) for s in stated if s.role == "conjecture"
        ]
    return corpus


def _statements(paths: list[Path]) -> Corpus:
    corpus = Corpus()
    for path in paths:
        for item in read_statements(read_text(path), builtin_world(), str(path)):
            if isinstance(item, InputError):
                raise item
            if law := statements.law_of(item.goal):
                corpus.examples.append(Example(item.name or item.text, law))
    return corpus


def _ledgers(paths: list[Path]) -> Corpus:
    corpus = Corpus()
    for path in paths:
        with Ledger(path, create=False) as ledger:
            corpus.examples += proved_in(ledger)
    return corpus


def _articles(read: Iterable[Article]) -> Corpus:
    """An article comes after those that its environment names."""
    articles = {article.name: article for article in read}
    order = graphlib.TopologicalSorter[str]()
    for name, article in articles.items():
        named = (other for kind, names in article.environment.items() if kind != "vocabularies" for other in names)
        order.add(name, *(other for other in named if other in articles and other != name))
    try:
        items = [item for name in order.static_order() for item in articles[name].items]
    except graphlib.CycleError as error:
        raise InputError(f"these articles import each other in a circle: {', '.join(error.args[1])}") from None
    corpus = Corpus()
    for item in items:
        if item.kind in ("theorem", "lemma"):
            corpus.passages.append(Passage(MIZAR, item.statement))
        if rest := item.proof if item.kind in ("theorem", "lemma") else f"{item.context} {item.statement}":
            corpus.passages.append(Passage(MIZAR, rest, is_statement=False))
    return corpus


def _exports(paths: list[Path]) -> Corpus:
    """The text of the library's HTML pages, whose comments spell out the thesis after each step."""
    corpus = Corpus()
    for path in paths:
        text = re.sub(r"::(?!_thesis:).*", "", read_text(path))
        for theorem in re.split(r"^\s*theorem\b(?:\s*\w+\s*:(?![\]=>]))?", text, flags=re.M)[1:]:
            statement, *proof = re.split(r"(?=\bproof\b|\bby\b|\bfrom\b|;)", theorem, maxsplit=1)
            corpus.passages += [Passage(MIZAR, statement), *(Passage(MIZAR, rest, False) for rest in proof)]
    return corpus


def _lean(paths: list[Path]) -> Corpus:
    """The statements of a file that `lakatos dojo corpus` wrote, without those that it sets aside for testing."""
    corpus = Corpus()
    for path in paths:
        rows = []
        for number, line in enumerate(read_text(path).split("\n"), 1):
            try:
                rows += [dict(json.loads(line))] if line.strip() else []
            except (ValueError, TypeError):
                raise InputError("this line is not a JSON object", str(path), number) from None
        if not rows or (rows[0].get("format"), rows[0].get("version")) != ("lakatos-lean-corpus", _LEAN_FORMAT):
            raise InputError("this is not a corpus that this version's `lakatos dojo corpus` writes", str(path), 1)
        kept = [row for row in rows[1:] if row.get("split") not in ("val", "test") and row.get("statement")]
        corpus.passages += [Passage(LEAN, str(row["statement"]), row.get("kind") == "theorem") for row in kept]
    return corpus
