import pytest
from first_order_cases import family_library

from lakatos.language.tptp.parser import parse_statements
from lakatos.provers.first_order.campaign import require_e
from lakatos.provers.first_order.eprover import run_e
from lakatos.provers.first_order.experience import Experience
from lakatos.provers.first_order.hints.clauses import fitted, proof_clauses
from lakatos.provers.first_order.hints.guidance import Guide
from lakatos.provers.first_order.hints.scorer import best_hints, train_scorer
from lakatos.provers.first_order.hints.sources import SOURCES
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.portfolio import Results, Tactic
from lakatos.provers.first_order.precedents import Precedent
from lakatos.provers.first_order.runs import InThisProcess, Runs

LIBRARY = Library(list(parse_statements(family_library(80), "family.p", {})))


def theorem(number):
    return LIBRARY.positions[f"t{number}_part{number % 2}"]


def needed(number):
    return 0, 1, LIBRARY.positions[f"link{number}"]


def clauses_of(number, premises):
    return proof_clauses(run_e(require_e(), LIBRARY.problem(premises, theorem(number)), 5).proof)


def test_sine_reaches_the_needed_premises_before_the_unrelated():
    ranking = Experience(LIBRARY, {}).rankings(Goal(theorem(3), theorem(3)))["sine"]
    assert ranking.index(LIBRARY.positions["link3"]) < ranking.index(LIBRARY.positions["link1"])
    assert max(ranking) < theorem(3)


@pytest.mark.parametrize("are_listed", [False, True])
def test_learning_finds_the_premises_that_no_symbol_leads_to(are_listed):
    def listed(number):
        return (*needed(number), *(LIBRARY.positions[f"noise{number - back}"] for back in (0, 1)))

    experience = Experience(LIBRARY, {theorem(i): Precedent(listed(i), needed(i)) for i in range(1, 79)})
    goal = Goal(theorem(79), theorem(79), tuple(sorted(listed(79))) if are_listed else None)
    experience.train([goal], 60)
    rankings = experience.rankings(goal)
    assert set(rankings["trees"][:3]) == set(needed(79))
    assert set(rankings["knn"][:2]) == {0, 1}
    assert set(rankings["sine"][:3]) != set(needed(79))


def test_a_goals_own_entry_teaches_it_nothing():
    goal, others = Goal(theorem(9), theorem(9)), {theorem(i): Precedent(needed(i), needed(i), ("a",)) for i in range(9)}
    own = Precedent((5, 6), (5, 6), ("own",))
    with_own, without = Experience(LIBRARY, {**others, goal.position: own}), Experience(LIBRARY, others)
    assert with_own.rankings(goal) == without.rankings(goal)
    for source in SOURCES:
        assert set(with_own.archive.watched(goal.position, source).values()) == {("a",)}


def test_an_article_is_read_from_the_names():
    archive = Experience(LIBRARY, {theorem(i): Precedent((), (), ("a",)) for i in range(4)}).archive
    assert list(archive.watched(theorem(5), "article")) == ["t3_part1", "t1_part1"]


def test_the_second_round_prefers_a_proof_that_helped_the_neighbours():
    precedents = {theorem(i): Precedent((), (), ("a",), {}, {"t30_part0": [0]}) for i in range(31)}
    archive = Experience(LIBRARY, precedents).archive
    assert "t30_part0" not in archive.watched(theorem(40), "knn-proofs")
    assert next(iter(archive.watched(theorem(40), "second-round"))) == "t30_part0"


def test_skolem_symbols_carry_from_one_proof_to_another_problem():
    clauses = clauses_of(0, needed(0))
    assert any("sk_goal_0_0" in clause for clause in clauses)
    assert not any("esk" in clause for clause in clauses)
    experience = Experience(LIBRARY, {theorem(0): Precedent(needed(0), needed(0), clauses)})
    guide = Guide(Runs(InThisProcess(), require_e(), LIBRARY, 20, 60), experience, theorem(9), ())
    # The earlier theorems among the premises bring Skolem symbols of their own, which shifts E's numbering.
    premises = [*needed(9), theorem(3), theorem(4)]
    assert guide.run(Tactic("goal", "all", "", "dyn", "knn-proofs"), premises, 5).proof
    shared = [clause for clause in clauses if "p0" not in clause]
    without_skolems = [clause for clause in shared if "sk_" not in clause]
    assert len(without_skolems) / len(clauses) < guide.vector["t0_part0"] <= round(len(shared) / len(clauses), 3)
    _, helped = guide.review(premises, clauses_of(9, needed(9)))
    # In E 2.6 a negative unit clause never matches a hint.
    assert {clause for clause in shared if "|" in clause} <= {clauses[at] for at in helped["t0_part0"]} <= set(shared)


def test_ska_tries_other_skolems_of_the_same_arity():
    spellings = {"sk_goal_0_0": "esk1_0", "sk_goal_1_0": "esk2_0", "sk_ab_0_1": "esk3_1"}
    assert fitted("p(sk_goal_2_0)", spellings, any_skolem=False) == []
    assert fitted("p(sk_goal_2_0)", spellings, any_skolem=True) == ["p(esk1_0)", "p(esk2_0)"]


def test_the_scorer_learns_to_follow_the_completion_vector():
    def proof(number):
        return tuple(f"p(c{number}_{step})" for step in range(70))

    precedents = {}
    for i in range(12):
        good, bad = (LIBRARY.names[theorem((i + step) % 12)] for step in (1, 2))
        precedents[theorem(i)] = Precedent((), (), proof(i), {good: 0.9, bad: 0.1}, {good: range(70)})
    archive = Experience(LIBRARY, precedents).archive
    model = train_scorer(archive, list(precedents), 0, 60)
    watched = {"t0_part0": proof(0), "t1_part1": proof(1)}
    kept = best_hints(model, archive, theorem(20), watched, {"t0_part0": 0.1, "t1_part1": 0.9})
    assert kept["t1_part1"]
    assert not kept["t0_part0"]


def test_greedy_cover_prefers_what_adds_to_what_repeats():
    strong, twin, other = tactics = [Tactic(engine, "all") for engine in ("goal", "rare", "cases")]
    results = Results()
    assert results.greedy_cover(tactics) == tactics
    for goal in range(100):
        results.add({strong.name: goal < 60, twin.name: goal < 50, other.name: goal >= 80})
    assert results.greedy_cover([twin, other, strong]) == [strong, other, twin]
