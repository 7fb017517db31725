"""The files that an assignment puts among the student's."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Supplies:
    """Names are paths from the program's folder."""

    files: Mapping[str, bytes] = field(default_factory=dict)  # for the build, and for every run
    from_cases: Mapping[str, bytes] = field(default_factory=dict)  # code that cases list, for the build
    per_case: frozenset[str] = frozenset()  # a case with other content under such a name gets its own build
    are_hidden: bool = False  # `from_cases` come from hidden cases, so no message may quote them
    of_tests: frozenset[str] = frozenset()  # names that test files bring; a student's copy is never the work

    @property
    def for_build(self) -> dict[str, bytes]:
        return {**self.from_cases, **self.files}

    @property
    def file_names(self) -> set[str]:
        """Without their folders. A student's file of such a name is not their work."""
        return set(map(posixpath.basename, (*self.for_build, *self.of_tests)))
