import shlex
import sys

import pytest

from spacy_semtable.cli import main


@pytest.fixture
def semtable(tmp_path, monkeypatch, capsys):
    """Runs in an empty folder, and gives the exit status (or the error), stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["semtable", *shlex.split(arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run
