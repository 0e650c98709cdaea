"""One pipeline can be called from several threads."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_semtable import make_question_doc
from spacy_semtable.engine import Engine, Settings


@pytest.mark.parametrize("model", ["default", "fast"])
def test_threads_get_what_one_thread_gets(model):
    nlp = Engine(
        Settings(model=model)
    ).nlp  # not used yet, so the threads also race to load its weights

    def facts(n):
        passages = [
            f"Ada Lind{n} built Mill {n}, didn't she? It grinds {n} tons of corn (or rye).",
            f"Ada Lind{n} was born in Town{n}. {'She sings. ' * (n % 4)}",
        ]
        doc = make_question_doc(nlp, f"Where was the builder of Mill {n} born?", passages)
        doc = nlp(doc, component_cfg={"semtable_support": {"threshold": 0, "top_k": 1 + n % 3}})
        return [fact.to_dict(reasons=True) for fact in doc._.supporting_facts]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as threads:
            together = list(threads.map(facts, range(36)))
    finally:
        sys.setswitchinterval(interval)
    assert [len(found) for found in together] == [1, 2, 3] * 12
    assert together == [facts(n) for n in range(36)]
