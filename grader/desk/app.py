"""The desk as a Flask application."""

import gc
import logging
from collections.abc import Callable
from functools import lru_cache
from http import HTTPStatus
from importlib.resources import files
from operator import attrgetter
from socket import socket
from typing import Any

from flask import Flask, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader, PrefixLoader, StrictUndefined, pass_context
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from grader.desk.desk import Desk
from grader.desk.evidence import beside, skipped, uncoloured
from grader.desk.fixes import suggested_cost
from grader.desk.forms import SIDES, field_name
from grader.desk.guard import guard
from grader.desk.pairs import is_about_a_sample
from grader.desk.queue import reasons, urgency_of
from grader.desk.seat import CARRIED
from grader.desk.tags import tag
from grader.desk.views import views
from grader.errors import GraderError
from grader.reports import outline, wording
from grader.reports.pages import image_source, visible, with_code
from grader.text import counted

_LARGEST_REQUEST = 1_000_000


def serve(desk: Desk, token: str, listener: socket) -> None:
    """Until Ctrl-C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    create_server(create_app(desk, token), sockets=[listener], max_request_body_size=_LARGEST_REQUEST).run()


def create_app(desk: Desk, token: str) -> Flask:
    gc.set_threshold(20_000)  # or a quarter of the time of opening a large class goes on looking for cycles
    app = Flask(__name__)
    app.config.update(DESK=desk, MAX_CONTENT_LENGTH=_LARGEST_REQUEST)
    _set_up_templates(app)
    guard(app, token)
    app.register_blueprint(views)

    @app.get("/base.css")
    def base_style() -> Response:
        """The desk looks like the reports."""
        return Response((files("grader.reports") / "templates/base.css").read_bytes(), mimetype="text/css")

    @app.errorhandler(GraderError)
    @app.errorhandler(HTTPException)
    def failed(error: Exception) -> ResponseReturnValue:
        if isinstance(error, HTTPException):
            return render_template("error.html", refusal=error.description), error.code or 500
        return render_template("error.html", refusal=str(error)), HTTPStatus.INTERNAL_SERVER_ERROR

    return app


def _set_up_templates(app: Flask) -> None:
    """Flask escapes all that a template prints. `visible` also spells out direction overrides."""
    from_reports = PrefixLoader({"reports": PackageLoader("grader.reports")})
    app.jinja_options = {
        "loader": ChoiceLoader([PackageLoader("grader.desk"), from_reports]),
        "finalize": visible,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    templates = app.jinja_env
    templates.globals |= {
        "url_for": _remembering_url_for(),
        "wording": wording,
        "outline": outline,
        "counted": counted,
        "field_name": field_name,
        "suggested_cost": suggested_cost,
        "SIDES": SIDES,
        "CARRIED": CARRIED,
    }
    templates.filters |= {
        "points": wording.plain_points,
        "image": image_source,
        "masked": pass_context(lambda context, *arguments: context["names"].masked(*arguments)),
        "with_code": with_code,
        "tag": tag,
        "work": attrgetter("work"),
        "reasons": reasons,
        "urgency": urgency_of,
        "beside": beside,
        "uncoloured": uncoloured,
        "skipped": skipped,
    }
    templates.tests["about_a_sample"] = is_about_a_sample
    templates.tests["short"] = lambda check: check.points < check.max_points
    # A check with no points can still hold the mark back, or have a cost.
    templates.tests["weighs"] = lambda check: check.points < 0 or (check.status == "skip" and check.cause)


def _remembering_url_for() -> Callable[..., str]:
    """Building a long list's addresses takes a third of its time, and they differ only with the query."""

    @lru_cache(4096)
    def address(query: bytes, endpoint: str, **values: Any) -> str:
        return url_for(endpoint, **values)

    return lambda endpoint, **values: address(request.query_string, endpoint, **values)
