"""Records as callers give and get them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from sys import modules as _modules
from typing import Any

from .errors import _ABSENT, InputError, SpellingWarning, _refusal, _under
from .foreign import _is_a
from .hints import _Kinds


_IN_DOCUMENT: _Kinds = []


class _Fields:
    """The names in a record, or among a decision's inputs.

    `attributes` has the Python spelling of those whose own differs.
    """

    def __init__(
        self,
        required: Iterable[str] = (),
        optional: Iterable[str] = (),
        nullable: Iterable[str] = (),
        attributes: Mapping[str, str] = {},
        closed: bool = False,
    ) -> None:
        self.optional, self.nullable, self.closed = list(optional), set(nullable), closed
        self.attributes = {name: attributes.get(name, name) for name in (*required, *optional)}
        self.harmless = set(self.attributes)

    def of(self, value: Any, key: object = None, wanted: str = "an object", only: Iterable[str] = ()) -> Any:
        """A mapping, a pandas row or an object with attributes, as a dict."""
        names = {name: self.attributes[name] for name in only} or self.attributes
        if isinstance(value, Mapping):
            return {**dict.fromkeys(value), **{name: value[name] for name in names if name in value}}
        try:
            if _is_a(value, "pandas", "Series"):
                columns = list(value.index)
                if columns and not any(isinstance(column, str) for column in columns):
                    raise InputError("must be a row whose columns have names: give apply axis=1")
                return self.of_row(names, columns, value.to_numpy())
            if isinstance(value, tuple) and type(value).__module__.startswith("pandas."):
                return self.of_row(names, list(getattr(value, "_fields")), value)
        except InputError as error:
            raise _under(key, error) from None
        fields = {}
        for name, spelling in names.items() if type(value).__module__ != "builtins" else ():
            for attribute in (spelling, name):
                field = getattr(value, attribute, _ABSENT)
                # A method, such as a namedtuple's `index`, is no field.
                if field is not _ABSENT and not callable(field):
                    fields[name] = field
        if not fields:
            raise _refusal(key, wanted)
        self.check_attributes(getattr(value, "_fields", ()) or getattr(value, "__dict__", ()), fields)
        return fields

    def of_row(self, names: dict[str, str], columns: list[Any], cells: Any) -> dict[str, Any]:
        """An empty cell is null where that is allowed, and else absent."""
        fields, is_empty = {}, _modules["pandas"].isna
        for name, spelling in names.items():
            column = name if name in columns else spelling
            if columns.count(column) > 1:
                raise InputError("is in more than one column", (name,))
            if column in columns:
                cell = cells[columns.index(column)]
                if isinstance(cell, (str, list, dict)) or not _is_true(is_empty(cell)):
                    fields[name] = cell
                elif name in self.nullable:
                    fields[name] = None
            elif isinstance(cells, tuple) and _was_renamed(name, columns):
                raise InputError(f"loses its name in itertuples: use iterrows, or call the column {spelling}", (name,))
        self.check_attributes(columns, fields)
        return fields

    def check_keys(self, fields: dict[str, Any], kinds: _Kinds) -> None:
        if self.closed:
            raise InputError("is not allowed", (min(str(name) for name in fields if name not in self.attributes),))
        if kinds is not _IN_DOCUMENT:
            self.check_spelling(fields)

    def check_attributes(self, attributes: Iterable[object], fields: dict[str, Any]) -> None:
        if self.optional and not self.harmless.issuperset(attributes):
            names: dict[object, str] = {spelling: name for name, spelling in self.attributes.items()}
            self.check_spelling({*fields, *(names.get(attribute, attribute) for attribute in attributes)})

    def check_spelling(self, keys: Iterable[object]) -> None:
        for key in keys:
            if key in self.harmless or not isinstance(key, str):
                continue
            alike = _alike(key, self.optional)
            if not alike and not self.closed and len(self.harmless) < 1000:
                self.harmless.add(key)
            if alike and alike[0] not in keys:
                _warn(f"{key!r} is ignored, and the optional {alike[0]!r} is absent: is it misspelt?")


def _is_true(answer: Any) -> bool:
    """Whether pandas answered yes, and not with an array of answers for a cell that holds many values."""
    return not getattr(answer, "ndim", 0) and bool(answer)


def _was_renamed(name: str, columns: list[Any]) -> bool:
    """Whether a column of this name may be among those that a namedtuple calls by their position."""
    from keyword import iskeyword

    is_kept = name.isidentifier() and not iskeyword(name) and not name.startswith("_")
    return not is_kept and any(column.startswith("_") for column in columns)


def _alike(key: str, names: list[str]) -> list[str]:
    from difflib import get_close_matches

    def letters(name: str) -> str:
        return "".join(letter for letter in name.casefold() if letter.isalnum())

    by_letters = {letters(name): name for name in names}
    return [by_letters[match] for match in get_close_matches(letters(key), by_letters, 1, 0.82)]


def _warn(message: str) -> None:
    """Warns at the line that called this module."""
    from sys import _getframe
    from warnings import warn

    frame, level = _getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__") == __name__:
        frame, level = frame.f_back, level + 1
    warn(message, SpellingWarning, level)


class _Result(dict):  # type: ignore[type-arg]
    """A record: a plain dict under the policy's own keys, whose values are also attributes."""

    __slots__ = ()


def _field(key: str) -> Any:
    """An attribute that reads one key of a result."""
    return property(lambda result: result[key])
