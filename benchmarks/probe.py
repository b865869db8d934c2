"""The figures of docs/probe.md: `python -m benchmarks.probe speed | planted | shuffled | CASE...`."""

import argparse
import random
import time

import numpy as np

import lakatos
from lakatos.domains.registry import builtin_world
from lakatos.kernel.evaluation import evaluate
from lakatos.learning.probe import subjects
from lakatos.learning.probe.contest import Split
from lakatos.learning.probe.examples import Target
from lakatos.learning.probe.labelling import N
from lakatos.learning.probe.words import WordFrame

CASES = {
    "squarefree": ("mobius(n)^2", {}),
    "without-2": ("mobius(n)^2", {"primes": "3..547"}),
    "mobius": ("mobius(n)", {}),
    "next": ("mobius(n + 1)", {}),
    "digits": ("mobius(n)", {"encoding": "digits"}),
    "digits-999": ("mobius(n)", {"encoding": "digits", "base": 999}),
    "digits-997": ("mobius(n)", {"encoding": "digits", "base": 997}),
    "all": ("mobius(n)", {"encoding": "all"}),
    "sign": ("mobius(n)", {"where": "mobius(n) != 0"}),
    "remainder": ("n % 7", {"without": 7}),
    "interval": ("10^6 <= n <= 2*10^6", {"max": "3*10^6"}),
}


def pace(work):
    """`work` returns how many things it did. The pace is by CPU time, so other programs change it little."""
    start = time.process_time()
    return work() / (time.process_time() - start)


def usual_transformer_pace():
    """torch's encoder and decoder in Int2Int's default shape, on 100 pairs (p, n mod p) of signed numbers."""
    import torch

    tokens, head = torch.nn.Embedding(1024, 256), torch.nn.Linear(256, 1024)
    model = torch.nn.Transformer(256, 8, 4, 4, 1024, dropout=0, batch_first=True)
    optimiser = torch.optim.Adam([*tokens.parameters(), *model.parameters(), *head.parameters()], 1e-4)
    questions, answers = torch.randint(1024, (32, 400)), torch.randint(1024, (32, 4))

    def step():
        logits = head(model(tokens(questions), tokens(answers[:, :-1])))
        torch.nn.functional.cross_entropy(logits.flatten(0, 1), answers[:, 1:].flatten()).backward()
        optimiser.step()
        return len(questions)

    step()
    return pace(lambda: step() + step())


def speed(session, _):
    from lakatos.learning.probe.sequence_model import SequenceModel

    request, rng = subjects.Request("mobius(n)^2", examples=300_000), np.random.default_rng(0)
    subject = subjects.integers(request, builtin_world(), session.pool, rng, np.inf)
    words = pace(lambda: len(WordFrame(N, subject.items)(subject.target).values))
    kernel = pace(lambda: len([evaluate(subject.target, {N: n}) for n in subject.items[:20_000].tolist()]))
    print(f"labels a CPU second: {words:,.0f}, against {kernel:,.0f} by the kernel ({words / kernel:.0f} times)")
    target, labels = Target.of(subject.target, subject.values, len(subject.values))
    train, validation, _ = Split.of(subject.inputs.examples(subject.items, labels))
    model = SequenceModel(subject.inputs.given, target, 0, threads=1)
    ours = pace(lambda: model.fit(train, validation[:512], time.monotonic() + 10) or model.trained.examples)
    usual = usual_transformer_pace()
    print(f"examples a CPU second: {ours:,.0f}, against {usual:.1f} in the usual shape ({ours / usual:,.0f} times)")


def planted(session, _):
    """Random formulas of two to four tests of residues. One is recovered if the chain proves it equal to the rule."""
    recovered = 0
    for seed in range(40):
        rng = random.Random(seed)
        primes = rng.sample([2, 3, 5, 7, 11, 13, 17, 19, 23], rng.randint(2, 4))
        text, *others = [f"n % {p} {rng.choice(['=', '=', '!=', '<='])} {rng.randrange(p - 1)}" for p in primes]
        for other in others:
            text = f"({text}) {rng.choice(['and', 'or', 'and', 'or', '<->'])} {other}"
        found = lakatos.probe(text, session=session, examples=200_000, models="rules")
        is_exact = all(rule.is_exact for rule in found.rule_details) and found.conjectures[0].status == "proved"
        recovered += is_exact
        print(f"{'recovered' if is_exact else 'MISSED':9} in {len(found.rules)} rules: {text}")
    print(f"{recovered} of 40")


def shuffled(session, arguments):
    for session.seed in range(20):
        options = {"examples": arguments.examples, "budget": arguments.budget}
        found = lakatos.probe("mobius(n)^2", session=session, shuffle=True, **options)
        print(f"seed {session.seed}: {found.verdict}, p = {found.p_value:.2g} over {len(found.models)} models")


def main():
    suites = {"speed": speed, "planted": planted, "shuffled": shuffled}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=[*suites, *CASES])
    parser.add_argument("--budget", type=float, default=120)
    parser.add_argument("--examples", type=int)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    with lakatos.Session(None, arguments.jobs) as session:
        for name in arguments.names:
            if name in suites:
                suites[name](session, arguments)
                continue
            target, options = CASES[name]
            options = options | {"budget": arguments.budget, "examples": arguments.examples}
            found = lakatos.probe(target, session=session, **options)
            print(f"== {name}, {found.seconds} s\n{found}\n", flush=True)


if __name__ == "__main__":
    main()
