"""The paper's nine tables and its CNN. Read tables.py, cnn.py and then model.py."""
