"""The keys of a package's YAML files. Each schema holds those of both layouts, which real packages mix."""

import sys
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, structs

from grader.course.toml import Word

_Positive = Annotated[float, Meta(gt=0, le=10**6)]
_Size = Annotated[int, Meta(gt=0, le=2**30)]
_Score = Annotated[float, Meta(ge=0, le=sys.float_info.max)]

Verdict = Literal["AC", "WA", "TLE", "RTE"]


class _StrictKeys(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key could change a mark, so it is an error."""


class _Multipliers(_StrictKeys, frozen=True):
    ac_to_time_limit: _Positive | None = None
    time_limit_to_tle: Any = None


class LimitKeys(_StrictKeys, frozen=True):
    """Times are in seconds, and sizes in MiB."""

    time_limit: _Positive | None = None
    time_multiplier: _Positive | None = None
    time_multipliers: _Multipliers = field(default_factory=_Multipliers)
    time_resolution: _Positive = 1
    memory: _Size = 2048
    output: _Size | None = None
    validation_time: _Positive = 60
    validation_memory: _Size = 2048
    # Accepted, and not used.
    time_safety_margin: Any = None
    code: Any = None
    compilation_time: Any = None
    compilation_memory: Any = None
    validation_output: Any = None
    validation_passes: Any = None


class _Grading(_StrictKeys, frozen=True):
    objective: Literal["max", "min"] = "max"
    show_test_data_groups: Any = None


class ProblemKeys(_StrictKeys, frozen=True):
    """`problem.yaml`."""

    problem_format_version: Literal[
        "legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09", "draft"
    ] = "legacy"
    type: str | tuple[str, ...] = "pass-fail"
    name: str | dict[str, str] = ""
    limits: LimitKeys = field(default_factory=LimitKeys)
    validation: str = ""
    validator_flags: Word = ""
    grading: _Grading = field(default_factory=_Grading)
    scoring: _Grading = field(default_factory=_Grading)  # problemtools' name for `grading`
    languages: str | tuple[str, ...] = "all"
    constants: dict[str, str | dict[str, str]] = {}
    # Accepted, and not used.
    uuid: Any = None
    version: Any = None
    author: Any = None
    credits: Any = None
    source: Any = None
    source_url: Any = None
    license: Any = None
    rights_owner: Any = None
    embargo_until: Any = None
    keywords: Any = None
    allow_file_writing: Any = None

    @property
    def is_legacy(self) -> bool:
        return self.problem_format_version.startswith("legacy")

    @property
    def kinds(self) -> set[str]:
        """Such as `scoring` and `interactive`. The legacy layout gives some of them under `validation`."""
        return {*words(self.type), *self.validation.split()}


class NamedFlags(_StrictKeys, frozen=True):
    """The legacy layout's way to give flags to one validator, which then judges alone."""

    name: str = ""
    flags: Word | tuple[Word, ...] = ""


class _Scoring(_StrictKeys, frozen=True):
    """How the drafts of the newer layout held a group's score. Its own example package still does."""

    score: _Score | Literal["unbounded"] | None = None
    max_score: _Score | Literal["unbounded"] | None = None  # beside this, `score` is that of one case
    aggregation: Literal["pass-fail", "sum", "min"] | None = None
    require_pass: str | tuple[str, ...] | None = None
    older_require_pass: str | tuple[str, ...] | None = field(default=None, name="require-pass")


class DataKeys(_StrictKeys, frozen=True):
    """`testdata.yaml`, `test_group.yaml`, or a case's own file. None stands for a key that is not given."""

    args: tuple[Word, ...] | None = None
    output_validator_args: Word | tuple[Word, ...] | None = None
    output_validator_flags: Word | tuple[Word, ...] | NamedFlags | None = None
    full_feedback: bool | None = None
    # Scores in the legacy layout.
    on_reject: Literal["break", "continue"] | None = None
    grading: Literal["default", "custom"] | None = None
    grader_flags: str | None = None
    accept_score: _Score | None = None
    reject_score: _Score | None = None
    range: str | None = None
    # Scores in the newer one. These are not inherited.
    max_score: _Score | Literal["unbounded"] | None = None
    score_aggregation: Literal["pass-fail", "sum", "min"] | None = None
    require_pass: str | tuple[str, ...] | None = None
    scoring: _Scoring | None = None
    # Accepted, and not used.
    input_validator_flags: Any = None
    input_validator_args: Any = None
    input_visualizer_args: Any = None
    output_visualizer_args: Any = None
    static_validator_args: Any = None
    static_validation_score: Any = None
    hint: Any = None
    description: Any = None

    def flattened(self) -> "DataKeys":
        """With the drafts' `scoring` table moved to the keys that replaced it."""
        if (held := self.scoring) is None:
            return self
        scores = (self.max_score, held.max_score, held.score)
        return structs.replace(
            self,
            max_score=next((score for score in scores if score is not None), None),
            score_aggregation=self.score_aggregation or held.aggregation,
            require_pass=self.require_pass or held.require_pass or held.older_require_pass,
        )


class FilingKeys(Struct, frozen=True):
    """An entry of `submissions/submissions.yaml`, or one for some cases within it. The rest is unused."""

    permitted: frozenset[Verdict] | None = None  # every case gets one of these
    required: frozenset[Verdict] | None = None  # some case gets one of these
    use_for_time_limit: str = ""  # true, false, lower or upper
    language: str = ""


def words(value: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return tuple(value.split() if isinstance(value, str) else value or ())
