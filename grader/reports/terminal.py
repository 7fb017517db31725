"""Printing results and styled lines on any console or pipe, whatever its encoding."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from grader.reports import lines
from grader.reports.lines import Line
from grader.reports.outline import Explanation
from grader.results import CheckResult, StudentResult

_WIDEST_PROSE = 100
# One character for one, so that a drawing keeps its shape.
_LOOKALIKES = dict(zip("─│–—×·…‘’“”", "-|--x.~''\"\"", strict=True)) | {
    chr(code): "+" for code in range(0x250C, 0x2580)
}


def show_result(result: StudentResult) -> None:
    """The mark comes last, where the eye is when the output stops."""
    width = prose_width()
    show(
        [
            *lines.notice_lines(result, width),
            *lines.check_lines(result, width),
            *lines.mark_lines(result, width),
        ]
    )


def show_failure(check: CheckResult) -> None:
    show([*lines.explanation_lines(Explanation(check), prose_width()), []])


def console(*, stderr: bool = False) -> Console:
    """It reads no markup, so nothing in a text can style it."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def prose_width() -> int:
    return min(console().width, _WIDEST_PROSE)


def show(styled: Iterable[Line]) -> None:
    out = console()
    texts = [
        Text.assemble(*((encodable(text, out.encoding), style) for text, style in line)) for line in styled
    ]
    for text in texts:
        text.rstrip()
    out.print(Text("\n").join(texts), soft_wrap=True)


def encodable(text: str, encoding: str) -> str:
    """What the encoding lacks becomes its ASCII lookalike, or else is spelt out."""
    if text.isascii() or encoding.startswith("utf"):
        return text
    kept = (each if each.encode(encoding, "ignore") else _LOOKALIKES.get(each, each) for each in text)
    return "".join(kept).encode(encoding, "backslashreplace").decode(encoding)
