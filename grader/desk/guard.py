"""Who may use the desk, and what a browser may do with its pages."""

import re
import secrets
from http import HTTPStatus
from typing import Any

from flask import Flask, Response, request

# With any port, for a tunnel. Another name means that a site has pointed its own at this machine.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(app: Flask, token: str) -> None:
    """Every address carries the token. A cookie would also be sent to every other port of this machine."""

    @app.url_defaults
    def add_token(endpoint: str, values: dict[str, Any]) -> None:
        values["token"] = token

    @app.before_request
    def admit() -> Response | None:
        if not _LOOPBACK.fullmatch(request.headers.get("Host", "")) or _is_from_another_site():
            return _refusal("The desk answers only its own pages, at 127.0.0.1 or localhost.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            return _refusal("Open the whole address that `grade review` printed. It is new at each start.")
        return None

    @app.after_request
    def restrict(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response


def _is_from_another_site() -> bool:
    """A link to the front page may be followed from anywhere, such as a terminal in a browser."""
    headers, own = request.headers, f"http://{request.headers['Host']}"
    opens_the_desk = (request.method, request.path, headers.get("Sec-Fetch-Dest")) == ("GET", "/", "document")
    is_foreign = headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    return headers.get("Origin", own) != own or (is_foreign and not opens_the_desk)


def _refusal(text: str) -> Response:
    return Response(text, HTTPStatus.FORBIDDEN, mimetype="text/plain")
