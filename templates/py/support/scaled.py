"""Numbers that are held as a count of their last decimal place."""

from __future__ import annotations

from collections.abc import Callable
from math import floor as _floor
from sys import float_info as _float_info
from sys import modules as _modules
from typing import Any

from .errors import _refusal
from .foreign import _from_numpy, _is_a
from .hints import _Kinds, _Number, _Reader
from .limits import _MAX_COUNT


def _divide(count: int, divisor: int) -> int:
    """count / divisor, rounded half to even."""
    quotient, rest = divmod(2 * count + divisor, 2 * divisor)
    return quotient if rest else quotient & ~1


def _cut_down(count: int, divisor: int) -> int:
    return count // divisor


def _exact(count: int, divisor: int) -> int | None:
    return None if count % divisor else count // divisor


def _real(value: Any, kinds: _Kinds, low: float | None = None, high: float | None = None) -> Any:
    """A Decimal as it is, and any other number as the nearest double. None for what is no number within the bounds."""
    least, most = -_float_info.max if low is None else low, _float_info.max if high is None else high
    if type(value) is not float:
        if _is_a(value, "decimal", "Decimal"):
            exact = _modules["decimal"].Decimal
            if kinds is not None:
                kinds.append(exact)
            if not value.is_finite():
                return None
            if low is None and high is None and value.adjusted() < _float_info.max_10_exp:
                return value
            return value if exact(repr(least)) <= value <= exact(repr(most)) else None
        value = _from_numpy(value)
        is_number = isinstance(value, (int, float)) or _is_a(value, "numbers", "Number")
        if not is_number or isinstance(value, bool) or _is_a(value, "numpy", "timedelta64"):
            return None
        try:
            value = float(value)
        except (OverflowError, TypeError, ValueError):
            return None
    return value if least <= value <= most else None


def _as_fraction(real: Any) -> tuple[int, int]:
    """A Decimal, or a double at its shortest spelling, as a fraction."""
    if isinstance(real, float):
        digits, _, exponent = repr(real).partition("e")
        whole, _, places = digits.partition(".")
        count, power = int(whole + places), int(exponent or 0) - len(places)
        return count * 10 ** max(power, 0), 10 ** max(-power, 0)
    if real and real.adjusted() < -99:
        # It is too small for any count, but still lies on its side of 0.
        return 1 if real > 0 else -1, 10**99
    count, divisor = real.as_integer_ratio()
    return count, divisor


def _number(scale: int, low: int, high: int, fit: Callable[[int, int], int | None], wanted: str) -> _Reader[int]:
    """Reads a number as a count of its last place. `fit` deals with further places."""
    unit: int = 10**scale
    factor, least, most, rounds = float(unit), low / unit, high / unit, fit is _divide

    def read(value: Any, key: object, kinds: _Kinds) -> int:
        units: int | None
        if type(value) is float and value >= least and value <= most:
            scaled = value * factor
            units = _floor(scaled + 0.5)
            # Away from a tie, the product's own error cannot change how it rounds.
            if units / factor == value or rounds and 0.5 - abs(scaled - units) > abs(scaled) * 2**-51:
                return units
        elif type(value) is int:
            units = value * unit
            if units >= low and units <= high:
                return units
        real = _real(_epoch_seconds(value) if fit is _cut_down else value, kinds)
        if real is not None:
            count, divisor = _as_fraction(real)
            units = fit(count * unit, divisor)
            if units is not None and low <= units <= high:
                return units
        raise _refusal(key, wanted)

    return read


def _epoch_seconds(value: Any) -> Any:
    """A datetime that knows its offset as a number. Only epoch seconds are cut down, so only they are read so."""
    is_aware = _is_a(value, "datetime", "datetime") and value == value and value.utcoffset() is not None
    # In far years a float cannot hold microseconds, and would round them up.
    return value.replace(microsecond=value.microsecond // 1000 * 1000).timestamp() if is_aware else value


def _listed(number: _Reader[int], values: set[int], wanted: str) -> _Reader[int]:
    def read(value: object, key: object, kinds: _Kinds) -> int:
        units = number(value, key, kinds)
        if units in values:
            return units
        raise _refusal(key, wanted)

    return read


def _number_key(scale: int, low: float | None, high: float | None, wanted: str) -> _Reader[int]:
    """Reads any number as a count of 10^-scale within 2^53: the odd one, if it lies between two."""
    unit: int = 10**scale
    factor, far = float(unit), 2**52 / unit
    least, most = -far if low is None else max(low, -far), far if high is None else min(high, far)

    def read(value: Any, key: object, kinds: _Kinds) -> int:
        if (type(value) is float or type(value) is int) and value >= least and value <= most:
            scaled = value * factor
            units = _floor(scaled + 0.5)
            if units / factor == value:
                return units
            if abs(scaled - units) > abs(scaled) * 2**-51:
                return _floor(scaled) | 1
        real = _real(value, kinds, low, high)
        if real is None:
            raise _refusal(key, wanted)
        count, divisor = _as_fraction(real)
        units, rest = divmod(count * unit, divisor)
        return max(-_MAX_COUNT, min(units | 1 if rest else units, _MAX_COUNT))

    return read


def _give_number(units: int, unit: int, kinds: list[type[_Number]]) -> _Number:
    number: _Number
    kind: Any = kinds[0] if kinds else float
    if kind is float:
        number = units / unit if units % unit else units // unit  # type: ignore[assignment]
    else:
        number = kind(f"{units}e-{len(str(unit)) - 1}")
    return number


def _format_number(units: int, scale: int) -> str:
    whole, fraction = divmod(abs(units), 10**scale)
    return f"{'-' if units < 0 else ''}{whole}.{fraction:0{scale}}".rstrip("0").rstrip(".")
