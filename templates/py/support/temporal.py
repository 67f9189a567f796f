"""Dates, times and durations."""

from __future__ import annotations

import datetime as _datetime
import re
from collections.abc import Callable
from typing import Any

from .errors import _refusal
from .foreign import _from_numpy
from .hints import _T, _Kinds, _Null, _Reader
from .limits import _MAX_DURATION_MS, _MAX_MONTHS


_DAY_MS = 86_400_000


def _epoch_day(year: int, month: int, day: int) -> int:
    """Days since 1970-01-01. Years count from March here, so that a leap day comes last."""
    year, month = divmod(year * 12 + month - 3, 12)
    return year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day - 719_469


def _civil_date(days: int) -> int:
    """The date as year * 10000 + month * 100 + day."""
    century, rest = divmod(4 * (days + 719_468) + 3, 146_097)
    year, rest = divmod(rest | 3, 1461)
    month, rest = divmod(rest // 4 * 5 + 2, 153)
    year, month = divmod((century * 100 + year) * 12 + month + 2, 12)
    return year * 10_000 + (month + 1) * 100 + rest // 5 + 1


def _milliseconds(fraction: str | None) -> int:
    return int(fraction[:3].ljust(3, "0")) if fraction else 0


_EPOCH_ORDINAL = 719_163


def _parse_date(text: str) -> int | None:
    try:
        # Later versions of Python take more spellings.
        is_plain = len(text) == 10 and text[4::3] == "--"
        return _datetime.date.fromisoformat(text).toordinal() - _EPOCH_ORDINAL if is_plain else None
    except ValueError:
        return None


class _Zoned:
    """A time, or a date and time, as it was written. `offset` is in seconds east of UTC."""

    __slots__ = ["wall", "offset", "zone"]

    def __init__(self, wall: int, offset: int | _Null, zone: str | _Null) -> None:
        self.wall = wall
        self.offset = offset
        self.zone = zone


_CLOCK = re.compile(
    r"([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d+))?)?(Z|([+-])([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?)?"
    r"(?:@([A-Za-z][\w/+:-]*)|\[([A-Za-z][\w/+:-]*)\])?",
    re.ASCII,
)


def _parse_clock(text: str, days: int, zones: list[str]) -> _Zoned | None:
    """A time on a day. Without an offset it may name only one of `zones`."""
    match = _CLOCK.fullmatch(text)
    if not match:
        return None
    hour, minute, second, fraction, stated, sign, hours, minutes, seconds, after, bracketed = match.groups()
    wall = days * _DAY_MS + (int(hour) * 3600 + int(minute) * 60 + int(second or 0)) * 1000 + _milliseconds(fraction)
    zone = after or bracketed
    if not stated:
        return _Zoned(wall, None, zone) if zone is None or zone in zones else None
    offset = int(hours) * 3600 + int(minutes) * 60 + int(seconds or 0) if sign else 0
    return _Zoned(wall, -offset if sign == "-" else offset, zone)


def _parse_zoned_time(text: str) -> _Zoned | None:
    return _parse_clock(text, 0, [])


def _parse_zoned_instant(text: str, zones: list[str]) -> _Zoned | None:
    date, _, time = text.partition("T")
    days = _parse_date(date)
    return None if days is None else _parse_clock(time, days, zones)


_DURATION = re.compile(
    r"(-?)P(?=.)(?:(\d{1,15})D)?(?:T(?=.)(?:(\d{1,15})H)?(?:(\d{1,15})M)?(?:(\d{1,15})(?:\.(\d+))?S)?)?", re.ASCII
)


def _parse_duration(text: str) -> int | None:
    match = _DURATION.fullmatch(text)
    if not match:
        return None
    sign, days, hours, minutes, seconds, fraction = match.groups("0")
    total = (((int(days) * 24 + int(hours)) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + _milliseconds(fraction)
    if total > _MAX_DURATION_MS:
        return None
    return -total if sign else total


_MONTHS = re.compile(r"(-?)P(?=.)(?:(\d{1,15})Y)?(?:(\d{1,15})M)?", re.ASCII)


def _parse_months(text: str) -> int | None:
    match = _MONTHS.fullmatch(text)
    if not match:
        return None
    sign, years, months = match.groups("0")
    total = int(years) * 12 + int(months)
    if total > _MAX_MONTHS:
        return None
    return -total if sign else total


def _format_date(days: int) -> str:
    if 0 <= days < 1_000_000:
        return _datetime.date.fromordinal(days + _EPOCH_ORDINAL).isoformat()
    year, rest = divmod(_civil_date(days), 10_000)
    return f"{'-' if year < 0 else ''}{abs(year):04}-{rest // 100:02}-{rest % 100:02}"


def _format_fraction(ms: int) -> str:
    return f".{ms % 1000:03}" if ms % 1000 else ""


def _format_time(ms: int) -> str:
    return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{_format_fraction(ms)}"


def _format_instant(ms: int) -> str:
    return f"{_format_date(ms // _DAY_MS)}T{_format_time(ms % _DAY_MS)}Z"


def _format_suffix(moment: _Zoned) -> str:
    if moment.offset is None:
        return "" if moment.zone is None else f"@{moment.zone}"
    if moment.offset == 0:
        return "Z"
    return ("-" if moment.offset < 0 else "+") + _format_time(abs(moment.offset) * 1000).removesuffix(":00")


def _format_zoned_time(time: _Zoned) -> str:
    return _format_time(time.wall) + _format_suffix(time)


def _format_zoned_instant(instant: _Zoned) -> str:
    return _format_instant(instant.wall)[:-1] + _format_suffix(instant)


def _part(count: int, letter: str) -> str:
    return f"{count}{letter}" if count else ""


def _format_duration(ms: int) -> str:
    days, rest = divmod(abs(ms), _DAY_MS)
    clock = _part(rest // 3_600_000, "H") + _part(rest // 60_000 % 60, "M")
    if rest % 60_000 or not ms:
        clock += f"{rest // 1000 % 60}{_format_fraction(rest)}S"
    return f"{'-' if ms < 0 else ''}P{_part(days, 'D')}{'T' if clock else ''}{clock}"


def _format_months(months: int) -> str:
    parts = _part(abs(months) // 12, "Y") + _part(abs(months) % 12, "M")
    return f"{'-' if months < 0 else ''}P{parts or '0M'}"


def _iso_text(value: Any) -> str:
    """A date, time, datetime or timedelta in ISO 8601, and else nothing. One without a zone gets none."""
    value = _from_numpy(value)
    # Only pandas' NaT differs from itself.
    if not isinstance(value, (_datetime.date, _datetime.time, _datetime.timedelta)) or value != value:
        return ""
    if isinstance(value, _datetime.timedelta):
        span = abs(value)
        return f"{'' if span == value else '-'}P{span.days}DT{span.seconds}.{span.microseconds:06}S"
    zone = getattr(value, "tzinfo", None)
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)  # In zoneinfo, and in pytz.
    return f"{value.isoformat()}[{name}]" if name else value.isoformat()


def _temporal(parse: Callable[[str], _T | None], wanted: str) -> _Reader[_T]:
    def read(value: object, key: object, kinds: _Kinds) -> _T:
        held = parse(value if isinstance(value, str) else _iso_text(value))
        if held is None:
            raise _refusal(key, wanted)
        return held

    return read


def _date(wanted: str) -> _Reader[int]:
    """Reads a date. A datetime at midnight is one, as that is how pandas holds it."""

    def read(value: Any, key: object, kinds: _Kinds) -> int:
        if type(value) is _datetime.date:
            return value.toordinal() - _EPOCH_ORDINAL
        if not isinstance(value, str):
            day, _, clock = _iso_text(value).partition("T")
            value = day if not clock or clock.startswith("00:00:00") and clock[8:9] != "." else ""
        days = _parse_date(value)
        if days is None:
            raise _refusal(key, wanted)
        return days

    return read
