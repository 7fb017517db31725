"""What one maze file shows: each a pure function of a case and its output."""

from itertools import pairwise

from grader.api import SKIP, Case, Failure, Judgement
from grader.assignments.maze.links import EXAMPLE_LINE, Cell, a_maze, format_link
from grader.assignments.maze.output import Output
from grader.assignments.maze.survey import Survey, survey
from grader.text import counted, one_line

# The causes that a picture of the maze shows.
FAULTS_OF_SHAPE = {
    "too-many-links", "too-few-links", "one-link-missing", "repeated-link", "never-backtracks",
    "outside-grid", "self-link", "jump", "cut-off", "wrong-start", "not-depth-first",
}  # fmt: skip

_SHARE_JUDGED_DEPTH_FIRST = 0.9
_BACKTRACK = (
    "When a cell has no unvisited neighbour, go back to the cell before it and try that one's other "
    "neighbours. The search ends only when it is back at the start with nothing left to try."
)


def output_file(case: Case, output: Output) -> Judgement:
    asked = output.arguments.output
    if output.name == asked:
        return None
    if output.name is not None:
        message = f"Your program was asked to write {asked}, but wrote {one_line(output.name)}."
        return Failure(
            message, "Open the fifth argument exactly as it is given, adding nothing.", "wrong-name"
        )
    hint = "Open the file named by the fifth argument, and write the links to it."
    if output.not_a_file:
        return Failure(f"{asked} is a link, a pipe or a folder, not a file.", hint, "not-a-file")
    if output.printed_links:
        return Failure(f"Your program printed the links, but did not write {asked}.", hint, "printed-instead")
    hint += " If you do that inside a function, check that the function is called."
    return Failure(
        f"Your program finished, but no file was written. It was asked for {asked}.", hint, "no-file"
    )


def line_format(case: Case, output: Output) -> Judgement:
    if output.name is None:
        return SKIP
    if not output.file.bad_lines:
        return None
    bad = output.file.bad_lines[0]
    hint = 'Write each link on its own line, and nothing else: f"({x1}, {y1}), ({x2}, {y2})\\n".'
    if bad.link and "." in bad.text:
        hint = "Write whole numbers: 3, not 3.0. Use int() rather than float(), and // rather than /."
    elif bad.link and bad.text.replace(" ", "") == format_link(bad.link).replace(" ", ""):
        hint = "Put one space after each comma, and none elsewhere."
    elif bad.text.startswith("\ufeff"):
        hint = 'The file begins with an invisible byte-order mark. Use encoding="utf-8", not "utf-8-sig".'
    expected = format_link(bad.link) if bad.link else f"{EXAMPLE_LINE}    (for example)"
    detail = f"expected: {expected}\n   yours: {one_line(bad.text, 80) or '(an empty line)'}"
    return Failure(f"Line {bad.number} is not in the required form.", hint, "bad-line", detail)


def edge_count(case: Case, output: Output) -> Judgement:
    maze = output.survey
    if not output.is_readable:
        return SKIP
    if maze.repeats:
        return _repeated(output)
    needed, found = maze.n**2 - 1, len(maze.links)
    if found == needed:
        return None
    message = f"{a_maze(maze.n).capitalize()} has {needed:,} links, but yours has {found:,}."
    if found > needed:
        hint = "Link only to a cell that is still unvisited. Test that just before you move, not earlier."
        return Failure(lambda: message + _about_cycle(maze), hint, "too-many-links")
    if stopped_at_dead_end(maze):
        return Failure(f"{message} {_about_dead_end(maze)}", _BACKTRACK, "never-backtracks")
    if found == needed - 1:
        hint = "Exactly one is missing. Check that the loop that writes them includes the first and the last."
        return Failure(message, hint, "one-link-missing")
    return Failure(
        message, "Every cell but the start needs one link: the one that first led to it.", "too-few-links"
    )


