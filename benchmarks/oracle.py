"""The geometric oracle against the plain one and against random coefficients, with the same CPU time for each.

    python -m benchmarks.oracle [SECONDS]

For each subject: the candidates tried, the distinct inequalities that hold on the data, and the share of wrong values
that the best of them reject. Each figure is the mean over the subject's spaces and three seeds.
"""

import sys
import time

import numpy as np

from lakatos.domains.registry import builtin_world
from lakatos.generators.catalogue import generator_named
from lakatos.generators.sample import Sample
from lakatos.generators.selection import Selector
from lakatos.generators.space import Brief
from lakatos.generators.subjects import integers, primes, reals

BATCH = 1500


def measure(space, generator, seconds, seed):
    rng = np.random.default_rng(seed)
    data = Sample.joined(list(space.data(rng)))
    selector, found, tried, end = Selector(space, data, rng), {}, 0, time.process_time() + seconds
    while time.process_time() < end:
        found |= dict.fromkeys(generator.run(Brief(space, data, BATCH, rng)))
        tried += BATCH
    true = [candidate for candidate in found if not data.fails(candidate.hypotheses, candidate.conclusion).any()]
    best = [choice.candidate for choice in selector.choose(true, space.quota)]
    return tried, len(true), 100 * selector.coverage(best)


def main(seconds):
    world = builtin_world()
    subjects = {
        "primes": primes.spaces(world, 3),
        "integers": integers.spaces(world, integers.FUNCTIONS, np.random.default_rng(0))[:2],
        "reals": reals.spaces(world, 3)[-3:],
    }
    for subject, spaces in subjects.items():
        for name in ("oracle", "oracle-plain", "oracle-random"):
            runs = [measure(space, generator_named(name), seconds, seed) for space in spaces for seed in range(3)]
            tried, true, coverage = np.mean(runs, axis=0)
            print(f"{subject:9}{name:14} tried {tried:6.0f}   true {true:5.0f}   reject {coverage:.1f}%", flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 0.5)
