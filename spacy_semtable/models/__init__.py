"""Support models. Each prepares arrays from a Doc, and has a network that reads them."""
