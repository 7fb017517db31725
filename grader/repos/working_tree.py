"""From a path that a student gives, to their repository's root."""

from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.model.tree import Tree
from grader.repos.errors import RepositoryError
from grader.repos.folder import read_folder

# A repository further up than this is something larger that merely contains the work.
_DEEPEST_FOLDER = 3


@dataclass(frozen=True)
class WorkingTree:
    root: Path
    chosen: str | None  # the file that the user named, from the root

    def read(self) -> Tree:
        try:
            tree = read_folder(self.root)
        except RepositoryError as error:
            raise InputError(f"{self.root}: {error}") from None
        if self.chosen and tree.read(self.chosen) is None:
            raise InputError(
                f"{self.root / self.chosen} cannot be read, is too large, or is a link that leads elsewhere."
            )
        return tree


def find_working_tree(path: Path, program: str) -> WorkingTree:
    """`path` is the repository, a folder in it, or the program itself."""
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    folder = path.resolve() if path.is_dir() else path.absolute().parent.resolve()
    root = folder if (folder / program).exists() else repository_around(folder) or _above(folder, program)
    return WorkingTree(root, None if path.is_dir() else (folder / path.name).relative_to(root).as_posix())


def repository_around(folder: Path) -> Path | None:
    nearby = [folder, *folder.parents][: _DEEPEST_FOLDER + 1]
    return next((each for each in nearby if (each / ".git").exists() and each != Path.home()), None)


def _above(folder: Path, program: str) -> Path:
    inner = Path(program).parent.parts
    return folder.parents[len(inner) - 1] if inner and folder.parts[-len(inner) :] == inner else folder
