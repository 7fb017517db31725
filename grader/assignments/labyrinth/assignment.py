"""The labyrinth assignment."""

import posixpath
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from grader.api import Assignment, Case, Check, Failure, Options, Run, Tree, reason
from grader.assignments.labyrinth import cases, checks, comparison, fairness, finder, report_checks
from grader.assignments.labyrinth.board import INPUT, OUTPUT, Board
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.smaller_boards import simpler
from grader.assignments.labyrinth.totals import TotalsReader
from grader.assignments.labyrinth.transcript import texts_left

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def assignment(options: Options) -> Assignment:
    reader, fixed = TotalsReader(options.labels), cases.fixed_cases(exact=options.exact)

    def read(case: Case, run: Run) -> Game:
        return Game.read(case.data, run, reader, exact=options.exact)

    return Assignment(
        name="labyrinth",
        program="Makefile",
        find=finder.find,
        suggested=reason("common.any-of", choices=("labyrinth/Makefile", "labyrinth/main.py")),
        mentions=posixpath.basename(INPUT),
        reference=_reference,
        cases=fixed,
        strategy=_strategy,
        parse=partial(_parse, fixed),
        simpler=lambda case: map(Board.case, simpler(case.data)),
        outputs=(OUTPUT,),
        read=read,
        whole=lambda case, run, crash: _is_whole(reader, run, crash),
        checks=[
            Check("builds", 5, reason("labyrinth.title-builds"), basic=True),
            Check(
                "runs",
                10,
                reason("title.runs"),
                partial(report_checks.runs, options),
                basic=True,
                many=True,
                crashes=True,
            ),
            report_checks.totals,
            report_checks.output_file,
            checks.matrices,
            checks.items,
            checks.hazards,
            checks.unvisited,
            checks.takes_items,
            checks.meets_hazards,
            Check(
                "reference",
                0,
                reason("labyrinth.title-reference"),
                partial(comparison.compare, options),
                many=True,
                right_outputs=comparison.right_outputs,
            ),
        ],
        usage=finder.USAGE,
    )


def _is_whole(reader: TotalsReader, run: Run, crash: Failure) -> bool:
    """Whether the game was over before the crash. Totals that are printed as it goes do not show that."""
    totals = reader.read(texts_left(run))
    if crash.variety.startswith("status"):
        return bool(totals.counts)
    return not totals.missing and not all(count.is_running for count in totals.counts.values())


def _parse(fixed: Sequence[Case], case: Case) -> Case:
    text = case.files.get(INPUT)
    if case.args or len(case.files) != 1 or not isinstance(text, str):
        raise ValueError(f"it takes the start as stdin, {INPUT} as its only file, and no args")
    board = Board.parse(text, case.stdin)
    if known := [each for each in fixed if each.data == board]:
        return known[0]
    if obstacle := fairness.obstacle(board):
        raise ValueError(f"{obstacle}, so a right program might never finish")
    return board.case(family=cases.ADDED)


def _strategy() -> "SearchStrategy[Case]":
    from grader.assignments.labyrinth.strategies import boards

    return boards().map(Board.case)


def _reference() -> Tree:
    from grader.assignments.labyrinth import solutions

    return solutions.submission()
