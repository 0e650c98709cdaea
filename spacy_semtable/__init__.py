"""Find the sentences that support an answer, and say why.

Each folder imports only those above it:

    text/          words, sentences and quantities
    document/      blocks, a sentence's context, and where they lie in a Doc
    pretrained/    fetching, checking and running public models
    srl/           frames, the labeller and the passage store
    search/        from passages to the few sentences worth scoring, for both pipes
    tables/        role tables, and the features that fill them
    models/        each model's prepare step and network
    paper/         the paper's nine tables and its CNN
    support/       the pipe, facts and reasons
    claims/        the pipe that checks statements, its verdicts and differences
    engine.py      Settings and Engine: the one caller of the pipeline
    library/       file formats, the index and Library
    data/          question and claim files
    display/       terminal and HTML views
    jobs/          long runs over files
    integrations/  LangChain, LlamaIndex, Haystack and Ray
    server/        the page and routes of `semtable serve`
    cli/           the `semtable` command
    training/      the steps of project.yml, recipes for training data, the paper's experiments
"""

from ._startup import importing as _importing

with _importing():
    from .claims.results import Claim, Difference
    from .display.displacy import displacy_frames
    from .display.page import render
    from .document.layout import make_claim_doc, make_question_doc
    from .library.library import Library
    from .support.facts import Fact, Reason, explain
    from .tables.roles import ROLES

__all__ = [
    "ROLES",
    "Claim",
    "Difference",
    "Fact",
    "Library",
    "Reason",
    "displacy_frames",
    "explain",
    "make_claim_doc",
    "make_question_doc",
    "render",
]
