"""AllenNLP's archives, JSON and predictor, without AllenNLP."""
