"""Packing files as a zip, or as a wheel that provides `grade`, with no build tools and no network."""

import hashlib
import io
import re
import stat
from base64 import urlsafe_b64encode
from collections.abc import Collection, Iterator, Mapping
from importlib.metadata import Distribution, distribution, version
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from grader import __version__

DISTRIBUTION = "maze-grader"

_PINNED = ("hypothesis", "pytest")  # other versions may draw other cases, or give tests other names
_WHEEL = "Wheel-Version: 1.0\nGenerator: grade init\nRoot-Is-Purelib: true\nTag: py3-none-any\n"

_UNIX = 3


class Wheel(NamedTuple):
    file_name: str
    content: bytes


def build_wheel(name: str, summary: str, files: Mapping[str, bytes], unneeded: Collection[str] = ()) -> Wheel:
    """It requires what the installed grader does, less the `unneeded` distributions."""
    ours = distribution(DISTRIBUTION)
    fields = [
        f"Name: {name}",
        f"Summary: {summary}",
        f"Requires-Python: {ours.metadata['Requires-Python']}",
        *(f"Requires-Dist: {each}" for each in _requirements(ours, unneeded)),
    ]
    contents = dict(sorted(files.items()))
    # pip keeps what is installed if the version is the same, so the version follows the contents.
    release = f"{__version__}+h{hashlib.sha256(repr([fields, contents]).encode()).hexdigest()[:8]}"
    stem = f"{name.replace('-', '_')}-{release}"
    about = {
        "METADATA": "\n".join(["Metadata-Version: 2.1", f"Version: {release}", *fields, ""]),
        "WHEEL": _WHEEL,
        "entry_points.txt": _entry_points(ours),
    }
    contents |= {f"{stem}.dist-info/{file}": text.encode() for file, text in about.items()}
    record = f"{stem}.dist-info/RECORD"
    contents[record] = "".join([*map(_record_line, contents, contents.values()), f"{record},,\n"]).encode()
    return Wheel(f"{stem}-py3-none-any.whl", zipped(contents))


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """A zip file whose bytes depend on its contents alone."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)  # dated 1980
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()


def _requirements(ours: Distribution, unneeded: Collection[str]) -> Iterator[str]:
    for requirement in sorted(ours.requires or ()):
        name = re.split(r"[^\w.-]", requirement)[0]
        if name in _PINNED:
            yield f"{name}=={version(name)}"
        elif name not in unneeded and "extra ==" not in requirement:
            yield requirement


def _entry_points(ours: Distribution) -> str:
    return "".join(
        f"[{entry.group}]\n{entry.name} = {entry.value}\n\n"
        for entry in ours.entry_points
        if entry.module.startswith("grader.")
    )


def _record_line(path: str, content: bytes) -> str:
    digest = urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    cell = '"{}"'.format(path.replace('"', '""')) if re.search(r'[",\n]', path) else path
    return f"{cell},sha256={digest},{len(content)}\n"
