import pytest

from spacy_semtable.text.quantities import agreement, find_quantities


@pytest.mark.parametrize(
    "claimed, given, level",
    [
        ("3 km", "3,000 metres", 1),
        ("3 km", "3 miles", 0),
        ("5 miles", "8 kilometers", 1),
        ("2021", "3 May 2021", 1),
        ("May 3, 2021", "2021-05-03", 1),
        ("3 May 2021", "2021", 1 / 3),
        ("1847", "1874", 0),
        ("4 May 2021", "3 May 2021", 0),
        ("the 1990s", "1994", 1),
        ("two weeks", "14 days", 1),
        ("one month", "two months", 0),
        ("half an hour", "30 minutes", 1),
        ("$4.2m", "4,213,000 dollars", 1),
        ("£5", "$5", 0),
        ("twenty-five percent", "25%", 1),
        ("5 pm", "17:00", 1),
        ("5 pm", "5 am", 0),
        ("more than 100", "120", 1),
        ("about 100", "103", 1),
        ("100", "103", 0),
        ("at least 5 kg", "at most 5 kg", 0),
        ("2000 metres", "2 km", 1),
    ],
)
def test_agreement(claimed, given, level):
    (one,), (other,) = find_quantities(claimed), find_quantities(given)
    assert agreement(one, other) == pytest.approx(level)


@pytest.mark.parametrize("text", ["May I go?", "one of them", "a cat", "see [12]", "March on"])
def test_words_that_only_look_like_quantities(text):
    assert find_quantities(text) == []


@pytest.mark.parametrize(("text", "value"), [("ſix boats", 6), ("fıve", 5), ("2 mİllion", 2e6)])
def test_letters_that_fold_to_plain_ones(text, value):
    assert [each.value for each in find_quantities(text)] == [(value,)]
