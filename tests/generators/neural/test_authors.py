import random
from itertools import accumulate
from pathlib import Path

import pytest
from first_order_cases import random_formula

from lakatos.domains.registry import builtin_world
from lakatos.generators.neural import statements, tptp
from lakatos.generators.neural.completion import Completer
from lakatos.generators.neural.corpus import Corpus, Example, Passage
from lakatos.generators.neural.discovery import author_for
from lakatos.generators.neural.model import Design, Model
from lakatos.generators.neural.sources import Sources
from lakatos.generators.neural.writers import LONGEST_SAMPLE
from lakatos.language.reader import read_statement
from lakatos.language.tptp.parser import parse_formula, parse_statements
from lakatos.language.tptp.printer import show_formula
from lakatos.learning.devices import use_threads
from lakatos.mizar.reading import read_article

EXAMPLES = Path(__file__).parents[3] / "examples"
use_threads(1)


@pytest.fixture(scope="module")
def corpus():
    rng = random.Random(1)
    examples = [Example(f"f{n}", tptp.law_of(random_formula(rng, 4))) for n in range(150)]
    for part in Sources([EXAMPLES / "tour.conj", EXAMPLES / "sets.p"]).corpora(read_article):
        examples += part.examples
    facts = (statements.law_of(fact.goal) for fact in builtin_world().facts.values())
    passages = [Passage("mizar", "for X being set holds (X \\/ {X}) /\\ [:X,X:] c= X")] * 2
    return Corpus(examples + [Example("fact", law) for law in facts], passages)


@pytest.fixture(scope="module")
def untrained(corpus):
    """It writes at random, so only the grammar keeps it in bounds."""
    return Model.new(corpus, Corpus(), Design(32, 1), 0)


@pytest.mark.parametrize("name", ["neural", "ngram", "mutation"])
def test_every_sample_parses(name, corpus, untrained):
    author, world = untrained if name == "neural" else author_for(name, None, corpus), builtin_world()
    formulas = author.conjectures(tptp.FORMULA, lambda word: word.name != "p", 200, 1.5, 0)
    assert len(formulas) == 200 and len(set(formulas)) > 40
    text = "".join(f"fof(f, axiom, {show_formula(tptp.formula_of(law))})." for law in formulas)
    assert len(list(parse_statements(text, "samples", {}))) == 200 and "p(" not in text
    claims = author.conjectures(statements.CLAIM, lambda word: statements.has_meaning(word, world), 200, 1.5, 0)
    assert len(set(claims)) > 40
    for law in claims:
        assert not read_statement(str(statements.formula_of(law, world)), world).formula.free
    assert name == "mutation" or max(map(len, formulas + claims)) < LONGEST_SAMPLE


def test_guesses_can_use_symbols_that_the_model_never_met(untrained):
    guesses = untrained.premises(tptp.law_of(parse_formula("![A]: novel(strange(A),A)")), 40, 0)
    names = {word.name for guess in guesses for word in guess}
    assert {"novel", "strange"} <= names and not any("spare" in name for name in names)


def test_every_beginning_of_a_formula_is_completed_to_one_that_parses(untrained):
    text = "!·[A,·B]: (·(sub·set(A,B) & ~novel(B·)) =>· ?[X]: (in(X,union(·A,B)) | meet(A,X)· != empty·))"
    for prefix in ["", *accumulate(text.split("·")[:-1])]:
        for completion in Completer(untrained, 2, 1.0, 0).complete(prefix, "tptp"):
            assert completion.statement.startswith(prefix) and completion.completion
            parse_formula(completion.statement)


def test_brackets_of_a_text_are_closed(untrained):
    for completion in Completer(untrained, 30, 1.0, 0).complete("for X being set holds ([:X,", None):
        text = completion.statement
        assert text.endswith(";") and all(text.count(a) == text.count(b) for a, b in ("()", "{}", "[]"))
