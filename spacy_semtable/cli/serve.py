"""`semtable serve`: a page and JSON routes, with the models kept loaded."""

import socket
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .._stored import DEFAULT
from ..engine import Engine, Settings
from ..integrations._pruning import needs_extra
from .common import Encoder, MinFacts, Model, Ranker, Reader, StorePath, Threshold, TopK
from .documents import Cache, NoCache, open_library


def serve(
    paths: Annotated[
        list[Path] | None,
        Argument(help="Documents, or folders of them. Without any, requests bring passages."),
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, Option(help="Any but a loopback address needs --api-key.")] = "127.0.0.1",
    api_key: Annotated[
        str | None, Option(envvar="SEMTABLE_API_KEY", help="The key that requests must bring.")
    ] = None,
    threshold: Threshold = None,
    top_k: TopK = None,
    min_facts: MinFacts = None,
    model: Model = DEFAULT,
    encoder: Encoder = None,
    reader: Reader = None,
    ranker: Ranker = None,
    store: StorePath = None,
    cache: Cache = None,
    no_cache: NoCache = False,
) -> None:
    """Answer questions about your files in a browser, and over HTTP."""
    with needs_extra("serve", "command"):
        import uvicorn

        from ..server.app import make_app
    settings = Settings(
        model=model,
        encoder=encoder,
        reader=reader,
        ranker=ranker,
        store=store,
        threshold=threshold,
        top_k=top_k,
        min_facts=min_facts,
    )
    with _listen(host, port, api_key) as listener:
        engine = Engine(settings)
        library = open_library(paths, engine, cache, no_cache) if paths else None
        engine.warm_up()
        address, port = listener.getsockname()[:2]
        hosts = {"localhost", "127.0.0.1", "::1", address, host.lower()}
        app = make_app(engine, library, hosts, api_key)
        typer.echo(f"Serving at http://{f'[{host}]' if ':' in host else host}:{port}", err=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _listen(host: str, port: int, api_key: str | None) -> socket.socket:
    """Before the models load, so that a port in use is reported at once."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not api_key and not ip_address(address[0]).is_loopback:
            raise ValueError(f"Other machines can reach {host}, so it needs --api-key.")
        return socket.create_server(address[:2], family=family)  # type: ignore[arg-type]
    except OSError as error:
        raise OSError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
