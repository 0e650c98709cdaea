"""Find the sentences that support an answer, and say why."""

from .display.displacy import displacy_frames
from .display.page import render
from .document.layout import make_question_doc
from .support.facts import Fact, Reason, explain
from .tables.roles import ROLES

__all__ = ["ROLES", "Fact", "Reason", "displacy_frames", "explain", "make_question_doc", "render"]
