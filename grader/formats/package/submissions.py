"""The programs under `submissions/`, and whether each gets the verdict that it is filed under."""

import ast
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.api import Tree, Trial
from grader.finder.by_name import PYTHON_2, other_language, our_language
from grader.formats.package.files import PackageFiles
from grader.formats.package.keys import FilingKeys, Verdict
from grader.formats.package.problem import Choice
from grader.formats.package.rules import ALL_CASES, Rule, timed_cases
from grader.formats.package.scores import outcome
from grader.model.results import StudentResult

ACCEPTED, _PARTLY = "accepted", "partially_accepted"

_IN_WORDS: dict[Verdict, str] = {
    "AC": "accepted",
    "WA": "a wrong answer",
    "TLE": "too slow",
    "RTE": "a run-time error",
}
_ANY = frozenset(_IN_WORDS)
_BY_CAUSE: dict[str, Verdict] = {"cpu-limit": "TLE", "wall-limit": "TLE", "output-limit": "WA"}


def _filing(permitted: set[Verdict] | frozenset[Verdict], *required: Verdict) -> FilingKeys:
    return FilingKeys(frozenset(permitted), frozenset(required or _ANY))


_FILINGS = {
    ACCEPTED: _filing({"AC"}),
    _PARTLY: _filing(_ANY),
    "rejected": _filing(_ANY, "WA", "TLE", "RTE"),
    "wrong_answer": _filing({"AC", "WA"}, "WA"),
    "time_limit_exceeded": _filing({"AC", "TLE"}, "TLE"),
    "run_time_error": _filing({"AC", "RTE"}, "RTE"),
    "brute_force": _filing({"AC", "TLE", "RTE"}, "TLE", "RTE"),
}
_LEGACY_FILINGS = _FILINGS | {
    "time_limit_exceeded": _filing({"AC", "WA", "TLE"}, "TLE"),
    "run_time_error": _filing(_ANY, "RTE"),
}


@dataclass(frozen=True)
class FiledProgram:
    folder: str
    name: str  # with the folder
    tree: Tree
    permitted: frozenset[Verdict]
    required: frozenset[Verdict]
    untried: str
    timed_on: tuple[str, ...]  # patterns of the cases on which the time limit must leave room for it

    def objection(self, result: StudentResult, trials: Sequence[Trial]) -> str:
        verdicts = [_verdict(trial) for trial in trials]
        for trial, verdict in zip(trials, verdicts, strict=True):
            if verdict not in self.permitted:
                judged = outcome(trial)
                said = [judged.failure.text, judged.failure.detail] if judged.failure else []
                opening = f"On {trial.case.name} it is {_IN_WORDS[verdict]}."
                return "\n".join(filter(None, [opening, *map(str, said), judged.for_staff]))
        if self.required.isdisjoint(verdicts):
            return f"On no case is it {' or '.join(_IN_WORDS[each] for each in sorted(self.required))}."
        if self.folder == _PARTLY and result.score in (0, result.max_score):
            return f"It gets {result.score} of {result.max_score}."
        return ""


def trees_of(submissions: Iterable[FiledProgram]) -> list[Tree]:
    """Those in Python come first, since they need no compiler."""
    trees = [each.tree for each in submissions]
    return sorted(trees, key=lambda tree: not any(path.endswith(".py") for path in tree.files))


def _verdict(trial: Trial) -> Verdict:
    if trial.crash:
        return _BY_CAUSE.get(trial.crash.cause, "RTE")
    return "WA" if outcome(trial).failure else "AC"


def read_submissions(
    files: PackageFiles, choice: Choice, rules: Sequence[Rule], *, is_legacy: bool
) -> tuple[FiledProgram, ...]:
    root = files.root / "submissions"
    stated = {rule.submissions: rule.keys for rule in rules if rule.cases == ALL_CASES}
    found = []
    for folder in files.entries(root):
        usual = (_LEGACY_FILINGS if is_legacy else _FILINGS).get(folder.name, FilingKeys())
        own = stated.get(folder.name, FilingKeys())
        permitted, required = own.permitted or usual.permitted, own.required or usual.required
        usual_rule = Rule(folder.name, FilingKeys(permitted, required, own.use_for_time_limit))
        # In the legacy layout, only the accepted submissions set the time limit.
        timing = [usual_rule, *rules] if folder.name == ACCEPTED or not is_legacy else []
        for path in files.entries(folder):
            tree = files.program(path)
            unfiled = "" if permitted or required else f"{folder.name} is not a verdict"
            foreign = _why_not_gradable(tree, choice)
            name = f"{folder.name}/{path.name}"
            timed_on = () if foreign else timed_cases(name, timing)
            verdicts = permitted or _ANY, required or _ANY
            found.append(FiledProgram(folder.name, name, tree, *verdicts, foreign or unfiled, timed_on))
    return tuple(found)


def _why_not_gradable(tree: Tree, choice: Choice) -> str:
    ours = {path: name for path, code in tree.files.items() if (name := our_language(path, code))}
    if any(name == "python" and _prints_as_python_2(tree.files[path]) for path, name in ours.items()):
        return f"it is in {PYTHON_2}"
    if ours:
        return "" if set(ours.values()) & set(choice.languages) else "the problem does not allow its language"
    other = next(filter(None, map(other_language, tree.files, tree.files.values())), None)
    return f"it is in {other}" if other else "its ending is of no language that is known here"


def _prints_as_python_2(code: bytes) -> bool:
    """In older packages, a plain .py meant Python 2."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except (SyntaxError, ValueError, RecursionError) as error:
        return "Missing parentheses in call to 'print'" in str(error)
    return False
