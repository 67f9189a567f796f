if TYPE_CHECKING:
    from typing import Any, ClassVar, Literal, Optional, Protocol, TypeVar, TypedDict, Union
    from typing_extensions import NotRequired

    _T = TypeVar("_T")

    # The classes that results may have for their numbers, of which the first counts. Readers add to it.
    _Kinds = Optional[list[Any]]

    _Reader = Callable[[object, object, _Kinds], _T]

    # None, where the compiler has already proven that each use is guarded.
    _Null = Any

    class _Dataclass(Protocol):
        __dataclass_fields__: ClassVar[dict[str, Any]]

    class _Series(Protocol):
        @property
        def iloc(self) -> Any: ...

    # What may stand for a record besides a dict. Its fields are checked only when it is read.
    _Row = Union[_Dataclass, _Series, tuple[Any, ...]]

    class Line(TypedDict):
        cents: int
        fragile: bool

    class Inputs(TypedDict):
        """The inputs of every decision."""

        lines: Iterable[Line | _Row]
        country: NotRequired[str | None]

    CouriersInput = Inputs
else:
    # At run time, built-ins stand for those types.
    Line = Inputs = CouriersInput = dict

_ABSENT: Any = object()


def couriers(inputs: CouriersInput) -> list[Literal["glass line", "post", "bike", "air"]]:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    try:
        if len(fields) > 1 and not _INPUTS.harmless.issuperset(fields):
            _INPUTS.check_keys(fields, None)
        country = fields.get("country")
        if country is not None and (type(country) is not str or not country.isascii()):
            country = _read_text_or_null(country, "country", None)
        lines = _read_lines(fields["lines"], "lines", None)
    except KeyError as error:
        raise _under(None, error) from None
    held: Any = _couriers(country, lines)
    return list(held)


_DECISIONS: dict[str, Callable[[Any], Any]] = {"couriers": couriers}


def evaluate(name: str, inputs: Mapping[str, object] | _Row) -> Any:
    """Asks a decision by its name in the policy."""
    if name not in _DECISIONS:
        raise InputError(f"no decision is named {name!r}")
    return _DECISIONS[name](inputs)


# The rules. A number is held as a count of its last decimal place.


def _couriers(country: str | _Null, lines: list[_Line]) -> list[str]:
    breakables = 0
    for line in lines:
        breakables = breakables + 1 if line.fragile else breakables
    if breakables > 2:
        # careful
        return _COURIERS_CAREFUL
    destination = "DE" if country is None else country
    if destination in {"DE", "AT"}:
        # domestic
        return _COURIERS_DOMESTIC
    if 1 <= breakables <= 2:
        # padded
        return _COURIERS_PADDED
    # otherwise
    return _COURIERS_OTHERWISE
