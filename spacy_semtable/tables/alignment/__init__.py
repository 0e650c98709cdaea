"""How the question's frames line up with a sentence's, and what the sentence lacks."""
