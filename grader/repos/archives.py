"""Listing a zip, a tar or a folder that nobody vouches for. Nothing is ever unpacked onto the disk."""

import bz2
import gzip
import io
import lzma
import os
import posixpath
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any

from grader.reasons import Reason, reason
from grader.repos.errors import RepositoryError
from grader.repos.folder import content_of, list_folder
from grader.repos.trees import (
    MAX_FILE_BYTES,
    MAX_TOTAL_BYTES,
    MIB,
    Item,
    Kind,
    is_safe,
    select,
    too_many_files,
)
from grader.text import normalized, one_line
from grader.text.encodings import file_names

MAX_ENTRIES = 50_000  # in one student's archives, with clutter such as node_modules

ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
OTHER_ENDINGS = (".rar", ".7z", ".gz", ".bz2", ".xz", ".zst")  # of archives that are not opened

_LITTER = re.compile(r"(?i)(^|/)((__MACOSX|\.git)(/|$)|(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$)")
_ZIP_ENTRY = b"PK\x01\x02"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH = 0x7075
# zipfile puts no bound on what the other methods unpack at a time.
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
SIGNATURES = (b"PK\x03\x04", *_DECOMPRESSORS)
_MAX_HEADER_BYTES = 32 * 1024  # for one entry of a tar
DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, OSError, ValueError, IndexError, OverflowError, NotImplementedError),
)


@dataclass(frozen=True, slots=True)
class Member:
    """A file, link or folder. Its path may lead anywhere: `trees.assemble` leaves out those that do."""

    path: str
    kind: Kind
    size: int
    read: Callable[[], bytes | None]  # at most `size` bytes, or None if it cannot be read
    changed: Callable[[], datetime] = lambda: (
        datetime.min
    )  # known only in a zip or a folder, and with no zone

    def at(self, path: str) -> "Member":
        return replace(self, path=path)


@dataclass
class Allowance:
    """What is left of the limits, which all of one student's archives share."""

    packed: int = MAX_TOTAL_BYTES
    unpacked: int = MAX_TOTAL_BYTES
    entries: int = MAX_ENTRIES

    def spend(self, name: str, *, packed: int = 0, unpacked: int = 0, entries: int = 0) -> None:
        self.packed -= packed
        self.unpacked -= unpacked
        self.entries -= entries
        if min(self.packed, self.unpacked) < 0:
            why = reason("upload.too-large", name=one_line(name), limit=MAX_TOTAL_BYTES // MIB)
            raise RepositoryError("too-large", why)
        if self.entries < 0:
            why = reason("upload.too-many-files", name=one_line(name), limit=MAX_ENTRIES)
            raise RepositoryError("too-large", why)


def is_archive(path: str) -> bool:
    return path.lower().endswith(ENDINGS)


def split_ending(name: str) -> tuple[str, str]:
    """As `splitext`, but .tar.gz is one ending."""
    stem, ending = posixpath.splitext(name)
    return (stem[:-4], stem[-4:] + ending) if stem.lower().endswith(".tar") else (stem, ending)


def folder_members(path: Path) -> list[Member]:
    root, items = os.path.realpath(path), list(list_folder(path))
    names = _paths([os.fsencode(item.path) for item in items])
    return [
        Member(
            name,
            item.kind,
            item.size,
            partial(content_of, item, root, MAX_TOTAL_BYTES),
            partial(_file_time, item),
        )
        for name, item in zip(names, items, strict=True)
    ]


def zip_members(file: Path | IO[bytes], name: str) -> list[Member]:
    """Reads only the list. Raises one of `DAMAGE` if there is none."""
    archive = zipfile.ZipFile(file)  # it stays open for as long as a member is kept
    entries = archive.infolist()
    return [
        Member(
            path.rstrip("/"),
            _zip_kind(path, each),
            each.file_size,
            partial(_unzip, archive, each, name),
            partial(_zip_time, each),
        )
        for path, each in zip(_paths(list(map(_zip_name, entries))), entries, strict=True)
    ]


def archive_members(archive: Member, allowance: Allowance) -> list[Member]:
    """Of a student's zip or tar, whatever its ending says, and without clutter."""
    name = archive.path
    allowance.spend(name, packed=archive.size)
    data = archive.read() or b""
    with _refusing_damage(name):
        if not data.startswith(b"PK"):
            return without_clutter(_tar_members(data, name, allowance))
        # A list of millions of entries takes long to parse, and no time to count.
        replace(allowance).spend(name, entries=data.count(_ZIP_ENTRY))
        members = zip_members(io.BytesIO(data), name)
    kept = without_clutter(members)
    allowance.spend(name, entries=len(members), unpacked=sum(each.size for each in kept))
    return kept


def is_litter(path: str) -> bool:
    """What Windows, macOS and git leave in a folder."""
    return bool(_LITTER.search(path))


def without_clutter(members: Iterable[Member]) -> list[Member]:
    """The files and links that a `Tree` would have or tell of. Of two with one path, the later is kept."""
    by_path = {each.path: each for each in members if each.kind != "folder" and not is_litter(each.path)}
    unsafe = [each for each in by_path.values() if not is_safe(each.path)]
    kept = (item.path for item, _ in select(items_of(by_path.values())) if item.kind != "folder")
    return [*(by_path[path] for path in kept), *unsafe]


def items_of(members: Iterable[Member]) -> Iterator[Item]:
    """Those with a safe path, and the folders that they are in, which an archive need not list."""
    folders = {""}
    for each in members:
        if is_safe(path := each.path):
            yield Item(path, each.kind, each.size)
            while (path := posixpath.dirname(path)) not in folders:
                folders.add(path)
                yield Item(path, "folder")
            if len(folders) > MAX_ENTRIES:
                raise too_many_files()


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE:
        raise _unusable(reason("upload.damaged", name=one_line(name))) from None


def _unusable(why: Reason) -> RepositoryError:
    return RepositoryError("bad-archive", why)


def _paths(raw: Sequence[bytes]) -> Iterator[str]:
    """The same whichever system packed them: macOS splits accents from letters, and Windows may use \\."""
    for name in file_names(raw):
        parts = normalized("NFC", name).replace("\0", "").replace("\\", "/").lstrip("/").split("/")
        yield "/".join(part for part in parts if part != ".")


def _file_time(item: Item) -> datetime:
    with suppress(OSError):
        return datetime.fromtimestamp(os.lstat(item.key).st_mtime)
    return datetime.min


def _zip_time(entry: zipfile.ZipInfo) -> datetime:
    with suppress(ValueError):
        return datetime(*entry.date_time)
    return datetime.min


def _zip_name(entry: zipfile.ZipInfo) -> bytes:
    """WinRAR and others keep the name in an old encoding, and put its UTF-8 in an extra field."""
    # Without the flag, zipfile takes any name for code page 437, which gives the bytes back unchanged.
    raw, extra = entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF8_NAME else "cp437"), entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH and field.startswith(struct.pack("<BI", 1, zlib.crc32(raw))):
            return field[5:]
    return raw


