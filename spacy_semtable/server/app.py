"""The routes. No route reads a file: all text comes from the Library or from the request."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from spacy.tokens import Doc
from starlette.exceptions import HTTPException

from ..display.cells import answer_cell
from ..display.citations import cite
from ..display.excerpts import find_excerpts
from ..display.outcomes import find_outcome, name_scope
from ..display.page import fill_template
from ..display.records import answer_record, claims_record
from ..engine import Engine
from ..library.library import Library
from .guard import Guard
from .lanes import Lane
from .rerank import passages_of, results_of
from .schemas import (
    AskRequest,
    AskResponse,
    CheckRequest,
    CheckResponse,
    RerankRequest,
    RerankResponse,
)

_MOST_QUESTIONS, _MOST_CHECKS = 64, 8  # running or waiting
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    # Under "no-referrer", a browser would post the page's own form with `Origin: null`.
    "Referrer-Policy": "same-origin",
}


@contextmanager
def _as_statuses() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        raise HTTPException(422, str(error)) from None
    except OSError as error:
        raise HTTPException(503, str(error)) from None


class _Service:
    """Questions and checks have a pipeline each, so one of each can run at the same time."""

    def __init__(self, engine: Engine, library: Library | None) -> None:
        self._engine, self._library = engine, library

    def require_paths(self) -> None:
        if self._library is not None:
            self._library._require_paths()

    def _files(self) -> Library:
        if self._library is None:
            raise ValueError("This server was given no files, so a request must bring passages.")
        self.require_paths()
        return self._library

    def ask(self, question: str, passages: list[Any] | None = None, **settings: Any) -> Doc:
        if passages is None:
            return self._files().ask(question, **settings)
        self._engine.renew()
        return self._engine.ask(question, passages, **settings)

    def check(
        self,
        text: str,
        passages: list[Any] | None = None,
        threshold: float | None = None,
        **within: Any,
    ) -> Doc:
        if passages is None:
            return self._files().check(text, threshold, **within)
        return self._engine.checker.check(text, passages, threshold)

    def rerank(self, request: RerankRequest) -> dict[str, Any]:
        passages = passages_of(request)
        return {"results": results_of(self.ask(request.query, passages), passages, request)}

    def answer_shown(self, question: str) -> dict[str, Any]:
        doc = self.ask(question)
        outcome = find_outcome(doc, name_scope(self._files().files))
        return {
            "outcome": outcome,
            "answer": doc._.answer,
            "cell": answer_cell(doc),
            "excerpts": find_excerpts(doc, outcome.facts, doc._.answer),
            "possible": find_excerpts(doc, outcome.possible),
        }

    def page(self, question: str = "", text: str = "", **shown: Any) -> str:
        skipped = self._library.skipped if self._library else []
        return fill_template("serve.html", question=question, text=text, skipped=skipped, **shown)


def make_app(
    engine: Engine, library: Library | None, hosts: Collection[str], api_key: str | None
) -> FastAPI:
    # FastAPI's own pages for the schema would load scripts from other sites.
    app = FastAPI(title="spacy-semtable", version="1", docs_url=None, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts, key=api_key)
    service = _Service(engine, library)
    questions, checks = Lane("questions", _MOST_QUESTIONS), Lane("checks", _MOST_CHECKS)

    async def run(lane: Lane, request: Request, work: Callable[[], Any]) -> Any:
        with _as_statuses():
            return await lane.run(request, work)

    async def show(
        lane: Lane, request: Request, work: Callable[[str], dict[str, Any]], field: str, typed: str
    ) -> HTMLResponse:
        """The page, with the result for what was typed into one of its fields."""
        given = {field: typed}
        try:
            if typed.strip():
                html = await run(lane, request, lambda: service.page(**given, **work(typed)))
            else:
                with _as_statuses():
                    await run_in_threadpool(service.require_paths)
                    html = await run_in_threadpool(service.page)
        except HTTPException as error:
            html = await run_in_threadpool(service.page, **given, error=error.detail)
            return HTMLResponse(html, error.status_code, {**_PAGE_HEADERS, **(error.headers or {})})
        return HTMLResponse(html, headers=_PAGE_HEADERS)

    @app.exception_handler(RequestValidationError)
    def refuse(request: Request, error: RequestValidationError) -> JSONResponse:
        """The stock answer repeats the input, and fails on half of a surrogate pair."""
        found = [{key: each[key] for key in ("loc", "msg", "type")} for each in error.errors()]
        return JSONResponse({"detail": found}, 422)

    @app.get("/health")
    def health() -> dict[str, str]:
        try:
            service.require_paths()
        except OSError:
            # This route needs no key, so it names no path.
            raise HTTPException(503, "A served path cannot be reached. /v1/ask names it.") from None
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def page(request: Request, q: str = "") -> HTMLResponse:
        return await show(questions, request, service.answer_shown, "question", q)

    @app.post("/", include_in_schema=False)
    async def checked_page(request: Request) -> HTMLResponse:
        text = dict(parse_qsl((await request.body()).decode(errors="replace"))).get("text", "")
        return await show(
            checks, request, lambda x: {"citations": cite(service.check(x))}, "text", text
        )

    @app.post("/v1/check", response_model=CheckResponse)
    async def check(request: Request, body: CheckRequest) -> Any:
        given = body.model_dump(exclude_none=True)
        return await run(checks, request, lambda: claims_record(service.check(**given)))

    @app.post("/v1/ask", response_model=AskResponse, response_model_exclude_unset=True)
    async def ask(request: Request, body: AskRequest) -> Any:
        given = body.model_dump(exclude_none=True)
        return await run(questions, request, lambda: answer_record(service.ask(**given)))

    @app.post("/rerank", response_model=RerankResponse, response_model_exclude_unset=True)
    @app.post("/v2/rerank", response_model=RerankResponse, response_model_exclude_unset=True)
    @app.post("/v1/rerank", response_model=RerankResponse, response_model_exclude_unset=True)
    async def rerank(request: Request, body: RerankRequest) -> Any:
        return await run(questions, request, lambda: service.rerank(body))

    return app
