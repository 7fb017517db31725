from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.course.deadlines import LatePolicy, parse_deadline, parse_time
from grader.errors import InputError

ATHENS = "Europe/Athens"  # in 2026 its clocks skip 03:00 on 29 March, and repeat it on 25 October
instants = st.datetimes(datetime(2020, 1, 1), datetime(2035, 1, 1), timezones=st.just(UTC))
zones = st.sampled_from([ATHENS, "America/Santiago", "Australia/Lord_Howe", "UTC"])


@pytest.mark.parametrize(
    ("text", "timezone", "expected"),
    [
        ("2026-03-15T23:59:00+02:00", None, "2026-03-15T23:59:00+02:00"),
        ("2026-03-15 23:59:00 -0500", None, "2026-03-15T23:59:00-05:00"),
        ("2026-03-15T21:59:00.000Z", ATHENS, "2026-03-15T23:59:00+02:00"),
        ("2026-03-15 23:59 UTC+5:30", None, "2026-03-15T23:59:00+05:30"),
        ("2026-07-15 23:59 europe/athens", "Asia/Tokyo", "2026-07-15T23:59:00+03:00"),
        ("2026-10-25T03:30+02:00[Europe/Athens]", None, "2026-10-25T03:30:00+02:00"),
        ("2026-10-25T03:30+03:00", ATHENS, "2026-10-25T03:30:00+03:00"),
        ("2026-03-15 24:00", ATHENS, "2026-03-16T00:00:00+02:00"),
        ("2026-03-29", ATHENS, "2026-03-29T23:59:59+03:00"),
        ("2026-03-15 +02:00", None, "2026-03-15T23:59:59+02:00"),
        ("2026-03-15 Europe/Athens", None, "2026-03-15T23:59:59+02:00"),
        ("2026-04-04", "America/Santiago", "2026-04-04T23:59:59-04:00"),  # its last hour comes twice
        ("2026-09-05", "America/Santiago", "2026-09-05T23:59:59-04:00"),  # no midnight follows
        ("15/3/2026 11:59 μμ", ATHENS, "2026-03-15T23:59:00+02:00"),
        ("3/15/26 12:30 AM", "UTC", "2026-03-15T00:30:00+00:00"),
        ("03.03.2026 12:30 pm", "+01:00", "2026-03-03T12:30:00+01:00"),
        ("Sunday, March 1st, 2026 at 5pm", ATHENS, "2026-03-01T17:00:00+02:00"),
        ("1-Feb-26", ATHENS, "2026-02-01T23:59:59+02:00"),
    ],
)
def test_times(text, timezone, expected):
    assert parse_time(text, timezone).isoformat() == expected


@pytest.mark.parametrize(
    ("text", "timezone", "cause"),
    [
        ("2026-03-15 23:59", None, "needs a zone"),
        ("2026-03-29 03:30", ATHENS, "the clocks skip it"),
        ("2026-10-25 03:30", ATHENS, r"happens twice.*\+0300 or \+0200"),
        ("01/02/2026", ATHENS, "could be 2026-01-02 or 2026-02-01"),
        ("15/03/26", ATHENS, "could be 2015-03-26 or 2026-03-15"),
        ("2026-02-30", ATHENS, "not a date"),
        ("March 15", ATHENS, "not a date"),
        ("2026-03-15 24:01", ATHENS, "not a time of day"),
        ("2026-03-15 13:00 pm", ATHENS, "not a time of day"),
        ("Monday 1 March 2026", ATHENS, "is a Sunday"),
        ("2026-07-15 23:59 EST", ATHENS, '"EST" is not a time zone'),
        ("2026-07-15 23:59+02:00 Europe/Athens", None, "an offset that Europe/Athens does not have"),
        ("2026-03-15 23:59Z", "Europe/Atlantis", "not a time zone"),
        ("tomorrow", ATHENS, "not a time"),
    ],
)
def test_doubtful_times_are_refused(text, timezone, cause):
    with pytest.raises(InputError, match=cause):
        parse_time(text, timezone)


