"""Refuses a request for another host, from another site, without the key, or too large."""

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
_FOREIGN = (
    "This request comes from another site's page. If it is from this server's own page, have the "
    "proxy pass on the Host header, or set X-Forwarded-Host."
)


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


def _is_foreign(method: str, headers: Headers) -> bool:
    """Whether another site's page made a browser send this. No page can set these headers.

    The key is no proof, since a browser adds a password that it remembers.
    """
    origin = headers.get("origin")
    if origin == "null":
        return True
    # Browsers send this one to HTTPS and loopback addresses. It holds whatever a proxy rewrites.
    if (site := headers.get("sec-fetch-site")) is not None:
        link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        return site not in ("same-origin", "none") and not link
    forwarded = headers.get("x-forwarded-host", "").partition(",")[0]
    own = {host.strip().lower() for host in (headers.get("host"), forwarded) if host}
    return origin is not None and origin.lower().partition("://")[2] not in own


class Guard:
    """Checking `hosts` stops a web page from reaching a local server by a name of its own.

    A `key` stops that too, so a server with one answers to any name.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str], key: str | None) -> None:
        self._app, self._hosts, self._key = app, hosts, key

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if not self._key and _host_of(headers) not in self._hosts:
            detail = "The Host header does not name this server. Other names need --api-key."
            return JSONResponse({"detail": detail}, 400)
        if _is_foreign(scope["method"], headers):
            return JSONResponse({"detail": _FOREIGN}, 403)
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
