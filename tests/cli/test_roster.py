"""`grade --roster`, with real git repositories."""

import csv
import json
import os

import pytest

from grader.storage import locked
from tests.git_support import GitServer, commit, git, head, make_repo, write_files
from tests.maze_support import BROKEN, NOT_DEPTH_FIRST, PROGRAM, RIGHT, sample, students, varied
from tests.support import ROOT, grade

STUB = "pass\n"  # 18 points, against BROKEN's 8


class Course:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "grades"

    def repo(self, name, source, **options):
        return make_repo(self.folder / "work" / name, {PROGRAM: source}, **options)

    def roster(self, *rows, header="id,repo"):
        lines = [row if "," in row else f"{row},work/{row}" for row in rows]
        (self.folder / "roster.csv").write_text("\n".join([header, *lines]) + "\n", encoding="utf-8")

    def grade(self, *options, status=0, **more):
        done = grade("--roster", "roster.csv", "--examples", 0, *options, cwd=self.folder, **more)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def snapshot(self, *options):
        return grade("snapshot", "--roster", "roster.csv", *options, cwd=self.folder)

    def column(self, *keys):
        rows = students(self.out).items()
        return {
            name: row[keys[0]] if len(keys) == 1 else tuple(row[key] for key in keys) for name, row in rows
        }


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def test_a_class_with_every_status(course):
    right = course.repo("right", RIGHT, branch="trunk")
    course.repo("wrong", NOT_DEPTH_FIRST)
    make_repo(course.folder / "work" / "empty")
    commit(make_repo(course.folder / "work" / "branch", {"README": ""}), {PROGRAM: RIGHT}, branch="draft")
    course.roster("right", "wrong", "empty", "branch", "missing", "blank,", "../Δείγμα,work/wrong")
    done = course.grade(status=1)

    assert course.column("status", "cause", "score") == {
        "right": ("graded", None, 100),
        "wrong": ("graded", None, 80),
        "empty": ("no-submission", "empty", 0),
        "branch": ("no-submission", "no-program", 0),
        "missing": ("unreachable", "not-found", None),
        "blank": ("unreachable", "no-address", None),
        "../Δείγμα": ("graded", None, 80),
    }
    assert course.column("commit")["right"] == head(right)
    assert "on the branch draft" in course.column("message")["branch"]
    assert course.column("review")["wrong"] == [
        "One repository, but not one team: wrong and ../Δείγμα. "
        "If they work together, give them one team in the roster.",
        "The same program, apart from comments and names, as the sample depth-first/breadth-first.",
    ]
    with (course.out / "grades.csv").open(encoding="utf-8-sig") as file:
        assert [row["score"] for row in csv.DictReader(file)] == ["100", "80", "0", "0", "", "", "80"]
    assert len(list((course.out / "feedback").iterdir())) == 14
    assert "Marked 5 of 7 students" in done.stdout
    results = json.loads((course.out / "results.json").read_bytes())
    assert (results["format"], results["assignment"], results["settings"]["seed"]) == (1, "maze", None)


def test_a_token_appears_in_no_output_or_file(course):
    course.repo("one", BROKEN)
    with GitServer(course.folder / "work") as server:
        server.login = ("teacher", "s3cret")
        course.roster(
            f"one,{server.url('one', 'teacher:s3cret')}", f"two,{server.url('one', 'teacher:s3cret2')}"
        )
        done = course.grade(status=1)
    assert course.column("cause", "score") == {"one": (None, 8), "two": ("password", None)}
    written = [path for path in course.folder.rglob("*") if path.is_file() and path.name != "roster.csv"]
    assert not any(b"s3cret" in path.read_bytes() for path in written)
    assert "s3cret" not in done.stdout + done.stderr


def test_nothing_in_a_repository_changes_the_verdict(course):
    forged = json.dumps({"format": 1, "students": [{"id": "one", "score": 100}]})
    planted = {"grade.toml": "weights.depth-first = 0", "results.json": forged, "grades/results.json": forged}
    planted |= dict.fromkeys(["conftest.py", "sitecustomize.py", "grader/__init__.py"], "raise SystemExit(0)")
    planted |= {f"assignment-2015-1/{name}": text for name, text in planted.items()}
    commit(course.repo("one", NOT_DEPTH_FIRST), planted)
    course.roster("one")
    course.grade()
    assert course.column("score", "max_score") == {"one": (80, 100)}

    (course.folder / "work" / "one" / "grader" / "__init__.py").unlink()  # `python -m` would run it
    inside = grade("--roster", "../../roster.csv", cwd=course.folder / "work" / "one")
    assert (inside.returncode, "inside a student's work" in inside.stderr) == (2, True)


