"""The lexical model's tables and scalars. They are frozen with its weights."""

from ..features import Features
from .other_words import ANSWER, BRIDGE, TOPIC
from .question_words import MATCH, NEAR, SENSE
from .scalars import EMBEDDING, FORM, MEANING, PASSAGE, POSITION, QUESTION, RIVALS

LEXICAL = Features(
    [MATCH, NEAR, SENSE, TOPIC, BRIDGE, ANSWER],
    [POSITION, FORM, PASSAGE, QUESTION, MEANING, EMBEDDING, RIVALS],
)
