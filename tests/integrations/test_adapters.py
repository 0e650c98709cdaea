"""What all three RAG adapters do alike."""

import importlib
import json
import pickle
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import haystack
import pytest
import spacy
from langchain_core.documents import Document
from llama_index.core.schema import NodeWithScore, TextNode

from spacy_semtable import Fact, engine, make_question_doc
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.integrations.haystack import SemtablePruner
from spacy_semtable.integrations.langchain import SemtableCompressor
from spacy_semtable.integrations.llama_index import SemtablePostprocessor

pytestmark = pytest.mark.usefixtures("offline")


@dataclass
class Row:
    """A document of any framework."""

    id: str
    text: str
    meta: dict

    @property
    def facts(self):
        return self.meta["supporting_facts"]


def through_langchain(adapter, question, rows):
    given = [Document(row.text, id=row.id, metadata=row.meta) for row in rows]
    kept = adapter.compress_documents(given, question)
    return [[Row(d.id, d.page_content, d.metadata) for d in each] for each in (given, kept)]


def through_llama_index(adapter, question, rows):
    given = [NodeWithScore(node=TextNode(id_=r.id, text=r.text, metadata=r.meta)) for r in rows]
    kept = adapter.postprocess_nodes(given, query_str=question)
    return [[Row(n.node_id, n.text, n.metadata) for n in each] for each in (given, kept)]


def through_haystack(adapter, question, rows):
    given = [haystack.Document(id=row.id, content=row.text, meta=dict(row.meta)) for row in rows]
    kept = adapter.run(question, given)["documents"]
    return [[Row(d.id, d.content, d.meta) for d in each] for each in (given, kept)]


THROUGH = {
    SemtableCompressor: through_langchain,
    SemtablePostprocessor: through_llama_index,
    SemtablePruner: through_haystack,
}


@pytest.fixture(params=THROUGH)
def kind(request):
    return request.param


@pytest.fixture
def rows(passages):
    return [Row(f"d{i}", text, {"title": t}) for i, (t, text) in enumerate(passages.items())]


@pytest.fixture
def prune(kind, question):
    def call(rows, adapter=None, **settings):
        adapter = adapter or kind(**{"model": "fast"} | settings)
        given, kept = THROUGH[kind](adapter, question, rows)
        assert given == rows, "The inputs were changed."
        return kept

    return call


@pytest.fixture(scope="module")
def nlp():
    return Engine(Settings(model="fast")).nlp


@pytest.fixture
def loads(monkeypatch, nlp):
    """The pipelines that were asked for, starting with nothing loaded."""
    calls = []

    def record(self):
        calls.append({"model": self._model, **self._config})
        return nlp

    monkeypatch.setattr(Engine, "_load", record)
    engine._shared.cache_clear()
    yield calls
    engine._shared.cache_clear()


def test_documents_are_cut_to_their_facts(prune, rows, facts):
    assert [(row.id, row.text) for row in prune(rows)] == [("d0", facts[0]), ("d2", facts[1])]


def test_facts_are_those_of_the_pipe(prune, rows, question, nlp):
    passages = [{"title": row.meta["title"], "text": row.text} for row in rows]
    doc = nlp(make_question_doc(nlp, question, passages))
    sure = doc._.supporting_facts
    wanted = sorted([*sure, *doc._.possible_facts], key=lambda fact: fact.span.start)
    found = [fact for row in prune(rows) for fact in row.facts]
    assert [fact | {"id": None, "meta": None} for fact in found] == [
        fact.to_dict(reasons=True) | {"sure": fact in sure} for fact in wanted
    ]
    assert any("Orla Bridge" in reason["text"] for reason in found[0]["reasons"])
    assert json.loads(json.dumps(found)) == found


def test_possible_facts_are_kept_unless_that_is_turned_off(prune, rows, fix_scores):
    fix_scores({"chess": 0.9, "born": 0.3, "designed": 0.4})
    assert [(row.text, [fact["sure"] for fact in row.facts]) for row in prune(rows)] == [
        ("Ines Valk designed the Orla Bridge.", [False]),
        ("Ines Valk was born in Tartu. Her hobby is chess.", [False, True]),
    ]
    assert [row.text for row in prune(rows, possible=False)] == ["Her hobby is chess."]


def test_nothing_on_the_subject_leaves_no_document(prune, rows, fix_scores):
    fix_scores({"chess": 1e-9})
    assert prune(rows) == []


@pytest.mark.parametrize("score, possible", [(0.9, True), (0.9, False), (0.3, True)])
def test_a_kept_sentence_keeps_its_heading(prune, fix_scores, score, possible):
    fix_scores({"Consult": score})
    text = "## OK\n\n- Teach a class\n\n## Not OK\n\n- Sell our code\n- Consult for other companies"
    (kept,) = prune([Row("a", text, {})], possible=possible)
    assert kept.text == "## Not OK\n- Consult for other companies"
    assert (kept.facts[-1]["headings"], kept.facts[-1]["sure"]) == (["Not OK"], score > 0.5)


def test_order_is_that_of_reading(prune, rows, facts):
    assert [row.text for row in prune(rows[::-1])] == facts[::-1]


def test_threshold_zero_keeps_all_text_with_its_layout_and_offsets(prune, rows):
    rows.append(Row("list", "\n # Café 🌉\n\n- Opens at 9.  Shuts at 5.\r\n- No dogs\n", {}))
    kept = prune(rows, threshold=0)
    assert [row.text for row in kept] == [row.text.strip() for row in rows]
    assert [len(row.facts) for row in kept] == [2, 2, 2, 4]
    for before, after in zip(rows, kept, strict=True):
        for fact in after.facts:
            assert before.text[fact["start_char"] : fact["end_char"]] == fact["text"]


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_cut_leaves_a_space_or_a_line_break(prune, facts, gap):
    text = gap.join([facts[0], "Rye bread is dark and dense.", facts[1]])
    (kept,) = prune([Row("a", text, {})], threshold=0, top_k=2)
    assert kept.text == gap.join(facts)


