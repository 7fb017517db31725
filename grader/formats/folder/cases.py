"""From the `[[case]]` tables of `assignment.toml` to cases."""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from grader.course.toml import checked_command, mistake, within
from grader.errors import InputError
from grader.formats.comparisons.comparison import EXACT, LINES, REGEX, WAYS, Comparison, as_text
from grader.formats.comparisons.leniency import IGNORABLE
from grader.formats.folder.case_patterns import STAR, matches
from grader.formats.folder.definition import (
    LONGEST_ANSWER,
    Answer,
    Generated,
    ListedCase,
    id_for,
)
from grader.formats.folder.files import FolderFiles
from grader.formats.folder.keys import (
    RESERVED_IDS,
    CaseKeys,
    GeneratedKeys,
    SharedKeys,
    TopKeys,
    plain_path,
)
from grader.model.case import ANY_FAILURE
from grader.model.checks import STDERR, STDOUT
from grader.model.run import KEPT_ERROR_BYTES
from grader.sandbox.arguments import too_long
from grader.text.encodings import decode

STATUS = "status"  # the way to compare that looks at no output

INHERITED = ("output", "compare", "ignore", "tolerance", "relative_tolerance")


def read_cases(
    top: TopKeys, numbered: Sequence[tuple[int, CaseKeys]], files: FolderFiles
) -> tuple[ListedCase, ...]:
    """`numbered` are the single cases, each beside the number of its table."""
    _check_comparison(top)
    _outputs(top)
    verbatim = {path for name in top.verbatim for path in _verbatim_files(name, files)}
    cases: dict[str, ListedCase] = {}  # by the id of their own name
    groups: dict[str, str | None] = {}  # by the id of each check, its group
    for number, keys in numbered:
        with within(f"case {number}: "):
            _check_comparison(keys)
            inherited = {key: getattr(top, key) for key in INHERITED if getattr(keys, key) is None}
            case = _case(_without_alias(replace(keys, **inherited), top), files, verbatim)
            _check_names(case, cases, groups, posixpath.basename(top.program))
        cases[id_for(case.name)], groups[case.id] = case, case.group
    return tuple(cases.values())


def read_generated(top: TopKeys) -> Generated:
    """If the file has no `[generated]`, the result is not `is_set` and has no points."""
    keys = top.generated or GeneratedKeys(0)
    with within("generated: "):
        _check_comparison(keys)
        if keys.cpu_limit or keys.memory_limit:
            raise mistake("cpu_limit", "give the limits at the top of the file")
        keys = replace(keys, **{key: getattr(top, key) for key in INHERITED if getattr(keys, key) is None})
        return Generated(
            keys.points, _outputs(keys), _comparison(keys), top.generated is not None, keys.listed_share
        )


def _verbatim_files(name: str, files: FolderFiles) -> list[str]:
    path = plain_path("verbatim", name)
    if STAR not in path:
        return [path]
    return [path.replace(STAR, star) for star in matches("verbatim", path, files.root)]


def _without_alias(keys: CaseKeys, top: TopKeys) -> CaseKeys:
    """`./wgrep` means the program wgrep.c, though the usual build gives it another name."""
    name = posixpath.splitext(posixpath.basename(top.program))[0]
    is_alias = keys.command[:1] == (f"./{name}",) and not (top.build or top.run)
    if is_alias and name not in (*top.files, *keys.files):
        return replace(keys, command=(), args=(*keys.command[1:], *keys.args))
    return keys


def _comparison(keys: SharedKeys) -> Comparison:
    compare = LINES if keys.compare in (None, STATUS) else str(keys.compare)
    return Comparison(keys.ignore or (), keys.tolerance, keys.relative_tolerance, compare)


def files_of(keys: CaseKeys) -> list[str]:
    """The files of the folder that a case names."""
    names = (*_sources(keys).values(), keys.stdin_file, *_answer_files(keys))
    return [posixpath.normpath(name) for name in names if name]


def _answer_files(keys: CaseKeys) -> list[str]:
    given = keys.answer_file or {}
    return [given] if isinstance(given, str) else list(given.values())


def _check_names(
    case: ListedCase, cases: Collection[str], groups: Mapping[str, str | None], program: str
) -> None:
    key = "group" if case.group else "name"
    if not (case.id and id_for(case.name)):
        raise mistake("name" if case.id else key, "must hold a letter or a digit")
    if case.id in RESERVED_IDS or groups.get(case.id, case.group) != case.group:
        raise mistake(key, f"there is already a check called {case.id}")
    if id_for(case.name) in cases:
        raise mistake("name", f"there is already a check called {id_for(case.name)}")
    for key, names in (("files", case.files), ("output", case.outputs)):
        if program in names:
            raise mistake(key, f"{program} is the student's program")


def _check_comparison(keys: SharedKeys) -> None:
    if keys.compare not in (None, *WAYS, STATUS):
        raise mistake("compare", f"must be one of {', '.join([*WAYS, STATUS])}, not {keys.compare!r}")
    for word in keys.ignore or ():
        if word not in IGNORABLE:
            raise mistake("ignore", f"can hold {', '.join(map(repr, IGNORABLE))}, not {word!r}")
    if keys.compare == REGEX and (keys.tolerance or keys.relative_tolerance):
        raise mistake("compare", "a pattern has no tolerance; let the pattern allow the other digits")


