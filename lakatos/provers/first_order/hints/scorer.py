"""A learned scorer of hints in the manner of ENIGMA: will this clause of that proof be part of this goal's proof?

A hint is described by its hashed pairs of adjacent symbols, by what it shares with the goal, and by the
proof-completion vector of a short run.
"""

import functools
import time
import zlib
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import pairwise

import numpy as np

from lakatos.provers.first_order.hints.clauses import GOAL, skolems_in, symbols_in, words
from lakatos.provers.first_order.hints.sources import Archive, Watched
from lakatos.provers.first_order.selection.index import Floats
from lakatos.provers.first_order.trees import Examples, Model

HINTS_KEPT = 64
_BUCKETS = 16


def train_scorer(archive: Archive, theorems: Collection[int], seed: int, cpu_seconds: float) -> Model | None:
    examples = Examples()
    deadline = time.process_time() + cpu_seconds / 2
    for theorem in theorems:
        precedent = archive.proofs.get(theorem)
        if precedent is None or time.process_time() > deadline:
            continue
        watched = {
            name: archive.proofs[position].clauses
            for name in precedent.completion
            if (position := archive.library.positions.get(name, -1)) in archive.proofs
        }
        labels = [place in precedent.helped.get(name, ()) for name in watched for place in range(len(watched[name]))]
        if labels:
            examples.add(_describe(archive, theorem, watched, precedent.completion), np.array(labels))
    return examples.fit(seed)


def best_hints(model: Model, archive: Archive, goal: int, watched: Watched, vector: Mapping[str, float]) -> Watched:
    clauses = [clause for proof in watched.values() for clause in proof]
    order = np.argsort(-model(_describe(archive, goal, watched, vector)), kind="stable")
    kept = set(list(dict.fromkeys(clauses[place] for place in order))[:HINTS_KEPT])
    return {name: tuple(clause for clause in proof if clause in kept) for name, proof in watched.items()}


def _describe(archive: Archive, goal: int, watched: Watched, vector: Mapping[str, float]) -> Floats:
    similarity = archive.index.similarity(goal)
    goal_symbols = archive.library.signature([goal]).keys()
    own = set(archive.proofs[goal].clauses) if goal in archive.proofs else set()
    local = Counter(clause for proof in watched.values() for clause in proof)
    highest = max(vector.values(), default=0)
    rows = []
    for name, proof in watched.items():
        of_proof = (vector.get(name, 0), highest, similarity[archive.library.positions[name]], len(proof))
        for place, clause in enumerate(proof):
            symbols = symbols_in(clause)
            shared = len(goal_symbols & symbols)
            counts = (archive.frequency[clause] - (clause in own), local[clause], shared, len(symbols) - shared)
            rows.append((*of_proof, place / len(proof), *counts, *_outline(clause)))
    return np.array(rows, dtype=np.float32)


@functools.lru_cache(maxsize=100_000)
def _outline(clause: str) -> tuple[int, ...]:
    skolems = skolems_in(clause)
    walk = ["*" if word[0].isupper() else "sk" if word in skolems else word for word in words(clause)]
    pairs = [0] * _BUCKETS
    for pair in pairwise(walk):
        pairs[zlib.crc32(" ".join(pair).encode()) % _BUCKETS] += 1
    of_goal = sum(GOAL in name for name in skolems)
    return len(walk), walk.count("*"), of_goal, len(skolems) - of_goal, *map(clause.count, "|~=!"), *pairs
