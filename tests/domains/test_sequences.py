import pytest

import lakatos
from lakatos.domains.loading import subject_kind
from lakatos.domains.sequences import read_sequence


def test_verdicts_rest_on_the_terms_that_are_known(tmp_path):
    terms = [2**n + (n == 90) for n in range(1, 100)]
    (file := tmp_path / "b000079.txt").write_text("# Powers\n" + "".join(f"{n} {x}\n" for n, x in enumerate(terms, 1)))
    statements = "forall n in Nat: a(n + 1) = 2*a(n)\nforall n in Nat: a(n) > 0\na(3) = 8\na(500) = 0"
    ledger = tmp_path / "ledger.db"
    late, positive, known, unknown = lakatos.check(statements, sequence=file, ledger=ledger, jobs=1, timeout=3)
    assert (late.witness, positive.status, known.status, unknown.status) == ({"n": "89"}, "open", "proved", "open")
    file.unlink()
    assert f"a(n + 1) = {2**90 + 1}" in str(lakatos.show(late.name, ledger=ledger))


def test_a_file_as_people_save_it(tmp_path):
    (file := tmp_path / "terms.txt").write_bytes("\ufeff# title\r\n\r\n-1\t+5\r\n 0  −07 # odd\r\n1 0".encode())
    found = read_sequence(file)
    assert (subject_kind(file), found.offset, found.terms) == ("sequence", -1, [5, -7, 0])


@pytest.mark.parametrize(
    ("text", "message"),
    [("0 1\n2 3\n", ":2: expected the index 1"), ("0 1\n1 2.5\n", ":2: expected an index"), ("# none\n", "no term")],
)
def test_a_bad_file_is_refused_at_its_line(tmp_path, text, message):
    (file := tmp_path / "b.txt").write_text(text)
    with pytest.raises(lakatos.InputError, match=message):
        read_sequence(file)
