"""Dates as people write them, and the starts that a schedule gives."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from ladder.errors import Invalid
from showring.errors import printable, suggest

_SHORTHANDS = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * SUN", "@monthly": "0 0 1 * *"}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MOMENT = re.compile(
    rf"""(?:(?P<weekday>{"|".join(_WEEKDAYS)})[a-z]*\.?,?\s)? (?P<date>.+?) (?:,?\s(?:at\s)?|t)
    (?P<hour>\d\d?) (?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?|(?=\s?[ap])) \s?(?:(?P<half>[ap])\.?m\.?)?
    \s?(?P<utc>z|utc|gmt)? \s?(?:(?P<hours>[+-](?:1[0-4]|0?\d))(?::?(?P<minutes>[0-5]\d))?)?""",
    re.VERBOSE | re.ASCII,
)
_DATE_FORMS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_EXAMPLE = "2031-03-14 19:00"


def zone_named(name: str) -> str:
    """A time zone's proper name."""
    if found := _zones().get(spelt := name.lower().replace(" ", "_")):
        return found
    by_city = [zone for known, zone in _zones().items() if known.endswith(f"/{spelt}")]
    hint = f'did you mean "{by_city[0]}"?' if by_city else suggest(spelt, _zones())
    if len(hint) > 100 or re.search(r"\d", spelt):  # "Etc/GMT+1" is an hour behind, so it is never suggested
        hint = 'name one by its city, such as "Europe/Berlin"'
    raise Invalid(f'unknown timezone "{printable(name)}"; {hint}')


def read_moment(text: str, zone: str, what: str = "starts_at") -> float:
    """A date and a time of day, in `zone` unless it gives its own offset. Nothing is guessed."""
    said = f'{what} "{printable(text)}"'
    parts = _MOMENT.fullmatch(" ".join(text.lower().split()))
    days = _readings(parts["date"]) if parts else []
    if not (parts and days and (clock := _clock(parts))):
        raise Invalid(f'{said} is not a date with a time of day; write it like "{_EXAMPLE}", and the zone in timezone')
    if len(days) > 1:
        raise Invalid(f"{said} could be {days[0]} or {days[1]}; write it as one of those")
    if parts["weekday"] not in (None, _WEEKDAYS[days[0].weekday()]):
        raise Invalid(f"{said} names the wrong day: {days[0]} is a {days[0]:%A}")
    if parts["utc"] or parts["hours"]:
        hours, minutes = parts["hours"] or "+0", int(parts["minutes"] or 0)
        ahead = 3600 * int(hours) + 60 * (-minutes if hours.startswith("-") else minutes)
        return datetime.combine(days[0], clock, UTC).timestamp() - ahead
    first, second = (datetime.combine(days[0], clock.replace(fold=fold), ZoneInfo(zone)).timestamp() for fold in (0, 1))
    if first != second:
        trouble = "comes twice" if first < second else "is skipped"
        raise Invalid(f"{said} {trouble} as the clocks change in {zone}; choose another time, or add an offset")
    return first


def read_schedule(text: str) -> str:
    schedule = _SHORTHANDS.get(text.lower(), " ".join(text.upper().split()))
    try:
        if len(schedule.split()) != 5:
            raise CronSimError("it needs five fields")
        next(CronSim(schedule, datetime.now(UTC)))
    except (CronSimError, StopIteration, ValueError) as error:
        cause = str(error).lower() if isinstance(error, CronSimError) else "it never comes"
        form = 'write minute, hour, day, month and weekday, like "0 19 * * FRI"'
        raise Invalid(f'schedule "{printable(text)}" is not a cron expression: {cause}; {form}') from error
    return schedule


def starts_after(schedule: str, zone: str, moment: float) -> Iterator[float]:
    """A time of day that a change of the clocks skips comes just after the change. One that it repeats comes once."""
    starts = (start.timestamp() for start in CronSim(schedule, datetime.fromtimestamp(moment, ZoneInfo(zone))))
    # From within a repeated hour, the library may offer that hour's first time round.
    return (start for start in starts if start > moment)


def latest_start(schedule: str, zone: str, moment: float) -> float:
    """The last start that is not after `moment`, or 0."""
    earlier = CronSim(schedule, datetime.fromtimestamp(moment + 1, ZoneInfo(zone)), reverse=True)
    return next((start.timestamp() for start in earlier if start.timestamp() <= moment), 0)


def midnight(moment: float, zone: str, days_on: int = 0) -> float:
    """The start of the moment's day there, or of a later day."""
    day = datetime.fromtimestamp(moment, ZoneInfo(zone)).date() + timedelta(days_on)
    return datetime.combine(day, time(), ZoneInfo(zone)).timestamp()


def in_words(moment: float, zone: str) -> str:
    return f"{datetime.fromtimestamp(moment, ZoneInfo(zone)):%a %Y-%m-%d %H:%M %Z}"


def schedule_in_words(schedule: str, zone: str) -> str:
    """Such as "at 19:00 on Friday, Europe/Berlin time"."""
    words = CronSim(schedule, datetime.fromtimestamp(0, UTC)).explain()
    return f"{words[0].lower()}{words[1:]}, {zone.replace('_', ' ')} time"


def in_iso(moment: float, zone: str) -> str:
    return datetime.fromtimestamp(moment, ZoneInfo(zone)).isoformat(timespec="seconds")


def _readings(text: str) -> list[date]:
    """Every date that this could be. With dots between the numbers, the day comes first everywhere."""
    words = " ".join(re.sub(r"[-/.,]|(?<=\d)(?:st|nd|rd|th)\b|\bof\b|(?<=sep)t\b", " ", text).split())
    found = set()
    for form in _DATE_FORMS:
        with suppress(ValueError):
            if not (form == "%m %d %Y" and "." in text):
                found.add(datetime.strptime(words, form).date())
    return sorted(day for day in found if day.year < date.max.year)


def _clock(parts: re.Match[str]) -> time | None:
    hour, minute, second = (int(parts[name] or 0) for name in ("hour", "minute", "second"))
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "p") if 1 <= hour <= 12 else 24
    return time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in sorted(available_timezones() - {"localtime", "Factory"})}
