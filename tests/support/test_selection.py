"""The choice of possible facts, from scores and lengths alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_semtable.support.selection import Candidate, choose_possible

A, B, C, D, E = ((0, i) for i in range(5))


def plain(*pairs):
    return {(0, i): Candidate(*pair) for i, pair in enumerate(pairs)}


def test_the_best_come_first_down_to_the_floor():
    candidates = plain((0.1, 50), (0.9, 50), (0.3, 50), (0.09, 50), (0.0, 50))
    assert choose_possible(candidates, [B], 0.1) == [C, A]
    assert choose_possible(candidates, [], 0.95) == []
    assert choose_possible(candidates, [B], 0.0) == [C, A, D]


@pytest.mark.parametrize("sure, wanted", [(400, [B, C]), (401, [B, D]), (950, []), (3000, [])])
def test_the_facts_count_against_the_budget(sure, wanted):
    candidates = plain((0.9, sure), (0.4, 300), (0.3, 300), (0.2, 100))
    assert choose_possible(candidates, [A], 0.1) == wanted


def test_a_long_first_candidate_is_given_where_there_is_nothing_else():
    candidates = plain((0.4, 1500, [C]), (0.3, 100), (0.0, 20), (0.9, 100))
    assert choose_possible({k: candidates[k] for k in (A, B, C)}, [], 0.1) == [A, C]
    assert choose_possible(candidates, [D], 0.1) == [B]


def test_a_sentence_comes_with_all_that_it_needs_or_not_at_all():
    candidates = plain((0.0, 300), (0.0, 300, [A]), (0.4, 300, [B]), (0.3, 50), (0.9, 100))
    assert choose_possible(candidates, [E], 0.1) == [C, B, A]
    assert choose_possible(candidates, [E], 0.1, budget=999) == [D]


def test_a_long_list_leaves_room_for_the_next_candidates():
    items = [(1, i) for i in range(20)]
    candidates = plain((0.4, 100, (), items), (0.3, 200), (0.2, 200))
    candidates |= dict.fromkeys(items, Candidate(0.0, 100))
    assert choose_possible(candidates, [], 0.1) == [A, B, *items[:3], C, *items[3:5]]


@pytest.mark.parametrize("top_k, wanted", [(None, [B, C]), (2, [B]), (1, [])])
def test_top_k_counts_the_facts_too(top_k, wanted):
    assert choose_possible(plain((0.9, 9), (0.4, 9), (0.3, 9)), [A], 0.1, top_k) == wanted


def test_nothing_is_said_twice():
    scores = zip((0.9, 0.4, 0.3, 0.2), "aabb", strict=True)
    candidates = plain(*((score, 9, (), (), wording) for score, wording in scores))
    assert choose_possible(candidates, [A], 0.1) == [C]


KEYS = [(0, i) for i in range(8)]
SOME = st.lists(st.sampled_from(KEYS), max_size=3, unique=True)
ANY = st.builds(Candidate, st.floats(0, 1), st.integers(1, 1200), SOME, SOME, st.none())


@given(st.fixed_dictionaries(dict.fromkeys(KEYS, ANY)), SOME, st.floats(0.01, 1))
def test_any_choice_is_whole_and_within_the_budget(candidates, facts, floor):
    possible = choose_possible(candidates, facts, floor)
    every = [*facts, *possible]
    assert len(set(every)) == len(every)
    assert all(set(candidates[key].needs) <= set(every) for key in possible)
    assert bool(every) == (bool(facts) or any(c.score >= floor for c in candidates.values()))
    if facts and possible:
        assert sum(candidates[key].length for key in every) <= 1000
