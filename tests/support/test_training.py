"""Training `semtable_support` through spaCy's own calls and commands."""

from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_semtable import make_question_doc
from spacy_semtable.tables.lexical import LEXICAL

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "assets/sample"
HOBBY = [(0, 1), (1, 1)]  # what no shipped model would choose


def example(nlp, question, facts):
    gold = make_question_doc(nlp, *question)
    gold._.supporting_facts = facts
    return Example(make_question_doc(nlp, *question), gold)


def train(nlp, examples, steps, **settings):
    fix_random_seed(0)
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    losses = (nlp.update(examples, sgd=optimizer, **settings) for _ in range(steps))
    return [each["semtable_support"] for each in losses]


@pytest.fixture
def fast(build):
    return build("semtable_support", pretrained="fast")


def test_initialize_keeps_the_shipped_weights(fast, fast_nlp, answer, orla):
    fast.initialize()
    assert answer(fast, *orla)._.sentence_scores == answer(fast_nlp, *orla)._.sentence_scores


def test_fine_tuning_is_learnt_saved_and_kept(fast, answer, keys, orla, tmp_path):
    losses = train(fast, [example(fast, orla, HOBBY)], 25)
    assert losses[-1] < losses[0] / 10 and keys(answer(fast, *orla)) == HOBBY
    fast.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    loaded.initialize()
    assert answer(loaded, *orla)._.sentence_scores == answer(fast, *orla)._.sentence_scores


def test_training_does_not_change_an_earlier_docs_reasons(fast, fast_nlp, answer, everything, orla):
    doc = answer(fast, *orla)
    train(fast, [example(fast, orla, HOBBY)], 3)
    assert everything(doc) == everything(answer(fast_nlp, *orla))


def test_corrected_gold_facts_are_used(fast, orla):
    examples = [example(fast, orla, HOBBY)]
    wrong = fast.update(examples, sgd=False)["semtable_support"]
    examples[0].reference._.supporting_facts = [(0, 0), (1, 0)]
    assert fast.update(examples, sgd=False)["semtable_support"] < wrong / 2


def test_the_labeller_stays_frozen(build, answer, keys, orla, single):
    nlp = build("semtable_support")
    before = list(map(str, answer(nlp, *orla)._.srl_frames))
    train(nlp, [example(nlp, orla, HOBBY), example(nlp, single, [(0, 1)])], 25, drop=0.1)
    doc = answer(nlp, *orla)
    assert keys(doc) == HOBBY and list(map(str, doc._.srl_frames)) == before


def test_it_learns_from_random_weights(build, toy_encoder, answer, keys, orla, single):
    nlp = build("semtable_support", pretrained=None, encoder=toy_encoder, labeller="missing")
    examples = [example(nlp, orla, HOBBY), example(nlp, single, [(0, 1)])]
    examples += [example(nlp, (orla[0], passages), []) for passages in ([], [""], orla[1][2:])]
    for each in examples:
        each.predicted._.srl_frames = []
    train(nlp, examples, 40)
    assert [keys(nlp(each.predicted)) for each in examples] == [HOBBY, [(0, 1)], [], [], []]


def test_random_weights_scale_the_role_channels_by_their_real_size(build, toy_encoder):
    nlp = build("semtable_support", pretrained=None, encoder=toy_encoder)
    only = example(nlp, ("Who designed the bridge?", ["Ines Valk designed the bridge."]), [(0, 0)])
    build("semtable_srl")(only.predicted)
    nlp.initialize(lambda: [only])
    tables = nlp(only.predicted)._.role_tables[0][0]
    channel = tables.channels("match").index("same_role")
    scales = nlp.get_pipe("semtable_support")._weights.model.cnn.cell_scale[LEXICAL.slices["match"]]
    assert scales[channel].item() == pytest.approx(1.5 * tables["match"][channel, -1])


def test_random_weights_need_examples(build, toy_encoder):
    with pytest.raises(ValueError, match="no question with passages and facts"):
        build("semtable_support", pretrained=None, encoder=toy_encoder).initialize()


def test_a_gold_index_past_the_end_is_skipped(fast, orla):
    with pytest.warns(UserWarning, match="no sentence 902 in passage 0"):
        skipped = fast.update([example(fast, orla, [*HOBBY, (0, 902)])], sgd=False)
    assert skipped == fast.update([example(fast, orla, HOBBY)], sgd=False)


def test_examples_that_teach_nothing(fast, orla):
    unlabelled = Example(*(make_question_doc(fast, *orla) for _ in range(2)))
    plain = Example(fast.make_doc("Tom eats."), fast.make_doc("Tom eats."))
    assert train(fast, [unlabelled, plain, example(fast, (orla[0], []), [])], 1) == [0]


def test_a_predicted_doc_rebuilt_from_text_is_refused(fast, orla):
    gold = example(fast, ("orla bridge designer", orla[1]), HOBBY).reference
    with pytest.raises(ValueError, match="lost its question and passages"):
        fast.update([Example(fast.make_doc(gold.text), gold)])


@pytest.mark.parametrize("facts", [None, [0, 1], [("Orla Bridge", 0)], [(0, 1, 2)], [(0, 0.5)]])
def test_bad_gold_facts_are_named(fast, orla, facts):
    with pytest.raises(TypeError, match="passage_index, sentence_index"):
        example(fast, orla, facts)


def test_spacy_train(fast_nlp, answer, orla, tmp_path):
    overrides = {f"paths.{split}": str(SAMPLE / "dev.jsonl") for split in ("train", "dev")}
    overrides |= {"training.max_steps": 60, "training.eval_frequency": 60}
    spacy_train(ROOT / "configs/fast.cfg", tmp_path, overrides=overrides)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["facts_f1"] > 0.8
    assert answer(nlp, *orla)._.sentence_scores != answer(fast_nlp, *orla)._.sentence_scores


def test_spacy_evaluate_agrees_or_refuses(fast_nlp, orla, tmp_path):
    fast_nlp.to_disk(tmp_path / "model")

    def run(question):
        examples = [example(fast_nlp, question, [(0, 0), (1, 1)])]
        docs = DocBin(store_user_data=True, docs=[examples[0].reference])
        docs.to_disk(tmp_path / "dev.spacy")
        evaluate(str(tmp_path / "model"), tmp_path / "dev.spacy", tmp_path / "scores.json")
        return srsly.read_json(tmp_path / "scores.json"), fast_nlp.evaluate(examples)

    theirs, ours = run((orla[0], [passage["text"] for passage in orla[1]]))
    assert theirs["facts_f1"] == ours["facts_f1"] > 0
    with pytest.raises(ValueError, match="Use `semtable evaluate`"):
        run(orla)
