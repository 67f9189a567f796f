if TYPE_CHECKING:
    from typing import Any, ClassVar, Literal, Optional, Protocol, TypeVar, TypedDict, Union

    _T = TypeVar("_T")

    # The classes that results may have for their numbers, of which the first counts. Readers add to it.
    _Kinds = Optional[list[Any]]

    _Reader = Callable[[object, object, _Kinds], _T]

    class _Dataclass(Protocol):
        __dataclass_fields__: ClassVar[dict[str, Any]]

    class _Series(Protocol):
        @property
        def iloc(self) -> Any: ...

    # What may stand for a record besides a dict. Its fields are checked only when it is read.
    _Row = Union[_Dataclass, _Series, tuple[Any, ...]]

    class Inputs(TypedDict):
        """The inputs of every decision."""

        floors: int
        rooms: int
        doors: int

    SizesInput = Inputs
else:
    # At run time, built-ins stand for those types.
    Inputs = SizesInput = dict

_ABSENT: Any = object()


def sizes(inputs: SizesInput) -> SizesResult:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    try:
        floors = fields["floors"]
        if type(floors) is not int or floors < 0 or floors > 50:
            floors = _read_floors(floors, "floors", None)
        rooms = fields["rooms"]
        if type(rooms) is not int or rooms < 0 or rooms > 900:
            rooms = _read_rooms(rooms, "rooms", None)
        doors = fields["doors"]
        if type(doors) is not int or doors < 0 or doors > 4000:
            doors = _read_doors(doors, "doors", None)
    except KeyError as error:
        raise _under(None, error) from None
    held = _sizes(floors, rooms, doors)
    return _give_sizes_result(held)


_DECISIONS: dict[str, Callable[[Any], Any]] = {"sizes": sizes}


def evaluate(name: str, inputs: Mapping[str, object] | _Row) -> Any:
    """Asks a decision by its name in the policy."""
    if name not in _DECISIONS:
        raise InputError(f"no decision is named {name!r}")
    return _DECISIONS[name](inputs)


# The rules. A number is held as a count of its last decimal place.


def _size(count: int) -> str:
    if count < 5:
        # few
        return "few"
    if 5 <= count < 20:
        # some
        return "some"
    # many
    return "many"


def _sizes(floors: int, rooms: int, doors: int) -> _Sizes:
    return _Sizes(_size(floors), _size(rooms), _size(doors))
