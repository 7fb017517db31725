"""The desk as a Flask application."""

import logging
from http import HTTPStatus
from importlib.resources import files
from operator import attrgetter
from socket import socket

from flask import Flask, Response, render_template
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from grader.desk.desk import Desk
from grader.desk.evidence import beside, skipped, uncoloured
from grader.desk.forms import field_name
from grader.desk.guard import guard
from grader.desk.queue import reasons, urgency_of
from grader.desk.tags import tag
from grader.desk.views import views
from grader.errors import GraderError
from grader.model.decisions import describe
from grader.reports import outline, wording
from grader.reports.pages import image_source, visible
from grader.text import counted, file_stem

_LARGEST_REQUEST = 1_000_000


def serve(desk: Desk, token: str, listener: socket) -> None:
    """Until Ctrl-C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    create_server(create_app(desk, token), sockets=[listener], max_request_body_size=_LARGEST_REQUEST).run()


def create_app(desk: Desk, token: str) -> Flask:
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
    app.jinja_options = {
        "finalize": visible,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    templates = app.jinja_env
    templates.globals |= {
        "wording": wording,
        "outline": outline,
        "counted": counted,
        "field_name": field_name,
    }
    templates.filters |= {
        "points": wording.points,
        "image": image_source,
        "key": file_stem,
        "tag": tag,
        "work": attrgetter("work"),
        "describe": lambda decision: str(describe(decision)),
        "reasons": reasons,
        "urgency": urgency_of,
        "beside": beside,
        "uncoloured": uncoloured,
        "skipped": skipped,
    }
    templates.tests["short"] = lambda check: check.points < check.max_points
