"""Refuses a request that names another host, lacks the key or is too large."""

import secrets
from base64 import b64decode
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..text.limits import REQUEST_BYTES

_TOO_LARGE = f"The request is larger than the limit of {REQUEST_BYTES:,} bytes."


def _key_of(headers: Headers) -> bytes:
    """A program sends a bearer token. A browser asks its user, and sends it as the password."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    with suppress(ValueError):
        if scheme.lower() == "basic":
            return b64decode(value).partition(b":")[2]
    return value.encode("latin-1")


def _host_of(headers: Headers) -> str | None:
    with suppress(ValueError):
        return urlsplit(f"//{headers.get('host', '')}").hostname
    return None


class Guard:
    """Checking `hosts` stops a web page from reaching a local server by a name of its own."""

    def __init__(self, app: ASGIApp, hosts: Collection[str] | None, key: str | None) -> None:
        self._app, self._hosts, self._key = app, hosts, key

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if self._hosts is not None and _host_of(headers) not in self._hosts:
            return JSONResponse({"detail": "The Host header does not name this server."}, 400)
        locked = scope["path"] != "/health"
        if (
            self._key
            and locked
            and not secrets.compare_digest(_key_of(headers), self._key.encode())
        ):
            challenge = {"WWW-Authenticate": 'Basic realm="Give the API key as the password"'}
            return JSONResponse({"detail": "The API key is missing or wrong."}, 401, challenge)
        if int(headers.get("content-length", 0)) > REQUEST_BYTES:
            return JSONResponse({"detail": _TOO_LARGE}, 413)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def limited() -> Message:
            """A chunked request states no length."""
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > REQUEST_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, limited, send)
