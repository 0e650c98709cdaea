"""How much text the facts cut, and how often the answer survives, beside the cross-encoder.

For each question the cross-encoder keeps its best sentences until it has as many characters as we
kept. The sentence that crosses that length is kept too. Yes-or-no questions are left out, since
their answer is not in the text.
"""

import argparse
from pathlib import Path

import numpy as np
import srsly
from peer import CrossEncoder

from spacy_semtable import make_question_doc
from spacy_semtable.data.questions import read_questions
from spacy_semtable.engine import Engine, Settings

SETTINGS = [("lexical", None), ("lexical", 0.1), ("fast", None)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, help="HotpotQA's dev set, as JSON")
    parser.add_argument("--count", type=int, default=300)
    options = parser.parse_args()
    answers = {record["_id"]: record["answer"] for record in srsly.read_json(options.questions)}
    asked = [q for q in read_questions(options.questions) if answers[q.id] not in ("yes", "no")]
    peer, pipelines = (
        CrossEncoder(),
        {model: Engine(Settings(model=model)).nlp for model, _ in SETTINGS},
    )
    rows: dict[tuple[str, float | None], list] = {setting: [] for setting in SETTINGS}
    for question in asked[: options.count]:
        texts = {
            (p, i): passage.text[start:end]
            for p, passage in enumerate(question.passages)
            for i, (start, end) in enumerate(passage.sentences)
        }
        ranked, total = peer.rank(question), sum(map(len, texts.values()))
        lengths = np.cumsum([0] + [len(texts[key]) for key in ranked])
        for model, threshold in SETTINGS:
            nlp = pipelines[model]
            doc = make_question_doc(nlp, question.text, question.passages)
            doc = nlp(doc, component_cfg={"semtable_support": {"threshold": threshold}})
            own = [(fact.passage_index, fact.sentence_index) for fact in doc._.supporting_facts]
            rival = ranked[: np.searchsorted(lengths, sum(len(texts[key]) for key in own))]
            rows[model, threshold].append(
                [
                    (
                        1 - sum(len(texts[key]) for key in kept) / total,
                        any(answers[question.id].lower() in texts[key].lower() for key in kept),
                        question.facts <= set(kept),
                    )
                    for kept in (own, rival)
                ]
            )
    print("| System | Text cut | Answer kept | Every gold fact kept |")
    for (model, threshold), found in rows.items():
        own = model + (f", threshold {threshold}" if threshold else "")
        for name, means in zip((own, "cross-encoder"), np.mean(found, 0), strict=True):
            print(f"| {name} | {' | '.join(f'{mean:.1%}' for mean in means)} |")


if __name__ == "__main__":
    main()
