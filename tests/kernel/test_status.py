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
