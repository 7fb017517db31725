"""`grade serve`: a page where a student drops a maze file and gets its picture."""

import os
import socket
from importlib.util import find_spec

import click

from grader.errors import MachineError


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    default=8000,
    help="0 takes any free one.  [default: 8000]",
)
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", show_default=True, help="Where to listen.")
def command(port: int, host: str) -> None:
    """Serve a page that draws an uploaded maze file.

    It runs nothing that is uploaded, and stores nothing.
    """
    if not (find_spec("flask") and find_spec("waitress")):
        raise MachineError('The upload page needs the "serve" extra. Add it with: pip install flask waitress')
    from grader.assignments.maze.upload.app import serve

    with _listen(host, port) as listener:
        address = f"[{host}]" if ":" in host else host
        click.echo(f"The page is at http://{address}:{listener.getsockname()[1]}/ until you press Ctrl-C.")
        serve(listener)
    raise click.Abort  # waitress returns only after Ctrl-C, which it swallows


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise MachineError(
            f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
        ) from error
