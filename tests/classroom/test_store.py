"""The limit and the mending hold for every kind of file in the cache."""

from grader.classroom.kept_work import KeptWork
from grader.classroom.store import Store
from tests.classroom.support import PROGRAMS
from tests.git_support import write_files


def test_the_limit_counts_students_files_and_tokens_and_costs_no_comparison(small_class):
    program = f"{PROGRAMS[10]}\n" + "".join(f"v{n} = [{n}, '{'x' * 999}']\n" for n in range(150))
    small_class.roster(*"abcdef")
    write_files(small_class.folder, {f"work/{id}/double.py": f"{program}# {id}" for id in "abcdef"})
    small_class.settings("cache_limit = 1")
    for only in ([], ["--only", "a"]):
        small_class.grade(*only)
        assert sum(path.stat().st_size for path in (small_class.out / ".cache").iterdir()) <= 2**20
        assert all("a, b, c, d, e, f" in each.review[0] for each in small_class.students.values())


def test_each_damaged_file_is_made_again(small_class):
    small_class.roster("a")
    write_files(small_class.folder, {"work/a/double.py": PROGRAMS[4]})
    small_class.grade()
    before, cache = small_class.students, small_class.out / ".cache"
    for damage in (b"", b'{"format": 1, "files": 3}\xff'):
        for path in cache.iterdir():
            path.write_bytes(damage)
        small_class.grade()
        assert small_class.students == before
        assert [path.name for path in cache.iterdir() if path.read_bytes() == damage] == []
        files = KeptWork(Store(cache, limit=0)).files(before["a"].content_id)
        assert files["double.py"].content == PROGRAMS[4].encode()
