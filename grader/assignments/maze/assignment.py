"""The maze assignment: its thirteen checks, and how their findings become outcomes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from grader.assignments.base import LOCATION, REFERENCE, RUNS, SHIPPED, Assignment
from grader.assignments.interface import Case, Check, Failure
from grader.assignments.maze import cases, checks, comparison, seeding, special_inputs
from grader.assignments.maze.arguments import OUTPUTS, SINGLE_CELL, TEXT_SEED, Arguments
from grader.assignments.maze.links import EXAMPLE_LINE
from grader.assignments.maze.output import Output, read_output
from grader.assignments.trials import Conclusion, Findings, Outcome, Trial, distinct_failures, tally
from grader.course.settings import AddedCase
from grader.results import Figure
from grader.sandbox.facts import Run
from grader.text import one_line
from grader.tree import Tree

_LARGE = 10
_LARGE_TREES_NEEDED = 3
_WORTH_A_PICTURE = {"edge-count", "adjacent", "connected", "depth-first"}


class Maze(Assignment):
    name = "maze"
    program = "assignment-2015-1/make_maze.py"
    outputs = OUTPUTS
    checks = (
        Check(LOCATION, 8, f"The program is at {program}", basic=True),
        Check(RUNS, 10, "It finishes without an error, inside the limits", basic=True),
        Check(
            "output-file", 4, "It writes the file that it was asked to write", checks.output_file, basic=True
        ),
        Check("format", 6, f"Every line has the form {EXAMPLE_LINE}", checks.line_format),
        Check("edge-count", 10, "There are n² - 1 links, none repeated", checks.edge_count),
        Check("adjacent", 10, "Every link joins two side-by-side cells", checks.adjacent),
        Check("connected", 12, "Every cell can be reached from the start", checks.connected),
        Check("depth-first", 20, "The maze comes from a depth-first search", checks.depth_first),
        Check("repeatable", 7, "The same arguments give the same file"),
        Check("seed-matters", 7, "Different seeds give different mazes"),
        Check(TEXT_SEED, 5, "Text seeds work as well as numbers"),
        Check(SINGLE_CELL, 1, "n = 1 gives an empty file"),
        Check(REFERENCE, 0, "The files compared with the reference's"),
    )

    def fixed_cases(self) -> list[Case]:
        return cases.fixed_cases()

    def added_case(self, added: AddedCase) -> Case:
        return Arguments.parse(added.args).case()

    def generated_cases(self, seed: int, count: int) -> list[Case]:
        return cases.generated_cases(seed, count)

    def repeats(self, trials: Sequence[Trial]) -> list[Case]:
        return seeding.repeats(trials)

    def simpler(self, case: Case) -> Iterable[Case]:
        return (arguments.case() for arguments in case.data.simpler())

    def read(self, case: Case, run: Run) -> Output:
        return read_output(case.data, run)

    def answer(self, run: Run, evidence: Output) -> bytes:
        return evidence.content

    def judge(self, case: Case, run: Run) -> Trial:
        return special_inputs.refile(super().judge(case, run))

    def blame_crash(self, case: Case, crash: Failure) -> Findings:
        if crash.variety == "RecursionError":  # how deep a search goes depends on the seed
            crash = replace(
                crash, message=f"{crash.text} The seed was {case.data.seed}, with n = {case.data.n}."
            )
        return {RUNS: crash}

    def failures(self, trials: Sequence[Trial]) -> list[Outcome]:
        return [
            outcome for outcome in distinct_failures(trials) if not special_inputs.is_echo(outcome, trials)
        ]

    def conclude(self, trials: Sequence[Trial], not_run: Sequence[Case]) -> Conclusion:
        ids = [check.id for check in self.checks]
        outcomes = tally(ids, trials, self.failures(trials))
        label, outcomes[REFERENCE] = comparison.compare(trials, exact=self.settings.match == "exact")
        outcomes |= _across_runs(trials, outcomes[TEXT_SEED])
        shrinkable = outcomes["repeatable"].status != "fail"

        large = [trial for trial in trials if _is_large(trial.case)]
        trees = sum("depth-first" in trial.findings for trial in large)
        if outcomes["depth-first"].status != "fail" and trees < _LARGE_TREES_NEEDED:
            # Any walk over a tiny grid is a depth-first tree, so those alone earn nothing.
            reason = (
                "This can be judged once the links form a tree of side-by-side cells over most of the grid."
            )
            outcomes["depth-first"] = Outcome("skip", message=reason)
        if not any(trial.evidence for trial in trials):
            never_ran = Outcome("skip", message="This is judged once your program finishes without an error.")
            outcomes |= dict.fromkeys(ids[ids.index(RUNS) + 1 :], never_ran)
        elif vacuous := _too_little_output(large, sum(map(_is_large, not_run))):
            outcomes |= dict.fromkeys(ids[ids.index("format") :], vacuous)

        all_pass = all(
            outcomes[check].status == "pass" for check in ids if check not in (LOCATION, REFERENCE)
        )
        unexplained = "Passes every check, but no known free choices give its bytes from the reference."
        showpiece = next((trial for trial in trials if trial.case.name == cases.COURSE_EXAMPLE), None)
        return Conclusion(
            outcomes, label, [unexplained] * (all_pass and label == "different"), shrinkable, showpiece
        )

    def usage(self, case: Case) -> str:
        return (
            "Read n, start_x, start_y, the seed and the file's name from sys.argv[1] to sys.argv[5], not "
            "with input()."
        )

    def illustrate(self, trial: Trial, finding: str | None) -> Figure | None:
        from grader.assignments.maze.pictures import figure

        is_visible = finding is None or finding.rpartition("/")[2] in _WORTH_A_PICTURE
        return (
            figure(trial.evidence.survey)
            if is_visible and trial.evidence and trial.evidence.file.links
            else None
        )

    def solution(self) -> Tree:
        return Tree({self.program: (SHIPPED / "reference" / "make_maze.py").read_bytes()})

    def answers(self) -> Mapping[str, str]:
        from grader.assignments.maze.solutions.expected import reference_output

        return {
            name: comparison.digest(reference_output(arguments)) for name, arguments in cases.COMPARED.items()
        }


def _across_runs(trials: Sequence[Trial], text_seed: Outcome) -> dict[str, Outcome]:
    repeatable, seed_matters = seeding.repeatable(trials), seeding.seed_matters(trials)
    for on_numbers, on_text in (
        (repeatable, seeding.repeatable(trials, TEXT_SEED)),
        (seed_matters, seeding.text_seed_matters(trials)),
    ):
        if text_seed.status == on_numbers.status == "pass" and on_text.status == "fail":
            text_seed = on_text
    return {"repeatable": repeatable, "seed-matters": seed_matters, TEXT_SEED: text_seed}


def _is_large(case: Case) -> bool:
    return case.bulk >= _LARGE and not case.family and case.origin != "repeat"


def _too_little_output(large: Sequence[Trial], not_run: int) -> Outcome | None:
    """Nothing is earned by being vacuously right."""
    outputs: list[Output] = [trial.evidence for trial in large if trial.evidence]
    enough = sum(len(output.file.links) >= output.arguments.n for output in outputs)
    if 2 * enough > len(large) + not_run:
        return None
    skipped = Outcome(
        "skip", message=f"This is judged once most runs with n of {_LARGE} or more write at least n links."
    )
    poor = next(
        (output for output in outputs if output.name and len(output.file.links) < output.arguments.n), None
    )
    if poor is None:
        return skipped
    seen = f" With the arguments {' '.join(map(str, poor.arguments))}, yours wrote {len(poor.file.links)}."
    if unreadable := [bad for bad in poor.file.bad_lines if bad.link is None]:
        seen += (
            f" Line {unreadable[0].number} is {one_line(unreadable[0].text, 60)!r}; a link is written "
            f"{EXAMPLE_LINE}."
        )
    return replace(skipped, message=skipped.message + seen)
