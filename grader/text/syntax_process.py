"""The process that `syntax.py` starts. It lexes each text that it is sent, and ends when its input does."""

import marshal
import signal
import sys
from contextlib import suppress


def serve() -> None:
    from pygments.lexers import get_lexer_by_name

    while True:
        text, language, seconds = marshal.load(sys.stdin.buffer)
        lexer = get_lexer_by_name(language, stripnl=False)
        _end_after(seconds)
        found = [(".".join(kind), piece) for kind, piece in lexer.get_tokens(text)]
        _end_after(0)
        marshal.dump(marshal.dumps(found), sys.stdout.buffer)  # as bytes, which are read in one go
        sys.stdout.buffer.flush()


def _end_after(cpu_seconds: float) -> None:
    """The system ends the process, even in the middle of a match. 0 means never."""
    if sys.platform != "win32":  # where only `grade check` runs, on its user's own work
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


if __name__ == "__main__":
    sys.path.append(sys.argv[1])  # the folder that holds Pygments
    with suppress(EOFError):
        serve()
