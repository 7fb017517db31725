"""What the driver printed about each line. The student's code had a hand in it, so it may be anything."""

from typing import NamedTuple

from grader.api import Run
from grader.formats.functions.values import value_of
from grader.model.run import CUT_MARK

LOADED = b"loaded\t"  # begins the first line of a run in which the program loaded
WITH_A_VALUE = ("returned", "cyclic", "endless", "reused")
WITH_AN_ERROR = ("raised", "crashed")  # by a `raise` of the program's own, and otherwise


class CallRecord(NamedTuple):
    """Values are text, as `inside/notation.py` writes them."""

    # One of the above; "huge"; "missing", for an undefined name; or "refused", for arguments that do not fit.
    ending: str
    # The value, or else a list: the traceback and the names of the error's classes; the missing name and
    # those that there are; or Python's complaint about the arguments.
    text: str = ""
    printed: str = "''"
    after: str = ""  # the arguments as the call left them, if they were asked for
    before: str = ""

    @property
    def facts(self) -> list[str]:
        """The list in `text`, which has at least two entries."""
        listed = value_of(self.text)
        return [*map(str, listed if isinstance(listed, list) else ()), "", ""]

    @property
    def output(self) -> str:
        return str(value_of(self.printed))


def report_lines(run: Run) -> list[bytes]:
    """The whole lines of the report, beginning with `LOADED`. Empty if the program did not load."""
    return run.stdout.partition(CUT_MARK)[0].split(b"\n")[:-1] if run.stdout.startswith(LOADED) else []


def record_in(line: bytes) -> CallRecord:
    return CallRecord(*line.decode(errors="replace").split("\t")[: len(CallRecord._fields)])


def slow_line(run: Run) -> int:
    """That of a statement at the top of the file which was given up for taking too long, or else 0."""
    number = run.stdout[len(LOADED) : len(LOADED) + 10].partition(b"\n")[0]
    return int(number) if run.stdout.startswith(LOADED) and number.isdigit() else 0
