"""The upload page. One reply holds the picture, the verdict and a PDF, so nothing needs to be stored."""

import base64
import logging
import socket
from http import HTTPStatus
from pathlib import PurePath

from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from waitress.server import create_server

from grader.assignments.maze.links import EXAMPLE_LINE, Cell
from grader.assignments.maze.pictures.layout import lay_out
from grader.assignments.maze.pictures.saved import MAX_BYTES, MAX_N, TOO_LARGE
from grader.assignments.maze.pictures.svg import to_svg
from grader.assignments.maze.upload.verdict import A_PICTURE, judged
from grader.errors import InputError
from grader.text import one_line

# Room for the form's other fields, and still under the 500 KiB at which Flask moves an upload to disk.
_MAX_REQUEST_BYTES = MAX_BYTES + 8_000
_LARGEST_REPLY = 16 * 2**20

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def serve(listener: socket.socket) -> None:
    """Serve until Ctrl-C. No upload or reply ever touches the disk."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a class arriving at once is no trouble
    create_server(
        create_app(),
        sockets=[listener],
        max_request_body_size=_MAX_REQUEST_BYTES,  # judged from the header, before the body is read
        inbuf_overflow=2 * _MAX_REQUEST_BYTES,  # past these two, waitress would use temporary files
        outbuf_overflow=_LARGEST_REPLY,
        channel_timeout=30,
    ).run()


def create_app() -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _MAX_REQUEST_BYTES
    app.jinja_env.globals |= {
        "example": EXAMPLE_LINE,
        "max_bytes": MAX_BYTES,
        "max_n": MAX_N,
        "too_large": TOO_LARGE,
        "a_picture": A_PICTURE,
    }

    @app.get("/")
    def blank() -> str:
        return render_template("page.html", typed={})

    @app.post("/")
    def drawn() -> str:
        upload = request.files.get("maze")
        if not upload:
            raise InputError("Choose a maze file first.")
        drawing, count = judged(upload.read(), _start(), _size())
        return render_template(
            "page.html",
            typed=request.form,
            drawing=drawing,
            count=count,
            name=one_line(upload.filename or "", 80),
            svg=base64.b64encode(to_svg(lay_out(drawing.scene)).encode()).decode(),
            pdf=base64.b64encode(drawing.pdf()).decode(),
            stem=one_line(PurePath(upload.filename or "").stem, 80) or "maze",
        )

    @app.errorhandler(InputError)
    def refused(error: InputError) -> ResponseReturnValue:
        return render_template("page.html", typed=request.form, refusal=error), HTTPStatus.BAD_REQUEST

    @app.errorhandler(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    def oversized(_: Exception) -> ResponseReturnValue:
        return render_template("page.html", typed={}, refusal=TOO_LARGE), HTTPStatus.REQUEST_ENTITY_TOO_LARGE

    @app.after_request
    def guarded(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _start() -> Cell | None:
    x, y = _number("x"), _number("y")
    if x is None and y is None:
        return None
    if x is None or y is None:
        raise InputError("Give both the x and the y of the start, or neither.")
    return x, y


def _size() -> int | None:
    n = _number("n")
    if n is not None and not 1 <= n <= MAX_N:
        raise InputError(f"n must be from 1 to {MAX_N}.")
    return n


def _number(field: str) -> int | None:
    text = request.form.get(field, "").strip()
    try:
        return int(text) if text else None
    except ValueError:
        raise InputError(f'{field} must be a whole number, not "{one_line(text, 20)}".') from None
