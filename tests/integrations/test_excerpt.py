"""Pruned text keeps what a kept sentence cannot be read without."""

import pytest

from spacy_semtable.document.layout import PassageOffsets
from spacy_semtable.document.parsing import split_sentences
from spacy_semtable.document.structure import Outline
from spacy_semtable.integrations._excerpt import excerpt


@pytest.mark.parametrize(
    "text, wanted",
    [
        (
            "# Jobs\n\nHello.\n\n## OK\n\n- Teach\n\n## Not OK\n\n- Sell\n- Consult",
            "# Jobs\n## Not OK\n- Consult",
        ),
        ("Not OK\n------\n\nSell. Consult.", "Not OK\n------\nConsult."),
        ("**OK**\n\nTeach.\n\n**Not OK**\n\nSell.\n\nConsult.", "**Not OK**\nConsult."),
        ("OK\n\n- Teach\n\nNot OK\n\n- Sell\n- Consult", "Not OK\n- Consult"),
        ("Hello. You will not:\n\n(a) Sell;\n\n(b) Consult.", "You will not:\n(b) Consult."),
        (
            "Never:\n- Sell\n- For rivals:\n  - Teach\n  - Consult",
            "Never:\n- For rivals:\n- Consult",
        ),
        (
            "| Job | OK |\n|--|--|\n| Teach | Yes |\n| Consult | No |",
            "| Job | OK |\n|--|--|\n| Consult | No |",
        ),
        ("Not OK\n\nSell.\n\n# Fine\n\nConsult.", "# Fine\n\nConsult."),
        ("It rains. Consult.", "Consult."),
    ],
)
def test_what_stands_above_a_sentence(text, wanted):
    sentences = split_sentences(text)
    kept = [i for i, at in enumerate(sentences) if "Consult" in text[slice(*at)]]
    assert excerpt(Outline(text, PassageOffsets(0, len(text), sentences)), kept) == wanted
