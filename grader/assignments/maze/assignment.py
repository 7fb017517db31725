"""The maze assignment, and its thirteen checks."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from grader.api import (
    Assignment,
    Case,
    Check,
    Failure,
    Figure,
    Judgement,
    Options,
    Pass,
    Skip,
    Tree,
    Trial,
    check,
    reason,
)
from grader.assignments.maze import cases, checks, comparison, endings, seed_checks, special_inputs
from grader.assignments.maze.arguments import OUTPUTS, SINGLE_CELL, TEXT_SEED, Arguments, is_ordinary
from grader.assignments.maze.links import EXAMPLE_LINE
from grader.assignments.maze.output import MazeOutput, read_output

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

PROGRAM = "assignment-2015-1/make_maze.py"

# The fixed cases have fifteen sizes. A program that works on fewer than this many earns a share for each.
_SIZES_NEEDED = 12
_TINY = {2, 3, 4}


def assignment(options: Options) -> Assignment:
    return Assignment(
        name="maze",
        program=PROGRAM,
        reference=_reference,
        cases=cases.FIXED,
        strategy=_strategies,
        parse=lambda case: Arguments.parse(case.args).case(),
        simpler=lambda case: (arguments.case() for arguments in case.data.simpler()),
        outputs=OUTPUTS,
        read=read_output,
        whole=endings.is_whole,
        checks=_checks(options),
        picture=_picture,
        usage=reason("maze.usage"),
    )


def _checks(options: Options) -> list[Check]:
    on_mazes = partial(Check, when=is_ordinary, needs=(real_mazes,), right_outputs=comparison.one_right_maze)
    on_special_input = partial(Check, needs=(real_mazes,), many=True, crashes=True)
    return [
        Check("location", 8, reason("title.location"), basic=True),
        endings.runs,
        Check(
            "output-file",
            4,
            reason("maze.title-output-file"),
            checks.output_file,
            basic=True,
            when=is_ordinary,
        ),
        on_mazes("format", 6, reason("maze.title-format", example=EXAMPLE_LINE), checks.line_format),
        on_mazes("edge-count", 10, reason("maze.title-edge-count"), checks.edge_count),
        on_mazes("adjacent", 10, reason("maze.title-adjacent"), checks.adjacent),
        on_mazes("connected", 12, reason("maze.title-connected"), checks.connected),
        on_mazes(
            "depth-first",
            20,
            reason("maze.title-depth-first"),
            checks.depth_first,
            needs=(real_mazes, real_trees),
        ),
        on_mazes(
            "repeatable",
            7,
            reason("maze.title-repeatable"),
            seed_checks.repeatable,
            many=True,
            repeats=seed_checks.repeats,
        ),
        on_mazes(
            "seed-matters",
            7,
            reason("maze.title-seed-matters"),
            seed_checks.seed_matters,
            many=True,
            repeats=seed_checks.series_elsewhere,
        ),
        on_special_input(
            TEXT_SEED,
            5,
            reason("maze.title-text-seed"),
            special_inputs.text_seed,
            when=lambda case: case.family == TEXT_SEED,
            repeats=special_inputs.text_seed_repeats,
        ),
        on_special_input(
            SINGLE_CELL,
            1,
            reason("maze.title-single-cell"),
            special_inputs.single_cell,
            when=lambda case: case.family == SINGLE_CELL,
        ),
        on_mazes(
            "reference",
            0,
            reason("maze.title-reference"),
            partial(comparison.compare, options),
            right_outputs=comparison.right_outputs,
            when=_is_compared,
            many=True,
        ),
    ]


def _is_compared(case: Case) -> bool:
    return case.name in cases.COMPARED


@check(0, reason("maze.title-real-mazes"), when=_is_compared, many=True)
def real_mazes(trials: Sequence[Trial]) -> Judgement:
    """Empty files and tiny mazes pass most checks trivially, so points need mazes of many sizes."""
    outputs: list[MazeOutput] = [trial.reading for trial in trials]
    sizes = {output.arguments.n for output in outputs if len(output.file.links) >= output.arguments.n}
    if len(sizes) >= _SIZES_NEEDED:
        return None
    if not sizes:
        return Skip(reason("maze.no-mazes-yet"))
    message = reason("maze.mazes-of-few-sizes", sizes=tuple(sorted(sizes)), needed=_SIZES_NEEDED)
    return Pass(message, share=len(sizes) / _SIZES_NEEDED)


@check(0, reason("maze.title-real-trees"), when=_is_compared, many=True)
def real_trees(trials: Sequence[Trial]) -> Judgement:
    """Any walk over a tiny grid is a depth-first tree, so those earn nothing."""
    sizes = {trial.case.bulk for trial in trials if trial.judgements["depth-first"] is None} - _TINY
    needed = _SIZES_NEEDED - len(_TINY)
    if len(sizes) >= needed:
        return None
    if not sizes:
        return Skip(reason("maze.no-trees-yet"))
    message = reason("maze.trees-of-few-sizes", sizes=tuple(sorted(sizes)), needed=needed)
    return Pass(message, share=len(sizes) / needed)


def _picture(case: Case, output: MazeOutput, failure: Failure | None) -> Figure | None:
    from grader.assignments.maze.pictures import figure

    is_visible = failure is None or failure.cause in checks.FAULTS_OF_SHAPE
    return figure(output.survey) if is_visible and output.file.links else None


def _strategies() -> "list[SearchStrategy[Case]]":
    from grader.assignments.maze import strategies

    return strategies.cases()


def _reference() -> Tree:
    from grader.assignments.maze import solutions

    return Tree({PROGRAM: solutions.source()})
