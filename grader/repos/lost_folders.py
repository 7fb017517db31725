"""Files that were uploaded one by one have lost their folders, which the tests or the build may need."""

import posixpath
from collections.abc import Iterable

from grader.repos.archives import Member
from grader.repos.trees import MAX_FILE_BYTES

_HEADERS = (".h", ".hh", ".hpp")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".md")
_TESTS = ("test", "tests")


def with_lost_folders(
    files: list[Member], program: Member, way_down: str, headers: Iterable[str]
) -> list[Member]:
    """`way_down` leads from the assignment's home to its program. Only the sources move there.

    A loose header goes to its namesake among `headers`, since an #include may name that folder.
    """
    home, lost = _home_and_lost_folders(program.path, way_down)
    inside = {each.path.removeprefix(home): each for each in files if each.path.startswith(home)}
    outside = (each.path for each in files if not each.path.startswith(home))
    has_own_layout = not all(path.lower().endswith(_DOCUMENTS) for path in outside)
    if not lost or has_own_layout or _builds_without(inside, lost[0]):
        return files
    moving = _places_of_sources(inside, posixpath.splitext(program.path)[1]) - {*_TESTS, lost[0]}
    moved = {home + path: posixpath.join(home, *lost, path) for path in inside if _top(path) in moving}
    moved |= {
        home + name: home + path for path in headers if home + (name := posixpath.basename(path)) in moved
    }
    if program.path not in moved or not set(moved.values()).isdisjoint(each.path for each in files):
        return files
    return [each.at(moved.get(each.path, each.path)) for each in files]


def _home_and_lost_folders(program: str, way_down: str) -> tuple[str, list[str]]:
    """For code/app/main.c, where src/app is wanted: "code/" and ["src"]."""
    own, wanted = program.split("/")[:-1], way_down.split("/")
    while own and wanted and own[-1] == wanted[-1]:
        del own[-1], wanted[-1]
    return "".join(f"{each}/" for each in own), wanted


def _places_of_sources(paths: Iterable[str], ending: str) -> set[str]:
    """Loose sources and headers, and the folders that hold a source. A folder of headers stays."""
    return {_top(path) for path in paths if path.endswith(ending) or _top(path).endswith(_HEADERS)}


def _top(path: str) -> str:
    return path.partition("/")[0]


def _builds_without(files: dict[str, Member], folder: str) -> bool:
    """Whether their own Makefile was written for the files as they lie."""
    makefiles = (each for path, each in files.items() if path.lower() == "makefile")
    return any(
        each.size <= MAX_FILE_BYTES and folder.encode() not in (each.read() or b"") for each in makefiles
    )
