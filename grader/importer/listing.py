"""What can be told of a draft only by running its tests in the sandbox."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.errors import GraderError
from grader.formats.folder.assignment import Folder
from grader.formats.suites.examples.adapter import Examples
from grader.formats.suites.known_tests import NoTestsError
from grader.importer.draft import Draft
from grader.importer.drafts import require_something_to_check
from grader.importer.points import needs_names, share_points
from grader.importer.suites import switching_off
from grader.importer.writer import folder_files, write_folder
from grader.plan.plan import Plan

PlanOf = Callable[[Path], Plan]


def settle_by_running(draft: Draft, plan_of: PlanOf) -> None:
    _drop_files_that_are_switched_off(draft, plan_of)
    is_python = any(each.file and each.file.endswith(".py") for each in draft.tests)
    may_need_stand_ins = is_python and not draft.material.solution
    names = _tests_by_file(draft, plan_of) if may_need_stand_ins or needs_names(draft) else {}
    if names is None and may_need_stand_ins:  # a starter often lacks the names that the tests import
        draft.has_stand_ins = True
        names = _tests_by_file(draft, plan_of)
        draft.has_stand_ins = names is not None
    if draft.awards:
        if names is None:  # trying the real folder says why
            draft.assumed.append("The tests could not be listed, so a command's points go to whole files.")
        share_points(draft, names or {})
        require_something_to_check(draft)


def _drop_files_that_are_switched_off(draft: Draft, plan_of: PlanOf) -> None:
    """A file of which no test runs would make the whole assignment unusable. The notes name it already."""
    doubtful = {
        each.file for each in draft.tests if each.file and switching_off(draft.material.source[each.file])
    }
    while doubtful and len(draft.tests) + len(draft.cases) > 1:
        try:
            _plan_for(draft, plan_of)
            return
        except GraderError as error:  # trying the real folder tells of any other
            if not (isinstance(error, NoTestsError) and error.path in doubtful):
                return
            doubtful.remove(error.path)
            draft.tests = [each for each in draft.tests if each.file != error.path]


def _plan_for(draft: Draft, plan_of: PlanOf) -> Plan:
    with TemporaryDirectory() as scratch:
        write_folder(Path(scratch), folder_files(draft))
        return plan_of(Path(scratch))


def _tests_by_file(draft: Draft, plan_of: PlanOf) -> Mapping[str, list[str]] | None:
    with suppress(GraderError):
        source = _plan_for(draft, plan_of).source
        assert isinstance(source, Folder)
        names: dict[str, list[str]] = {}
        for suite in source.definition.tests:
            file = suite.framework.subject(suite) if isinstance(suite.framework, Examples) else suite.path
            names.setdefault(file, []).extend(suite.names)
        return names
    return None
