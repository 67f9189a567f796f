if TYPE_CHECKING:
    from typing import Any, ClassVar, Optional, Protocol, TypeVar, TypedDict, Union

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

        kilos: int

    FeeInput = Inputs
else:
    # At run time, built-ins stand for those types.
    Inputs = FeeInput = dict

_ABSENT: Any = object()


def fee(inputs: FeeInput) -> int:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    try:
        kilos = fields["kilos"]
        if type(kilos) is not int or kilos < 0 or kilos > 100:
            kilos = _read_kilos(kilos, "kilos", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _fee(kilos)


def fee_traced(inputs: FeeInput) -> FeeTracedResult:
    """The value of fee, with the rows that fired."""
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    try:
        kilos = fields["kilos"]
        if type(kilos) is not int or kilos < 0 or kilos > 100:
            kilos = _read_kilos(kilos, "kilos", None)
    except KeyError as error:
        raise _under(None, error) from None
    held = _fee_traced(kilos)
    return _give_fee_traced_result(held)


_DECISIONS: dict[str, Callable[[Any], Any]] = {"fee": fee, "fee_traced": fee_traced}


def evaluate(name: str, inputs: Mapping[str, object] | _Row) -> Any:
    """Asks a decision by its name in the policy."""
    if name not in _DECISIONS:
        raise InputError(f"no decision is named {name!r}")
    return _DECISIONS[name](inputs)


# The rules. A number is held as a count of its last decimal place.


def _fee(kilos: int) -> int:
    if kilos < 10:
        # light
        return 4
    # heavy
    return 9


def _fee_row(kilos: int) -> str:
    if kilos < 10:
        # light
        return "light"
    # heavy
    return "heavy"


def _fee_rows(kilos: int) -> list[_FiredRow]:
    return [_FiredRow("fee", _fee_row(kilos))]


def _fee_traced(kilos: int) -> _FeeTraced:
    """The value of fee, with the rows that fired."""
    return _FeeTraced(_fee(kilos), _fee_rows(kilos))