def _zip_kind(path: str, entry: zipfile.ZipInfo) -> Kind:
    mode = entry.external_attr >> 16
    return "folder" if path.endswith("/") or stat.S_ISDIR(mode) else "link" if stat.S_ISLNK(mode) else "file"


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise _unusable(reason("upload.password", name=one_line(name)))
    if entry.compress_type not in _SAFE_METHODS:
        raise _unusable(reason("upload.compression", name=one_line(name)))
    with _refusing_damage(name), archive.open(entry) as file:
        return file.read(entry.file_size + 1)  # without a size, it would unpack all that a false entry hides


class _Rationed:
    """A tar's stream. tarfile reads a header whole, whatever size the header claims to have."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.seek, self.tell = stream, stream.seek, stream.tell
        self.ration = _MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self.ration:
            raise tarfile.ReadError
        self.ration -= size
        return self._stream.read(size)


def _tar_members(data: bytes, name: str, allowance: Allowance) -> list[Member]:
    """A tar has no list, so passing over a file means unpacking it. Each is counted before that."""
    decompress = next((each for start, each in _DECOMPRESSORS.items() if data.startswith(start)), None)
    stream: Any = _Rationed(decompress(io.BytesIO(data)) if decompress else io.BytesIO(data))
    entries, passed = [], 0
    with tarfile.open(fileobj=stream, mode="r:", encoding="latin-1") as archive:
        for entry in archive:
            if entry.size < 0 or entry.issparse():
                raise tarfile.ReadError
            end = entry.offset_data + entry.size
            allowance.spend(name, unpacked=end - passed, entries=1)
            entries.append(entry)
            passed, stream.ration = end, _MAX_HEADER_BYTES
        stream.ration = MAX_TOTAL_BYTES
        contents = [_tar_content(archive, entry) for entry in entries]
    paths = _paths([_tar_name(entry.name, "path" in entry.pax_headers) for entry in entries])
    return [
        Member(path, _tar_kind(entry), len(content) if content else entry.size, partial(_same, content))
        for path, entry, content in zip(paths, entries, contents, strict=True)
    ]


def _tar_name(name: str, is_text: bool) -> bytes:
    return name.encode("utf-8" if is_text else "latin-1", errors="surrogateescape")


def _tar_kind(entry: tarfile.TarInfo) -> Kind:
    if entry.issym() or entry.islnk():
        return "link"
    return "folder" if entry.isdir() else "file" if entry.isreg() else "unreadable"


def _tar_content(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> bytes | None:
    if entry.issym() or entry.islnk():
        # A hard link names its target from the archive's root.
        up = "../" * posixpath.normpath(entry.name).count("/") if entry.islnk() else ""
        return _tar_name(up + entry.linkname, "linkpath" in entry.pax_headers)
    is_wanted = entry.isreg() and (entry.size <= MAX_FILE_BYTES or is_archive(entry.name))
    file = archive.extractfile(entry) if is_wanted else None
    return file.read() if file else None


def _same(content: bytes | None) -> bytes | None:
    return content
