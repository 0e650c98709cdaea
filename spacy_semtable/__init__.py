"""Find the sentences that support an answer, and say why.

Each folder imports only those above it:

    text/          words, stems and sentences
    document/      questions, passages and sections in a Doc
    encoder/       fetching, checking and running pretrained models
    srl/           frames, the labeller and the passage store
    retrieve/      the shortlist, and the index
    tables/        role tables, and the features that fill them
    models/        each model's prepare step and network
    support/       the pipe, facts and reasons
    claims/        the pipe that checks statements, its verdicts and differences
    ingest/        users' files as passages
    collection/    those files, kept indexed
    engine.py      Settings and Engine: the one caller of the pipeline
    library.py     Library
    data/          question files, public sets and training examples
    display/       terminal and HTML views
    jobs/          long runs over files
    integrations/  LangChain, LlamaIndex, Haystack and Ray
    server/        the page and routes of `semtable serve`
    cli/           the `semtable` command
    training/      the steps of project.yml
"""

from ._startup import importing as _importing

with _importing():
    from .claims.results import Claim, Difference
    from .display.displacy import displacy_frames
    from .display.page import render
    from .document.layout import make_claim_doc, make_question_doc
    from .library import Library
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
