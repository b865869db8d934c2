"""LeanDojo: a corpus from a lake project or a benchmark, and proofs tried on a project's theorems."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from lakatos.api.checking import raise_error
from lakatos.api.lean_goals import check_goals
from lakatos.api.results import Records
from lakatos.api.session import LedgerPath, Session, positive_seconds
from lakatos.errors import InputError, LakatosError
from lakatos.exports.writing import write_file
from lakatos.files import read_text
from lakatos.language.vocabulary import suggestion
from lakatos.lean.dojo.adapter import require_library
from lakatos.lean.dojo.benchmark import listed_theorems, read_benchmark, split_files
from lakatos.lean.dojo.corpus import THEOREM, Declaration, corpus_text, is_corpus
from lakatos.lean.dojo.tracing import Located, Workshop, existing_traces, read_trace, workshop
from lakatos.lean.dojo.trials import STANDARD_TACTICS
from lakatos.lean.dojo.verdicts import as_goals, settle
from lakatos.lean.toolchain import BUILD_SECONDS, is_project
from lakatos.ledger.entries import Record
from lakatos.ledger.store import DEFAULT_PATH
from lakatos.processes.workers import Pool, Worker, WorkerFailed

File = str | Path
OnError = Callable[[InputError], None]


@dataclass(frozen=True)
class DojoOptions:
    names: Sequence[str] = ()
    benchmark: File | None = None
    unfinished: bool = False
    tactics: Sequence[str] = ()
    timeout: float = 10


def _traced(
    session: Session, pool: Pool, root: Path, files: Sequence[str], trace: Callable[[str], Path], on_error: OnError
) -> Iterator[Declaration | Located]:
    def read(worker: Worker, file: str) -> list[Declaration | Located]:
        try:
            return worker.call(BUILD_SECONDS, read_trace, root, trace(file))
        except WorkerFailed as failure:
            raise InputError(f"LeanDojo cannot read its trace of this file: {failure}", file) from None

    session.progress.start("Tracing", len(files))
    for future in session.progress.advancing([pool.submit(read, file) for file in files]):
        try:
            yield from future.result()
        except InputError as error:
            on_error(error)


def read_corpus(session: Session, source: Path, out: Path | None, on_error: OnError = raise_error) -> list[Declaration]:
    """A file that cannot be traced goes to `on_error`, and the others are still read."""
    if out and out.exists() and (not out.is_file() or (out.stat().st_size and not is_corpus(out))):
        raise LakatosError(f"{out} exists and is not a corpus of ours; choose another --out")
    found: list[Declaration | Located]
    if split_files(source) and not is_project(source):
        found = [*read_benchmark(source, on_error)]
    elif traces := existing_traces(root := source.resolve()):
        require_library()
        with Pool(session.cores) as pool:
            found = [*_traced(session, pool, root, list(map(str, traces)), Path, on_error)]
    else:
        with workshop(_project(source)) as shop, Pool(session.cores) as pool:
            found = [*_traced(session, pool, shop.root, list(shop.files), shop.trace, on_error)]
    session.progress.close()
    declarations = [item.declaration if isinstance(item, Located) else item for item in found]
    if out:
        write_file(out, corpus_text(source.resolve().name, declarations))
    return declarations


def corpus_summary(declarations: Sequence[Declaration]) -> dict[str, int]:
    theorems = sum(declaration.kind == THEOREM for declaration in declarations)
    tactics = sum(len(declaration.tactics) for declaration in declarations)
    return {"theorems": theorems, "premises": len(declarations) - theorems, "tactics": tactics}


def _project(path: Path) -> Path:
    if not is_project(path):
        hint = "; clone the repository first" if re.match(r"\w+:/|git@", str(path)) else ""
        raise InputError(f"this is not a folder with a lakefile.toml or a lakefile.lean{hint}", str(path))
    return path


def prove_theorems(
    session: Session, project: Path, options: DojoOptions, on_error: OnError = raise_error
) -> Iterator[Record]:
    """A record for each chosen theorem, in the order of the files. A name that the project lacks goes to `on_error`."""
    timeout, tactics = positive_seconds(options.timeout, "timeout"), options.tactics or STANDARD_TACTICS
    if not all(map(str.strip, tactics)):
        raise LakatosError("a tactic cannot be empty")
    listed = _listed(Path(options.benchmark)) if options.benchmark else []
    # LeanDojo changes the environment of the process that it runs in, so it has workers of its own.
    with workshop(_project(project)) as shop, Pool(session.cores) as pool:
        files = _likely_files(shop, options, {theorem.file for theorem in listed})
        traced = _traced(session, pool, shop.root, files, shop.trace, on_error)
        theorems = [item for item in traced if isinstance(item, Located)]
        chosen = [theorem for theorem in theorems if theorem.is_unfinished or not options.unfinished]
        if wanted := dict.fromkeys([*options.names, *(theorem.name for theorem in listed)]):
            known = {theorem.declaration.name for theorem in theorems}
            for name in (name for name in wanted if name not in known):
                hint = suggestion(name, known) if name in options.names else ""
                on_error(InputError(f"no file of the default build has a theorem '{name}'{hint}", str(project)))
            chosen = [theorem for theorem in chosen if theorem.declaration.name in wanted]
        ours = {} if options.tactics else _our_answers(session, shop, theorems, chosen, timeout)
        session.progress.start("Trying tactics", len(chosen))
        futures = [
            pool.submit(settle, shop, t, ours.get((t.declaration.file, t.declaration.name)), tactics, timeout)
            for t in chosen
        ]
        yield from (future.result() for future in session.progress.advancing(futures))
    session.progress.close()


def _likely_files(shop: Workshop, options: DojoOptions, listed: set[str]) -> list[str]:
    """Tracing a file costs as much as building it, so those that cannot hold a chosen theorem are left out."""
    words = [name.rpartition(".")[2].strip("«»") for name in options.names]
    if not words and not listed:
        words = ["sorry", "admit"] if options.unfinished else [""]
    texts = {file: read_text(path) for file, path in shop.files.items()}
    return [file for file, text in texts.items() if file in listed or any(word in text for word in words)]


def _listed(benchmark: Path) -> list[Declaration]:
    """A folder of splits stands for its last one, the test set."""
    if not (files := split_files(benchmark)) or not (theorems := listed_theorems(files[-1])):
        raise InputError("this is not a LeanDojo benchmark, or it lists no theorem", str(benchmark))
    return theorems


def _our_answers(
    session: Session, shop: Workshop, theorems: Sequence[Located], chosen: Sequence[Located], timeout: float
) -> dict[tuple[str, str], Record]:
    """What `check` says of the chosen theorems, by file and name, once their proofs are taken away."""
    answers: dict[tuple[str, str], Record] = {}
    for file in dict.fromkeys(theorem.declaration.file for theorem in chosen):
        here = [theorem for theorem in theorems if theorem.declaration.file == file]
        source = as_goals(shop.source(file), here, {t.proof_end for t in chosen if t.declaration.file == file})
        records = check_goals(session, shop.files[file], timeout, on_error=lambda _: None, source=source)
        answers |= {(file, record.name): record for record in records}
    return answers


def dojo_corpus(
    source: File, out: File | None = None, *, jobs: int | None = None, progress: bool = False
) -> list[Declaration]:
    """The theorems and premises of a lake project, a traced repository or a benchmark. `out` gets them as a corpus.

    A file that cannot be traced raises `InputError`, after the corpus of the others has been written.
    """
    errors: list[InputError] = []
    with Session(None, jobs, progress=progress) as session:
        declarations = read_corpus(session, Path(source), Path(out) if out else None, errors.append)
    if errors:
        raise errors[0]
    return declarations


def dojo_prove(
    project: File,
    names: Iterable[str] = (),
    *,
    benchmark: File | None = None,
    unfinished: bool = False,
    tactics: Iterable[str] | None = None,
    timeout: float = 10,
    ledger: LedgerPath = DEFAULT_PATH,
    jobs: int | None = None,
    seed: int = 0,
    progress: bool = False,
    cluster: str | None = None,
    session: Session | None = None,
) -> list[Record]:
    """Tries our proofs and the standard tactics, or else only `tactics`, on the theorems of a lake project."""
    options = DojoOptions(_texts(names), benchmark, unfinished, _texts(tactics or ()), timeout)
    with nullcontext(session) if session else Session(ledger, jobs, seed, progress, cluster) as active:
        return Records(prove_theorems(active, Path(project), options))


def _texts(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
