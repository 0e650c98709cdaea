"""The `paper` workflow: every experiment of the paper, and a report on them."""