def _case(keys: CaseKeys, files: FolderFiles, verbatim: Collection[str]) -> ListedCase:
    if cause := too_long((*keys.command, *keys.args)):
        raise mistake("args", f'in "{keys.name}", {cause}')
    if keys.compare is None and any(posixpath.normpath(name) in verbatim for name in _answer_files(keys)):
        keys = replace(keys, compare=EXACT)
    case = ListedCase(
        name=keys.name or "",
        command=checked_command("command", keys.command),
        args=keys.args,
        stdin=_stdin(keys, files, verbatim),
        files=read_files(keys, files)
        | {plain_path("file_texts", name): text.encode() for name, text in keys.file_texts.items()},
        hidden=keys.hidden,
        points=keys.points,
        group=keys.group,
        status=ANY_FAILURE if keys.status == "non-zero" else keys.status,
        cpu_limit=keys.cpu_limit,
        memory_limit=keys.memory_limit,
        outputs=_outputs(keys),
        comparison=_comparison(keys),
    )
    return _with_answers(case, keys, files, verbatim)


def read_files(keys: CaseKeys | TopKeys, files: FolderFiles) -> dict[str, bytes]:
    """The key `files`, by the names that the program sees."""
    return {
        plain_path("files", name): files.for_students("files", file) for name, file in _sources(keys).items()
    }


def _sources(keys: CaseKeys | TopKeys) -> dict[str, str]:
    return keys.files if isinstance(keys.files, dict) else {name: name for name in keys.files}


def _outputs(keys: SharedKeys) -> tuple[str, ...]:
    names = [keys.output] if isinstance(keys.output, str) else keys.output or [STDOUT]
    plain = (name if name == STDERR else plain_path("output", name) for name in names)
    return () if keys.compare == STATUS else tuple(dict.fromkeys(plain))


def _stdin(keys: CaseKeys, files: FolderFiles, verbatim: Collection[str]) -> str:
    if keys.stdin_file is None:
        return keys.stdin or ""
    if keys.stdin is not None:
        raise mistake("stdin_file", "give either this or stdin")
    name = plain_path("stdin_file", keys.stdin_file)
    content = files.for_students("stdin_file", name)
    try:
        return content.decode() if name in verbatim else _as_if_clean(content, instead_of_guess="utf-8")
    except (InputError, UnicodeDecodeError):
        raise mistake("stdin_file", f"{name} is not UTF-8; save it as UTF-8") from None


def _with_answers(
    case: ListedCase, keys: CaseKeys, files: FolderFiles, verbatim: Collection[str]
) -> ListedCase:
    texts, names = _by_output("answer", keys.answer, case), _by_output("answer_file", keys.answer_file, case)
    if texts.keys() & names.keys():
        raise mistake("answer_file", "give either this or answer")
    searches = case.comparison.way.searches
    answers = {output: _from_text(text, searches) for output, text in texts.items()}
    for output, name in names.items():
        content = files.for_students("answer_file", name, LONGEST_ANSWER)
        is_verbatim = plain_path("answer_file", name) in verbatim
        answers[output] = Answer(content) if is_verbatim else _from_file(content, searches)
    case = replace(case, answers=answers)
    if STDERR in answers and len(answers[STDERR].content) > KEPT_ERROR_BYTES // 2:
        raise mistake("answer", f"for standard error, it may have {KEPT_ERROR_BYTES // 2048} KB")
    if case.comparison.compare == REGEX and case.unanswered:
        raise mistake("answer", "is missing, and must give the pattern")
    if searches:
        for answer in answers.values():
            _check_sought(as_text(answer.content if answer.preferred is None else answer.preferred), case)
    return case


def _by_output(key: str, given: str | dict[str, str] | None, case: ListedCase) -> dict[str, str]:
    if given is None:
        return {}
    if not case.outputs:
        raise mistake(key, f'is not used with compare = "{STATUS}"')
    if isinstance(given, str):
        if len(case.outputs) > 1:
            example = ", ".join(f'"{output}" = "..."' for output in case.outputs)
            raise mistake(key, f"say which output it is for, as in {{{example}}}")
        return {case.outputs[0]: given}
    if others := given.keys() - set(case.outputs):
        raise mistake(key, f"{min(others)} is not among the case's outputs")
    return given


def _from_text(text: str, searches: bool) -> Answer:
    """An answer written in the file itself. A line break is allowed after answer = "42"."""
    is_open = text and not text.endswith("\n") and not searches
    return Answer(text.encode(), "text", f"{text}\n".encode() if is_open else None)


def _from_file(content: bytes, searches: bool) -> Answer:
    meant = content
    with suppress(InputError):  # an answer need not be text
        meant = _as_if_clean(content).encode()
    meant = meant.removesuffix(b"\n") if searches else meant  # editors add it
    return Answer(content, "file", None if meant == content else meant)


def _as_if_clean(content: bytes, instead_of_guess: str | None = None) -> str:
    """The text of a file that may have been saved on Windows, or with an old Mac's line endings."""
    text = decode(content, "It", instead_of_guess).content
    return text.replace("\r\n" if "\n" in text else "\r", "\n")


def _check_sought(text: str, case: ListedCase) -> None:
    if not case.comparison.plain(text):
        raise mistake("answer", "is empty, so it would be found in any output")
    if case.comparison.compare == REGEX:
        try:
            re.compile(text)
        except (re.error, RecursionError, OverflowError) as error:
            raise mistake("answer", f"is not a regular expression: {error}") from None
