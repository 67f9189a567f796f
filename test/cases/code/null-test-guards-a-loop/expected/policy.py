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

    class Inputs(TypedDict):
        """The inputs of every decision."""

        scores: NotRequired[Iterable[int] | None]
        vip: bool

    ShortlistedInput = Inputs
else:
    # At run time, built-ins stand for those types.
    Inputs = ShortlistedInput = dict

_ABSENT: Any = object()


def shortlisted(inputs: ShortlistedInput) -> Literal["yes", "no"]:
    fields: Any = inputs if type(inputs) is dict else _INPUTS.of(inputs)
    try:
        if len(fields) > 1 and not _INPUTS.harmless.issuperset(fields):
            _INPUTS.check_keys(fields, None)
        vip = fields["vip"]
        if type(vip) is not bool:
            vip = _read_boolean(vip, "vip", None)
        scores = fields.get("scores")
        if scores is not None:
            scores = _read_scores(scores, "scores", None)
    except KeyError as error:
        raise _under(None, error) from None
    return _shortlisted(vip, scores)  # type: ignore[return-value]


_DECISIONS: dict[str, Callable[[Any], Any]] = {"shortlisted": shortlisted}


def evaluate(name: str, inputs: Mapping[str, object] | _Row) -> Any:
    """Asks a decision by its name in the policy."""
    if name not in _DECISIONS:
        raise InputError(f"no decision is named {name!r}")
    return _DECISIONS[name](inputs)


# The rules. A number is held as a count of its last decimal place.


def _shortlisted(vip: bool, scores: list[int] | _Null) -> str:
    holds = False
    if vip and scores is not None:
        found = False
        for score in scores:
            if score > 90:
                found = True
                break
        holds = found
    passed = holds
    if passed:
        # passed
        return "yes"
    # others
    return "no"
