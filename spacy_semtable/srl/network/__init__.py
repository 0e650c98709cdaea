"""The labeller's own network: its layers, training and stored weights."""
