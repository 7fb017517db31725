"""`grade publish`, against a real git server on loopback and against repositories on this machine."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from grader.model.results import Override, Results
from tests.git_support import GitServer, commit, git, make_repo, write_files
from tests.reports.samples import FAILING, FIGURE, UNREACHED
from tests.support import grade

TEACHER = ("teacher", "chalk")
PATIENCE = 120


class Course:
    """A class that has been graded, and an instructor whose token git has stored."""

    def __init__(self, folder, server):
        self.folder, self.server, self.students = folder, server, {}
        self.home = write_files(
            folder / "home",
            {
                ".gitconfig": "[credential]\nhelper = store\n[push]\nfollowTags = true\n",
                ".git-credentials": server.url("", "teacher:chalk") + "\n",
            },
        )
        self.env = {"HOME": str(self.home), "GIT_CONFIG_NOSYSTEM": "1", "no_proxy": "*"}
        write_files(folder, {"grade.toml": 'roster = "class.csv"\nout = "marks"'})

    def add(self, student_id, repo=None, like=FAILING, **fields):
        """Gives the repository, which is on the server unless `repo` is another address."""
        name = student_id if repo is None else repo.rpartition("/")[2].removesuffix(".git")
        path = self.server.root / name
        if not path.exists():
            make_repo(path, {"work.py": "print(1)"})
        address = repo or self.server.url(name)
        self.students[student_id] = replace(like, id=student_id, name="", repo=address, **fields)
        rows = [f"{each.id},{each.repo},{each.team or ''}\n" for each in self.students.values()]
        results = Results("maze", "none", {}, tuple(self.students.values()))
        write_files(
            self.folder,
            {"class.csv": "id,repo,team\n" + "".join(rows), "marks/results.json": results.to_json()},
        )
        return path

    def publish(self, *words):
        done = grade("publish", *words, cwd=self.folder, env=self.env)
        assert "Traceback" not in done.stderr
        return done


@pytest.fixture
def course(tmp_path):
    with GitServer(tmp_path / "forge") as server:
        server.login = TEACHER
        yield Course(tmp_path, server)


def branches(repo):
    return dict(
        line.split()
        for line in git(repo, "for-each-ref", "--format=%(refname:short) %(objectname)").splitlines()
    )


def page(repo):
    return git(repo, "show", "feedback:maze.md")


def files(repo):
    return git(repo, "ls-tree", "-r", "--name-only", "feedback").split()


def script(path, text):
    write_files(path.parent, {path.name: f"#!/bin/sh\n{text}\n"})
    path.chmod(0o755)


def test_a_dry_run_a_first_send_and_then_only_what_changed(course):
    one, two = course.add("s01"), course.add("s02")
    before = branches(one)
    dry = course.publish()
    assert (dry.returncode, branches(one)) == (0, before)
    assert "Would send (2):\n  s01: maze.md\n  s02: maze.md" in dry.stdout

    assert course.publish("--send").returncode == 0
    assert branches(one).keys() == {"main", "feedback"}
    assert branches(one)["main"] == before["main"]
    assert files(one) == ["maze.md", "maze.pictures/1.svg"]
    assert "Mark: 10 / 100" in page(one)
    assert "s02" not in page(one)  # whom its `review` names
    assert git(one, "show", "feedback:maze.pictures/1.svg") == FIGURE.svg

    theirs, untouched = commit(one, {"reply.md": "Why?"}, branch="feedback"), branches(two)
    course.add("s01", score=99, checks=(), comments=("Like s02's, but better.",))
    done = course.publish("--send")
    assert done.stdout.startswith("Sent feedback to 1 of 2 repositories. Already up to date: 1.")
    assert (git(one, "rev-parse", "feedback^"), branches(two)) == (theirs, untouched)
    assert files(one) == ["maze.md", "reply.md"]
    assert "Like (a classmate)'s, but better." in page(one)


def test_a_branch_that_someone_else_began_is_left_alone(course):
    repos = {name: course.add(name) for name in ("classroom", "nested", "cased", "both")}
    git(repos["classroom"], "branch", "feedback", "main")
    git(repos["nested"], "branch", "feedback/week-1", "main")
    git(repos["cased"], "branch", "Feedback", "main")
    for name in ("feedback", "grade-feedback"):
        git(repos["both"], "branch", name, "main")
    before = {name: branches(repo) for name, repo in repos.items()}
    done = course.publish("--send")
    assert "classroom: maze.md, on grade-feedback" in done.stdout
    assert "both: The grader began neither" in done.stdout
    assert branches(repos.pop("both")) == before["both"]
    for name, repo in repos.items():
        first = git(repo, "rev-list", "grade-feedback")
        assert branches(repo) == before[name] | {"grade-feedback": first}

    git(repos["classroom"], "branch", "-D", "feedback")
    course.add("classroom", score=99)
    course.publish("--send", "--only", "classroom")
    assert branches(repos["classroom"]).keys() == {"main", "grade-feedback"}
    assert "Mark: 99 / 100" in git(repos["classroom"], "show", "grade-feedback:maze.md")


def test_who_does_not_get_theirs_and_why(course):
    server = course.server
    repos = {name: course.add(name) for name in ("public", "protected", "closed", "default", "last")}
    server.logins = {"public": None, "closed": ("someone", "else")}
    script(repos["protected"] / ".git/hooks/pre-receive", "echo 'Branch not found in the rules'; exit 1")
    course.publish("--send", "--only", "default")
    git(repos["default"], "symbolic-ref", "HEAD", "refs/heads/feedback")
    repos["open"] = course.add("open", like=UNREACHED)
    repos["shared"] = course.add("pair-a", server.url("shared"))
    course.add("pair-b", server.url("shared.git"))
    repos["empty"] = make_repo(server.root / "empty")
    course.add("empty")
    last, token = repos.pop("last"), (course.home / ".git-credentials").read_bytes()
    before = {name: branches(repo) for name, repo in repos.items()}

    done = course.publish("--send", "--assume-private")
    said = dict(line.strip().split(": ", 1) for line in done.stdout.splitlines() if line.startswith("  "))
    reasons = {
        "last": "maze.md",
        "public": "Anyone can read",
        "protected": "refused the push: pre-receive hook declined. Branch not found in the rules",
        "closed": "asks for a password",
        "default": "is the default one",
        "open": "still open (unreachable)",
        "pair-a, pair-b": "share a repository but no team",
        "empty": "could become its default branch",
    }
    assert {name: why for name, why in said.items() if reasons[name] not in why} == {}
    assert (done.returncode, said.keys()) == (1, reasons.keys())
    assert {name: branches(repo) for name, repo in repos.items()} == before
    assert "Mark: 10" in page(last)
    assert (course.home / ".git-credentials").read_bytes() == token


@pytest.mark.parametrize("kept_in", [".netrc", "header", "rewriting"])
def test_no_credential_of_the_instructors_makes_a_repository_look_public(course, kept_in):
    url = course.server.url("")
    settings = {
        ".netrc": {".netrc": "machine 127.0.0.1 login teacher password chalk\n"},
        "header": {
            ".gitconfig": f'[http "{url}"]\nextraHeader = Authorization: Basic dGVhY2hlcjpjaGFsaw==\n'
        },
        "rewriting": {".gitconfig": f'[url "{course.server.url("", "teacher:chalk")}"]\ninsteadOf = {url}\n'},
    }
    write_files(course.home, {".gitconfig": ""} | settings[kept_in])
    course.add("s01")
    assert "Would send (1)" in course.publish().stdout


def test_ssh_addresses_cannot_be_checked(course):
    """A script stands in for ssh, so no host is reached."""
    script(course.folder / "ssh", f'cd {course.server.root} && exec sh -c "$2"')
    course.env |= {"GIT_SSH_COMMAND": str(course.folder / "ssh"), "GIT_SSH_VARIANT": "simple"}
    course.add("own", "git@git.invalid:./own")
    on_a_forge = course.add("forge", "git@github.com:./forge")
    done = course.publish("--send")
    assert "own: Cannot tell whether anyone can read" in done.stdout
    assert "forge: Cannot tell whether anyone can read" in done.stdout
    assert "feedback" not in branches(on_a_forge)
    done = course.publish("--send", "--assume-private", "--only", "forge")
    assert (done.returncode, "not checked for being public (1):\n  forge\n" in done.stdout) == (0, True)
    assert "feedback" in branches(on_a_forge)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_it_carries_on_after_a_stop_in_the_middle_of_a_push(course, sent):
    first, second = course.add("s01"), course.add("s02")
    course.publish("--send", "--only", "s01")
    assert "feedback" not in branches(second)
    before, course.server.hang_at = branches(first), "s02/git-receive-pack"
    command = [sys.executable, "-m", "grader", "publish", "--send"]
    with subprocess.Popen(
        command, cwd=course.folder, env=os.environ | course.env, stdout=subprocess.PIPE
    ) as run:
        reached = course.server.hanging.wait(PATIENCE)
        run.send_signal(sent)
        said = run.communicate()[0].decode()
    assert reached
    assert course.server.hung_up.wait(PATIENCE)
    assert sent == signal.SIGKILL or (run.returncode, "s02" in said.partition("Not finished")[2]) == (
        130,
        True,
    )
    course.server.hang_at = None
    assert "Sent (1):\n  s02: maze.md" in course.publish("--send").stdout
    assert (branches(first), git(second, "rev-list", "--count", "feedback")) == (before, "1")


def test_a_team_gets_nothing_that_is_private_to_one_member(course):
    shared = {"repo": course.server.url("owls"), "team": "Owls", "earned": 10}
    private = {"override": Override(77, "SECRET"), "late_penalty": 3, "adjustment": 4, "notes": ("SECRET",)}
    repo = course.add("s01", score=77, comments=("SECRET", "Well done, all."), **private, **shared)
    course.add("s02", comments=("Well done, all.",), **shared)
    alone = course.add("s03", team="Solo", score=77, **private)
    assert course.publish("--send", "--only", "s01", "--only", "s03").returncode == 0
    assert "Mark: 77" in page(alone)
    text = page(repo)
    assert text.startswith("# Feedback on maze for team Owls\n\n## Mark: 10 / 100")
    assert "Well done, all." in text
    assert [word for word in ("SECRET", "77", "Late penalty", "adjusted") if word in text] == []


def test_a_local_repository_runs_nothing_of_its_own(course):
    repo, ran = course.add("s01", "forge/s01"), course.folder / "ran"
    script(trap := course.folder / "trap", f"touch {ran}")
    for hook in (
        "pre-receive",
        "update",
        "post-receive",
        "post-update",
        "reference-transaction",
        "pre-auto-gc",
    ):
        script(repo / ".git/hooks" / hook, f"touch {ran}")
    lender = make_repo(course.folder / "lender", {"a": "b"})
    write_files(repo, {".git/objects/info/alternates": f"{lender}/.git/objects\n"})
    for setting in ("core.alternateRefsCommand", "core.fsmonitor", "uploadpack.packObjectsHook"):
        git(repo, "config", setting, trap)
    alias, linked = course.add("alias", "forge/alias"), course.add("linked", "forge/linked")
    git(alias, "symbolic-ref", "refs/heads/feedback", "refs/heads/unborn")
    (linked / ".git/objects/pack").rmdir()
    (linked / ".git/objects/pack").symlink_to(lender / ".git/objects/pack")
    write_files(course.server.root / "plain", {"work.py": ""})
    course.add("plain", "forge/plain")
    before = branches(alias)

    course.publish("--send", "--only", "s01")
    course.add("s01", "forge/s01", score=11)
    done = course.publish("--send")
    assert not ran.exists()
    assert ("Mark: 11" in page(repo), git(repo, "rev-list", "--count", "feedback")) == (True, "2")
    assert (branches(alias), list((lender / ".git/objects/pack").iterdir())) == (before, [])
    for line in (
        "alias: The branch called feedback is a link",
        "which could lead anywhere",
        "is a plain folder",
    ):
        assert line in done.stdout


def test_a_changed_address_and_an_unknown_id(course):
    course.add("s01")
    write_files(course.folder, {"class.csv": f"id,repo\ns01,{course.server.url('other')}\n"})
    assert "has changed since grading" in course.publish("--send").stdout
    assert course.publish("--only", "s09").stderr == "grade: --only s09: the roster has no such id.\n"
    assert course.server.requests == []
