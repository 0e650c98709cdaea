import pytest

from spacy_semtable.text.language import is_foreign


@pytest.mark.parametrize(
    ("question", "text", "foreign"),
    [
        ("Who built it?", "Le pont est une œuvre qui date du siècle dernier et il est vert.", True),
        ("¿Quién construyó el puente?", "Ada built the bridge.", True),
        ("Кто построил мост?", "", True),
        ("Who built it?", "这座桥是一九六二年建成的。", True),
        ("Who directed Les Enfants du Paradis?", "Marcel Carné directed it in Paris.", False),
        ("Los Angeles to Las Vegas distance", "It is 430 km.", False),
        ("des moines population", "| Des Moines | 214,000 |", False),
        ("timeout flag", "def run(x): return x.timeout or DEFAULTS['timeout']", False),
        ("What is α?", "The Greek letter α stands for the angle.", False),
        ("?", "", False),
    ],
)
def test_only_clear_cases_count(question, text, foreign):
    assert is_foreign(f"{question}\n\n{text}", len(question)) == foreign
