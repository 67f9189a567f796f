"""Readers: each checks what a caller gave, and turns it into what the policy holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .errors import InputError, _refusal, _under
from .foreign import _from_numpy, _is_a
from .hints import _T, _Kinds, _Reader


def _boolean(wanted: str) -> _Reader[bool]:
    def read(value: object, key: object, kinds: _Kinds) -> bool:
        plain = value if type(value) is bool else _from_numpy(value)
        if isinstance(plain, bool):
            return plain
        raise _refusal(key, wanted)

    return read


def _is_unicode(text: str) -> bool:
    """Half of a surrogate pair is no character, and languages differ on what text that holds one contains."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _text(wanted: str) -> _Reader[str]:
    def read(value: object, key: object, kinds: _Kinds) -> str:
        if type(value) is str and value.isascii():
            return value
        if not isinstance(value, str):
            raise _refusal(key, wanted)
        if not _is_unicode(value):
            raise _under(key, InputError("is not well-formed Unicode"))
        return str.__str__(value)  # Its plain text, if it is an enum member or the like.

    return read


def _one_of(values: set[str], wanted: str) -> _Reader[str]:
    def read(value: Any, key: object, kinds: _Kinds) -> str:
        plain: str = value if type(value) is str or not isinstance(value, str) else str.__str__(value)
        if type(plain) is str and plain in values:
            return plain
        raise _refusal(key, wanted)

    return read


def _constrained(unchecked: _Reader[_T], fits: Callable[[_T], bool], wanted: str) -> _Reader[_T]:
    def read(value: object, key: object, kinds: _Kinds) -> _T:
        held = unchecked(value, key, kinds)
        if fits(held):
            return held
        raise _refusal(key, wanted)

    return read


def _or_none(present: _Reader[_T]) -> _Reader[_T | None]:
    return lambda value, key, kinds: None if value is None else present(value, key, kinds)


def _record_or_none(present: _Reader[_T], wanted: str) -> _Reader[_T | None]:
    def read(value: object, key: object, kinds: _Kinds) -> _T | None:
        try:
            return None if value is None else present(value, None, kinds)
        except InputError as error:
            raise (_under(key, error) if error.path else _refusal(key, wanted)) from None

    return read


def _list(item: _Reader[_T], limit: int, wanted: str) -> _Reader[list[_T]]:
    def read(value: Any, key: object, kinds: _Kinds) -> list[_T]:
        if type(value) is not list:
            if _is_a(value, "pandas", "DataFrame"):
                value = (row for _, row in value.iterrows())
            is_scalar = isinstance(value, (str, bytes, bytearray, Mapping)) or getattr(value, "ndim", 1) == 0
            if is_scalar or not isinstance(value, Iterable):
                raise _refusal(key, wanted)
            # An iterator may never end.
            value = [each for _, each in zip(range(limit + 1), value)]
        if len(value) > limit:
            raise _refusal(key, wanted)
        items: list[_T] = []
        try:
            for each in value:
                items.append(item(each, None, kinds))
        except InputError as error:
            raise _under(key, _under(len(items), error)) from None
        return items

    return read


def _map(item: _Reader[_T], limit: int, wanted: str) -> _Reader[dict[str, _T]]:
    def read(value: object, key: object, kinds: _Kinds) -> dict[str, _T]:
        if not isinstance(value, Mapping) or len(value) > limit or not all(isinstance(name, str) for name in value):
            raise _refusal(key, wanted)
        if not _is_unicode("".join(value)):
            raise _under(key, InputError("has a key that is not well-formed Unicode"))
        try:
            return {str.__str__(name): item(value[name], name, kinds) for name in sorted(value)}
        except InputError as error:
            raise _under(key, error) from None

    return read
