"""From an instructor's files to a whole draft."""

from collections.abc import Callable
from dataclasses import replace

from grader.errors import InputError
from grader.formats.folder.definition import FILE_NAME
from grader.importer.commands import settle_commands
from grader.importer.draft import Draft
from grader.importer.material import Material, is_plainly_for_tests
from grader.importer.packages import note_other_dependencies, switch_on_plugins
from grader.importer.program import choose_program
from grader.importer.readers.classroom import read_autograding_json, read_classroom_50, read_workflow
from grader.importer.readers.gradescope import read_gradescope, read_inner_gradescope
from grader.importer.readers.starter import read_starter
from grader.importer.secrets import withhold_secrets
from grader.importer.suites import framework_of, note_unused_tests, settle_suites
from grader.text import listed

# The first that knows the files reads them. A workflow's steps outrank an autograding.json left beside them.
READERS: tuple[Callable[[Material], Draft | None], ...] = (
    read_gradescope,
    read_workflow,
    read_autograding_json,
    read_classroom_50,
    read_inner_gradescope,
    read_starter,
)


def make_draft(material: Material) -> Draft:
    if FILE_NAME in material.source:
        raise InputError(f"{material.name} has an {FILE_NAME} already. Give it to --assignment as it is.")
    draft = next(filter(None, (read(material) for read in READERS)), None)
    if draft is None:
        raise InputError(
            f"No tests were found in {material.name}. The grader knows test files of the usual frameworks, "
            "GitHub Classroom's and Classroom 50's tests, Gradescope autograders, and inputs with answers, "
            "such as 1.in and 1.out."
        )
    require_something_to_check(draft)
    draft.program = choose_program(draft)
    draft.material = replace(draft.material, program=draft.program)
    settle_commands(draft)
    settle_suites(draft)
    withhold_secrets(draft)
    note_unused_tests(draft)
    note_other_dependencies(draft)
    _note_whose_files(draft)
    switch_on_plugins(draft)
    draft.assumed += material.assumed
    if material.unread:
        draft.left_out.append(f"{listed(material.unread)}: too large, or not a plain file.")
    return draft


def _note_whose_files(draft: Draft) -> None:
    """Taking a student's file for the instructor's would give everyone the same mark."""
    source = draft.material.source
    doubtful = [path for path in sorted(draft.given) if path in source and not is_plainly_for_tests(path)]
    if doubtful := [path for path in doubtful if not framework_of(path, source[path])]:
        draft.assumed.append(f"Students do not write {listed(doubtful)}: your copies replace theirs.")
    secret = [each.file for each in draft.tests if each.file and each.hidden]
    secret += [str(case.name or case.stdin_file) for case in draft.cases if case.hidden]
    if secret:
        draft.assumed.append(f"Students may not see {listed(secret)}. See `hidden`.")


def require_something_to_check(draft: Draft) -> None:
    if not draft.cases and not draft.tests:
        raise InputError("\n".join([f"Nothing in {draft.origin} can be carried over.", *draft.left_out]))
