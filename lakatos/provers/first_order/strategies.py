"""E's settings, and how each kind of guidance changes them.

`--auto` ignores any heuristic that it is given, so a guided run has to spell out a whole strategy.
"""

from typing import NamedTuple

PLAIN = "auto"
GUIDANCES = ("none", "const", "pref", "uwl", "ska", "dyn", "dyndec", "evo")
UNGUIDED = ("none", "const")

_COMMON = (
    "--simul-paramod --destructive-er --destructive-er-aggressive --strong-destructive-er "
    "--prefer-initial-clauses --definitional-cnf=24"
)
_WEIGHTS = {
    "goal symbols": "ConjectureRelativeSymbolWeight({},0.1,100,100,100,100,1.5,1.5,1.5)",
    "goal terms": "ConjectureTermPrefixWeight({},1,3,0.5,10,0,1,1,1)",
    "relevance": "RelevanceLevelWeight2({},1,1,1,2,1,1,1,4,1.5,1.5,1)",
    "few variables": "Refinedweight({},1,4,2,2,1)",
    "small rules": "OrientLMaxWeight({},2,1,2,1,1)",
    "small and old": "ClauseWeightAge({},1,1,1,3)",
    "old": "FIFOWeight({})",
}


class Queue(NamedTuple):
    """E takes `share` clauses from each queue in turn: the lightest of those that `priority` prefers."""

    share: int
    weight: str
    priority: str = "ConstPrio"


class Strategy(NamedTuple):
    calculus: str
    queues: tuple[Queue, ...]


_OLD = Queue(1, "old", "PreferProcessed")
STRATEGIES = {
    "goal": Strategy(
        "-WSelectComplexG -tKBO6 -Garity",
        (
            Queue(2, "goal terms", "PreferProcessed"),
            Queue(2, "goal symbols", "PreferNonGoals"),
            _OLD,
            Queue(2, "relevance", "PreferUnitGroundGoals"),
        ),
    ),
    "relevance": Strategy(
        "-WSelectComplexG -tLPO4 -Garity --forward-context-sr",
        (
            Queue(3, "few variables", "PreferGoals"),
            Queue(2, "relevance"),
            _OLD,
            Queue(1, "goal terms", "PreferNonGoals"),
        ),
    ),
    "ground": Strategy(
        "-WSelectGrCQArEqFirst -tLPO4 -Garity",
        (Queue(2, "goal terms"), Queue(2, "goal symbols"), _OLD, Queue(1, "small and old")),
    ),
    "cases": Strategy(
        "-WSelectComplexG -tKBO6 -Garity --split-clauses=4 --split-reuse-defs --split-aggressive --no-eq-unfolding",
        (Queue(2, "goal terms"), _OLD, Queue(2, "few variables", "PreferGround"), Queue(2, "goal symbols")),
    ),
    "rare": Strategy(
        "-WSelectMaxLComplexAvoidPosPred -tKBO6 -winvfreqrank -c1 -Ginvfreqconjmax --forward-context-sr",
        (Queue(3, "goal symbols"), _OLD, Queue(2, "goal terms"), Queue(2, "relevance", "PreferNonGoals")),
    ),
    "forward": Strategy(
        "-WSelectNegativeLiterals -tKBO6 -Garity",
        (Queue(2, "goal terms"), Queue(2, "small and old"), Queue(1, "goal symbols", "PreferUnitGroundGoals")),
    ),
    "completion": Strategy(
        "-WSelectNewComplexAHP -tKBO6 -winvfreqrank -c1 -Ginvfreq --presat-simplify",
        (Queue(5, "small rules"), Queue(2, "goal symbols"), Queue(1, "old")),
    ),
}


def e_options(strategy: str, guidance: str = "none") -> list[str]:
    if strategy == PLAIN:
        return ["--auto"]
    calculus, queues = STRATEGIES[strategy]
    options = f"{_COMMON} {calculus}".split()
    if guidance == "evo":
        return [*options, "-xUseWatchlistEvo"]
    watching = tuple(queue._replace(priority="PreferWatchlist") for queue in queues)
    if guidance == "const":
        queues = tuple(queue._replace(priority="ConstPrio") for queue in queues)
    elif guidance == "uwl":
        queues += watching
    elif guidance != "none":
        queues = watching
    heuristic = ",".join(f"{share}*{_WEIGHTS[weight].format(priority)}" for share, weight, priority in queues)
    return [*options, f"-H({heuristic})"]
