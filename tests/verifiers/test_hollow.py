import lakatos


def test_an_undefined_value_under_a_quantifier_is_no_proof():
    expected = {
        "exists n in Nat: totient(n) = 14": "open",
        "forall n in Nat: exists k in Nat: prime(k) = n": "open",
        "forall G in Graph: exists v in Nat: degree(G, v) = 3": "open",
        "exists n in Nat: totient(n) = 4": "proved",
        "forall x in Real: exists y in Real: x*y = 1/x": "conditional",
    }
    records = lakatos.check("\n".join(expected), ledger=None, jobs=1, timeout=2)
    assert {record.statement: record.status for record in records} == expected
