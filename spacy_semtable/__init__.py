"""Find the sentences that support an answer, and say why."""

from .document.layout import make_question_doc

__all__ = ["make_question_doc"]
