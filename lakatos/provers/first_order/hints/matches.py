"""Which hints a run of E matched, read from its trace, and how far that completes each watched proof."""

import re
from collections.abc import Collection, Mapping, Sequence

from lakatos.provers.first_order.proof import read_steps

TRACE_OPTIONS = ("--output-level=6", "--no-watchlist-simplification")
_LOADED = re.compile(r"^cnf\((\w+), watchlist, .*, h(\d+)\),\['wl'\]\)\.$", re.M)
_MATCHED = re.compile(r"^cnf\(\w+, watchlist, .*, (\w+),\['extract_wl_subsumed", re.M)
_EMPTY_CLAUSE = re.compile(r"^cnf\(\w+, (?!watchlist)\w+, \(\$false\)", re.M)
_GENERATING = re.compile(r"inference\((?:s?pm|ef)\b")


def matched_places(trace: str) -> set[int]:
    """The places in the watchlist of the hints that some clause subsumed, the empty clause aside: it subsumes all."""
    trace = _EMPTY_CLAUSE.split(trace, maxsplit=1)[0]
    places = dict(_LOADED.findall(trace))
    return {int(places[name]) for name in _MATCHED.findall(trace) if name in places}


def completion(proofs: Mapping[str, Sequence[str]], matched: Collection[str]) -> dict[str, float]:
    """For each proof, the share of its clauses that were matched: ProofWatch's proof-completion vector."""
    return {
        name: round(sum(clause in matched for clause in clauses) / len(clauses), 3)
        for name, clauses in proofs.items()
        if clauses
    }


def heirs(trace: str, generations: int, most: int) -> list[str]:
    """Clauses derived from those that matched a hint: the nearest generation first, and in it the shortest."""
    distance: dict[str, int] = {}
    found: dict[str, int] = {}
    for step in read_steps(trace):
        if "extract_subsumed_watched" in step.source:
            distance[step.name] = 0
        elif inherited := [distance[name] for name in step.references if name in distance]:
            steps = distance[step.name] = min(inherited) + bool(_GENERATING.match(step.source))
            if 0 < steps <= generations and step.source.endswith("['eval']") and "epred" not in step.formula:
                found.setdefault(step.formula, steps)
    return sorted(found, key=lambda clause: (found[clause], len(clause)))[:most]
