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

    Zone = Literal["home", "europe", "world"]

    class Inputs(TypedDict):
        """The inputs of every decision."""

        zone: Zone
        grams: int
        express: bool

    PostageInput = Inputs
else:
    # At run time, built-ins stand for those types.
    Inputs = PostageInput = dict
    Zone = str

_ABSENT: Any = object()


def postage(inputs: PostageInput) -> int:
    """The price in cents."""
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    try:
        zone = fields["zone"]
        if type(zone) is not str or zone not in _ZONE_VALUES:
            zone = _read_zone(zone, "zone", None)
        grams = fields["grams"]
        if type(grams) is not int or grams < 0 or grams > 30_000:
            grams = _read_grams(grams, "grams", None)
        express = fields["express"]
        if type(express) is not bool:
            express = _read_boolean(express, "express", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _postage(zone, grams, express)


_DECISIONS: dict[str, Callable[[Any], Any]] = {"postage": postage}


def evaluate(name: str, inputs: Mapping[str, object] | _Row) -> Any:
    """Asks a decision by its name in the policy."""
    if name not in _DECISIONS:
        raise InputError(f"no decision is named {name!r}")
    return _DECISIONS[name](inputs)


# The rules. A number is held as a count of its last decimal place.


def _postage(zone: str, grams: int, express: bool) -> int:
    """The price in cents."""
    if grams > 20_000:
        # freight
        return 9900
    if zone == "world" and express:
        # world-express
        return 5900
    if zone == "world":
        # world
        return 2500
    if zone == "home" and express:
        # home-express
        return 990
    if zone == "home" and grams <= 50:
        # letter
        return 95
    if zone == "home" and 50 < grams <= 2000:
        # packet
        return 450
    if zone == "home" and grams > 2000:
        # parcel
        return 690
    if zone == "europe" and express:
        # europe-express
        return 2900
    if zone == "europe" and grams < 5000:
        # europe-light
        return 1200
    # europe-heavy
    return 1900
