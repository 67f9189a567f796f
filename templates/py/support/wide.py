"""Numbers of up to 34 digits, which no scaled integer is proven to hold."""

from __future__ import annotations

import decimal as _decimal
import re
from typing import Any

from .errors import InputError, _refusal
from .hints import _Kinds, _Number, _Reader
from .limits import _MAX_COUNT, _POWER_DIGITS, _POWER_REACH, _TOO_LARGE, _WIDE_DIGITS, _WIDE_MAGNITUDE, _WIDE_PLACES
from .scaled import _real


_Wide = _decimal.Decimal


def _context(digits: int, least: int, most: int) -> _decimal.Context:
    """Arithmetic of our own, on which the caller's decimal settings have no effect."""
    return _decimal.Context(digits, _decimal.ROUND_HALF_EVEN, least, most, 1, 0, [], [])


_WIDE = _context(_WIDE_DIGITS, _WIDE_DIGITS - 1 - _WIDE_PLACES, _WIDE_MAGNITUDE - 1)


_UNROUNDED = _context(20_000, -20_000, 20_000)


_POWER = _context(_POWER_DIGITS, -_POWER_REACH, _POWER_REACH)


def _finite(x: _Wide) -> _Wide:
    return x if x.is_finite() else _Wide(f"1e{_WIDE_MAGNITUDE}").copy_sign(x)


def _widen(count: int, scale: int) -> _Wide:
    return _WIDE.scaleb(count, -scale)


_LAST_PLACES = {places: _widen(1, places) for places in range(7)}


def _narrow(x: _Wide, scale: int) -> int:
    """As a count of 10^-scale within 2^53: the odd one, if it lies between two."""
    scaled = x.scaleb(scale, _UNROUNDED)
    count = scaled.__floor__()
    if not -_MAX_COUNT <= count < _MAX_COUNT:
        return _MAX_COUNT if count > 0 else -_MAX_COUNT
    return count if count == scaled else count | 1


def _wide_parse(text: str) -> _Wide | None:
    return _finite(_WIDE.create_decimal(text)) if re.fullmatch(r"-?([0-9]+([.][0-9]+)?|[.][0-9]+)", text) else None


def _wide_add(a: _Wide, b: _Wide) -> _Wide:
    x = _WIDE.add(a, b)
    return x if x.is_finite() else _finite(x)


def _wide_subtract(a: _Wide, b: _Wide) -> _Wide:
    x = _WIDE.subtract(a, b)
    return x if x.is_finite() else _finite(x)


def _wide_multiply(a: _Wide, b: _Wide) -> _Wide:
    x = _WIDE.multiply(a, b)
    return x if x.is_finite() else _finite(x)


def _wide_divide(a: _Wide, b: _Wide) -> _Wide:
    x = _WIDE.divide(a, b)
    return x if x.is_finite() else _finite(x)


def _wide_modulo(a: _Wide, b: _Wide) -> _Wide:
    rest = _UNROUNDED.remainder(a, b)
    return _WIDE.add(rest, b) if rest and (rest < 0) != (b < 0) else rest


def _wide_power(base: _Wide, exponent: int) -> _Wide:
    multiply, result = _POWER.multiply, base if exponent else _Wide(1)
    for bit in f"{abs(exponent):b}"[1:]:
        result = multiply(result, result)
        if bit == "1":
            result = multiply(result, base)
    return _finite(_WIDE.divide(1, result) if exponent < 0 else _WIDE.plus(result))


def _wide_root(x: _Wide) -> _Wide:
    return _WIDE.sqrt(x)


def _wide_round(x: _Wide, places: int) -> _Wide:
    return x.quantize(_LAST_PLACES.get(places) or _widen(1, places), _decimal.ROUND_HALF_EVEN, _UNROUNDED)


def _wide_floor(x: _Wide, places: int) -> _Wide:
    return x.quantize(_LAST_PLACES.get(places) or _widen(1, places), _decimal.ROUND_FLOOR, _UNROUNDED)


def _format_wide(x: _Wide) -> str:
    return f"{x.normalize(_UNROUNDED):f}" if x else "0"


def _wide_number(scale: int | None, low: float | None, high: float | None, wanted: str) -> _Reader[_Wide]:
    """Reads a Decimal as it is, and any other number as the nearest double, at its shortest spelling."""
    endless = float("inf")
    least, most = _Wide(repr(-endless if low is None else low)), _Wide(repr(endless if high is None else high))
    last = _widen(1, scale or 0)

    def read(value: Any, key: object, kinds: _Kinds) -> _Wide:
        is_plain = type(value) in (float, int) and -_MAX_COUNT < value < _MAX_COUNT
        real = value if is_plain else _real(value, kinds)
        if real is not None:
            x = _Wide(repr(real) if type(real) is float else real)
            # It is rounded once: to its places, or to the digits that can be held if those end sooner.
            if scale is not None and x.adjusted() + scale < _WIDE_DIGITS:
                x = x.quantize(last, _decimal.ROUND_HALF_EVEN, _UNROUNDED)
            elif not is_plain:
                x = _WIDE.create_decimal(x)
            if least <= x <= most:
                return x
        raise _refusal(key, wanted)

    return read


def _give_wide(x: _Wide, kinds: list[type[_Number]]) -> _Number:
    number: _Number
    kind: Any = kinds[0] if kinds else float
    double = float(x)
    if double - double:
        raise InputError(_TOO_LARGE)
    if kind is float:
        number = int(double) if double.is_integer() and abs(double) < 1e16 else double  # type: ignore[assignment]
    else:
        number = kind(_format_wide(x))
    return number