@pytest.mark.parametrize(
    ("clock", "last"), [("23:59", "23:59:59"), ("5pm", "17:00:59"), ("23:59:00", "23:59:00")]
)
def test_a_deadline_without_seconds_lasts_for_its_minute(clock, last):
    assert f"{parse_deadline(f'2026-03-15 {clock}', ATHENS):%T}" == last


@pytest.mark.parametrize(
    ("others", "day"),
    [(["15.04.2026", "2026-01-30", ""], "2026-04-03"), (["04.15.2026", "15 March 2026"], "2026-03-04")],
)
def test_a_column_shows_whether_the_day_comes_first(others, day):
    assert str(parse_time("03.04.2026", ATHENS, others).date()) == day


@pytest.mark.parametrize("others", [["15.04.2026", "04.15.2026"], ["2026-04-15"], ["05.06.2026"]])
def test_a_column_that_does_not_show_it_is_refused(others):
    with pytest.raises(InputError, match="could be"):
        parse_time("03.04.2026", ATHENS, others)


@given(instants, zones)
def test_a_time_survives_being_written_down(instant, zone):
    instant = instant.replace(microsecond=0)
    written = parse_time(instant.isoformat(), zone).isoformat()
    assert parse_time(written, zone).astimezone(UTC) == instant


@given(st.lists(st.sampled_from([*"0139-/:+ TZ.²٣", "2026-03-29", "9999", "Mar", " 03:30", "pm", ATHENS])))
def test_any_text_is_an_aware_time_or_an_error(pieces):
    with suppress(InputError):
        assert parse_time("".join(pieces), ATHENS).utcoffset() is not None


@pytest.mark.parametrize(
    ("deadline", "committed", "lost"),
    [
        ("2026-03-10 12:00", "2026-03-01 12:00", 0),
        ("2026-03-10 12:00", "2026-03-10 12:15:00", 0),
        ("2026-03-10 12:00", "2026-03-10 12:15:01", 0.1),
        ("2026-03-10 12:00", "2026-03-11 12:15:00", 0.1),
        ("2026-03-10 12:00", "2026-03-13 12:15:00", 0.3),
        ("2026-03-10 12:00", "2026-03-13 12:15:01", 1),
        ("2026-03-28 12:00", "2026-03-29 12:30", 0.2),  # the first day had 23 hours
        ("2026-10-24 12:00", "2026-10-25 12:00", 0.1),  # and here 25
        ("2026-10-24 12:00+03:00", "2026-10-25 12:00", 0.1),
        ("2026-10-24 03:30", "2026-10-25 03:45+02:00", 0.1),  # the later of two readings
        ("2026-03-28 03:30", "2026-03-29 04:45", 0.1),
        ("2026-10-25 03:30+03:00", "2026-10-25 03:10+02:00", 0.1),  # later, though the clock says earlier
        ("2026-10-25 03:10+02:00", "2026-10-25 03:50+03:00", 0),
    ],
)
def test_share_lost(deadline, committed, lost):
    policy = LatePolicy(0.1, grace_minutes=15, max_days=3)
    assert policy.share_lost(parse_time(deadline, ATHENS), parse_time(committed, ATHENS)) == lost


def test_the_window_ends_by_the_calendar():
    end = LatePolicy(0.1, 15, max_days=2).window_end(parse_time("2026-03-28 12:00", ATHENS))
    assert end.isoformat() == "2026-03-30T12:15:00+03:00"


@given(instants, zones, st.floats(0, 1), st.lists(st.integers(-1000, 20_000)))
def test_later_work_never_loses_less(instant, zone, share, minutes):
    deadline, policy = parse_time(instant.isoformat(), zone), LatePolicy(share)
    lost = [policy.share_lost(deadline, instant + timedelta(minutes=each)) for each in sorted(minutes)]
    assert [0, *lost, 1] == sorted([0, *lost, 1])


@pytest.mark.parametrize(
    "arguments", [(10,), (-0.1,), (float("nan"),), ("0.1",), (True,), (0.1, -1), (0.1, 0, 1.5), (0.1, 0, 999)]
)
def test_a_senseless_policy_is_refused(arguments):
    with pytest.raises(InputError, match="late policy"):
        LatePolicy(*arguments)
