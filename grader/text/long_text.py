"""Long text cut down to what a person will read."""

from grader.text import counted

MOST_LINES, LONGEST_LINE, LONGEST_TEXT = 60, 240, 3000


def shortened(text: str) -> str:
    """The first lines and the last, where a program tends to give its result."""
    lines = [*map(clipped, text.split("\n"))]
    head, tail = MOST_LINES // 4, MOST_LINES * 3 // 4
    while len("\n".join(lines[:head] + lines[head:][-tail:])) > LONGEST_TEXT:
        head, tail = min(head, tail // 3), tail - 1
    if (left_out := len(lines) - head - tail) > 1:
        lines[head:-tail] = [f"[… {counted(left_out, 'line')} left out …]"]
    return "\n".join(lines)


def clipped(line: str, column: int = 0) -> str:
    start = column if len(line) > LONGEST_LINE else 0
    end = start + LONGEST_LINE
    return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))
