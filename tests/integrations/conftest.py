import os
import socket

import pytest

# Haystack reads its switch on import, so a fixture would be too late.
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "false"
os.environ["LANGSMITH_TRACING_V2"] = "false"


@pytest.fixture
def offline(monkeypatch):
    """Fails the test that reaches for the network, even if a framework swallows the error."""
    tried = []

    def refuse(*args, **kwargs):
        tried.append(args)
        raise OSError("This test is offline.")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield
    assert not tried


@pytest.fixture
def question():
    return "Where was the designer of the Orla Bridge born?"


@pytest.fixture
def passages():
    """Texts by title."""
    return {
        "Orla Bridge": "Ines Valk designed the Orla Bridge. It is 90 m long.",
        "Rye bread": "Rye bread is dark and dense. Bakers leave the dough overnight.",
        "Ines Valk": "Ines Valk was born in Tartu. Her hobby is chess.",
    }


@pytest.fixture
def facts(fix_scores):
    """The only sentences that score."""
    fix_scores({"designed": 0.9, "born": 0.8})
    return ["Ines Valk designed the Orla Bridge.", "Ines Valk was born in Tartu."]
