"""The script of a process that reads files, a batch for each request on its standard input."""

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends it
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints must not garble the replies
    sys.path[:], most = pickle.load(requests)
    with suppress(ImportError, ValueError, OSError):  # not every system can cap memory
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    # The package's own __init__ would import spaCy and PyTorch, which take seconds.
    package = sys.modules["spacy_semtable"] = ModuleType("spacy_semtable")
    package.__path__ = [os.path.dirname(os.path.dirname(__file__))]
    read_file, reply = import_module("spacy_semtable.library.reading").read_file, None
    gc.set_threshold(100_000)  # a reader makes many small objects, and few cycles
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(reply, replies)
            replies.flush()
            reply = [read_file(*file) for file in pickle.load(requests)]


if __name__ == "__main__":
    main()
