"""The questions that the reader is trained on, and the generators of some of them."""
