"""The routes, and the checks that keep other sites away from them."""

import json
import mimetypes
from collections.abc import Awaitable, Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fewest.errors import InputError
from fewest.show.languages import WRITTEN
from fewest.show.page import PLAYER
from fewest.web import answers, comparison, lesson
from fewest.web.asking import Question
from fewest.web.searches import Job, Record, Searches, json_line

STATIC = Path(__file__).parent / "static"
OWN_HOSTS = ["127.0.0.1", "localhost"]
MAX_REQUEST_BYTES = 131_072
HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",  # so that modules of two versions never meet
}


def create_app(searches: Searches) -> Starlette:
    """Every request under /api/ is a POST of one JSON object, and every answer is one JSON object a line."""
    mimetypes.add_type("text/javascript", ".js")  # Windows often registers it as plain text, which no browser runs
    mimetypes.add_type("text/css", ".css")

    def quick(answer: Callable[[Question], Record]) -> Route:
        async def respond(question: Question) -> Response:
            return Response(json_line(await run_in_threadpool(answer, question)), media_type="application/json")

        return _route(answer.__name__, respond)

    def searching(prepare: Callable[[Question], Job]) -> Route:
        async def respond(question: Question) -> Response:
            job = await run_in_threadpool(prepare, question)
            lines = searches.stream(job, question.text("search", ""), question.language)
            return StreamingResponse(lines, media_type="application/x-ndjson")

        return _route(prepare.__name__, respond)

    async def stop(question: Question) -> Response:
        searches.stop(question.text("search"))
        return JSONResponse({})

    return Starlette(
        routes=[
            *map(quick, [answers.describe, answers.scramble, answers.cross]),
            *map(searching, [answers.solve, answers.advise, answers.graph, comparison.compare, lesson.trace]),
            _route("stop", stop),
            Route("/words.json", _words),
            Mount("/player", StaticFiles(directory=PLAYER)),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=OWN_HOSTS), Middleware(OwnPageOnly)],
    )


class OwnPageOnly:
    """Refuses what another site's page sends, and tells the browser to load nothing from elsewhere."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        own = f"http://{headers['host']}"
        is_own = headers.get("origin", own) == own
        app = self._app if is_own else JSONResponse({"error": "only fewest's own page may ask this"}, 403)
        await app(scope, receive, send_with_headers)


async def _question(request: Request) -> Question:
    # Another site cannot send this type without leave, even from a browser that omits Origin.
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "a request must have the type application/json")
    try:
        fields = json.loads(await _body(request))
    except (ValueError, RecursionError, ClientDisconnect):
        fields = None
    if not isinstance(fields, dict):
        raise HTTPException(400, "a request must be one JSON object")
    return Question(fields)


async def _body(request: Request) -> bytes:
    body = b""
    async for piece in request.stream():
        body += piece
        if len(body) > MAX_REQUEST_BYTES:
            raise HTTPException(413, f"a request may have {MAX_REQUEST_BYTES:,} bytes at most")
    return body


def _route(name: str, respond: Callable[[Question], Awaitable[Response]]) -> Route:
    async def endpoint(request: Request) -> Response:
        question = await _question(request)
        try:
            return await respond(question)
        except InputError as error:
            # A half-typed board is an ordinary event, and browsers log an error status as a fault of the page.
            refusal = {"error": question.language.translate(error), "field": getattr(error, "field", None)}
            return Response(json_line(refusal), media_type="application/json")

    return Route(f"/api/{name}", endpoint, methods=["POST"])


async def _words(request: Request) -> Response:
    tables = ("algorithms", "player", "lesson", "page")
    return JSONResponse({code: language.phrases | language.tables(*tables) for code, language in WRITTEN.items()})
