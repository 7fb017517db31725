"""The labyrinth assignment."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from grader.api import Assignment, Case, Check, Failure, Options, Run, Tree, Trial, check
from grader.assignments.labyrinth import cases, checks, comparison, fairness, starting
from grader.assignments.labyrinth.board import INPUT, OUTPUT, Board
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.matrices import read_rows
from grader.assignments.labyrinth.simplifying import simpler
from grader.assignments.labyrinth.totals import Labels

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def assignment(options: Options) -> Assignment:
    labels, fixed = Labels(options.labels), cases.fixed_cases(exact=options.exact)

    def read(case: Case, run: Run) -> Game:
        return Game(case.data, labels.read(run), read_rows(case.data, run), run.files.get(OUTPUT, b""))

    return Assignment(
        name="labyrinth",
        program="Makefile",
        find=starting.find,
        reference=_reference,
        cases=fixed,
        strategy=_strategy,
        parse=partial(_parse, fixed),
        simpler=lambda case: map(Board.case, simpler(case.data)),
        outputs=(OUTPUT,),
        read=read,
        whole=lambda case, run, crash: not run.limit and not isinstance(labels.read(run), Failure),
        checks=[
            Check("builds", 5, "It builds from its sources", basic=True),
            runs,
            checks.totals,
            checks.output_file,
            checks.matrices,
            checks.items,
            checks.hazards,
            checks.unvisited,
            checks.takes_items,
            checks.meets_hazards,
            Check(
                "reference",
                0,
                "The games compared with the reference's",
                partial(comparison.compare, options),
                many=True,
            ),
        ],
        usage=starting.USAGE,
    )


@check(10, basic=True, many=True, crashes=True)
def runs(trials: Sequence[Trial]) -> list[Failure]:
    """It finishes without an error, inside the limits"""
    return [
        trial.shows(starting.explain_crash(trial.case, trial.crash))
        for trial in trials
        # The exercise leaves the exit status open, so it does not matter once the totals are out.
        if trial.crash and not (trial.answered and trial.crash.variety.startswith("status"))
    ]


def _parse(fixed: Sequence[Case], case: Case) -> Case:
    text = case.files.get(INPUT)
    if case.args or len(case.files) != 1 or not isinstance(text, str):
        raise ValueError(f"it takes the start as stdin, {INPUT} as its only file, and no args")
    board = Board.parse(text, case.stdin)
    if known := [each for each in fixed if each.data == board]:
        return known[0]
    if obstacle := fairness.obstacle(board):
        raise ValueError(f"{obstacle}, so a right program might never finish")
    return board.case()


def _strategy() -> "SearchStrategy[Case]":
    from grader.assignments.labyrinth.strategies import boards

    return boards().map(Board.case)


def _reference() -> Tree:
    from grader.assignments.labyrinth import solutions

    return solutions.submission()
