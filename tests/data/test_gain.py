import pytest

from spacy_semtable.data.gain import find_gain


@pytest.mark.parametrize(
    ("rose", "fell", "level", "better", "settled"),
    [
        (4, 0, 0, True, True),
        (30, 10, 100, True, True),
        (0, 4, 3, False, True),
        (0, 0, 50, False, True),
        (3, 0, 4, False, False),
        (0, 1, 6, False, False),
        (11, 10, 100, False, False),
        (0, 0, 2, False, False),
    ],
)
def test_a_gain_must_be_more_than_luck(rose, fell, level, better, settled):
    before, after = [0] * rose + [1] * (fell + level), [1] * rose + [0] * fell + [1] * level
    assert find_gain(before, after) == (better, settled, len(before))


def test_a_fall_in_another_score_is_a_veto():
    assert not find_gain([0] * 9, [1] * 9, other_fell=True).better
