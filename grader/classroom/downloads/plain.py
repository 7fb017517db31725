"""No platform: a folder or an archive for each student, named by their id."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.classroom.downloads.records import HandIn, Layout, Submitter
from grader.repos.archives import ENDINGS, OTHER_ENDINGS, Member, split_ending
from grader.repos.uploads import Attempt


def _read(files: Sequence[Member], program: str) -> Iterator[HandIn]:
    by_id = defaultdict(list)
    for file in files:
        top, slash, rest = file.path.partition("/")
        if top.startswith("."):
            continue
        if slash or file.kind == "folder":
            by_id[top].append((rest, file))
        elif top.lower().endswith((*ENDINGS, *OTHER_ENDINGS)):
            by_id[split_ending(top)[0]].append((top, file))
    for id, theirs in by_id.items():
        own = tuple(file.at(path) for path, file in theirs if path)
        yield HandIn((Submitter(id),), (Attempt(own),) if own else (), tuple(file for _, file in theirs))


PLAIN = Layout("Folder", _read, class_list="a list whose ids are the folders' names")
