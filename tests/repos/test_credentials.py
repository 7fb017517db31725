"""The instructor's credentials, against a real git server on loopback."""

import pytest

from grader.repos.errors import RepositoryError
from tests.git_support import make_repo

pytestmark = pytest.mark.usefixtures("repo")
FILES = {"a.py": b"one"}
TEACHER = ("teacher", "chalk")
STORE = "[credential]\nhelper = store\n"


@pytest.fixture
def stored(server, gitconfig):
    """The server wants the teacher's token, which git has stored in this file."""
    server.login = TEACHER
    gitconfig.write_text(STORE)
    path = gitconfig.with_name(".git-credentials")
    path.write_text(server.url("", "teacher:chalk") + "\n")
    return path


@pytest.mark.parametrize("written", [None, "teacher", "teacher:chalk"])
def test_one_refusal_leaves_the_stored_token_for_the_classmates(server, stored, tree_at, trouble_at, written):
    before = stored.read_bytes()
    make_repo(server.root / "closed", {"a.py": "two"})
    server.logins["closed"] = ("someone", "else")
    assert trouble_at(server.url("closed", written)) == ("unreachable", "password")
    assert stored.read_bytes() == before
    assert tree_at(server.url("ada")).files == FILES


def test_a_helper_for_one_path_is_found_and_only_asked_to_get(server, tree_at, gitconfig, tmp_path):
    server.login = TEACHER
    helper = f"!f() {{ echo $1 >>{tmp_path}/asked; echo username=teacher; echo password=chalk; }}; f"
    gitconfig.write_text(f'[credential "{server.url("ada")}"]\nhelper = "{helper}"\n')
    assert tree_at(server.url("ada")).files == FILES
    assert set((tmp_path / "asked").read_text().split()) == {"get"}


def test_a_name_in_the_address_chooses_among_stored_accounts(server, stored, tree_at, trouble_at):
    stored.write_text(server.url("", "private:hobby") + "\n" + stored.read_text())
    assert trouble_at(server.url("ada")) == ("unreachable", "password")
    assert tree_at(server.url("ada", "teacher")).files == FILES


def test_credentials_for_the_course_folder_alone_are_used(server, stored, tree_at, gitconfig, tmp_path):
    gitconfig.with_name("course").write_text(STORE)
    gitconfig.write_text(f'[includeIf "gitdir:{tmp_path}/"]\npath = course\n')
    assert tree_at(server.url("ada")).files == FILES


@pytest.mark.parametrize("setting", ["GIT_ASKPASS", "core.askPass"])
def test_a_prompting_program_is_named(server, tree_at, gitconfig, monkeypatch, setting):
    server.login = TEACHER
    monkeypatch.setenv("GIT_ASKPASS", "false" if setting == "GIT_ASKPASS" else "")
    gitconfig.write_text("[core]\naskPass = false\n")
    with pytest.raises(RepositoryError, match=f"does not run {setting}"):
        tree_at(server.url("ada"))
