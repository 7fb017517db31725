"""The labyrinth assignment: how a submission is started, and how its games become outcomes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.assignments.base import BUILDS, REFERENCE, RUNS, Assignment
from grader.assignments.interface import Case, Check, Failure
from grader.assignments.labyrinth import cases, comparison, fairness, make
from grader.assignments.labyrinth.board import INPUT, OUTPUT, Board
from grader.assignments.labyrinth.checks import FORCED, LAWS, READING
from grader.assignments.labyrinth.game import Game
from grader.assignments.labyrinth.matrices import read_rows
from grader.assignments.labyrinth.projects import MakeProject, Script, find_project
from grader.assignments.labyrinth.simplifying import simpler
from grader.assignments.labyrinth.totals import DIED, Labels, Totals
from grader.assignments.location import Program
from grader.assignments.trials import Conclusion, Findings, Outcome, Trial
from grader.course.settings import AddedCase, Settings
from grader.sandbox.facts import Command, Run
from grader.tree import Tree

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class Labyrinth(Assignment):
    name = "labyrinth"
    program = "Makefile"
    outputs = (OUTPUT,)
    checks = (
        Check(BUILDS, 5, "It builds from its sources", basic=True),
        Check(RUNS, 10, "It finishes without an error, inside the limits", basic=True),
        *READING,
        *LAWS,
        *FORCED,
        comparison.reference,
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._labels = Labels(settings.labels)
        self._is_exact = settings.match == "exact"

    # The submission.

    def locate(self, tree: Tree, chosen: str | None) -> Program | None:
        return find_project(tree, chosen)

    def where(self) -> str:
        return "Commit a Makefile with C or C++ sources, or a Python program."

    def build_command(self, program: Program) -> tuple[str, ...] | None:
        return None if isinstance(program, Script) else make.MAKE

    def tools_needed(self, program: Program, tree: Tree) -> list[str]:
        if isinstance(program, Script):
            return []
        return [
            "make",
            *make.compiler_named(tree.files[program.path] if program.name in make.MAKEFILES else b""),
        ]

    def command(self, program: Program, case: Case) -> Command:
        command = super().command(program, _as_typed(program, case))
        options = program.options if isinstance(program, MakeProject) else ()
        return replace(command, argv=(*command.argv, *options))

    # The cases.

    def fixed_cases(self) -> list[Case]:
        return cases.fixed_cases(exact=self._is_exact)

    def added_case(self, added: AddedCase) -> Case:
        if added.args or list(added.files) != [INPUT]:
            raise ValueError(f"it takes the start as stdin, {INPUT} as its only file, and no args")
        board = Board.parse(added.files[INPUT], added.stdin)
        if known := [case for case in self.fixed_cases() if case.data == board]:
            return known[0]
        if obstacle := fairness.obstacle(board):
            raise ValueError(f"{obstacle}, so a right program might never finish")
        return board.case()

    def strategy(self) -> "SearchStrategy[Case]":
        from grader.assignments.labyrinth.strategies import boards

        return boards().map(Board.case)

    def simpler(self, case: Case) -> Iterable[Case]:
        return map(Board.case, simpler(case.data))

    # The judging.

    def read(self, case: Case, run: Run) -> Game:
        totals, rows = self._labels.read(run.stdout), read_rows(case.data, run)
        return Game(case.data, totals, rows, run.files.get(OUTPUT, b""))

    def judge(self, case: Case, run: Run) -> Trial:
        played = super().judge(case, replace(run, exit_code=0))
        if run.limit:
            return played
        game: Game = played.evidence
        run = make.unwrap(run, has_results=game.is_readable)
        if run.finished or _reports_death_by_status(run, game):
            return played
        crashed = Trial(case, {RUNS: stuck}) if (stuck := make.not_started(run)) else super().judge(case, run)
        # A crash on the way out costs `runs`, but the game before it can still be judged.
        return (
            replace(played, findings={**played.findings, **crashed.findings}) if game.is_readable else crashed
        )

    def blame_crash(self, case: Case, crash: Failure) -> Findings:
        if f"invalid literal for int() with base 10: {case.stdin.strip()!r}"[:-1] in crash.detail:
            crash = Failure(
                "Your program seems to want the start's row and column on separate lines.",
                self.usage(case),
                "start-not-read",
                crash.detail,
                needs_review=True,
            )
        return {RUNS: crash}

    def failures(self, trials: Sequence[Trial]) -> list[Outcome]:
        return [each for each in super().failures(trials) if self._is_exact or each.finding != REFERENCE]

    def conclude(self, trials: Sequence[Trial], not_run: Sequence[Case]) -> Conclusion:
        outcomes = super().conclude(trials, not_run).outcomes
        label = comparison.label(trials)
        if label and not outcomes[REFERENCE].failure:
            outcomes[REFERENCE] = Outcome("pass", message=comparison.REMARKS[label])
        if not any(trial.evidence.took_something for trial in trials if trial.evidence):
            # A boy who stands still breaks no law, and earns nothing by that.
            idle = Outcome("skip", message="This is judged once he takes an item in some game.")
            outcomes |= {law.id: idle for law in LAWS if outcomes[law.id].status == "pass"}
        return Conclusion(outcomes, label)

    # The feedback.

    def usage(self, case: Case) -> str:
        return "Standard input holds only the start: a row and a column. Read both, and ask for nothing else."

    def command_line(self, program: Program, case: Case) -> str:
        return super().command_line(program, _as_typed(program, case))

    # For the instructor.

    def solution(self) -> Tree:
        from grader.assignments.labyrinth.solutions.expected import submission

        return submission()

    def answers(self) -> Mapping[str, str]:
        from grader.assignments.labyrinth.solutions.expected import classic_game

        return {
            case.name: comparison.digest(*classic_game(case.data)) for case in cases.fixed_cases(exact=True)
        }


def _as_typed(program: Program, case: Case) -> Case:
    asks_twice = isinstance(program, Script) and program.asks_twice
    return replace(case, stdin=case.stdin.replace(" ", "\n")) if asks_twice else case


def _reports_death_by_status(run: Run, game: Game) -> bool:
    """`exit(1)` after GAME OVER is a choice that the exercise leaves open. A traceback is not."""
    died = isinstance(game.totals, Totals) and game.totals.outcome == DIED
    return died and run.exit_code > 0 and b"Traceback" not in run.stderr
