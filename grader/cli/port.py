"""Opening the port of a command that serves pages."""

import os
import socket

from grader.errors import MachineError


def listen(host: str, port: int, flags: str) -> socket.socket:
    """If the port cannot be opened, the error names `flags`, by which to choose another."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise MachineError(f"Cannot listen on {host}, port {port}: {cause}. Try another {flags}.") from error
