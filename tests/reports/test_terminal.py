import io
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

from grader.model.results import Results
from grader.reports.summary import show_summary
from grader.reports.terminal import progress, show_failure, show_result
from tests.reports import samples


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)


def test_the_checks_come_first_and_the_mark_last(capsys):
    show_result(samples.FAILING)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("Start with words")
    assert lines[4:6] == ["pass  runs   10/10  It runs", "FAIL  words   0/60  It counts words"]
    assert lines[-1] == "Mark: 10 / 100  (1 passed, 2 failed, 2 skipped)"


def test_only_prose_is_wrapped(capsys):
    show_failure(structs.replace(samples.WORDS, message="word " * 60))
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if len(line) > 80] == [f"    {samples.COMMAND}"]


@pytest.mark.parametrize(
    ("encoding", "drawing", "greek"),
    [("cp1252", "+-+-+", r"\u0394"), ("ascii", "+-+-+", r"\u0394"), ("cp737", "┌─┬─┐", "Δ")],
)
def test_an_old_encoding_keeps_the_drawings_shape(monkeypatch, encoding, drawing, greek):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", pipe)
    show_result(replace(samples.FAILING, message="Seed Δ."))
    shown = pipe.buffer.getvalue().decode(encoding)
    assert drawing in shown
    assert f"Seed {greek}." in shown


def test_hostile_text_is_neither_markup_nor_a_control_code(capsys):
    show_result(samples.HOSTILE)
    show_summary(samples.HOSTILE_CLASS, samples.CLASS, Path("[red]out"))
    shown = capsys.readouterr().out
    assert not samples.has_control_characters(shown)
    assert samples.MARKUP in shown
    assert "[red]out" in shown


def test_the_summary_says_who_needs_attention_and_what_changed(capsys):
    before = (replace(samples.FAILING, score=80), samples.PERFECT, replace(samples.UNREACHED, score=0))
    show_summary(samples.CLASS, replace(samples.CLASS, students=before), Path("out"))
    shown = capsys.readouterr().out
    assert "s01  Sample One     10 / 100  words, lines\n" in shown
    assert "Marked 3 of 4 students. Median 10, mean 39.83, from 9.5 to 100." in shown
    assert "No score (1)\n  s03  Repository not reached: It asks for a password.\n" in shown
    assert "Needs a look (1)\n  s01\n    The same program as s02.\n" in shown
    assert "last run (2)\n  s01  80 -> 10\n  s03  0 -> no mark\n" in shown
    assert str(Path("out/index.html")) in shown
    assert shown.endswith("grade review --out out\n")
    assert "sandbox" not in shown


def test_the_summary_gives_the_points_so_far_while_a_rubric_waits(capsys):
    waits = replace(samples.FAILING, status="needs-review", cause="rubric", score=None, earned=10, unjudged=5)
    before = replace(samples.CLASS, students=(replace(waits, earned=30),))
    show_summary(replace(samples.CLASS, students=(waits,)), before, Path("out"))
    shown = capsys.readouterr().out
    assert "s01  Sample One  10 so far  words, lines\n" in shown
    assert "last run (1)\n  s01  30 so far -> 10 so far\n" in shown
    show_summary(replace(samples.CLASS, students=(samples.PERFECT,)), None, Path("out"))
    assert "grade review" not in capsys.readouterr().out


def test_the_summary_of_a_rerun_says_that_nothing_changed(capsys):
    show_summary(samples.CLASS, samples.CLASS, Path("out"))
    assert "No marks changed since the last run." in capsys.readouterr().out


def test_the_summary_of_a_large_class_stays_short(capsys):
    students = tuple(replace(samples.FAILING, id=f"s{number}") for number in range(1000))
    show_summary(Results("wordcount", "none", students=students), None, Path("out"))
    shown = capsys.readouterr().out
    assert len(shown.splitlines()) < 80
    assert "and 940 more" in shown
    assert "no sandbox" in shown


def test_a_long_run_logs_a_line_now_and_then(capsys, monkeypatch):
    monkeypatch.setattr("grader.reports.terminal.SECONDS_BETWEEN_LINES", 0.01)
    logged = ""
    with progress("Grading", 2) as update:
        update(1, "s01")
        for _ in range(1000):
            time.sleep(0.01)
            logged += capsys.readouterr().err
            if "1 of 2" in logged:
                break
    assert "Grading: 1 of 2, after 0:00:" in logged


def test_a_short_run_is_silent_in_a_log(capsys):
    with progress("Grading", 2) as update:
        update(1, "s01")
    assert capsys.readouterr() == ("", "")


def test_progress_draws_on_a_terminal_from_any_thread(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress("Grading", 8) as update, ThreadPoolExecutor(4) as pool:
        list(pool.map(update, range(8), "abcdefgh"))
        update(8, "[/red]\x1b[2J")
        print("a result")
    out, err = capsys.readouterr()
    assert out == "a result\n"
    assert "100%" in err
    assert r"[/red]\x1b[2J" in err
