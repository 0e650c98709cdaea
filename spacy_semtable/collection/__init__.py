"""Users' files, kept indexed and searched. It needs no model."""
