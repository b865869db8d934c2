import random
import re
from xml.etree import ElementTree

import pytest
from support import BINDERS, random_formula, random_number, statement, term

from lakatos.display.formulas import typeset
from lakatos.domains.registry import builtin_world
from lakatos.language.latex import escaped, latex
from lakatos.language.mathml import mathml
from lakatos.ledger.entries import TPTP, Entry

ARITIES = {"mfrac": 2, "msup": 2, "msub": 2, "mroot": 2, "mover": 2, "munder": 2, "munderover": 3}


def tree(markup):
    root = ElementTree.fromstring(f"<p>{markup.replace('<wbr>', '').replace('&nbsp;', ' ')}</p>")
    assert all(len(node) == ARITIES[node.tag] for node in root.iter() if node.tag in ARITIES)
    return root


def outline(node):
    inside = [outline(child) for child in node]
    is_layout = node.tag in ARITIES or node.tag == "msqrt"
    return f"{node.tag}[{'|'.join(inside)}]" if is_layout else (node.text or "") + "".join(inside)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(n + 1)^2/(m - (x - 0.25))", "mfrac[msup[(n+1)|2]|m−(x−0.25)]"),
        ("(-x)^(2^n)", "msup[(−x)|msup[2|n]]"),
        ("sum(k for k in 1..n)", "munderover[∑|k=1|n]k"),
        ("max(k for k in divisors(n) if k < 5)", "munder[max|k∈divisors(n)k<5]k"),
        ("factorial(n + 1) >= floor(cbrt(x)) + abs(sqrt(m))", "(n+1)!≥⌊mroot[x|3]⌋+|msqrt[m]|"),
        ("binomial(n, 2)*prime(n) != primeomega(n)*pi", "(mfrac[n|2])msub[p|n]≠Ω(n)π"),
        ("if n > 0 then 1 else -1", "{1if n>0−1otherwise"),
        ("forall x12, alpha in Rat: not x12 = alpha", "∀msub[x|12],α∈ℚ:¬(msub[x|12]=α)"),
    ],
)
def test_layout(text, expected):
    assert outline(tree(mathml(latex(term(text))))) == expected


def test_every_function_has_a_known_notation():
    words = {"log", "exp", "sin", "cos", "gcd", "min", "max"}
    for symbol in builtin_world().symbols.values():
        root = tree(mathml(latex(symbol(*symbol.variables))))
        commands = {node.text for node in root.iter("mi") if not node.attrib and len(node.text) > 1}
        assert commands <= words and not re.search(r"[\\{}]", outline(root)), symbol.name


def test_any_name_comes_back_as_it_was():
    rng = random.Random(0)
    for _ in range(300):
        name = "".join(rng.choices([*"\\^~<>|`[]&%$#_{}αλ-',\" aé1", "\\alpha", "</mi>"], k=rng.randint(1, 8)))
        assert outline(tree(mathml(rf"\textrm{{{escaped(name)}}} + 1"))) == f"{name}+1"


def test_products_are_set_apart_as_they_would_be_in_place():
    rng = random.Random(0)
    for _ in range(200):
        terms = [f"{random_number(rng, 1)}*{random_number(rng, 2)} {rng.choice('+-')}" for _ in range(4)]
        read = statement(f"{BINDERS} {' '.join(terms)} n^2 {rng.choice(['<', '>=', '='])} {random_number(rng, 2)}")
        alone, composed = mathml(latex(read.formula)), typeset(Entry("key", "name", read.text)).formula
        assert outline(tree(composed)) == outline(tree(alone))
        assert composed.count("<wbr>") >= alone.count("<wbr>") / 2


def test_a_shared_shape_is_set_as_the_statement_alone_would_be():
    rng = random.Random(0)
    for _ in range(300):
        read = statement(f"{BINDERS} {random_formula(rng, 2)}")
        alone = outline(tree(mathml(latex(read.formula))))
        for context in ("", "a table that is not at hand"):
            assert outline(tree(typeset(Entry("key", "name", read.text, context=context)).formula)) == alone


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (
            Entry("", "", 'forall r in Row: rings(r) and kind(r) = "a 2" -> floor(r) > 2', context="table"),
            '∀r∈Row:rings(r)∧kind(r)="a 2"⟹floor(r)>2',
        ),
        (
            Entry("", "", "![X]: (p(X) => ~(?[Y1]: (X != Y1 & '<b>'(Y1))))", language=TPTP),
            "∀X:p(X)⟹¬(∃msub[Y|1]:X≠msub[Y|1]∧'<b>'(msub[Y|1]))",
        ),
        (Entry("", "", "forall x86750 in Nat: x86750 < 86751"), "∀msub[x|86750]∈ℕ:msub[x|86750]<86751"),
        (Entry("", "", "theorem t : 1 < 2", language="lean"), "theorem t : 1 < 2"),
        (Entry("", "", "forall n in Nat: no_longer_known(n) < 1"), "forall n in Nat: no_longer_known(n) < 1"),
    ],
)
def test_other_vocabularies_and_languages(entry, expected):
    assert outline(tree(typeset(entry).formula)) == expected
