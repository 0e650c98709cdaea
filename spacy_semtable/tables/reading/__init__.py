"""What the ranker and the reader made of a sentence. These cells come from pretrained models."""
