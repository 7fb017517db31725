"""The one error that the simulator raises on purpose."""


class LabyrinthError(Exception):
    """A file, start or option cannot be used. The message names the place and the cause."""
