"""A stored case may be a pickle, which names its classes by the modules that held them then."""

import io
import pickle
from typing import Any

# From a module or a package of version 1 to where it is now.
_MOVED = {
    "grader.interface": "grader.model",
    "grader.sandbox.facts": "grader.model.run",
    "grader.tree": "grader.model.tree",
    "grader.results": "grader.model.findings",
    "grader.assignments.comparing": "grader.formats.comparisons",
    "grader.assignments.folder": "grader.formats.folder",
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        for old, new in _MOVED.items():
            if f"{module}.".startswith(f"{old}."):
                module = new + module.removeprefix(old)
        return super().find_class(module, name)


def unpickled(stored: bytes) -> Any:
    return _Unpickler(io.BytesIO(stored)).load()
