"""The report's metrics, intervals and verdicts."""

import numpy as np
import pytest

from spacy_semtable.data.questions import Question
from spacy_semtable.document.passages import read_passages
from spacy_semtable.support.scorer import summarise
from spacy_semtable.training.paper.report.findings import FAILS, HOLDS, UNKNOWN, decide
from spacy_semtable.training.paper.report.statistics import METRICS, Bootstrap, Estimate, Interval
from spacy_semtable.training.paper.runs import Journal, Setting
from spacy_semtable.training.paper.splits import as_outcome

PASSAGES = read_passages([{"sentences": ["One. ", "", "Two. ", "Three."]}])
# The second has a fact past the end of its passage, as HotpotQA's dev set does.
DEV = [Question(1, "Why?", PASSAGES, frozenset({(0, 0), (0, i)})) for i in (2, 902)] * 200
SCORES = np.random.default_rng(0).random((len(DEV), 3)).tolist()


def test_metrics_are_the_scorers_over_the_questions_that_have_scores():
    found = Bootstrap(DEV).measure([*SCORES[:300], *[None] * 100], 0.4)
    wanted = summarise([as_outcome(q, s, 0.4) for q, s in zip(DEV, SCORES[:300], strict=False)])
    assert {name: found[name][0] for name in METRICS} == pytest.approx(
        {name: wanted[name] for name in METRICS}
    )


def test_an_interval_is_as_wide_as_theory_says():
    value, low, high = Estimate(Bootstrap(DEV).measure(SCORES, 0.5)["em"][None]).interval()
    error = (value * (1 - value) / len(DEV)) ** 0.5
    assert low < value < high and high - low == pytest.approx(2 * 1.96 * error, rel=0.15)


def test_a_difference_pairs_the_questions_but_not_the_seeds():
    f1 = Bootstrap(DEV).measure(SCORES, 0.5)["f1"]
    base = Estimate(f1[None])
    assert Estimate(f1[None] + 0.01).minus(base) == pytest.approx((0.01, 0.01, 0.01))
    unsteady = Estimate(np.array([f1 - 0.02, f1 + 0.04]))
    assert unsteady.minus(base) == pytest.approx((0.01, -0.02, 0.04))
    assert base.spread is None and unsteady.spread == pytest.approx(0.03 * 2**0.5)


@pytest.mark.parametrize(
    ("low", "high", "ahead", "close"),
    [
        (0.001, 0.015, HOLDS, HOLDS),
        (0.03, 0.05, HOLDS, FAILS),
        (-0.01, 0.03, UNKNOWN, UNKNOWN),
        (-0.05, -0.03, FAILS, FAILS),
        (-0.03, -0.01, FAILS, UNKNOWN),
    ],
)
def test_verdicts(low, high, ahead, close):
    difference = Interval((low + high) / 2, low, high)
    assert (decide(difference, False), decide(difference, True)) == (ahead, close)


def test_settings_keep_at_most_or_exactly_their_sizes():
    sizes = [(4, 3), (5, 2), (5, 3), (5, 4), (6, 3)]
    for setting, kept in (Setting(5, 3), 3), (Setting(5), 4), (Setting(5, 3, exact=True), 1):
        assert sum(setting.keeps(*size) for size in sizes) == kept


def test_the_journal_does_a_job_again_only_if_its_file_is_damaged(tmp_path):
    journal = Journal(tmp_path)
    assert [journal.once("job", lambda: 1), journal.once("job", lambda: 2)] == [1, 1]
    journal.path("job").write_bytes(b"")
    assert journal.once("job", lambda: 3) == 3
