from __future__ import annotations

from typing import Any


class InputError(ValueError):
    """An input that the policy refuses. `path` holds the keys and indexes that lead to it."""

    def __init__(self, problem: str, path: tuple[str, ...] = ()) -> None:
        super().__init__(problem, path)
        self.problem = problem
        self.path = path

    def __str__(self) -> str:
        return f"{'.'.join(self.path)} {self.problem}" if self.path else self.problem


class SpellingWarning(UserWarning):
    """A key is ignored, although it looks like that of an optional input which is absent."""


_ABSENT: Any = object()


def _under(key: object, error: Exception) -> Exception:
    """The same problem, seen from one level up. The outermost value has the key None."""
    # A KeyError from further down is not the reader's own, but that of a caller's iterator.
    if isinstance(error, KeyError) and error.__traceback__ and not error.__traceback__.tb_next:
        error = InputError("is required", error.args)
    if key is None or not isinstance(error, InputError):
        return error
    return InputError(error.problem, (str(key), *error.path))


def _refusal(key: object, wanted: str) -> Exception:
    return _under(key, InputError(f"must be {wanted}"))
