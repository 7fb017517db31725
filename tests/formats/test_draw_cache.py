"""Cases are drawn once, and again only if something that decides them has changed."""

import os

import pytest

from grader.api import Case
from grader.course.settings import Settings
from grader.formats import draw_cache, strategies
from grader.formats.catalogue import find_source
from grader.plan.draws import find_draws
from tests.formats.folder.folders import (
    DOUBLE,
    HEAD,
    STRATEGY,
    case,
    generated_assignment,
    graded,
    plan_for,
    write_assignment,
)
from tests.git_support import write_files

CASES = [Case(stdin="70707")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    return draw_cache.private_folder()


def test_the_cases_are_drawn_again_only_for_another_module_or_seed(tmp_path, monkeypatch):
    def draws(seed=None):
        return find_draws(find_source(Settings(assignment=task)), seed, 3, tmp_path)

    task = generated_assignment(tmp_path / "task")
    first = draws()
    monkeypatch.setattr(strategies, "_ask", lambda request: pytest.fail("drawn again"))
    assert first.private
    assert draws() == first
    with pytest.raises(pytest.fail.Exception):
        draws(seed=5)
    write_files(task, {"inputs.py": STRATEGY.replace("1000", "999")})
    with pytest.raises(pytest.fail.Exception):
        draws()


def test_an_entry_depends_on_hypothesis_and_on_the_grader(tmp_path, monkeypatch):
    saved = []
    monkeypatch.setattr(draw_cache, "save", lambda name, cases, sources: saved.extend(sources))
    strategies.draw(find_source(Settings(assignment=generated_assignment(tmp_path))), 1, 1, cached=True)
    for ending in ("hypothesis/version.py", "grader/model/case.py", "grader/formats/strategy_process.py"):
        assert any(path.endswith(ending) for path, _, _ in saved), ending


def test_an_entry_is_dropped_when_one_of_its_sources_changes(tmp_path):
    library = write_files(tmp_path, {"library.py": "A = 1"}) / "library.py"
    draw_cache.save("a", CASES, [draw_cache.stamp(str(library))])
    assert draw_cache.load("a") == CASES
    library.write_text("A = 22")
    assert draw_cache.load("a") is None


def test_a_damaged_entry_is_passed_over(folder):
    draw_cache.save("a", CASES, [])
    (folder / "a").write_bytes((folder / "a").read_bytes()[:-9])
    assert draw_cache.load("a") is None


@pytest.mark.parametrize("fault", ["readable", "writable", "link", "another's"])
def test_a_folder_that_others_could_reach_is_neither_read_nor_written(folder, monkeypatch, fault):
    draw_cache.save("a", CASES, [])
    if fault == "link":
        folder.symlink_to(folder.rename(folder.with_name("elsewhere")))
    elif fault == "another's":
        other = os.geteuid() + 1
        folder = folder.rename(folder.with_name(f"draws-{other}"))
        monkeypatch.setattr(os, "geteuid", lambda: other)
    else:
        folder.chmod(0o750 if fault == "readable" else 0o703)
    draw_cache.save("b", CASES, [])
    assert (draw_cache.load("a"), os.listdir(folder)) == (None, ["a"])


def test_the_oldest_entries_make_room(folder, monkeypatch):
    draw_cache.save("old", CASES, [])
    os.utime(folder / "old", (0, 0))
    monkeypatch.setattr(draw_cache, "MOST_BYTES", (folder / "old").stat().st_size)
    draw_cache.save("new", CASES, [])
    assert os.listdir(folder) == ["new"]


def test_a_program_cannot_read_an_entry_even_where_the_cache_is_readable(tmp_path, folder):
    draw_cache.save("a", CASES, [])
    canary = write_files(folder.parent, {"canary": "seen"}) / "canary"
    task = write_assignment(tmp_path / "task", HEAD + case("a", 21))
    plan = plan_for(task, readable=(folder.parent,))
    reads = f"open({str(canary)!r}).close()\ntry: open({str(folder / 'a')!r})\nexcept OSError: {DOUBLE}"
    assert graded(plan, reads).score == 1
