"""First-order work on TPTP files: `prove` a library, `check` a problem, `discover` in a theory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from lakatos.api.results import Records
from lakatos.api.session import LedgerPath, Session, positive_seconds
from lakatos.errors import InputError, LakatosError
from lakatos.language.tptp.parser import ASSERTED_ROLES
from lakatos.language.tptp.reader import read_tptp
from lakatos.language.tptp.syntax import Annotated, Symbol
from lakatos.learning.extra import require_neural
from lakatos.ledger.entries import Record
from lakatos.ledger.store import DEFAULT_PATH
from lakatos.provers.first_order.campaign import Campaign, Settings
from lakatos.provers.first_order.goals import parse_goals, read_goals
from lakatos.provers.first_order.hints.clauses import read_hints
from lakatos.provers.first_order.hints.sources import SOURCES
from lakatos.provers.first_order.library import THEOREM_ROLES, Goal, Library, as_problem
from lakatos.provers.first_order.portfolio import PREDICTED, SELECTIONS, Method
from lakatos.provers.first_order.strategies import GUIDANCES, UNGUIDED

File = str | Path
_SECONDS_FOR_LEAN = 10


@dataclass(frozen=True)
class ProveOptions:
    known: File | None = None
    hints: File | None = None
    guidance: str | None = None
    watchlist: str | None = None
    selection: str | None = None
    timeout: float = 10
    model: File | None = None
    cuts: bool = False
    certify: bool = False

    def method(self) -> Method:
        method = Method(
            _choice("guidance", self.guidance, ("portfolio", *GUIDANCES)).removeprefix("portfolio"),
            _choice("watchlist", self.watchlist, ("none", *SOURCES)),
            _choice("selection", self.selection, SELECTIONS),
        )
        if method.guidance in UNGUIDED and (self.hints or method.source not in ("", "none")):
            raise LakatosError(f"the guidance '{method.guidance}' reads no hints; choose another, such as 'pref'")
        if not self.model and (self.cuts or method.selection == PREDICTED):
            require_neural("prediction")
            raise LakatosError("cut lemmas and the selection 'neural' need --model; `lakatos train` makes one")
        return method


def _choice(what: str, given: str | None, choices: Sequence[str]) -> str:
    if given is not None and given.lower() not in choices:
        raise LakatosError(f"there is no {what} '{given}'; choose from {', '.join(choices)}")
    return (given or "").lower()


def _formulas(path: File, symbols: dict[str, Symbol] | None = None) -> list[Annotated]:
    if entries := read_tptp(Path(path), symbols):
        return entries
    raise InputError("there is no formula in this file", str(path))


def _settled(session: Session, campaign: Campaign) -> Iterator[Record]:
    session.progress.start("Proving", len(campaign.goals))
    yield from session.progress.advancing(campaign.run(session.pool))
    session.progress.close()


def check_problem(session: Session, path: Path, timeout: float) -> Iterator[Record]:
    """A record for each conjecture of a TPTP problem."""
    library, goals = as_problem(_formulas(path), path.stem)
    return _settled(session, Campaign(session.ledger, library, goals, (), Settings(timeout, seed=session.seed)))


def prove_goals(
    session: Session,
    path: File,
    goals: File | Iterable[str] | None,
    options: ProveOptions,
    on_error: Callable[[InputError], None],
) -> Iterator[Record]:
    """A record for each goal, in order. A line of `goals` or `known` that cannot be read goes to `on_error`."""
    timeout, method = positive_seconds(options.timeout, "timeout"), options.method()
    symbols: dict[str, Symbol] = {}
    library = Library(_formulas(path, symbols))
    errors: list[InputError] = []
    if goals is None:
        claims = ("conjecture", *THEOREM_ROLES)
        wanted = [Goal(at, at) for at, entry in enumerate(library.entries) if entry.role in claims]
    elif isinstance(goals, str | Path):
        wanted, errors = read_goals(Path(goals), library)
    else:
        wanted, errors = parse_goals(goals, library, "<goals>")
    if not wanted and not errors:
        raise LakatosError("there is no goal: name the theorems to prove in a goals file, one a line")
    known, known_errors = read_goals(Path(options.known), library) if options.known else ([], [])
    for error in errors + known_errors:
        on_error(error)
    hints = read_hints(Path(options.hints), symbols) if options.hints else ()
    settings = Settings(timeout, method, hints, session.seed)
    if options.model:
        from lakatos.generators.neural.advice import advised, model_author

        records = advised(session, model_author(options.model), library, wanted, known, settings, options.cuts)
    else:
        records = _settled(session, Campaign(session.ledger, library, wanted, known, settings))
    if options.certify:
        from lakatos.api.first_order_lean import certify_first_order

        return certify_first_order(session, records, max(timeout, _SECONDS_FOR_LEAN))
    return records


def prove(
    library: File,
    goals: File | Iterable[str] | None = None,
    *,
    known: File | None = None,
    hints: File | None = None,
    guidance: str | None = None,
    watchlist: str | None = None,
    selection: str | None = None,
    timeout: float = 10,
    model: File | None = None,
    cuts: bool = False,
    certify: bool = False,
    ledger: LedgerPath = DEFAULT_PATH,
    jobs: int | None = None,
    seed: int = 0,
    progress: bool = False,
    session: Session | None = None,
    cluster: str | None = None,
) -> list[Record]:
    """Proves theorems of a TPTP library. `goals` is a goals file or a list of its lines; without it, every theorem.

    A line that cannot be read raises `InputError`, after the others have been settled and recorded.
    """
    options = ProveOptions(known, hints, guidance, watchlist, selection, timeout, model, cuts, certify)
    errors: list[InputError] = []
    with nullcontext(session) if session else Session(ledger, jobs, seed, progress, cluster) as active:
        records = Records(prove_goals(active, library, goals, options, errors.append))
    if errors:
        raise errors[0]
    return records


def axioms_of(path: Path) -> list[Annotated]:
    if axioms := [entry for entry in _formulas(path) if entry.role in ASSERTED_ROLES]:
        return axioms
    raise InputError("there is no axiom in this file, so there is no theory to explore", str(path))
