"""Role tables: which roles of the question and of each sentence match."""
