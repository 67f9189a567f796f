if TYPE_CHECKING:
    from decimal import Decimal
    from typing import Any, ClassVar, Generic, Literal, Optional, Protocol, TypeVar, TypedDict, Union
    from typing_extensions import NotRequired

    _T = TypeVar("_T")

    _Number = TypeVar("_Number", float, Decimal)

    # The classes that results may have for their numbers, of which the first counts. Readers add to it.
    _Kinds = Optional[list[Any]]

    _Reader = Callable[[object, object, _Kinds], _T]

    # None, where the compiler has already proven that each use is guarded.
    _Null = Any

    _Date = Union[str, _datetime.date]

    class _Dataclass(Protocol):
        __dataclass_fields__: ClassVar[dict[str, Any]]

    class _Series(Protocol):
        @property
        def iloc(self) -> Any: ...

    # What may stand for a record besides a dict. Its fields are checked only when it is read.
    _Row = Union[_Dataclass, _Series, tuple[Any, ...]]

    Plan = Literal["monthly", "yearly"]

    class Inputs(TypedDict, Generic[_Number]):
        """The inputs of every decision."""

        plan: Plan
        net: _Number | int
        issued_on: _Date
        voucher: NotRequired[str | None]

    InvoiceInput = Inputs[_Number]
else:
    # At run time, built-ins stand for those types.
    Inputs = InvoiceInput = Generic = dict
    Plan = str
    _Number = float

_ABSENT: Any = object()


def invoice(inputs: InvoiceInput[_Number], number: type[_Number] | None = None) -> InvoiceResult[_Number]:
    """What is owed, and by when."""
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    kinds = [number] if number else []
    try:
        if len(fields) > 3 and not _INPUTS.harmless.issuperset(fields):
            _INPUTS.check_keys(fields, kinds)
        voucher = fields.get("voucher")
        if voucher is not None and (type(voucher) is not str or not voucher.isascii()):
            voucher = _read_text_or_null(voucher, "voucher", kinds)
        net = _read_money(fields["net"], "net", kinds)
        issued_on = _read_date(fields["issued_on"], "issued_on", kinds)
        plan = fields["plan"]
        if type(plan) is not str or plan not in _PLAN_VALUES:
            plan = _read_plan(plan, "plan", kinds)
    except KeyError as error:
        raise _under(None, error) from None
    held = _invoice(voucher, net, issued_on, plan)
    return _give_invoice_result(held, kinds)


_DECISIONS: dict[str, Callable[[Any], Any]] = {"invoice": invoice}


def evaluate(name: str, inputs: Mapping[str, object] | _Row) -> Any:
    """Asks a decision by its name in the policy."""
    if name not in _DECISIONS:
        raise InputError(f"no decision is named {name!r}")
    return _DECISIONS[name](inputs)


# The rules. A number is held as a count of its last decimal place.


def _invoice(voucher: str | _Null, net: int, issued_on: int, plan: str) -> _Invoice:
    """What is owed, and by when."""
    gross = 0 if voucher == "FREE" else _divide(net * 119, 100)
    due_on = (issued_on * 86_400_000 + (2_592_000_000 if plan == "yearly" else 604_800_000)) // 86_400_000
    return _Invoice(gross, due_on)
