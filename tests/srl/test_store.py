"""The passage store gives the labeller's frames or none, and names its own faults."""

import multiprocessing
import random
import sqlite3
from contextlib import closing

import pytest
import spacy
from spacy.tokens import Doc

from spacy_semtable.srl import store as stores
from spacy_semtable.srl.labeller import Labeller as Shipped
from spacy_semtable.srl.records import Argument, FrameRecord
from spacy_semtable.srl.store import Store

NLP = spacy.blank("en")


class Labeller:
    """Takes the second word for the predicate, and the first for its ARG0."""

    archive = None

    def __init__(self, fingerprint="first"):
        self.fingerprint = fingerprint

    def label_spans(self, spans):
        def frame(doer, verb):
            arguments = (Argument("ARG0", doer.start_char, doer.end_char),)
            return FrameRecord(verb.start_char, verb.end_char, self.fingerprint, "verb", arguments)

        return [[frame(span[:1], span[1:2])] if len(span) > 1 else [] for span in spans]


def spans(*texts):
    return [NLP(text)[:] for text in texts]


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "my #1 store?" / "s")
    assert store.add(Labeller(), spans("Tom eats bread", "Yes", "Yes")) == 2
    return store


def change(store, statement):
    with closing(sqlite3.connect(store.path)) as db, db:
        db.execute(statement)


def test_frames_move_with_their_sentence(store):
    later = NLP("Well, Tom eats bread")[2:]
    frame = FrameRecord(10, 14, "first", "verb", (Argument("ARG0", 6, 9),))
    assert store.read(Labeller(), [later, *spans("Yes", "Ada sings")]) == [[frame], [], None]
    assert store.add(Labeller(), [later, *spans("Ada sings")]) == 1


def test_other_tokens_or_tags_are_another_sentence(store):
    merged = Doc(NLP.vocab, ["Tom eats", "bread"])[:]
    assert store.read(Labeller(), [merged]) == [None]
    follower = Labeller("archive")
    follower.archive = object()
    verb, noun = (Doc(NLP.vocab, ["Ada", "runs"], pos=["X", pos])[:] for pos in ("VERB", "NOUN"))
    store.add(follower, [verb])
    assert [found is None for found in store.read(follower, [verb, noun])] == [False, True]


def test_another_labeller_finds_it_outdated_until_it_adds_its_own(store):
    with pytest.raises(ValueError, match="is outdated"):
        store.read(Labeller("second"), spans("Tom eats bread"))
    assert store.add(Labeller("second"), spans("Tom eats bread")) == 1
    for name in ("first", "second"):
        assert store.read(Labeller(name), spans("Tom eats bread"))[0][0].roleset == name


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 2", "format version 2"),
        ("PRAGMA application_id = 0", "is not a passage store"),
        ("UPDATE sentences SET frames = replace(frames, 'ARG0', 'ARG1')", "damaged .a checksum"),
        ("DROP TABLE sentences", "is damaged"),
    ],
)
def test_faults_are_named(store, statement, message):
    change(store, statement)
    for use in (store.read, store.add):
        with pytest.raises(ValueError, match=message):
            use(Labeller(), spans("Tom eats bread"))


def test_reading_makes_no_store(tmp_path):
    with pytest.raises(OSError, match="There is no passage store"):
        Store(tmp_path / "s").read(Labeller(), spans("Yes"))
    assert not list(tmp_path.iterdir())


def test_no_damage_gives_wrong_frames(store):
    sentences = spans(*(f"Tom{'o' * n} eats {n}" for n in range(80)))
    store.add(Labeller(), sentences)
    whole, right = store.path.read_bytes(), Labeller().label_spans(sentences)
    chance, refusals = random.Random(0), 0
    for _ in range(200):
        at = chance.randrange(chance.choice([120, 4096, len(whole)]))
        rest = chance.choice([b"", chance.randbytes(8) + whole[at + 8 :]])
        store.path.write_bytes(whole[:at] + rest)
        try:
            found = store.read(Labeller(), sentences)
        except (ValueError, OSError) as error:
            assert str(store.path) in str(error)
            refusals += 1
        else:
            assert all(own in (None, frames) for own, frames in zip(found, right, strict=True))
    assert refusals > 100


def test_processes_make_fill_and_read_one_store(tmp_path):
    store, context = Store(tmp_path / "s"), multiprocessing.get_context("fork")
    sentences = spans(*(f"Tom eats {n}" for n in range(60)))
    right, start = Labeller().label_spans(sentences), context.Barrier(4)

    def fill(first):
        start.wait()
        for at in range(first, 60, 4):
            store.add(Labeller(), sentences[at : at + 2])
            assert store.read(Labeller(), sentences[at : at + 2]) == right[at : at + 2]

    processes = [context.Process(target=fill, args=[first]) for first in range(4)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 4
    assert store.read(Labeller(), sentences) == right


def test_a_store_of_the_earlier_shipped_labeller_is_still_read(tmp_path):
    (earlier,) = stores._EARLIER[(labeller := Shipped()).fingerprint]
    old, nlp = Shipped(), spacy.blank("en")
    old.load()
    old._fingerprint = earlier
    sold, built = nlp("Ada sold boats.")[:], nlp("Tom built bridges.")[:]
    (kept := stores.Store(tmp_path / "a.db")).add(old, [sold])
    assert kept.read(labeller, [sold, built]) == [*old.label_spans([sold]), None]


def test_a_path_with_two_leading_slashes_opens(tmp_path):
    """As a UNC path has. Made into a URI, it would name a host."""
    kept, sold = stores.Store(f"/{tmp_path}/a%20#?.db"), spacy.blank("en")("Ada sold boats.")[:]
    assert kept.add(labeller := Shipped(), [sold]) == 1 and kept.read(labeller, [sold])[0]