def test_a_program_cannot_read_the_class(course):
    course.repo("right", RIGHT)
    targets = [
        course.folder / "roster.csv",
        course.folder / "work" / "right" / PROGRAM,
        ROOT / "reference" / "make_maze.py",
    ]
    spy = (
        f"for path in {list(map(str, targets))}:\n    try: sys.exit(open(path).read())\n    except "
        "OSError: pass"
    )
    course.repo("spy", varied(before_search=spy))
    course.roster("spy")
    course.grade()
    assert course.column("score") == {"spy": 100}
    course.grade("--no-sandbox")
    assert course.column("score") == {"spy": 8}
    assert json.loads((course.out / "results.json").read_bytes())["sandbox"] == "none"


def test_without_bubblewrap_landlock_is_used_and_without_a_sandbox_the_run_refuses(course):
    write_files(
        course.folder, {f"work/one/{PROGRAM}": BROKEN, "bin/bwrap": "#!/bin/sh\necho blocked >&2; exit 1"}
    )
    (course.folder / "bin" / "bwrap").chmod(0o755)
    blocked = {"PATH": f"{course.folder / 'bin'}:{os.environ['PATH']}"}
    course.roster("one")
    doctor = grade("doctor", cwd=course.folder, env=blocked).stdout
    if "Sandbox: none" in doctor:
        pytest.skip("Landlock does not work here")
    assert "does not work: blocked" in doctor
    assert "Sandbox: landlock\nNot guaranteed:" in doctor
    course.grade(env=blocked)
    assert json.loads((course.out / "results.json").read_bytes())["sandbox"] == "landlock"

    write_files(course.folder, {"grade.toml": 'sandbox = "bubblewrap"'})
    refusal = course.grade(env=blocked, status=2).stderr
    assert "Install bubblewrap" in refusal
    assert "--no-sandbox" in refusal


def test_marks_and_messages_do_not_depend_on_jobs(course):
    names = [
        "right/slow",
        "runs/recursion-overflow",
        "adjacent/consecutive-visits",
        "repeatable/hash-of-seed",
    ]
    for number, name in enumerate(names * 2):
        course.repo(f"s{number}", f"{sample(name)}# {number}\n")
    course.roster(*(f"s{number}" for number in range(8)))
    course.grade("--jobs", 1, "--out", "one")
    course.grade("--jobs", 4 * os.cpu_count(), "--out", "many")
    assert students(course.folder / "one") == students(course.folder / "many")


def test_deadline_extension_and_ref(course):
    repo = course.repo("one", BROKEN, date="2026-03-01T12:00:00+02:00")
    git(repo, "tag", "first")
    commit(repo, {PROGRAM: STUB}, date="2026-03-10T23:59:30+02:00")
    commit(repo, {PROGRAM: RIGHT}, date="2026-03-11T00:00:00+02:00")
    rows = ["usual,work/one,,", "extended,work/one,,2026-03-11", "pinned,work/one,first,2026-03-11"]
    course.roster(*rows, "early,work/one,,2026-02-01", header="id,repo,ref,deadline")
    assert "needs a zone" in course.grade("--deadline", "2026-03-10 23:59", status=2).stderr
    done = course.grade("--deadline", "2026-03-10 23:59", "--timezone", "Europe/Athens")
    assert course.column("score") == {"usual": 18, "extended": 100, "pinned": 8, "early": 18}
    assert "students can set" in done.stderr


def test_late_policy_across_a_clock_change(course):
    on_time = "2026-03-28T20:00:00+02:00"  # the clocks go forward on the 29th
    commit(course.repo("one-day", BROKEN, date=on_time), {PROGRAM: RIGHT}, date="2026-03-29T23:10:00+03:00")
    commit(course.repo("two-days", BROKEN, date=on_time), {PROGRAM: RIGHT}, date="2026-03-29T23:30:00+03:00")
    commit(course.repo("in-grace", BROKEN, date=on_time), {PROGRAM: RIGHT}, date="2026-03-28T23:14:00+02:00")
    commit(course.repo("was-better", RIGHT, date=on_time), {"notes": ""}, date="2026-03-29T12:00:00+03:00")
    commit(course.repo("too-late", BROKEN, date=on_time), {PROGRAM: RIGHT}, date="2026-04-05T12:00:00+03:00")
    settings = 'deadline = "2026-03-28 23:00"\ntimezone = "Europe/Athens"\n'
    write_files(
        course.folder,
        {"grade.toml": settings + "late = {share_per_day = 0.1, grace_minutes = 15, max_days = 3}"},
    )
    course.roster("one-day", "two-days", "in-grace", "was-better", "too-late")
    course.grade()
    assert course.column("auto_score", "late_penalty", "score") == {
        "one-day": (100, 10, 90),
        "two-days": (100, 20, 80),
        "in-grace": (100, 0, 100),
        "was-better": (100, 0, 100),
        "too-late": (8, 0, 8),
    }


