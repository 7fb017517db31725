"""What the grader asks of an assignment. The defaults suit a program that prints an answer."""

import hashlib
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.assignments import generation
from grader.assignments.crashes import diagnose
from grader.assignments.interface import Case, Check, Failure, Skip
from grader.assignments.location import Program, find_program
from grader.assignments.trials import Conclusion, Findings, Outcome, Trial, distinct_failures, tally
from grader.course.settings import AddedCase, Settings
from grader.results import Figure
from grader.sandbox.facts import Command, Run
from grader.tree import Tree

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

LOCATION, BUILDS, RUNS, REFERENCE = "location", "builds", "runs", "reference"
SHIPPED = Path(__file__).resolve().parents[2]  # holds `reference` and `student_repos`, except in the kit
_LONGEST_INPUT_SHOWN = 2000

RunSolution = Callable[[Sequence[Case]], list[Run] | Failure]  # a failure is the build's


class Assignment:
    name: str
    program: str  # where it belongs in a student's repository
    checks: tuple[Check, ...]
    outputs: tuple[str, ...] = ()  # files that the program writes; committed copies are set aside

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    # The submission.

    def locate(self, tree: Tree, chosen: str | None) -> Program | None:
        return find_program(tree, self.program, chosen, ignore_folders=self.settings.ignore_folders)

    def where(self) -> str:
        """For a student in whose repository nothing was found."""
        return f"It belongs at {self.program}."

    def build_command(self, program: Program) -> tuple[str, ...] | None:
        return None

    def tools_needed(self, program: Program, tree: Tree) -> list[str]:
        """Programs without which the machine, not the student, is at fault."""
        return list(self.build_command(program) or ())[:1]

    def command(self, program: Program, case: Case) -> Command:
        files = {name: text.encode() if isinstance(text, str) else text for name, text in case.files.items()}
        return Command(
            argv=(*(program.argv or (program.name,)), *case.args),
            python=not program.argv,
            folder=program.folder,
            stdin=case.stdin.encode(),
            files=files,
            hash_seed=case.hash_seed,
        )

    # The cases.

    def record_answers(self, run_solution: RunSolution) -> None:
        """Learn what is expected by running `solution` in the sandbox."""

    def fixed_cases(self) -> list[Case]:
        raise NotImplementedError

    def added_case(self, added: AddedCase) -> Case:
        """A case from the settings or from an earlier fuzz run. Raises ValueError with the cause."""
        return Case(added.args, added.stdin, added.files)

    def strategy(self) -> "SearchStrategy[Case] | None":
        return None

    def generated_cases(self, seed: int, count: int) -> list[Case]:
        strategy = self.strategy() if count else None
        drawn = [] if strategy is None else generation.draw(strategy, seed, count)
        return list({case.input: replace(case, origin="generated") for case in drawn}.values())

    def repeats(self, trials: Sequence[Trial]) -> list[Case]:
        """Cases to run a second time, chosen once the rest have run."""
        return []

    def simpler(self, case: Case) -> Iterable[Case] | None:
        """Candidates for shrinking, simplest first. With None, Hypothesis shrinks along `strategy`."""
        return None

    # The judging.

    def read(self, case: Case, run: Run) -> Any:
        """What the checks are given, worked out once for all of them."""
        return run

    def judge(self, case: Case, run: Run) -> Trial:
        if crash := diagnose(run, self.settings.limits, self.usage(case)):
            return Trial(case, self.blame_crash(case, crash), limit=run.limit)
        evidence = self.read(case, run)
        judgements = {check.id: check.judge(case, evidence) for check in self.checks if check.judge}
        findings = {key: each for key, each in judgements.items() if not isinstance(each, Skip)}
        return Trial(
            case, {RUNS: None} | findings, evidence, hashlib.sha256(self.answer(run, evidence)).digest()
        )

    def blame_crash(self, case: Case, crash: Failure) -> Findings:
        return {RUNS: crash}

    def answer(self, run: Run, evidence: Any) -> bytes:
        """The part of the output that should be the same when a case is run again."""
        return b"\0".join([run.stdout, *(run.files.get(name, b"") for name in self.outputs)])

    def failures(self, trials: Sequence[Trial]) -> list[Outcome]:
        return distinct_failures(trials)

    def conclude(self, trials: Sequence[Trial], not_run: Sequence[Case]) -> Conclusion:
        """`not_run` were skipped as being no smaller than cases that hit a limit."""
        return Conclusion(tally((check.id for check in self.checks), trials, self.failures(trials)))

    # The feedback.

    def usage(self, case: Case) -> str:
        """Where the input is, for a program that asked for more than there was."""
        if case.stdin:
            return "Read only the input that the assignment describes."
        return "Take the values from the command line, with sys.argv, instead of asking for them."

    def command_line(self, program: Program, case: Case) -> str:
        words = shlex.join([*(program.argv or ("python", program.name)), *case.args])
        if not case.stdin or len(case.stdin) > _LONGEST_INPUT_SHOWN:
            return words
        escaped = (
            case.stdin.replace("\\", "\\\\").replace("%", "%%").replace("\n", "\\n").replace("\r", "\\r")
        )
        return f"printf {'-- ' if escaped.startswith('-') else ''}{shlex.quote(escaped)} | {words}"

    def shown_input(self, case: Case) -> str:
        """What of the input does not fit on the command line."""
        parts = dict(case.files) | (
            {"standard input": case.stdin} if len(case.stdin) > _LONGEST_INPUT_SHOWN else {}
        )
        texts = {
            name: part if isinstance(part, str) else part.decode(errors="replace")
            for name, part in parts.items()
        }
        return "\n\n".join(
            f"{name}:\n{text[:_LONGEST_INPUT_SHOWN].rstrip()}{' …' * (len(text) > _LONGEST_INPUT_SHOWN)}"
            for name, text in texts.items()
        )

    def illustrate(self, trial: Trial, finding: str | None) -> Figure | None:
        """A picture of the output, if it helps to understand `finding`."""
        return None

    # For the instructor.

    def identity(self) -> str:
        """Whatever can change a result, beyond the settings and the grader's own code."""
        return self.name

    def samples_folder(self) -> Path:
        return SHIPPED / "student_repos" / "samples" / self.name

    def solution(self) -> Tree:
        """The reference, laid out as a student's repository."""
        raise NotImplementedError

    def answers(self) -> Mapping[str, str]:
        """What the student kit holds in place of the reference, by case name."""
        raise NotImplementedError
