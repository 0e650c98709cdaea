"""Fetching, checking and running pretrained models, once for all of them."""
