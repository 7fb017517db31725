"""Inputs and answers under their usual names, such as 1.in and 1.out, or input/1.txt and expected/1.txt."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from string import digits

from grader.formats.folder.case_patterns import STAR, in_natural_order
from grader.formats.folder.cases import STATUS
from grader.formats.folder.keys import CaseKeys
from grader.importer.draft import Draft
from grader.importer.material import is_code, is_secret, stem_of
from grader.importer.shell import as_command, words_in
from grader.model.checks import STDERR, STDOUT
from grader.text import counted, listed
from grader.text.differences import shared_length

# What a word in a file's path says that the file is. An earlier role outranks a later one.
_ROLES = {
    "errors": "err|stderr",
    "status": "rc|status|exitcode",
    "command": "run|cmd",
    "args": "args",
    "title": "desc",
    "preparation": "pre",
    "answer": "expected|expect|exp|answers?|ans|sol|ok|correct|golden|gold",
    "output": "outputs?|out|stdout|results?|saida",
    "input": "inputs?|in|entrada",
    "stdin": "stdin",
}
_ROLE = "|".join(f"(?P<{role}>{words})" for role, words in _ROLES.items())
_ROLE_WORD = re.compile(rf"(?:(?<![a-zA-Z])|(?<=[a-z])(?=[A-Z]))(?i:{_ROLE})(?![a-z])")
_FROM_A_FILE = (
    re.compile(r"cat (?P<file>[\w./-]+) *\| *(?P<rest>[^|]+)"),
    re.compile(r"(?P<rest>[^|<]+?) *< *(?P<file>[\w./-]+)"),
)

_Files = dict[str, str]  # of one case, by role


def add_case_files(draft: Draft, paths: Sequence[str]) -> None:
    groups = [files for files in _grouped(draft, paths) if _is_a_case(draft, files)]
    kinds: defaultdict[tuple[str, ...], list[_Files]] = defaultdict(list)
    for files in groups:
        kinds[*sorted(files), re.sub(r"\d+", "", posixpath.dirname(min(files.values())))].append(files)
    single = list(groups)
    for kind in kinds.values():
        if patterns := _patterns(kind, paths):
            draft.cases.append(_case(draft, None, patterns))
            draft.case_files.update(path for files in kind for path in files.values())
            single = [files for files in single if files not in kind]
    draft.cases += [_case(draft, _name(draft, files), files) for files in single]
    if groups:
        draft.assumed.append(f"Each of the {counted(len(groups), 'case')} has one point.")
        draft.assumed.append("Line endings, and blanks at a line's end, do not matter. See `compare`.")
    if len(folders := {posixpath.dirname(files.get("input", "")) for files in groups} - {""}) > 1:
        draft.assumed.append(f"The inputs in {listed(sorted(folders))} are all for one program.")
    if any("input" in files and not {"command", "args"} & files.keys() for files in groups):
        draft.assumed.append("Each input is given on standard input, and the answer is to be printed.")


def _grouped(draft: Draft, paths: Sequence[str]) -> list[_Files]:
    """Files belong to one case if their paths differ only in the words that give their roles."""
    groups: defaultdict[tuple[str, ...], _Files] = defaultdict(dict)
    plain: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for path in sorted(paths, key=in_natural_order):
        if is_code(path) or path.endswith(".md"):
            continue
        key = tuple(re.findall(r"[^\W\d_]+|\d+", _ROLE_WORD.sub(" ", re.sub(r"\.(?:txt|a)$", "", path))))
        if not (role := _role(path)):
            plain[key].append(path)
        elif groups[key].setdefault(role, path) != path:
            draft.left_out.append(f"{path}, which seems to be the same as {groups[key][role]}.")
    for key, files in groups.items():  # as 1.txt is the input for 1.out
        if len(plain[key]) == 1 and not {"input", "stdin", "command", "args"} & files.keys():
            files["input"] = plain[key][0]
    for files in groups.values():
        # Beside an expected output, a plain one is what some run left.
        for usual, other in (("answer", "output"), ("input", "stdin")):
            if other in files:
                files.setdefault(usual, files.pop(other))
    return list(groups.values())


def _role(path: str) -> str | None:
    """The ending says most, then the name, then the folders."""
    folder, name = posixpath.split(path)
    if re.fullmatch(r"\d+\.a", name):  # as Polygon names the answer to the input 01
        return "answer"
    for part in (*reversed(posixpath.splitext(name)), folder):
        roles = {found.lastgroup for found in _ROLE_WORD.finditer(part)}
        if role := next((role for role in _ROLES if role in roles), None):
            return role
    return None


def _is_a_case(draft: Draft, files: _Files) -> bool:
    has_input = bool({"input", "command", "args"} & files.keys())
    has_answer = bool({"answer", "errors", "status"} & files.keys())
    is_surely_an_input = files.get("input", "").endswith(".in") and bool(re.search(r"\d", files["input"]))
    if has_input and (has_answer or (is_surely_an_input and draft.material.solution)):
        return not _lacks_a_file(draft, files)
    if not draft.tests and (is_surely_an_input or "answer" in files or "command" in files):
        why = "no answer goes with it" if has_input else "no input goes with it"
        draft.left_out.append(f"{min(files.values())}: {why}.")
    return False


def _lacks_a_file(draft: Draft, files: _Files) -> bool:
    """A command may name a missing file on purpose, to see the error. Then it does not end with status 0."""
    material, folder = draft.material, posixpath.dirname(min(files.values()))
    words = words_in(_text(draft, files, "command") or _text(draft, files, "args"))
    lacking = [
        word for word in words if folder and word.startswith(f"{folder}/") and word not in material.source
    ]
    lacking = [word for word in lacking if stem_of(word) == stem_of(min(files.values()))]
    if lacking and _text(draft, files, "status") == "0":
        draft.leave_out(_name(draft, files), 1, f"it reads {lacking[0]}, which is missing or too large")
        return True
    return False


def _patterns(kind: Sequence[_Files], paths: Sequence[str]) -> _Files | None:
    """For each role, a pattern that stands for just these cases' files. None if there is none."""
    if len(kind) < 2 or not kind[0].keys() <= {"input", "answer", "errors"}:
        return None
    patterns, stars = {}, set()
    for role in kind[0]:
        own = [files[role] for files in kind]
        # With whole numbers, so that 01 and 02 leave room for 10.
        before = _shared_start(own).rstrip(digits)
        after = _shared_start([path[len(before) :][::-1] for path in own])[::-1].lstrip(digits)
        patterns[role] = before + STAR + after
        stars.add(tuple(path[len(before) : len(path) - len(after)] for path in own))
    matched = {path for path in paths for each in patterns.values() if fnmatchcase(path, each)}
    is_exact = matched == {path for files in kind for path in files.values()}
    return (
        patterns
        if is_exact and len(stars) == 1 and all(re.fullmatch(r"[^/.][^/]*", each) for each in min(stars))
        else None
    )


