import json
import os
import shutil
from datetime import UTC, datetime

import pytest

from grader.errors import InputError
from grader.repos.errors import RepositoryError
from grader.repos.snapshots import read_snapshot, take_snapshot
from grader.storage import BusyError
from tests.git_support import Link, commit, git, head, make_repo, write_files


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "out" / "snapshot"


@pytest.fixture
def take(folder, tmp_path):
    def snapshot_of(*repos, replace=False):
        with take_snapshot(folder, replace=replace) as draft:
            for repo in repos:
                draft.record(repo.rpartition("/")[2], repo, tmp_path, tmp_path / "clones")
        snapshot = read_snapshot(folder)
        assert (snapshot.taken, snapshot.records) == (draft.taken, draft.records)
        return snapshot

    return snapshot_of


def tree_of(snapshot, student_id):
    source = snapshot.source(student_id)
    return source.tree(source.head())


def trouble_of(snapshot, student_id):
    with pytest.raises(RepositoryError) as raised:
        tree_of(snapshot, student_id)
    return raised.value.status, raised.value.cause


def test_a_snapshot_outlives_the_repository_the_clone_and_a_move(repo, take, folder, tmp_path):
    first = head(repo)
    last = commit(repo, {"a.py": "two"}, date="2025-03-09T12:00:00Z")
    commit(repo, {"b.py": "b"}, branch="dev")
    take("ada")
    shutil.rmtree(repo)
    shutil.rmtree(tmp_path / "clones")
    source = read_snapshot(folder.rename(tmp_path / "moved")).source("ada")
    assert (source.head().id, source.tree(source.head()).files) == (last, {"a.py": b"two"})
    assert source.last_before(datetime(2025, 3, 5, tzinfo=UTC)).id == first
    assert str(source.elsewhere("b.py", source.head())) == "on the branch dev, at b.py"


def test_only_replace_replaces(repo, take, folder, tree_at):
    snapshot = take("ada")
    commit(repo, {"a.py": "forced"}, amend=True)
    with pytest.raises(InputError, match="--replace"):
        take("ada")
    assert tree_of(snapshot, "ada").files == {"a.py": b"one"}
    assert tree_of(take("ada", replace=True), "ada").files == {"a.py": b"forced"}
    assert len(os.listdir(folder / "copies")) == 1


def test_empty_unreachable_and_absent_students_are_told_apart(take, tmp_path):
    make_repo(tmp_path / "new")
    snapshot = take("new", "gone")
    assert {id: record.state for id, record in snapshot.records.items()} == {
        "new": "empty",
        "gone": "not-recorded",
    }
    assert trouble_of(snapshot, "new") == ("no-submission", "empty")
    assert trouble_of(snapshot, "gone") == ("unreachable", "not-found")
    assert trouble_of(snapshot, "absent") == ("needs-review", "not-in-snapshot")


def test_a_replacement_keeps_those_whom_it_cannot_reach_or_does_not_ask(repo, take, tmp_path):
    write_files(tmp_path / "bob", {"b.py": "b"})
    take("ada", "bob")
    shutil.rmtree(repo)
    snapshot = take("ada", replace=True)
    record = snapshot.records["ada"]
    assert (record.state, record.kept, record.cause) == ("recorded", True, "not-found")
    assert tree_of(snapshot, "ada").files == {"a.py": b"one"}
    assert tree_of(snapshot, "bob").files == {"b.py": b"b"}


def test_an_interrupted_replacement_changes_nothing(repo, take, folder, tmp_path):
    before = take("ada")
    commit(repo, {"a.py": "two"})

    def interrupted():
        with take_snapshot(folder, replace=True) as draft:
            draft.record("ada", "ada", tmp_path, tmp_path / "clones")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert read_snapshot(folder) == before
    assert tree_of(before, "ada").files == {"a.py": b"one"}


def test_a_plain_folder_is_copied(take, tmp_path, tree_at):
    work = write_files(tmp_path / "bob", {"caf\udce9": b"\xff", "in": Link("caf\udce9"), "out": Link("..")})
    tree, snapshot = tree_at(work), take("bob")
    shutil.rmtree(work)
    assert tree_of(snapshot, "bob") == tree


def test_a_shallow_repository_is_recorded(repo, take, tmp_path):
    commit(repo, {"a.py": "two"})
    git(tmp_path, "clone", "--depth=1", repo.as_uri(), "shallow")
    assert tree_of(take("shallow"), "shallow").files == {"a.py": b"two"}


def test_a_damaged_clone_is_mended_and_not_copied(repo, take, tmp_path):
    take("ada")
    for pack in tmp_path.glob("clones/ada.git/objects/pack/*.pack"):
        content = pack.read_bytes()
        write_files(pack.parent, {pack.name: content[:-28] + bytes(8) + content[-20:]})
    snapshot = take("ada", replace=True)
    assert not snapshot.records["ada"].kept
    assert tree_of(snapshot, "ada").files == {"a.py": b"one"}


def test_a_browsed_branch_is_recorded_and_a_token_is_not(repo, take, server, folder):
    commit(repo, {"a.py": "dev"}, branch="dev")
    snapshot = take(server.url("ada/tree/dev", "ada:SECRET"), server.url("gone", "SECRET"))
    assert tree_of(snapshot, "dev").files == {"a.py": b"dev"}
    assert "SECRET" not in (folder / "manifest.json").read_text()


def test_lost_copies_need_review(repo, take, folder, tmp_path):
    write_files(tmp_path / "bob", {"b.py": "b"})
    snapshot = take("ada", "bob")
    shutil.rmtree(folder / "copies")
    assert trouble_of(snapshot, "ada") == trouble_of(snapshot, "bob") == ("needs-review", "snapshot-damaged")


@pytest.mark.parametrize(("text", "message"), [("{", "damaged"), ('{"format": 2}', "newer grader")])
def test_a_manifest_that_cannot_be_read_stops_the_run(folder, text, message):
    assert read_snapshot(folder) is None
    write_files(folder, {"manifest.json": text})
    with pytest.raises(InputError, match=message):
        read_snapshot(folder)


def test_one_snapshot_is_taken_at_a_time(folder, take):
    with take_snapshot(folder), pytest.raises(BusyError):
        take()


def test_a_replacement_never_guesses_a_zero(repo, take, tmp_path):
    make_repo(tmp_path / "new")
    take("ada", "new")
    for gone in ("ada", "new", "clones"):
        shutil.rmtree(tmp_path / gone)
    make_repo(repo)
    snapshot = take("ada", "new", replace=True)
    assert tree_of(snapshot, "ada").files == {"a.py": b"one"}
    assert trouble_of(snapshot, "new") == ("unreachable", "not-found")


def test_a_manifest_has_sentences_for_its_reader_and_opens_without_their_reasons(repo, take, folder):
    take("ada")
    commit(repo, {"a.py": "forced"}, amend=True)
    [notice] = take("ada", "nobody", replace=True).source("ada").notices
    manifest = json.loads((folder / "manifest.json").read_bytes())
    ada, nobody = manifest["students"].values()
    assert (notice.code, ada["notices"]) == ("repo.rewritten", [str(notice)])
    assert nobody["message"] == "There is no folder nobody."
    for record in (ada, nobody):
        del record["reason"], record["notice_reasons"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert read_snapshot(folder).source("ada").notices == (str(notice),)
    with pytest.raises(RepositoryError, match=r"no commit\. There is no folder nobody\."):
        read_snapshot(folder).source("nobody")
