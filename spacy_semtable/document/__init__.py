"""Questions, passages and sentences in a Doc."""
