"""Generated claims, and the mix that the shipped checker learns from."""
