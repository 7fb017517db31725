"""Reading the files that `assignment.toml` names, without giving away the folder's secrets."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grader.course.toml import mistake
from grader.formats.folder.keys import plain_path
from grader.model.run import MEGABYTE
from grader.model.tree import Tree
from grader.repos.errors import RepositoryError
from grader.repos.folder import read_folder


@dataclass(frozen=True)
class FolderFiles:
    root: Path
    secrets: tuple[str, ...]  # files and folders, from the root

    def read(self, key: str, name: str, most: int | None = None) -> bytes:
        path = self.root / plain_path(key, name)
        try:
            if most and path.stat().st_size > most:
                raise mistake(key, f"{name} is larger than the limit of {most // MEGABYTE} MB")
            return path.read_bytes()
        except OSError as error:
            raise mistake(key, f"cannot read {name}: {error.strerror}") from None

    def for_students(self, key: str, name: str, most: int | None = None) -> bytes:
        content = self.read(key, name, most)
        if secret := self.secret_in(name):
            raise mistake(key, f"{name} would give {secret} away to students")
        return content

    def secret_in(self, name: str) -> str | None:
        path = (self.root / name).resolve()
        return next(
            (each for each in self.secrets if path.is_relative_to((self.root / each).resolve())), None
        )

    def repository(
        self, key: str, name: str, program: str, home: str, place_of: Callable[[str], str]
    ) -> Tree:
        """The reference or the starter. `name` is the program itself, its home or its own folder.

        `place_of` says where the program belongs if it is in the language of the given file.
        """
        if not (self.root / name).is_dir():
            return Tree({place_of(name): self.read(key, name)})
        try:
            tree = read_folder(self.root / name)
        except RepositoryError as error:
            raise mistake(key, str(error).rstrip(".")) from None
        folder, main = posixpath.split(program)
        mains = {main, *(posixpath.basename(place_of(path)) for path in tree.files)}
        way_down = posixpath.join(folder, "").removeprefix(posixpath.join(home, ""))
        if any(tree.read(way_down + each) is not None for each in mains):
            folder = home
        elif all(tree.read(each) is None for each in mains):
            wanted = way_down + main
            raise mistake(key, f"{name} stands for the program's folder, so it must hold {wanted}")
        if tree.left_out:
            path, why = min(tree.left_out.items())
            raise mistake(key, f"{name}/{path} cannot be used ({why})")
        prefix = posixpath.join(folder, "")
        return Tree(
            {prefix + path: content for path, content in sorted(tree.files.items())},
            frozenset(prefix + path for path in tree.executable),
            {prefix + path: prefix + target for path, target in tree.links.items()},
        )
