"""The handouts bring the compiler. Stand-ins for apt and curl keep the scripts from changing this machine."""

import tarfile
from zipfile import ZipFile

import pytest
import yaml

from tests.git_support import write_files
from tests.handouts.support import init, run, succeed
from tests.support import ROOT, tool

SCRIPT = ROOT / "grader/handouts/templates/install.sh"
ASSIGNMENT = {
    "assignment.toml": 'name = "a"\nprogram = "Main.java"\ntools = ["node", "rustc", "cmake"]\n'
    '[[case]]\nname = "one"\nanswer_file = "answer"\n',
    "answer": "42\n",
    "grade.toml": 'assignment = "."',
}


def commands(text):
    return [line.split("install.sh ")[1].split()[0] for line in text.splitlines() if "install.sh " in line]


def test_each_handout_installs_what_the_assignment_needs(tmp_path):
    write_files(tmp_path, ASSIGNMENT)
    for host in ("github", "gitlab"):
        init(host, "template", cwd=tmp_path)
    init("gradescope", cwd=tmp_path)
    template, wanted = tmp_path / "template", ["javac", "node", "rustc", "cmake"]
    with ZipFile(tmp_path / "autograder.zip") as files:
        assert commands(files.read("setup.sh").decode()) == wanted
        assert files.read("install.sh") == (template / ".grader/install.sh").read_bytes()
    gitlab = yaml.safe_load((template / ".gitlab-ci.yml").read_text())["check"]["script"]
    assert commands("\n".join(gitlab)) == commands((template / ".grader/README.md").read_text()) == wanted
    succeed("bash", "-ec", "\n".join(line for line in gitlab if "install.sh javac" in line), cwd=template)

    workflow = ".github/workflows/grade.yml"
    succeed(tool("actionlint"), workflow, cwd=template)
    text = (template / workflow).read_text()
    assert commands(text) == ["rustc", "cmake"]
    steps = {step.get("uses"): step for step in yaml.safe_load(text)["jobs"]["check"]["steps"]}
    assert f"javac {steps['actions/setup-java@v5']['with']['java-version']}" in succeed(
        "javac", "-version", cwd=ROOT
    )


@pytest.fixture
def install(tmp_path):
    """Runs the script with no compilers but `programs`. Gives its result, and what it fetched."""
    for name in ("bash", "env", "uname", "seq", "mktemp", "tar", "gzip", "install", "cat", "cp"):
        (write_files(tmp_path / "bin", {}) / name).symlink_to(tool(name))

    def run_script(*arguments, programs):
        log = tmp_path / "log"
        log.touch()
        helpers = {
            "sudo": '"$@"',
            "apt-get": f'[ "$1" = update ] || {{ echo "${{*:4}}" >> {log}; [ "$4" != nonsense ]; }}',
            "curl": f'echo "${{*: -1}}" >> {log}; cat {tmp_path}/archive',
        }
        for name, text in (helpers | programs).items():
            write_files(tmp_path / "bin", {name: f"#!/bin/bash\n{text}\n"})
            (tmp_path / "bin" / name).chmod(0o755)
        env = {"PATH": f"{tmp_path}/local/bin:{tmp_path}/bin", "INSTALL_PREFIX": f"{tmp_path}/local"}
        return run(
            "bash", SCRIPT, *arguments, cwd=tmp_path, env=env | {"TMPDIR": str(tmp_path)}
        ), log.read_text()

    return run_script


@pytest.mark.parametrize(
    ("arguments", "programs", "fetched"),
    [
        (("javac", "17.0.15", "default-jdk-headless"), {}, "default-jdk-headless\n"),
        (("javac", "17.0.15", "default-jdk-headless"), {"javac": "echo javac 17.0.2"}, ""),
        (
            ("javac", "17.0.15", "default-jdk-headless"),
            {"javac": "echo javac 1.8.0"},
            "openjdk-17-jdk-headless\n",
        ),
        (("rustc", "1.75.0", "rustc"), {"rustc": "echo rustc 1.100.0"}, ""),
        (("/usr/include", "any", "a-framework"), {}, ""),
        (("/usr/include/no-such-framework.h", "any", "a-framework"), {}, "a-framework\n"),
        (("gcc", "any", "gcc", "libc6-dev"), {}, "gcc libc6-dev\n"),
    ],
)
def test_only_what_is_missing_or_too_old_is_installed(install, arguments, programs, fetched):
    done, log = install(*arguments, programs=programs)
    assert (done.returncode, log) == (0, fetched), done.stderr


def test_an_old_node_is_replaced_by_the_courses_version(install, tmp_path):
    write_files(tmp_path, {"node-v20/bin/node": "#!/bin/bash\necho v20.1.0\n"})
    with tarfile.open(tmp_path / "archive", "w:gz") as archive:
        archive.add(tmp_path / "node-v20", "node-v20")
    done, log = install("node", "20.1.0", "nodejs", programs={"node": "echo v12.22.9"})
    assert (done.returncode, done.stderr) == (0, "")
    assert log.startswith("https://nodejs.org/dist/v20.1.0/node-v20.1.0-linux-")
    assert succeed(tmp_path / "local/bin/node", cwd=tmp_path) == "v20.1.0\n"


def test_what_cannot_be_had_is_named(install):
    done, _ = install("nonsense", "any", "nonsense", programs={})
    assert (done.returncode, "Cannot install nonsense" in done.stderr) == (1, True)
    done, _ = install("rustc", "1.90.0", "rustc", programs={"rustc": "echo rustc 1.75.0"})
    assert (done.returncode, "older than the course's 1.90.0" in done.stderr) == (0, True)
