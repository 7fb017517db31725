from dataclasses import replace

from msgspec import structs

from grader.reports.lines import failure_text, feedback_text
from tests.reports import samples


def test_a_failure_gives_the_cause_the_evidence_and_what_to_try():
    assert failure_text(samples.WORDS).splitlines() == [
        "It counted 3 words of 4.",
        "At src/count.py:7",
        "",
        "To see it yourself:",
        f"  {samples.COMMAND}",
        "",
        "│ expected 4",
        "│      got 3",
        "",
        *samples.FIGURE.text.splitlines(),
        "Two boxes.",
        "",
        "Try: Split on any blank.",
    ]


def test_a_pair_in_brackets_is_never_split():
    lines = failure_text(structs.replace(samples.LINES, message="(10, 2) and " * 30)).splitlines()
    assert sum(line.count("(10, 2)") for line in lines) == 30


def test_what_checks_share_is_said_once():
    text = feedback_text(samples.FAILING, "wordcount")
    assert [text.count(part) for part in ("Too little output.", "expected 4", "│a│b│")] == [1, 1, 1]
    assert "Skipped: empty, greek" in text
    assert "See the drawing under words, above." in text


def test_it_has_the_mark_the_notes_and_the_commit_but_not_the_review():
    text = feedback_text(samples.FAILING, "wordcount")
    assert text.startswith(
        "Feedback on wordcount for Sample One (s01)\n\nMark: 10 / 100  (1 passed, 2 failed,"
    )
    assert "Graded at the deadline." in text
    assert samples.FAILING.commit in text
    assert "s02" not in text


def test_an_informative_check_shows_its_message_and_detail():
    text = feedback_text(samples.FAILING, "wordcount")
    assert "info  style" in text
    assert text.count("Not the reference's bytes.") == text.count("line 2 differs") == 1


def test_a_passing_check_with_only_a_message_has_it_in_the_list():
    result = replace(samples.FAILING, checks=(structs.replace(samples.STYLE, detail=""),))
    assert "info  style    Not the reference's bytes." in feedback_text(result, "wordcount")


def test_an_override_shows_both_marks_the_penalty_and_the_reason():
    assert (
        "The checks gave 20 / 100.\nLate penalty: 2 points.\n"
        "The instructor set the mark to 9.5. Reason: Agreed at the oral.\n"
    ) in feedback_text(samples.OVERRIDDEN, "wordcount")


def test_no_score_is_not_a_zero():
    text = feedback_text(samples.UNREACHED, "wordcount")
    assert "Mark: none" in text
    assert "It asks for a password." in text


def test_the_sample_is_shown_unless_a_failure_shows_it():
    assert "│a│b│" in feedback_text(samples.PERFECT, "wordcount")
    assert feedback_text(replace(samples.FAILING, figure=samples.FIGURE), "wordcount").count("│a│b│") == 1


def test_hostile_text_is_spelt_out():
    text = feedback_text(samples.HOSTILE, samples.NASTY)
    assert not samples.has_control_characters(text)
    assert r"\x1b[2J" in text
