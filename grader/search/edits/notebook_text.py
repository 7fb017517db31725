"""A notebook is edited as the desk shows it: as the text of its code cells."""

import json
import re
from dataclasses import dataclass, field
from typing import Self

from grader.errors import InputError
from grader.search.edits.source import SourceText
from grader.text.notebooks import as_read, read_notebook

_HEADING = re.compile(r"^# %% \[(\d+)\]\n", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)[%!](?=[%A-Za-z])", re.MULTILINE)


@dataclass(frozen=True)
class NotebookText(SourceText):
    unedited: str = field(default="", compare=False, repr=False)

    @classmethod
    def read(cls, path: str, content: bytes) -> Self:
        """Raises `InputError` unless it is in the format that Jupyter has used since 2015."""
        code, saved = as_read(path, content).decode(errors="replace"), SourceText.read(path, content).saved
        numbers = [int(each) for each in _HEADING.findall(code)]
        is_usual = re.search(r'"nbformat": *4', saved.content) and _HEADING.match(code)
        if not is_usual or numbers != [cell.number for cell in read_notebook(content).cells]:
            raise InputError(f"{path} is not a notebook that can be edited.")
        return cls(path, code, saved, code)

    @property
    def python(self) -> str:
        """Its magics become comments."""
        return _MAGIC.sub(r"\1#", self.text)

    @property
    def whole(self) -> str:
        """With the edited cells in place of the old, and all else as it was."""
        notebook = json.loads(self.saved.content)
        for number, code in _cells(self.text).items() - _cells(self.unedited).items():
            notebook["cells"][number - 1]["source"] = code.splitlines(keepends=True)
        return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _cells(text: str) -> dict[int, str]:
    _, *parts = _HEADING.split(text)
    return {int(number): code.rstrip() for number, code in zip(parts[::2], parts[1::2], strict=True)}
