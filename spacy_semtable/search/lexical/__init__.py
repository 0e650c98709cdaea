"""The lexical shortlist. Its rules follow HotpotQA's wording, and are frozen with its weights."""
