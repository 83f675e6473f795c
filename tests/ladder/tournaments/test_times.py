from datetime import datetime
from itertools import islice

import pytest

from ladder.errors import Invalid
from ladder.tournaments import times

BERLIN = "Europe/Berlin"


def at(text):
    return datetime.fromisoformat(text).timestamp()


@pytest.mark.parametrize(
    "text",
    [
        "2031-03-14 19:00",
        "2031-03-14T19:00:00",
        "2031-03-14t19:00:00.000",
        "2031/3/14 19:00",
        "14.03.2031 19.00",
        "14/03/2031 19h00",
        "3/14/2031 7:00 PM",
        "14 March 2031, 7pm",
        "14-Mar-2031 19:00",
        "Friday, March 14th, 2031 at 7 p.m.",
        "Fri 2031-03-14\u00a019:00",
        "2031-03-14T18:00:00Z",
        "2031-03-14 18:00 UTC",
        "2031-03-14 14:30-03:30",
    ],
)
def test_a_moment_is_read_however_it_is_spelt(text):
    assert times.read_moment(text, BERLIN) == at("2031-03-14T19:00+01:00")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2031 19:00", "could be 2031-03-04 or 2031-04-03"),
        ("2031-03-14", "not a date with a time of day"),
        ("14/03/31 19:00", "not a date with a time of day"),
        ("2031-02-30 19:00", "not a date with a time of day"),
        ("2031-03-14 13:00 pm", "not a date with a time of day"),
        ("2031-03-14 19:00 CST", "the zone in timezone"),
        ("2031-03-14 19:00+99:00", "not a date with a time of day"),
        ("Monday 2031-03-14 19:00", "2031-03-14 is a Friday"),
        ("2031-03-30 02:30", "is skipped as the clocks change"),
        ("2031-10-26 02:30", "comes twice as the clocks change"),
    ],
)
def test_a_moment_is_never_guessed(text, cause):
    with pytest.raises(Invalid, match=cause):
        times.read_moment(text, BERLIN)


@pytest.mark.parametrize("zone", [BERLIN, "America/New_York", "Australia/Lord_Howe"])
@pytest.mark.parametrize("schedule", ["30 2 * * *", "30 1 * * *"])
def test_a_daily_schedule_starts_once_on_each_day_of_a_year(zone, schedule):
    """Each start is found from a moment after the one before, as a server finds it."""
    moment, days = at("2031-01-01T12:00Z"), []
    for _ in range(365):
        start = next(times.starts_after(schedule, zone, moment))
        moment = start + 2_000
        assert times.latest_start(schedule, zone, start) == times.latest_start(schedule, zone, start + 5_000) == start
        days.append(datetime.fromisoformat(times.in_iso(start, zone)).toordinal())
    assert days == list(range(days[0], days[0] + 365))


def test_a_schedule_keeps_its_local_time_when_the_clocks_change():
    starts = islice(times.starts_after(times.read_schedule("0 19 * * fri"), BERLIN, at("2031-03-22T00:00Z")), 2)
    assert [times.in_iso(s, BERLIN) for s in starts] == ["2031-03-28T19:00:00+01:00", "2031-04-04T19:00:00+02:00"]


@pytest.mark.parametrize("text", ["every friday", "0 19 * *", "0 0 19 * * FRI", "61 19 * * *", "0 0 30 2 *", ""])
def test_a_bad_schedule_is_named(text):
    with pytest.raises(Invalid, match="is not a cron expression"):
        times.read_schedule(text)


@pytest.mark.parametrize(
    ("name", "hint"), [("Berlin", 'did you mean "Europe/Berlin"'), ("GMT+1", "by its city"), ("../etc", "unknown")]
)
def test_an_unknown_zone_gets_a_hint(name, hint):
    with pytest.raises(Invalid, match=hint):
        times.zone_named(name)
