"""What only type checkers see of a generated module."""

from __future__ import annotations

import datetime as _datetime
from collections.abc import Callable
from decimal import Decimal
from typing import Any, ClassVar, Optional, Protocol, TypeVar, Union


_T = TypeVar("_T")


_Number = TypeVar("_Number", float, Decimal)


# The classes that results may have for their numbers, of which the first counts. Readers add to it.
_Kinds = Optional[list[Any]]


_Reader = Callable[[object, object, _Kinds], _T]


# None, where the compiler has already proven that each use is guarded.
_Null = Any


_Date = Union[str, _datetime.date]


_Time = Union[str, _datetime.time]


_DateTime = Union[str, _datetime.datetime]


_Duration = Union[str, _datetime.timedelta]


class _Dataclass(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]


class _Series(Protocol):
    @property
    def iloc(self) -> Any: ...


# What may stand for a record besides a dict. Its fields are checked only when it is read.
_Row = Union[_Dataclass, _Series, tuple[Any, ...]]