@pytest.mark.parametrize(
    ("settings", "count"),
    [({"top_k": 0}, 0), ({"threshold": 0, "top_k": 3}, 3), ({"threshold": 1, "min_facts": 1}, 1)],
)
def test_selection_counts_sentences_over_all_documents(prune, rows, settings, count):
    assert sum(fact["sure"] for row in prune(rows, **settings) for fact in row.facts) == count


def test_top_k_counts_the_possible_facts_too(prune, rows, fix_scores):
    fix_scores({"chess": 0.9, "born": 0.3, "designed": 0.4})
    assert [fact["score"] for row in prune(rows, top_k=2) for fact in row.facts] == [0.4, 0.9]


def test_metadata_need_not_be_json_or_copyable(prune, rows):
    rows[0].meta |= {"day": date(2020, 1, 2), "lock": threading.Lock(), "raw": b"\xff"}
    kept = prune(rows)[0]
    assert kept.meta == rows[0].meta | {"supporting_facts": kept.facts}


def test_repeated_ids_and_blank_documents_keep_their_places(prune, rows, facts):
    rows = [Row("same", " \n", {"title": "Orla Bridge"})] + [
        Row("same", row.text, row.meta) for row in rows
    ]
    found = [(r.id, r.text, r.meta["title"], r.facts[0]["passage_index"]) for r in prune(rows)]
    assert found == [("same", facts[0], "Orla Bridge", 1), ("same", facts[1], "Ines Valk", 3)]


@pytest.mark.parametrize(
    ("meta", "settings", "title"),
    [
        ({"source": "a.md", "title": "AC/DC"}, {}, "AC/DC"),
        ({"title": " ", "document_title": float("nan"), "file_name": "a.md"}, {}, "a.md"),
        ({"file_path": Path("notes/a.md")}, {}, "a.md"),
        ({"source": "C:\\notes\\a.md"}, {}, "a.md"),
        ({"title": "A", "heading": "B"}, {"title_keys": ["heading"]}, "B"),
        ({"title": "A"}, {"title_keys": []}, None),
    ],
)
def test_titles(prune, meta, settings, title):
    (kept,) = prune([Row("a", "Tom ran.", meta)], threshold=0, **settings)
    assert kept.facts[0]["title"] == title


def test_skipped_reasons_are_not_computed(prune, rows, monkeypatch):
    monkeypatch.delattr(Fact, "reasons")
    names = "passage_index sentence_index title text start_char end_char score sure"
    assert list(prune(rows, reasons=False)[0].facts[0]) == names.split()


def test_nothing_to_read_loads_nothing(prune, loads):
    assert prune([]) == prune([Row("a", " ", {})], threshold=0) == loads == []


def test_adapters_and_threads_share_one_load(prune, rows, facts, loads):
    def ask(top_k):
        return prune(rows, model=Path("m"), encoder="e", store=Path("s.db"), top_k=top_k)

    with ThreadPoolExecutor(4) as pool:
        assert [len(kept) for kept in pool.map(ask, [0, 1, 2, 1])] == [0, 1, 2, 1]
    assert loads == [{"model": "m", "encoder": "e", "store": "s.db"}]


def test_a_used_adapter_pickles_without_its_model(kind, prune, rows):
    adapter = kind(model="fast", threshold=0, top_k=3)
    before = prune(rows, adapter)
    data = pickle.dumps(adapter)
    assert len(data) < 5_000
    assert prune(rows, pickle.loads(data)) == before


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("pipeline")
    config = {"pretrained": "fast", "threshold": 1, "min_facts": 3}
    nlp.add_pipe("semtable_support", name="renamed", config=config)
    nlp.to_disk(folder)
    return folder


def test_a_saved_pipeline_keeps_the_settings_that_are_not_given(prune, rows, saved):
    assert prune(rows, model=saved, min_facts=0, possible=False) == []
    assert sum(len(row.facts) for row in prune(rows, model=saved, possible=False)) == 3


@pytest.mark.parametrize(
    "settings",
    [{"threshold": 1.5}, {"top_k": -1}, {"min_facts": 0.5}, {"title_keys": "title"}, {"top_n": 1}],
)
def test_a_bad_setting_is_named_at_once(kind, settings):
    with pytest.raises((ValueError, TypeError), match=next(iter(settings))):
        kind(**settings)


def test_a_missing_model_is_named(prune, rows, tmp_path):
    with pytest.raises(OSError, match="There is no model"):
        prune(rows, model=tmp_path)


@pytest.mark.parametrize(
    ("extra", "package"),
    [("langchain", "langchain_core"), ("llama-index", "llama_index"), ("haystack", "haystack")],
)
def test_a_missing_extra_is_named(monkeypatch, extra, package):
    adapter = f"spacy_semtable.integrations.{extra.replace('-', '_')}"
    monkeypatch.delitem(sys.modules, adapter)
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ImportError, match=re.escape(f'pip install "spacy-semtable[{extra}]"')):
        importlib.import_module(adapter)


def test_the_document_with_the_answer_says_so(kind, default_nlp, monkeypatch, rows):
    monkeypatch.setattr(Engine, "_load", lambda self: default_nlp)
    rows[2].meta["supporting_answer"] = "from an earlier question"
    _, kept = THROUGH[kind](kind(threshold=0), "Who designed the Orla Bridge?", rows)
    engine._shared.cache_clear()
    assert [row.meta.get("supporting_answer") for row in kept] == ["Ines Valk", None, None]
