"""Archives, and the downloads of sample classes as each platform lays them out."""

import io
import tarfile
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

RIGHT, WRONG = "print(2 * int(input()))\n", "print(4)\n"
ASSIGNMENT = """
name = "double"
program = "hw/double.py"
case = [
    { name = "two", stdin = "2", answer = "4", points = 4 },
    { name = "three", stdin = "3", answer = "6", points = 6 },
]
"""


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


class _OldName(ZipInfo):
    """Stored as these bytes, without the flag that says UTF-8."""

    def _encodeFilenameFlags(self):  # noqa: N802
        return self.filename.encode("latin-1"), self.flag_bits


def zipped(files, encoding=None, method=ZIP_DEFLATED):
    """A name may be a `ZipInfo`. With `encoding`, the names are stored as Windows and macOS do."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, text in files.items():
            entry = _OldName(name.encode(encoding).decode("latin-1")) if encoding else name
            archive.writestr(entry, _bytes(text), method)
    return content.getvalue()


def tarred(files, compression="gz", **options):
    """A name may be a `TarInfo`."""
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}", **options) as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name) if isinstance(name, str) else name
            entry.size = len(_bytes(text))
            archive.addfile(entry, io.BytesIO(_bytes(text)))
    return content.getvalue()


def worksheet(*rows, group=False):
    """Each row is a participant's number, name, status and time, and with `group` their group."""
    header = (
        f'Identifier,"Full name","Email address",Status,{"Group," * group}Grade,"Maximum Grade",'
        '"Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"\n'
    )
    return header + "".join(
        f'"Participant {number}","{name}",{name.split()[-1].lower()}@example.edu,"{status}",'
        f'{"".join(f"{each}," for each in team)},100.00,Yes,"{time}",-,\n'
        for number, name, status, time, *team in rows
    )


def eclass_index(*rows):
    """Each row is a name, a number, the files' own names by path, a time, and what follows the row."""
    return "<table>" + "".join(
        f'<tr class="sep">\n<td>{name}</td>\n<td>{number}</td>\n<td align="center">'
        + "<br>".join(f"<a href='{path}'>{own}</a>" for path, own in files.items())
        + f'</td>\n<td align="center">{time}</td>\n<td align="center"></td>\n</tr>{"".join(rest)}'
        for name, number, files, time, *rest in rows
    )


def gradescope_metadata(*submissions):
    """Each is a folder's name, a time, and a name and an id for each submitter."""
    return "---\n" + "".join(
        f"{folder}:\n  :submitters:\n"
        + "".join(
            f"  - :name: {name}\n    :sid: {sid}\n    :email: {name.split()[-1].lower()}@example.edu\n"
            for name, sid in people
        )
        + f"  :created_at: {time}.123456000 Z\n  :score: 0.0\n"
        "  :results:\n    output: !binary |-\n      AAAA\n\n"
        "    tests: []\n  :history:\n  - :submitters: []\n    :created_at: 2001-01-01 00:00:00.0 Z\n"
        for folder, time, *people in submissions
    )
