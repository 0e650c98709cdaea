"""Reads e-mails."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import cast

from ...document.blocks import Block, Document
from ...text import limits
from .decoding import decode
from .html import html_blocks
from .plain import text_blocks

_GAP = re.compile(r"\n\r?\n")
_FIELDS = ("From", "To", "Cc", "Date")


def _parts(message: EmailMessage) -> Iterator[EmailMessage]:
    """Those that a mail program shows. Of alternatives, only HTML says what is struck out."""
    parts = cast(list[EmailMessage], message.get_payload()) if message.is_multipart() else []
    if message.get_content_type() == "multipart/alternative":
        parts = [p for p in parts if p.get_body(("html", "plain")) is not None][-1:]
    if not message.is_multipart() or message.get_content_maintype() == "message":
        yield message
    for part in parts:
        yield from _parts(part)


def _head(message: EmailMessage, source: str, start: int, level: int) -> Iterator[Block]:
    for name in ("Subject", *_FIELDS):
        if value := " ".join(str(message.get(name, "")).split()):
            found = re.compile(rf"(?im)^{name}:").search(source, start)
            places = [source.count("\n", 0, found.start() if found else start) + 1]
            if name == "Subject":
                yield Block("heading", value, places, level)
            else:
                yield Block("paragraph", f"{name}: {value}", places)


def read_eml(data: bytes) -> Document:
    """Lines of a body that is encoded are counted as if it were not."""
    limits.check("it", len(data), limits.UNPACKED_BYTES, "bytes")
    limits.check("it", data.count(b"\n"), 2 * limits.BLOCKS, "lines")
    limits.check("it", data.count(b"\n--"), limits.MAIL_PARTS, "parts")
    message = message_from_bytes(data, policy=policy.default)
    source, at, above, size, unread = data.decode(errors="replace"), 0, 0, 0, []
    blocks = list(_head(message, source, 0, 0))
    for part in _parts(message):
        kind = part.get_content_type()
        if kind in ("application/pkcs7-mime", "application/pgp-encrypted"):
            raise ValueError("it is encrypted")
        if kind == "message/rfc822":
            blocks += _head(part.get_content(), source, at, 0)
        elif kind in ("text/plain", "text/html") and not part.is_attachment():
            text = decode(cast(bytes, part.get_payload(decode=True)), part.get_content_charset())
            limits.check("its text", size := size + len(text), limits.TEXT_BYTES)
            raw = cast(str, part.get_payload())
            gap = _GAP.search(source, at)
            start = max(source.find(raw[:200], after := gap.end() if gap else at), after)
            above, at = above + source.count("\n", at, start), start
            own = (
                html_blocks(text)
                if kind == "text/html"
                else text_blocks(text.replace("\r\n", "\n"))
            )
            blocks += [b._replace(places=[above + line for line in b.places]) for b in own]
        elif part.is_attachment() or (part.get_filename() and not part["Content-ID"]):
            unread.append(part.get_filename() or kind)
    names = ", ".join(unread)
    return Document(blocks, unread=f"its attachments were not read: {names}" if unread else None)
