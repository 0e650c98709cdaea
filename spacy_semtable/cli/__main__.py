"""Runs the command as `python -m spacy_semtable.cli`."""

from . import main

if __name__ == "__main__":
    main()
