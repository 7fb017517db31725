"""Errors that the command line shows as one message, with exit status 2 and no traceback."""


class GraderError(Exception):
    """Something that the person running the command can put right."""


class InputError(GraderError):
    """A file, flag or setting cannot be used. The message names the place and the cause."""


class MachineError(GraderError):
    """This machine lacks something, or failed. Never a student's fault."""