def _shared_start(texts: Sequence[str]) -> str:
    return min(texts)[: shared_length(min(texts), max(texts))]


def _name(draft: Draft, files: _Files) -> str:
    path = files.get("input") or min(files.values())
    name = stem_of(path) if _ROLE_WORD.sub("", stem_of(path)).strip("_-") else posixpath.dirname(path)
    title = " ".join(_text(draft, files, "title").split())
    return f"{name}: {title}" if title else name or stem_of(path)


def _case(draft: Draft, name: str | None, files: _Files) -> CaseKeys:
    answers = {
        output: files[role] for output, role in ((STDOUT, "answer"), (STDERR, "errors")) if role in files
    }
    case = CaseKeys(name, stdin_file=files.get("input"), answer_file=answers.get(STDOUT))
    case = replace(case, hidden=any(map(is_secret, files.values())))
    if STDERR in answers:
        case = replace(case, output=tuple(answers), answer_file=answers)
    if (status := _text(draft, files, "status")).isdecimal():
        case = replace(case, status=int(status) if int(status) <= 125 else "non-zero")
        case = case if answers else replace(case, compare=STATUS)
    elif status:
        draft.left_out.append(f"{files['status']}, which does not hold an exit status.")
    if line := " && ".join(filter(None, (_text(draft, files, role) for role in ("preparation", "command")))):
        case = _with_command(case, line, draft.material.source)
    if arguments := words_in(_text(draft, files, "args")):
        case = replace(
            case, args=tuple(arguments), stdin_file=None if case.stdin_file in arguments else case.stdin_file
        )
    return case


def _with_command(case: CaseKeys, line: str, source: Mapping[str, bytes]) -> CaseKeys:
    """The input is read only as the command says, be it by name or through a pipe."""
    piped = next(filter(None, (each.fullmatch(line) for each in _FROM_A_FILE)), None)
    if piped and piped["file"] in source and as_command(piped["rest"])[0] != "sh":
        return replace(case, command=as_command(piped["rest"]), stdin_file=piped["file"])
    is_named = case.stdin_file and posixpath.basename(case.stdin_file) in line
    return replace(case, command=as_command(line), stdin_file=None if is_named else case.stdin_file)


def _text(draft: Draft, files: _Files, role: str) -> str:
    return draft.material.text(files[role]).strip() if role in files else ""