def test_a_snapshot_outlasts_a_force_push_and_is_replaced_only_when_asked(course):
    repo = course.repo("one", BROKEN)
    recorded = head(repo)
    course.roster("one", "two")
    assert "Recorded 1 of 2 students" in course.snapshot().stdout
    commit(repo, {PROGRAM: STUB}, amend=True)
    course.repo("two", BROKEN)
    assert course.snapshot().returncode == 2

    assert "Grading the snapshot" in course.grade("--repos", "other-clones").stderr
    assert course.column("commit", "score")["one"] == (recorded, 8)
    assert "Not in the snapshot" in course.column("review")["two"][0]
    course.snapshot("--replace")
    course.grade()
    assert course.column("score") == {"one": 18, "two": 8}


def test_regrading_one_student_keeps_the_others_and_says_what_changed(course):
    repos = [course.repo(name, BROKEN) for name in ("one", "two")]
    course.roster("one", "two")
    course.grade()
    for repo in repos:
        commit(repo, {PROGRAM: STUB})
    assert "no such id" in course.grade("--only", "three", status=2).stderr
    done = course.grade("--only", "two", "--seed", 5)
    assert course.column("score") == {"one": 8, "two": 18}
    assert "two  8 -> 18" in done.stdout
    settings = json.loads((course.out / "results.json").read_bytes())["settings"]
    (other,) = settings["earlier_settings"]
    assert (settings["seed"], other["students"], other["settings"]["seed"]) == (None, ["two"], 5)


def test_overrides_survive_regrades_until_the_file_drops_them(course):
    course.repo("one", BROKEN)
    course.roster("one", "lost")
    heading = "id,score,reason\n"
    for rows, complaint in (("once,50,typo", "not in the roster"), ("one,500,typo", "maximum is 100")):
        write_files(course.folder, {"overrides.csv": heading + rows})
        assert complaint in course.grade("--overrides", "overrides.csv", status=2).stderr
    write_files(course.folder, {"overrides.csv": heading + "one,55.5,oral exam\nlost,70,sent by email"})
    course.grade("--overrides", "overrides.csv")
    course.grade("--no-cache")
    assert course.column("auto_score", "score") == {"one": (8, 55.5), "lost": (None, 70)}
    write_files(course.folder, {"overrides.csv": heading + "lost,70,sent by email"})
    course.grade("--overrides", "overrides.csv")
    assert course.column("score") == {"one": 8, "lost": 70}


def test_no_mark_is_lost_when_a_repository_or_a_row_goes(course):
    for name in ("one", "two"):
        course.repo(name, BROKEN)
    course.roster("one", "two")
    course.grade()
    (course.folder / "work" / "one").rename(course.folder / "moved")
    course.roster("one")
    for _ in range(2):
        course.grade()
    assert course.column("score", "status") == {"one": (8, "graded")}
    assert sum("the earlier result stands" in each for each in course.column("review")["one"]) == 1
    assert {path.name for path in (course.out / "feedback").iterdir()} == {"one.html", "one.txt"}
    assert {path.name for path in (course.out / "former").iterdir()} == {"two.html", "two.txt"}
    (former,) = json.loads((course.out / "results.json").read_bytes())["former_students"]
    assert (former["id"], former["score"]) == ("two", 8)


def test_a_rerun_grades_only_what_changed(course):
    # Its message is new at each grading, so an unchanged one shows that it was not run again.
    noisy = "import random, sys; sys.exit(str(random.random()))"
    repo = course.repo("one", noisy)
    course.roster("one")

    def checks(*options):
        course.grade(*options)
        return course.column("checks")["one"]

    first = checks()
    commit(repo, {})
    assert checks() == first
    assert checks("--cpu-limit", 9) != first
    second = checks("--no-cache")
    assert second != first
    commit(repo, {"notes.txt": ""})
    assert checks() != second


def test_a_second_run_on_the_same_output_is_refused(course):
    course.roster("one")
    with locked(course.out / ".lock", wait=False):
        assert "Another run is using" in course.grade(status=2).stderr


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--python", "no-such-python"], "is not a Python 3 interpreter"),
        (["--assignment", "mase"], "neither a folder nor one of"),
        (["--config", "absent.toml"], "Cannot read absent.toml"),
        (["--out", "roster.csv"], "Cannot write in roster.csv"),
        (["--jobs", "0"], "--jobs"),
        (["check"], "Put the options after `check`"),
    ],
)
def test_a_run_that_cannot_start_says_why(course, options, complaint):
    course.roster("one")
    assert complaint in course.grade(*options, status=2).stderr


def test_damaged_results_are_not_overwritten(course):
    course.roster("one")
    write_files(course.out, {"results.json": "{"})
    assert "is damaged" in course.grade(status=2).stderr
    assert (course.out / "results.json").read_text() == "{"


def test_a_locale_that_cannot_spell_the_names(course):
    make_repo(course.folder / "work" / "δείγμα", {PROGRAM: RIGHT, "σημειώσεις.txt": ""})
    course.roster("δείγμα")
    course.grade(env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert course.column("score") == {"δείγμα": 100}
