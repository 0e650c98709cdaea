"""The routes. No route reads a file: all text comes from the Library or from the request."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl

from fastapi import FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from spacy.tokens import Doc

from ..display.citations import cite
from ..display.excerpts import find_excerpts
from ..display.misses import closest_miss
from ..display.page import fill_template
from ..display.records import answer_record, claims_record, fact_record
from ..engine import Engine
from ..library.library import Library
from .guard import Guard
from .schemas import (
    AskRequest,
    AskResponse,
    CheckRequest,
    CheckResponse,
    RerankRequest,
    RerankResponse,
)

_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
}


class _Service:
    def __init__(self, engine: Engine, library: Library | None) -> None:
        self._engine, self._library, self._lock = engine, library, threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One request at a time has the models, which use every core."""
        try:
            with self._lock:
                self._engine.renew()
                yield
        except (ValueError, TypeError) as error:
            raise HTTPException(422, str(error)) from None
        except OSError as error:
            raise HTTPException(503, str(error)) from None

    def _files(self) -> Library:
        if self._library is None:
            raise ValueError("This server was given no files, so a request must bring passages.")
        return self._library

    def ask(self, question: str, passages: list[Any] | None = None, **selection: Any) -> Doc:
        if passages is None:
            return self._files().ask(question, **selection)
        return self._engine.ask(question, passages, **selection)

    def check(
        self, text: str, passages: list[Any] | None = None, threshold: float | None = None
    ) -> Doc:
        if passages is None:
            return self._files().check(text, threshold)
        return self._engine.checker.check(text, passages, threshold)

    def page(self, question: str = "", text: str = "") -> HTMLResponse:
        shown, status = dict[str, Any](question=question, text=text), 200
        try:
            with self.turn():
                if question.strip():
                    doc = self.ask(question)
                    facts = doc._.supporting_facts or list(filter(None, [closest_miss(doc)]))
                    shown |= {"doc": doc, "excerpts": find_excerpts(doc, facts, doc._.answer)}
                if text.strip():
                    shown["citations"] = cite(self.check(text))
        except HTTPException as error:
            shown["error"], status = error.detail, error.status_code
        skipped = self._library.skipped if self._library else []
        return HTMLResponse(
            fill_template("serve.html", **shown, skipped=skipped), status, _PAGE_HEADERS
        )


def _reranked(doc: Doc, texts: list[str], request: RerankRequest) -> list[dict[str, Any]]:
    """Documents whose scores are equal keep their order."""
    results: list[dict[str, Any]] = [
        {"index": i, "relevance_score": max(scores, default=0.0), "facts": []}
        | ({"document": {"text": texts[i]}} if request.return_documents else {})
        for i, scores in enumerate(doc._.sentence_scores)
    ]
    for fact in doc._.supporting_facts:
        results[fact.passage_index]["facts"].append(fact_record(fact))
    return sorted(results, key=lambda result: -result["relevance_score"])[: request.top_n]


def make_app(
    engine: Engine, library: Library | None, hosts: Collection[str] | None, api_key: str | None
) -> FastAPI:
    # FastAPI's own pages for the schema would load scripts from other sites.
    app = FastAPI(title="spacy-semtable", version="1", docs_url=None, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts, key=api_key)
    service = _Service(engine, library)

    @app.exception_handler(RequestValidationError)
    def refuse(request: Request, error: RequestValidationError) -> JSONResponse:
        """The stock answer repeats the input, and fails on half of a surrogate pair."""
        found = [{key: each[key] for key in ("loc", "msg", "type")} for each in error.errors()]
        return JSONResponse({"detail": found}, 422)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    def page(q: str = "") -> HTMLResponse:
        return service.page(q)

    @app.post("/", include_in_schema=False)
    async def checked_page(request: Request) -> HTMLResponse:
        form = dict(parse_qsl((await request.body()).decode(errors="replace")))
        return await run_in_threadpool(service.page, text=form.get("text", ""))

    @app.post("/v1/check", response_model=CheckResponse)
    def check(request: CheckRequest) -> Any:
        with service.turn():
            return claims_record(service.check(**request.model_dump()))

    @app.post("/v1/ask", response_model=AskResponse, response_model_exclude_unset=True)
    def ask(request: AskRequest) -> Any:
        with service.turn():
            return answer_record(service.ask(**request.model_dump(exclude_none=True)))

    @app.post("/v2/rerank", response_model=RerankResponse, response_model_exclude_unset=True)
    @app.post("/v1/rerank", response_model=RerankResponse, response_model_exclude_unset=True)
    def rerank(request: RerankRequest) -> Any:
        given = [{"text": x} if isinstance(x, str) else x.model_dump() for x in request.documents]
        with service.turn():
            doc = service.ask(request.query, given)
            return {"results": _reranked(doc, [each["text"] for each in given], request)}

    return app
