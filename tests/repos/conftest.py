import pytest

from grader.repos import pace, remote
from grader.repos.address import parse_address
from grader.repos.errors import RepositoryError
from grader.repos.process import resume
from grader.repos.source import open_source
from tests.git_support import GitServer, make_repo


@pytest.fixture(autouse=True)
def gitconfig(tmp_path_factory, monkeypatch):
    """The instructor's git settings, which start empty."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", "*")
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_COUNT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(remote, "RETRY_PAUSES", (0, 0))
    monkeypatch.setattr(pace, "PAUSES", (0, 0))
    monkeypatch.setattr(pace, "GAP_SECONDS", 0)
    monkeypatch.setattr(pace, "_paces", {})
    yield home / ".gitconfig"
    resume()


@pytest.fixture
def repo(tmp_path):
    return make_repo(tmp_path / "ada", {"a.py": "one"})


@pytest.fixture
def server(tmp_path):
    with GitServer(tmp_path) as running:
        yield running


@pytest.fixture
def clone(tmp_path):
    return tmp_path / "clones" / "s01.git"


@pytest.fixture
def opened(tmp_path, clone):
    return lambda where, **options: open_source(
        parse_address(str(where), tmp_path), clone.parent, "s01", **options
    )


@pytest.fixture
def tree_at(opened):
    def read(where, **options):
        with opened(where, **options) as source:
            return source.tree(source.head())

    return read


@pytest.fixture
def trouble_at(tree_at):
    def verdict(where, **options):
        with pytest.raises(RepositoryError) as raised:
            tree_at(where, **options)
        return raised.value.status, raised.value.cause

    return verdict
