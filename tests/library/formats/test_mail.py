"""E-mails give their head and their body, and name their attachments."""

from email.message import EmailMessage

import pytest

from spacy_semtable.library.formats.mail import read_eml
from spacy_semtable.text import limits


def mail(subject="Café", text="It opens at nine.\n\nIt shuts at five."):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ann <ann@example.org>", subject
    message.set_content(text)
    return message


def places_hold(document, data, words):
    source = data.decode().split("\n")
    return [word in source[b.places[0] - 1] for b, word in zip(document.blocks, words, strict=True)]


def test_the_subject_is_the_heading_and_places_are_the_files_lines(lines):
    found = read_eml(data := bytes(mail()).replace(b"\n", b"\r\n"))
    assert lines(found) == [
        "# Café",
        "From: Ann <ann@example.org>",
        "It opens at nine.",
        "It shuts at five.",
    ]
    assert all(places_hold(found, data, ["Subject", "From", "nine", "five"]))
    assert found.unread is None


def test_one_alternative_is_read_and_attachments_are_named(lines):
    message = mail(text="It is 460640.")
    message.add_alternative("<p>It is <s>460</s>640.", subtype="html")
    message.add_attachment(b"%PDF", "application", "pdf", filename="lease.pdf")
    message.add_attachment(mail("Keys", "Ask Bo."))
    found = read_eml(data := bytes(message))
    assert [line for line in lines(found) if "From" not in line][1:] == [
        "It is 640.",
        "# Keys",
        "Ask Bo.",
    ]
    assert all(places_hold(found, data, ["Subject", "From", "640", "Keys", "From", "Bo"]))
    assert found.unread == "its attachments were not read: lease.pdf"


@pytest.mark.parametrize("head", [b"", b"Content-Type: text/plain; charset=unknown-8bit\n"])
def test_a_body_without_a_known_charset_is_decoded(lines, head):
    assert lines(read_eml(head + "Subject: A\n\nA café.".encode())) == ["# A", "A café."]


def test_a_giant_mail_is_refused():
    with pytest.raises(ValueError, match="limit"):
        read_eml(b"Subject: A\n\n" + b"x" * (limits.TEXT_BYTES + 1))
