"""Serving the page so that no upload or reply ever touches the disk."""

import logging
import socket

from waitress.server import create_server

from grader.assignments.maze.upload.app import MAX_REQUEST_BYTES, create_app

_LARGEST_REPLY = 16 * 2**20


def serve(listener: socket.socket) -> None:
    """Until Ctrl-C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a class arriving at once is no trouble
    create_server(
        create_app(),
        sockets=[listener],
        max_request_body_size=MAX_REQUEST_BYTES,  # judged from the header, before the body is read
        inbuf_overflow=2 * MAX_REQUEST_BYTES,  # past these two, waitress would use temporary files
        outbuf_overflow=_LARGEST_REPLY,
        channel_timeout=30,
    ).run()