def adjacent(case: Case, output: Output) -> Judgement:
    maze = output.survey
    if not maze.links:
        return SKIP
    if not maze.strays:
        return None
    link = maze.links[maze.strays[0]]
    line = f"Line {output.file.line_numbers[maze.strays[0]]}, {format_link(link)},"
    if outside := [cell for cell in link if not maze.inside(cell)]:
        hint = (
            f"x and y both run from 0 to {maze.n - 1}. Leave out neighbours beyond that, negative ones too."
        )
        return Failure(f"{line} leaves the grid: there is no cell {outside[0]}.", hint, "outside-grid")
    if link[0] == link[1]:
        return Failure(
            f"{line} links a cell to itself.", "Link the cell you are in to the one you move to.", "self-link"
        )
    hint = "A cell's neighbours are the four that differ from it by 1 in x or in y, not in both."
    if all(before[1] == after[0] for before, after in pairwise(maze.links)):
        hint = (
            "You are linking each cell to the one visited just before it. After going back from a dead end, "
            "those are far apart. Link each new cell to the cell that you stepped from."
        )
    return Failure(f"{line} jumps: those cells are not side by side.", hint, "jump")


def connected(case: Case, output: Output) -> Judgement:
    maze = output.survey
    if not output.is_readable:
        return SKIP
    if maze.reached == maze.n**2:
        return None
    if stopped_at_dead_end(maze):
        return Failure(_about_dead_end(maze), _BACKTRACK, "never-backtracks")
    hint = "Check that the search can enter every row and column, and that every link it follows is written."
    return Failure(lambda: _about_cut_off(maze), hint, "cut-off")


def depth_first(case: Case, output: Output) -> Judgement:
    maze = output.survey
    if not maze.is_tree or maze.reached < _SHARE_JUDGED_DEPTH_FIRST * maze.n**2:
        return SKIP
    if maze.crossing is None:
        return None
    began = maze.links[0][0]
    if began != maze.start and maze.inside(began) and survey(maze.n, began, maze.links).crossing is None:
        message = f"Your search began at {began}, but the start is {maze.start}."
        return Failure(
            message, "The second argument is the start's x, and the third is its y.", "wrong-start"
        )
    one, other = maze.crossing
    message = (
        f"{one} and {other} are side by side, but lie on different branches from the start {maze.start}. "
        "A depth-first search would have gone on from whichever it reached first to the other."
    )
    hint = (
        "Follow one neighbour as far as it goes before you try the next. Mark a cell as visited when you "
        "step into it, not when you first see it, and use a stack or recursion rather than a queue."
    )
    return Failure(message, hint, "not-depth-first")


def failures(case: Case, output: Output) -> dict[str, Failure]:
    """By check id."""
    judgements = {
        "output-file": output_file(case, output),
        "format": line_format(case, output),
        "edge-count": edge_count(case, output),
        "adjacent": adjacent(case, output),
        "connected": connected(case, output),
        "depth-first": depth_first(case, output),
    }
    return {check: each for check, each in judgements.items() if isinstance(each, Failure)}


def _repeated(output: Output) -> Failure:
    links, numbers = output.file.links, output.file.line_numbers
    again = output.survey.repeats[0]
    first = next(place for place, link in enumerate(links) if set(link) == set(links[again]))
    message = (
        f"Line {numbers[again]}, {format_link(links[again])}, repeats the link on line {numbers[first]}."
    )
    hint = (
        "Write each link once, when you first follow it: not again on the way back, nor from its other end."
    )
    return Failure(message, hint, "repeated-link")


def stopped_at_dead_end(maze: Survey) -> bool:
    """Whether the links are one walk from the start, which ends where every neighbour has been visited."""
    walk = [maze.start, *(child for _, child in maze.links)]
    if (
        not maze.links
        or maze.strays
        or any(link[0] != cell for link, cell in zip(maze.links, walk, strict=False))
    ):
        return False
    x, y = walk[-1]
    return all(
        cell in walk or not maze.inside(cell) for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
    )


def _about_dead_end(maze: Survey) -> str:
    return (
        f"The search stopped at a dead end, {maze.links[-1][1]}, after {maze.reached} of {maze.n**2} cells."
    )


def _about_cycle(maze: Survey) -> str:
    cycle = maze.cycle()
    return f" These cells form a loop: {_listed(cycle)}." if cycle else ""


def _about_cut_off(maze: Survey) -> str:
    cells = maze.cut_off()
    if len(cells) == 1:
        return f"The cell {cells[0]} is cut off: no links lead to it from the start {maze.start}."
    return (
        f"{counted(len(cells), 'cell')} are cut off from the start {maze.start}: {_listed(cells)}. "
        f"The maze is in {maze.pieces()} separate pieces.{_about_cycle(maze)}"
    )


def _listed(cells: list[Cell]) -> str:
    return ", ".join(map(str, cells[:8])) + (f" and {len(cells) - 8} more" if len(cells) > 8 else "")
