"""Semantic role labelling."""

from .allennlp.convert import from_allennlp, to_allennlp
from .allennlp.predictor import Predictor
from .frames import Frame

__all__ = ["Frame", "Predictor", "from_allennlp", "to_allennlp"]
