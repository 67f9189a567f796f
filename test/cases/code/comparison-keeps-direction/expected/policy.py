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

        used: int
        cap: int
        age: int

    class CappedInput(TypedDict):
        used: int
        cap: int

    class AdultInput(TypedDict):
        age: int

    PensionerInput = AdultInput

    FarUnderInput = CappedInput

    OverBySlackInput = CappedInput

    class WarningInput(TypedDict):
        used: int
else:
    # At run time, built-ins stand for those types.
    Inputs = CappedInput = AdultInput = PensionerInput = FarUnderInput = OverBySlackInput = dict
    WarningInput = dict

_ABSENT: Any = object()


def capped(inputs: CappedInput) -> bool:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs, only=["used", "cap"])
    try:
        used = fields["used"]
        if type(used) is not int or used < 0 or used > 100:
            used = _read_used_or_cap(used, "used", None)
        cap = fields["cap"]
        if type(cap) is not int or cap < 0 or cap > 100:
            cap = _read_used_or_cap(cap, "cap", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _capped(used, cap)


def adult(inputs: AdultInput) -> bool:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs, only=["age"])
    try:
        age = fields["age"]
        if type(age) is not int or age < 0 or age > 150:
            age = _read_age(age, "age", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _adult(age)


def pensioner(inputs: PensionerInput) -> bool:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs, only=["age"])
    try:
        age = fields["age"]
        if type(age) is not int or age < 0 or age > 150:
            age = _read_age(age, "age", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _pensioner(age)


def far_under(inputs: FarUnderInput) -> bool:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs, only=["used", "cap"])
    try:
        used = fields["used"]
        if type(used) is not int or used < 0 or used > 100:
            used = _read_used_or_cap(used, "used", None)
        cap = fields["cap"]
        if type(cap) is not int or cap < 0 or cap > 100:
            cap = _read_used_or_cap(cap, "cap", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _far_under(used, cap)


def over_by_slack(inputs: OverBySlackInput) -> bool:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs, only=["used", "cap"])
    try:
        used = fields["used"]
        if type(used) is not int or used < 0 or used > 100:
            used = _read_used_or_cap(used, "used", None)
        cap = fields["cap"]
        if type(cap) is not int or cap < 0 or cap > 100:
            cap = _read_used_or_cap(cap, "cap", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _over_by_slack(used, cap)


def warning(inputs: WarningInput) -> Literal["high", "low"]:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs, only=["used"])
    try:
        used = fields["used"]
        if type(used) is not int or used < 0 or used > 100:
            used = _read_used_or_cap(used, "used", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _warning(used)  # type: ignore[return-value]


_DECISIONS: dict[str, Callable[[Any], Any]] = {
    "capped": capped,
    "adult": adult,
    "pensioner": pensioner,
    "far_under": far_under,
    "over_by_slack": over_by_slack,
    "warning": warning,
}


def evaluate(name: str, inputs: Mapping[str, object] | _Row) -> Any:
    """Asks a decision by its name in the policy."""
    if name not in _DECISIONS:
        raise InputError(f"no decision is named {name!r}")
    return _DECISIONS[name](inputs)


# The rules. A number is held as a count of its last decimal place.


def _capped(used: int, cap: int) -> bool:
    return 100 - used <= cap


def _adult(age: int) -> bool:
    return age >= _ADULT_FROM


def _pensioner(age: int) -> bool:
    return 67 <= age


def _far_under(used: int, cap: int) -> bool:
    return used - cap < -_SLACK


def _over_by_slack(used: int, cap: int) -> bool:
    return used - -_SLACK > cap


def _warning(used: int) -> str:
    if used > 80:
        return "high"
    return "low"
