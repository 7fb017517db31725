"""What students' archives cost beside folders, whether memory grows with a download, and a 10 GB archive.

Run with `python benchmarks/downloads.py [time] [memory] [bombs]`.
"""

import argparse
import bz2
import gzip
import io
import random
import resource
import subprocess
import sys
import tarfile
import tempfile
import time
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from costs import GRADE, Cost, compile_grader, measure, require_full_marks

from grader.classroom.downloads.class_list import roster_from
from grader.course.settings import Settings
from grader.repos.errors import RepositoryError
from grader.repos.uploads import Expected

# As cheap as an assignment gets, so that reading the work is as large a part of the time as it can be.
ASSIGNMENT = 'name = "double"\nprogram = "double.py"\ncase = [{ name = "two", stdin = "2", answer = "4" }]\n'
MB = 10**6
MEMORY_CAP = 256 * MB


def work(number: int, megabytes: int = 0) -> dict[str, bytes]:
    """No two are equal, or one's findings would serve for the other."""
    files = {
        "double.py": f"print(2 * int(input()) + {number} - {number})\n".encode(),
        "README.md": b"A sample.\n" * 100,
    }
    return files | ({"report.pdf": random.Random(number).randbytes(megabytes * MB)} if megabytes else {})


def write_download(path: Path, students: int, megabytes: int = 0) -> None:
    """As from Moodle, with a zip from each student."""
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as download:
        for number in range(students):
            with ZipFile(own := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
                for name, content in work(number, megabytes).items():
                    archive.writestr(f"work/{name}", content)
            download.writestr(f"Sample {number}_{number}_assignsubmission_file/work.zip", own.getvalue())


def grade(folder: Path, out: str, *options: str) -> Cost:
    command = [*GRADE, "--assignment", "double", "--out", out, *options]
    cost = measure(command, folder, GRADER_CACHE=str(folder / "cache"))
    require_full_marks(folder / out)
    return cost


def compare_with_folders(folder: Path, students: int) -> None:
    write_download(folder / "download.zip", students)
    for number in range(students):
        (own := folder / "folders" / str(number)).mkdir(parents=True)
        for name, content in work(number).items():
            (own / name).write_bytes(content)
    rows = "".join(f"{number},Sample {number},folders/{number}\n" for number in range(students))
    (folder / "roster.csv").write_text(f"id,name,repo\n{rows}")
    for run in ("first run", "unchanged"):
        folders = grade(folder, "from-folders", "--roster", "roster.csv")
        archives = grade(folder, "from-archives", "--submissions", "download.zip")
        print(f"{students:,} students, {run}: folders {folders.clock:.1f} s, archives {archives.clock:.1f} s")
        print(
            f"  CPU {archives.cpu / folders.cpu:.2f} times, clock {archives.clock / folders.clock:.2f} times"
        )


def grow(folder: Path) -> None:
    for students in (20, 160):
        write_download(path := folder / f"{students}.zip", students, megabytes=5)
        cost = grade(folder, f"out-{students}", "--submissions", path.name)
        print(f"A download of {path.stat().st_size / MB:,.0f} MB: peak {cost.megabytes:.0f} MB")


def bombs() -> dict[str, bytes]:
    """Each unpacks to 10 GB of zeros."""

    def header(name: str, size: int) -> bytes:
        entry = tarfile.TarInfo(name)
        entry.size = size
        return entry.tobuf(tarfile.GNU_FORMAT)

    with ZipFile(zipped := io.BytesIO(), "w") as archive:
        # One piece, packed once and repeated, is stored as it is and then declared to be packed.
        packer = zlib.compressobj(9, wbits=-15)
        piece = packer.compress(bytes(10 * MB)) + packer.flush(zlib.Z_FULL_FLUSH)
        archive.writestr("zeros", piece * 1000 + packer.flush())
        entry = archive.getinfo("zeros")
        entry.compress_type, entry.file_size = ZIP_DEFLATED, 10_000 * MB
    small = header("zeros", 512 * 10_000) + bytes(512 * 10_000)  # streams can be joined
    return {
        "one-file.zip": zipped.getvalue(),
        "one-file.tar.gz": gzip.compress(header("zeros", 10_000 * MB)) + gzip.compress(bytes(10 * MB)) * 1000,
        "many-files.tar.gz": gzip.compress(small) * 2000,
        "many-files.tar.bz2": bz2.compress(small) * 2000,
    }


def refuse(download: Path) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    started = time.process_time()
    uploads = roster_from(download, Settings(), Expected("double.py")).students[0].uploads
    try:
        uploads.unpack(uploads.latest())
    except RepositoryError as error:
        print(f"{time.process_time() - started:.2f} s of CPU, under {MEMORY_CAP // MB} MB: {error}")
    else:
        sys.exit(f"{download} was not refused")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["time", "memory", "bombs"])
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--refuse", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.refuse:
        return refuse(options.refuse)
    compile_grader()
    with tempfile.TemporaryDirectory() as name:
        (assignment := (folder := Path(name)) / "double").mkdir()
        (assignment / "assignment.toml").write_text(ASSIGNMENT)
        if "time" in options.parts:
            compare_with_folders(folder, options.students)
        if "memory" in options.parts:
            grow(folder)
        for bomb, content in bombs().items() if "bombs" in options.parts else ():
            with ZipFile(folder / "bomb.zip", "w") as download:
                download.writestr(f"Sample_1_assignsubmission_file/{bomb}", content)
            subprocess.run([sys.executable, __file__, "--refuse", folder / "bomb.zip"], check=True)
    return None


if __name__ == "__main__":
    main()
