"""`submissions/submissions.yaml`: what it asks of the submissions and cases that match each pattern."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from grader.formats.package.files import PackageFiles
from grader.formats.package.keys import FilingKeys

ALL_CASES = "*"
_NOT_CASES = ("authors",)  # may hold a map, as a pattern of cases does


@dataclass(frozen=True)
class Rule:
    submissions: str  # a pattern
    keys: FilingKeys
    cases: str = ALL_CASES

    @property
    def bounds_the_time(self) -> bool:
        """Whether the time limit must leave room for these submissions on these cases."""
        use, permitted = self.keys.use_for_time_limit.lower(), self.keys.permitted
        return use == "lower" or (use != "false" and permitted is not None and "TLE" not in permitted)


def read_rules(files: PackageFiles) -> list[Rule]:
    path = files.root / "submissions" / "submissions.yaml"
    rules = []
    for pattern, entry in files.keys(path, dict[str, dict[str, Any]]).items():
        by_cases = {
            key: each for key, each in entry.items() if isinstance(each, dict) and key not in _NOT_CASES
        }
        rules.append(Rule(pattern, files.converted(entry, FilingKeys, path)))
        rules += [
            Rule(pattern, files.converted(by_cases[cases], FilingKeys, path), cases) for cases in by_cases
        ]
    return rules


def timed_cases(submission: str, rules: Sequence[Rule]) -> tuple[str, ...]:
    """The patterns of the cases on which this submission sets the least time limit."""
    return tuple(
        each.cases for each in rules if each.bounds_the_time and matches(each.submissions, submission)
    )


def matches(pattern: str, path: str) -> bool:
    """Whether the path, or a folder that it lies in, fits. `*` stays within a name, and `{a,b}` is either."""
    parts = []
    for part in re.split(r"(\{[^{}]*\})", pattern.rstrip("/")):
        is_choice = part.startswith("{") and part.endswith("}")
        choices = part[1:-1].split(",") if is_choice else [part]
        parts.append("|".join(re.escape(each).replace(r"\*", "[^/]*") for each in choices))
    return bool(re.match("".join(f"(?:{part})" for part in parts) + "/", f"{path}/"))
