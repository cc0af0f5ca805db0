"""The page's routes. The server listens on 127.0.0.1 alone, and fetches no URL."""

import hmac
import logging
import socket
from typing import Any

from wildfilter.base.errors import WildfilterError
from wildfilter.base.extras import from_extra
from wildfilter.base.wording import error_message
from wildfilter.engine.explaining.html import stylesheet
from wildfilter.web import answers, editing, files
from wildfilter.web.form import Answer, Form, Refusal, form_in
from wildfilter.web.url_lists import MAX_BYTES, layout_of, read_upload
from wildfilter.web.workbench import Workbench

with from_extra("web", "flask"):
    from flask import Flask, Response, abort, request
    from werkzeug.exceptions import HTTPException
    from werkzeug.serving import BaseWSGIServer, make_server

_HOST = "127.0.0.1"
_PUBLIC = ("page", "static", "painting")
_MAX_FORM_BYTES = 16 * 2**20
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_QUESTIONS = {
    "check": answers.check,
    "rows": answers.rows,
    "explain": answers.explain,
    "survey": answers.survey,
    "translate": answers.translate,
    "lint": editing.lint,
    "fix": editing.fix,
    "add": editing.add,
    "merge": files.merge,
}
_DOWNLOADS = {"download": answers.download, "content": files.content}


def create_app(bench: Workbench, token: str) -> Flask:
    """Build the app. Every route needs the token, except for the page's own static files."""
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=[_HOST, "localhost"], MAX_CONTENT_LENGTH=_MAX_FORM_BYTES)

    @app.before_request
    def check_token() -> None:
        sent = request.headers.get("X-Token", "")
        is_guarded = request.endpoint not in _PUBLIC and not request.routing_exception
        if is_guarded and not hmac.compare_digest(sent.encode(), token.encode()):
            abort(403, "Open the whole address that wildfilter serve printed when it last started.")

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/static/painting.css")
    def painting() -> Response:
        return Response(stylesheet(), mimetype="text/css")

    @app.get("/internal/opening")
    def opening() -> Answer:
        return files.opening(bench)

    @app.get("/internal/versions")
    def versions() -> Answer:
        return files.versions(bench)

    @app.post("/internal/urls")
    def urls() -> Answer:
        if request.mimetype != "application/octet-stream":
            abort(415, "a list is sent as application/octet-stream")
        request.max_content_length = MAX_BYTES
        layout = layout_of(*(request.args.get(name, "") for name in ("input", "column", "field")))
        found = read_upload(request.stream, request.args.get("name") or "pasted", layout)
        return bench.lists.put(found.id, found).summary()

    @app.post(f"/internal/<any({', '.join(_QUESTIONS)}):question>")
    def answer(question: str) -> Answer:
        return _QUESTIONS[question](bench, *_sent(bench))

    @app.post(f"/internal/<any({', '.join(_DOWNLOADS)}):what>")
    def download(what: str) -> Response:
        return Response(_DOWNLOADS[what](bench, *_sent(bench)), mimetype="text/plain")

    @app.post("/internal/save")
    def save() -> Answer:
        if not bench.can_write:
            abort(403, "to save, start the server with --write")
        return files.save(bench, *_sent(bench))

    for kind in (WildfilterError, OSError, HTTPException):
        app.register_error_handler(kind, _failure)

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _sent(bench: Workbench) -> tuple[Form, dict[str, Any]]:
    """Read the request's form, and give it with all of the request's values."""
    try:
        values = request.get_json()
    except RecursionError:
        values = None
    if not isinstance(values, dict):
        abort(400, "these are not the page's fields")
    return form_in(values, bench.form), values


def _failure(error: Exception) -> tuple[Answer, int]:
    """Turn an error into an answer. A mistake in what the user typed has the status 200."""
    if isinstance(error, HTTPException):
        limit = (request.max_content_length or 0) >> 20
        too_large = f"this is over the page's limit of {limit} MiB: use the command line"
        return {"error": too_large if error.code == 413 else error.description}, error.code or 500
    answer, status = {"error": error_message(error)}, 200
    if isinstance(error, Refusal):
        answer, status = answer | error.details, error.status
    if status == 200 and request.endpoint in ("download", "save"):
        status = 422  # or it would pass for the file, or for success
    return answer, status


def listen(bench: Workbench, token: str, port: int) -> BaseWSGIServer:
    """Bind the port, and give the server, which has not started yet."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # or every keystroke is logged
    # Given a port that is taken, Werkzeug would end the process.
    with socket.create_server((_HOST, port)) as listener:
        app = create_app(bench, token)
        return make_server(_HOST, port, app, threaded=True, fd=listener.fileno())
