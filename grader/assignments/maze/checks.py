"""The checks that need only one maze file. Each is a pure function of a case and its output."""

from itertools import pairwise

from grader.api import SKIP, Case, Failure, Judgement, Reason, Words, joined, reason
from grader.assignments.maze.links import EXAMPLE_LINE, BadLine, Cell, a_maze, format_link
from grader.assignments.maze.output import MazeOutput
from grader.assignments.maze.survey import MazeSurvey, survey
from grader.text import one_line

# The causes that a picture of the maze shows.
FAULTS_OF_SHAPE = {
    "too-many-links", "too-few-links", "one-link-missing", "repeated-link", "never-backtracks",
    "outside-grid", "self-link", "jump", "cut-off", "wrong-start", "not-depth-first",
}  # fmt: skip

_SHARE_JUDGED_DEPTH_FIRST = 0.9  # a tree must reach this share of the cells before its shape is judged
_MOST_CELLS_NAMED = 8


def output_file(case: Case, output: MazeOutput) -> Judgement:
    asked = output.arguments.output
    if output.name == asked:
        return None
    if output.name is not None:
        message = reason("maze.wrong-name", asked=asked, written=one_line(output.name))
        return Failure(message, cause="wrong-name")
    if output.not_a_file:
        return Failure(reason("maze.not-a-file", asked=asked), cause="not-a-file")
    if output.printed_links:
        return Failure(reason("maze.printed-instead", asked=asked), cause="printed-instead")
    return Failure(reason("maze.no-file", asked=asked), cause="no-file")


def line_format(case: Case, output: MazeOutput) -> Judgement:
    if output.name is None:
        return SKIP
    if not output.file.bad_lines:
        return None
    bad = output.file.bad_lines[0]
    detail = reason(
        "maze.both-lines",
        expected=format_link(bad.link) if bad.link else reason("maze.example-line", link=EXAMPLE_LINE),
        yours=one_line(bad.text, 80) or reason("maze.empty-line"),
    )
    return Failure(reason("maze.bad-line", line=bad.number), _hint_for_a_usual_slip(bad), "bad-line", detail)


def edge_count(case: Case, output: MazeOutput) -> Judgement:
    maze = output.survey
    if not output.is_readable:
        return SKIP
    if maze.repeats:
        return _repeated(output)
    needed, found = maze.n**2 - 1, len(maze.links)
    if found == needed:
        return None
    message = reason("maze.link-count", maze=a_maze(maze.n), needed=needed, found=found)
    if found > needed:
        hint = reason("maze.hint-too-many-links")
        return Failure(lambda: joined(message, _about_cycle(maze)), hint, "too-many-links")
    if stopped_at_dead_end(maze):
        return Failure(joined(message, _about_dead_end(maze)), cause="never-backtracks")
    if found == needed - 1:
        return Failure(message, reason("maze.hint-one-link-missing"), "one-link-missing")
    return Failure(message, reason("maze.hint-too-few-links"), "too-few-links")


def adjacent(case: Case, output: MazeOutput) -> Judgement:
    maze = output.survey
    if not maze.links:
        return SKIP
    if not maze.strays:
        return None
    stray = maze.links[maze.strays[0]]
    line, link = output.file.line_numbers[maze.strays[0]], format_link(stray)
    if outside := [cell for cell in stray if not maze.inside(cell)]:
        message = reason("maze.outside-grid", line=line, link=link, cell=str(outside[0]), last=maze.n - 1)
        return Failure(message, cause="outside-grid")
    if stray[0] == stray[1]:
        return Failure(reason("maze.self-link", line=line, link=link), cause="self-link")
    is_one_chain = all(before[1] == after[0] for before, after in pairwise(maze.links))
    hint: Words = reason("maze.hint-links-to-last-visited") if is_one_chain else ""
    return Failure(reason("maze.jump", line=line, link=link), hint, "jump")


def connected(case: Case, output: MazeOutput) -> Judgement:
    maze = output.survey
    if not output.is_readable:
        return SKIP
    if maze.reached == maze.n**2:
        return None
    if stopped_at_dead_end(maze):
        return Failure(_about_dead_end(maze), cause="never-backtracks")
    return Failure(lambda: _about_cut_off(maze), cause="cut-off")


def depth_first(case: Case, output: MazeOutput) -> Judgement:
    maze = output.survey
    if not maze.is_tree or maze.reached < _SHARE_JUDGED_DEPTH_FIRST * maze.n**2:
        return SKIP
    if maze.crossing is None:
        return None
    began, start = maze.links[0][0], str(maze.start)
    if began != maze.start and maze.inside(began) and survey(maze.n, began, maze.links).crossing is None:
        return Failure(reason("maze.wrong-start", began=str(began), start=start), cause="wrong-start")
    one, other = map(str, maze.crossing)
    return Failure(reason("maze.not-depth-first", one=one, other=other, start=start), cause="not-depth-first")


def failures(case: Case, output: MazeOutput) -> dict[str, Failure]:
    """The failures of all the checks above, by check id."""
    judgements = {
        "output-file": output_file(case, output),
        "format": line_format(case, output),
        "edge-count": edge_count(case, output),
        "adjacent": adjacent(case, output),
        "connected": connected(case, output),
        "depth-first": depth_first(case, output),
    }
    return {check: each for check, each in judgements.items() if isinstance(each, Failure)}


def _hint_for_a_usual_slip(bad: BadLine) -> Words:
    if bad.link and "." in bad.text:
        return reason("maze.hint-whole-numbers")
    if bad.link and bad.text.replace(" ", "") == format_link(bad.link).replace(" ", ""):
        return reason("maze.hint-spaces")
    return reason("maze.hint-byte-order-mark") if bad.text.startswith("\ufeff") else ""


def _repeated(output: MazeOutput) -> Failure:
    links, numbers = output.file.links, output.file.line_numbers
    again = output.survey.repeats[0]
    first = next(place for place, link in enumerate(links) if set(link) == set(links[again]))
    message = reason(
        "maze.repeated-link", line=numbers[again], link=format_link(links[again]), first_line=numbers[first]
    )
    return Failure(message, cause="repeated-link")


def stopped_at_dead_end(maze: MazeSurvey) -> bool:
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


def _about_dead_end(maze: MazeSurvey) -> Reason:
    return reason("maze.dead-end", cell=str(maze.links[-1][1]), reached=maze.reached, cells=maze.n**2)


def _about_cycle(maze: MazeSurvey) -> Words:
    cycle = maze.cycle()
    return reason("maze.loop", cells=_first_few(cycle)) if cycle else ""


def _about_cut_off(maze: MazeSurvey) -> Reason:
    cells = maze.cut_off()
    message = reason(
        "maze.cut-off", count=len(cells), cells=_first_few(cells), start=str(maze.start), pieces=maze.pieces()
    )
    return message if len(cells) == 1 else joined(message, _about_cycle(maze))


def _first_few(cells: list[Cell]) -> Reason | tuple[str, ...]:
    named, others = tuple(map(str, cells[:_MOST_CELLS_NAMED])), len(cells) - _MOST_CELLS_NAMED
    return reason("common.and-more", names=named, count=others) if others > 0 else named
