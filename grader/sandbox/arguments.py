"""How long a command line can be."""

from collections.abc import Sequence

from grader.errors import InputError

_LONGEST = 128 * 1024 - 1  # Linux's MAX_ARG_STRLEN, less the zero at the end
_MOST_IN_ALL = 240 * 1024  # leaves room for the rest of a request to the launcher
_FOR_EACH = 5  # bytes that a request adds to an argument


def too_long(arguments: Sequence[str]) -> str | None:
    """Why no program can be started with these arguments, if that is so."""
    sizes = [len(argument.encode(errors="replace")) for argument in arguments]
    if max(sizes, default=0) <= _LONGEST and sum(sizes) + _FOR_EACH * len(sizes) <= _MOST_IN_ALL:
        return None
    return (
        f"{sum(sizes):,} bytes of arguments are too many. The limit is 128 KB for one, and 240 KB for all; "
        "give so much as a file or on standard input"
    )


def require_passable(arguments: Sequence[str], place: str) -> None:
    """`place` names the case."""
    if problem := too_long(arguments):
        raise InputError(f"{place}: {problem}.")
    if any("\0" in argument for argument in arguments):
        raise InputError(f"{place}: an argument cannot hold a zero byte; give it on standard input.")
