"""Makes importing the package quick, and quiet if the command's user presses Ctrl-C meanwhile."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing() -> Iterator[None]:
    """PyTorch and spaCy make a million objects and no garbage, so collecting only costs time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    except KeyboardInterrupt:
        name = os.path.basename(sys.argv[0]).removesuffix(".exe") if sys.argv else ""
        if name == "semtable" or "spacy_semtable.cli" in sys.orig_argv[1:3]:
            raise SystemExit(130) from None
        raise
    finally:
        if collecting:
            gc.enable()
