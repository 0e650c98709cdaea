"""Find the sentences that support an answer, and say why.

Each folder imports only those above it:

    document/      questions, passages and sentences in a Doc
    srl/           frames, the labeller and the passage store
    tables/        role tables
    support/       the shortlist, the networks, facts and reasons
    display/       terminal and HTML views
    corpus/        readers, downloads and training examples
    jobs/          long runs over files
    integrations/  LangChain, LlamaIndex, Haystack and Ray
    cli/           the `semtable` command
    workflow/      the steps of project.yml
"""

from .display.displacy import displacy_frames
from .display.page import render
from .document.layout import make_question_doc
from .support.facts import Fact, Reason, explain
from .tables.roles import ROLES

__all__ = ["ROLES", "Fact", "Reason", "displacy_frames", "explain", "make_question_doc", "render"]
