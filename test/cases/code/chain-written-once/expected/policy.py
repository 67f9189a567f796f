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

        cents: int
        member: bool

    DiscountedInput = Inputs

    WithPostageInput = Inputs

    WithPackingInput = Inputs

    NeedsApprovalInput = Inputs
else:
    # At run time, built-ins stand for those types.
    Inputs = DiscountedInput = WithPostageInput = WithPackingInput = NeedsApprovalInput = dict

_ABSENT: Any = object()


def discounted(inputs: DiscountedInput) -> int:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    try:
        member = fields["member"]
        if type(member) is not bool:
            member = _read_boolean(member, "member", None)
        cents = fields["cents"]
        if type(cents) is not int or cents < 0 or cents > 1_000_000:
            cents = _read_cents(cents, "cents", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _discounted(member, cents)


def with_postage(inputs: WithPostageInput) -> int:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    try:
        cents = fields["cents"]
        if type(cents) is not int or cents < 0 or cents > 1_000_000:
            cents = _read_cents(cents, "cents", None)
        member = fields["member"]
        if type(member) is not bool:
            member = _read_boolean(member, "member", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _with_postage(cents, member)


def with_packing(inputs: WithPackingInput) -> int:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    try:
        cents = fields["cents"]
        if type(cents) is not int or cents < 0 or cents > 1_000_000:
            cents = _read_cents(cents, "cents", None)
        member = fields["member"]
        if type(member) is not bool:
            member = _read_boolean(member, "member", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _with_packing(cents, member)


def needs_approval(inputs: NeedsApprovalInput) -> bool:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    try:
        cents = fields["cents"]
        if type(cents) is not int or cents < 0 or cents > 1_000_000:
            cents = _read_cents(cents, "cents", None)
        member = fields["member"]
        if type(member) is not bool:
            member = _read_boolean(member, "member", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _needs_approval(cents, member)


_DECISIONS: dict[str, Callable[[Any], Any]] = {
    "discounted": discounted,
    "with postage": with_postage,
    "with packing": with_packing,
    "needs approval": needs_approval,
}


def evaluate(name: str, inputs: Mapping[str, object] | _Row) -> Any:
    """Asks a decision by its name in the policy."""
    if name not in _DECISIONS:
        raise InputError(f"no decision is named {name!r}")
    return _DECISIONS[name](inputs)


# The rules. A number is held as a count of its last decimal place.


def _discounted(member: bool, cents: int) -> int:
    if member:
        return max(cents - 500, 0)
    return cents


def _with_postage(cents: int, member: bool) -> int:
    discounted = _discounted(member, cents)
    if discounted < 5000:
        return discounted + 450
    return discounted


def _with_packing(cents: int, member: bool) -> int:
    with_postage = _with_postage(cents, member)
    return with_postage + 120


def _needs_approval(cents: int, member: bool) -> bool:
    with_packing = _with_packing(cents, member)
    return with_packing > 100_000
