"""What the search has learnt of a question, which each sentence is then measured against."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ..pretrained.embedder import Embedding
from .lexical.query import Query
from .lexical.terms import Candidate
from .lexicon import Lexicon


class QuestionContext:
    """The question, and how its words are spread over the passages that the shortlist weighed."""

    def __init__(
        self,
        query: Query,
        candidates: Sequence[Candidate],
        lexicon: Lexicon,
        embeddings: Mapping[int, Embedding],
    ) -> None:
        """`embeddings` is empty, or has the question and each kept sentence by where it starts."""
        self.query, self.lexicon, self.embeddings = query, lexicon, embeddings
        self.candidates = {candidate.terms.section: candidate for candidate in candidates}
        self.share: list[float] = query.share.tolist()
        self.rarity: list[float] = (query.rarity / 10).tolist()
        self.sentences_with = [0.0] * len(self.share)  # weighted by each passage's chance
        self.passages_with = [0] * len(self.share)
        self.names: Counter[int] = Counter()
        asked = set(query.index)
        for candidate in candidates:
            if candidate.chance > 0:
                self.names.update(candidate.terms.names)
                for key in asked & candidate.terms.keys:
                    self.passages_with[query.index[key]] += 1
            if candidate.chance > 0.01:
                for keys in candidate.terms.sentences:
                    for key in asked.intersection(keys):
                        self.sentences_with[query.index[key]] += candidate.chance
