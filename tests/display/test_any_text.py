"""Whatever the text, its possible facts and its answer can be shown and pruned."""

import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from spacy_semtable import make_question_doc, render
from spacy_semtable.display.records import answer_record
from spacy_semtable.display.terminal import print_facts
from spacy_semtable.integrations._pruning import AdapterSettings, prune

LINES = ["# Not OK", "Not OK", "---", "===", "You may not:", "- Sell", "  1. Ask", "```", "", "> "]
LINES += [
    "| A | Ask |",
    "|--|--|",
    "| Sell | 48 |",
    "| | |",
    "| 48",
    "Ask\t48",
    "Sell 48. Ask\x1b.",
]
TEXTS = st.lists(st.sampled_from(LINES), max_size=10).map("\n".join)


def test_any_structure(fast_nlp, fix_scores):
    fix_scores({"48": 0.9, "Sell": 0.4, "Ask": 0.3}, "48")

    @settings(max_examples=60)
    @given(st.lists(TEXTS, max_size=2))
    def check(texts):
        doc = fast_nlp(make_question_doc(fast_nlp, "Who sells?", texts))
        print_facts(doc, Console(file=(shown := io.StringIO())))
        assert shown.getvalue() and "\x1b" not in shown.getvalue() + render(doc)
        record = json.loads(json.dumps(answer_record(doc)))
        pruned = prune(AdapterSettings(model="fast"), "Who sells?", texts, [{}] * len(texts))
        kept = {each.index: each.text for each in pruned}
        for fact in record["facts"] + record["possible"]:
            assert fact["text"] in kept[fact["passage_index"]]

    check()
