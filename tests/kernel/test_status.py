import random

import pytest

from lakatos.kernel.evidence import Claim, Evidence
from lakatos.kernel.status import Judge


def proof(*assumes, claim=Claim.TRUE, checker="exact", cites=()):
    return Evidence(claim, "stage", checker, cites=cites, assumes=assumes)


AGAINST = proof(claim=Claim.FALSE)


def verdict(trusted=(), **ledger):
    return Judge(lambda key: ledger.get(key, []), trusted).verdict("a")


@pytest.mark.parametrize(
    ("ledger", "status"),
    [
        ({}, "open"),
        ({"a": [proof()]}, "proved"),
        ({"a": [AGAINST]}, "falsified"),
        ({"a": [proof(), AGAINST]}, "conflict"),
        ({"a": [proof(claim=Claim.NEVER_FALSE)]}, "conditional"),
        ({"a": [proof(claim=Claim.DEFINED)]}, "open"),
        ({"a": [proof(claim=Claim.NEVER_FALSE), proof(claim=Claim.DEFINED)]}, "proved"),
        ({"a": [proof(), proof(claim=Claim.NO_CASE)]}, "vacuous"),
        ({"a": [proof("b")]}, "conditional"),
        ({"a": [proof("b")], "b": [proof("c")], "c": [proof()]}, "proved"),
        ({"a": [proof("b")], "b": [AGAINST]}, "open"),
        ({"a": [proof("b")], "b": [proof(), AGAINST]}, "open"),
        ({"a": [proof("b"), AGAINST]}, "falsified"),
        ({"a": [proof("a")]}, "open"),
        ({"a": [proof("b")], "b": [proof("a")]}, "open"),
        ({"a": [proof("b")], "b": [proof("a"), proof()]}, "proved"),
    ],
)
def test_the_rule(ledger, status):
    assert verdict(**ledger).status == status


def test_a_proof_inherits_what_its_lemmas_rest_on():
    found = verdict(a=[proof("b")], b=[proof(checker="z3", cites=("dusart",))])
    assert (found.checked_by, found.cites, found.assumes) == (("z3",), ("dusart",), ())


def test_exact_is_named_only_if_it_checked_every_part():
    parts = [proof(claim=Claim.NEVER_FALSE), proof(claim=Claim.DEFINED, checker="z3")]
    assert verdict(a=parts).checked_by == ("z3",)
    assert verdict(a=[*parts, proof(checker="lean")]).checked_by == ("z3", "lean")


def test_trust_ends_where_a_counterexample_begins():
    assert verdict(["b"], a=[proof("b")]).status == "proved"
    assert verdict(["b"], a=[proof("b")], b=[AGAINST]).status == "open"
    assert verdict(["b"], a=[proof("b"), AGAINST]).status == "falsified"


def test_only_empty_hypotheses_count_as_true():
    assert verdict(a=[proof(claim=Claim.NO_CASE)]).is_true
    assert not verdict(a=[proof(claim=Claim.NOWHERE_DEFINED)]).is_true


def test_a_circle_does_not_hide_that_a_fact_was_only_trusted():
    circle = {"b": [proof("c")], "c": [proof("b")]}
    assert verdict(["b"], a=[proof("b")], **circle).trusted == ("b",)
    assert verdict(["b"], a=[proof("b"), AGAINST], **circle).status == "falsified"


def test_trust_is_named_only_if_it_is_needed():
    found = verdict(["t"], a=[proof("b")], b=[proof("t"), proof("c", "d")], c=[proof()], d=[proof()])
    assert (found.status, found.trusted) == ("proved", ())


def provable(ledger, trusted):
    """The least fixed point, by brute force."""
    sound = {key: evidence for key, evidence in ledger.items() if AGAINST not in evidence}
    found = set(trusted) & set(sound)
    for _ in ledger:
        found |= {key for key, evidence in sound.items() if any(found.issuperset(item.assumes) for item in evidence)}
    return found


def test_verdicts_are_the_least_fixed_point_in_whatever_order_they_are_asked():
    rng, keys, seen = random.Random(9), list("abcdef"), set()

    def item():
        assumes = rng.sample(keys, rng.choice([0, 1, 1, 1, 1, 2]))
        return AGAINST if rng.random() < 0.05 else proof(*assumes, checker=rng.choice(["exact", "z3"]))

    for _ in range(500):
        ledger = {key: [item() for _ in range(rng.randint(0, 3))] for key in keys}
        trusted = rng.sample(keys, rng.choice([0, 0, 1, 2]))
        shared = Judge(ledger.get, trusted)
        for key in rng.sample(keys, len(keys)):
            found = shared.verdict(key)
            assert found == Judge(ledger.get, trusted).verdict(key)
            assert (found.status == "proved") == (key in provable(ledger, set(trusted) - {key})), (key, ledger)
            assert found.status != "proved" or key in provable(ledger, found.trusted)
            seen.add(found.status)
    assert seen == {"proved", "conditional", "open", "falsified", "conflict"}


@pytest.mark.parametrize("assistant", ["lean", "mizar"])
def test_an_assistant_that_saw_only_a_lemma_or_a_part_is_not_named(assistant):
    assert verdict(a=[proof("b", checker="z3")], b=[proof(checker=assistant)]).checked_by == ("z3",)
    assert verdict(a=[proof(claim=Claim.NEVER_FALSE, checker=assistant), proof(claim=Claim.DEFINED)]).checked_by == (
        "exact",
    )
