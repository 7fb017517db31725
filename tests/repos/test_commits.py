"""Which commit a source gives."""

from datetime import UTC, datetime

import pytest

from grader.repos.errors import RepositoryError
from grader.repos.history import Commit
from tests.git_support import commit, git, head, make_repo, write_files


def day(number):
    return datetime(2025, 3, number, 12, tzinfo=UTC)


def cause_of(call, *args):
    with pytest.raises(RepositoryError) as raised:
        call(*args)
    assert raised.value.status == "needs-review"
    return raised.value.cause


def test_the_head_is_the_last_commit_and_not_the_working_tree(repo, opened):
    write_files(repo, {"a.py": "uncommitted"})
    with opened(repo) as source:
        assert source.head() == Commit(head(repo), day(1), git(repo, "rev-parse", "HEAD^{tree}"))
        assert source.tree(source.head()).files == {"a.py": b"one"}
        assert source.notices == ()


def test_a_ref_is_a_branch_a_tag_or_a_commit(repo, opened):
    other = commit(repo, {"main": "a file named like the branch"}, branch="fix/walls")
    git(repo, "tag", "-a", "-m", "Done", "v1", other)
    git(repo, "tag", "a-file", "HEAD:a.py")
    git(repo, "branch", other[:8])
    with opened(repo) as source:
        for ref in (
            "fix/walls",
            "origin/fix/walls",
            "v1",
            "refs/tags/v1",
            other,
            other[:8],
            other[:6].upper(),
        ):
            assert source.resolve(ref).id == other
        assert source.resolve("main") == source.resolve("HEAD") == source.head()
        for ref in ("nothing", "--all", "main~1", "", "0" * 40, "a-file", source.head().content_id):
            assert cause_of(source.resolve, ref) == "unknown-ref"


def test_a_branch_and_a_tag_of_one_name_must_agree(repo, opened):
    git(repo, "tag", "main")
    git(repo, "tag", "final")
    git(repo, "branch", "final", commit(repo, {"b": ""}, branch="dev"))
    with opened(repo) as source:
        assert source.resolve("main") == source.head()
        assert cause_of(source.resolve, "final") == "ambiguous-ref"


def test_the_deadline_follows_first_parents_and_includes_its_own_second(repo, opened):
    first = head(repo)
    commit(repo, {"side": ""}, date=day(3), branch="side")
    second = commit(repo, {"b": ""}, date="2025-03-02T14:00:00+02:00")
    git(repo, "merge", "--no-edit", "side", date=day(5))
    with opened(repo) as source:
        assert source.last_before(day(1).replace(hour=11)) is None
        assert source.last_before(day(2).replace(hour=11, minute=59, second=59)).id == first
        assert source.last_before(day(2)).id == source.last_before(day(4)).id == second
        assert source.last_before(day(5).replace(year=2100)) == source.head()


def test_the_deadline_goes_by_the_committers_date(repo, opened):
    commit(repo, {"a.py": "late"}, date=day(9), amend=True)  # keeps the author's date
    with opened(repo) as source:
        assert source.last_before(day(5)) is None


def test_a_shallow_clone_cannot_show_that_nothing_was_on_time(repo, opened, tmp_path):
    commit(repo, {"a.py": "two"}, date=day(9))
    git(tmp_path, "clone", "--depth=1", repo.as_uri(), "shallow")
    with opened("shallow") as source:
        assert source.tree(source.head()).files == {"a.py": b"two"}
        assert cause_of(source.last_before, day(5)) == "shallow"


def test_a_default_branch_that_was_never_pushed_is_made_up_for(repo, tree_at, trouble_at):
    git(repo, "symbolic-ref", "HEAD", "refs/heads/master")
    git(repo, "branch", "dev", "main")
    assert tree_at(repo).files == {"a.py": b"one"}
    git(repo, "branch", "-m", "main", "other")
    assert trouble_at(repo) == ("needs-review", "no-default-branch")


def test_a_detached_head_is_graded(repo, tree_at):
    git(repo, "switch", "--detach")
    for text in (b"two", b"three"):
        commit(repo, {"a.py": text})
        assert tree_at(repo).files == {"a.py": text}


def test_sha256_repositories_work(tmp_path, tree_at):
    git(tmp_path, "init", "--object-format=sha256", "new")
    commit(tmp_path / "new", {"a.py": "a"})
    assert tree_at("new").files == {"a.py": b"a"}


def test_a_browser_address_chooses_the_branch_and_the_deadline_still_holds(repo, opened, server):
    on_time = commit(repo, {"hw/a.py": "1"}, date=day(2), branch="fix/walls")
    late = commit(repo, {"hw/a.py": "2"}, date=day(9), branch="fix/walls")
    with opened(server.url("ada/tree/fix/walls/hw")) as source:
        assert (source.head().id, source.last_before(day(5)).id, source.notices) == (late, on_time, ())
    with opened(server.url("ada/tree/gone/hw")) as source:
        assert source.head().id == head(repo)
        assert "gone/hw" in str(source.notices[0])


def test_a_program_elsewhere_is_found(repo, opened):
    added = commit(repo, {"old/[x].py": ""})
    commit(repo, {"old/[x].py": None})
    commit(repo, {"src/y.py": "", "node_modules/z.py": ""}, branch="dev")
    with opened(repo) as source:
        places = [source.elsewhere(name, source.head()) for name in ("hw/y.py", "[x].py", "z.py", "a.py")]
    assert [place and str(place) for place in places] == [
        "on the branch dev, at src/y.py",
        f"in commit {added[:7]}, at old/[x].py, since deleted",
        None,
        None,
    ]


def test_a_folder_inside_a_repository_is_graded_as_it_stands(tmp_path, opened):
    write_files(make_repo(tmp_path / "course", {"s01/a.py": "old"}), {"s01/a.py": "new"})
    with opened("course/s01") as source:
        tree = source.tree(source.head())
        assert tree.files == {"a.py": b"new"}
        assert source.head() == Commit(None, None, tree.digest())
        assert cause_of(source.resolve, "main") == "unknown-ref"
