"""Values of classes that a generated module does not import."""

from __future__ import annotations

from sys import modules as _modules
from typing import Any


def _is_a(value: object, module: str, name: str) -> bool:
    """Whether a value has a class of a module. If that is not loaded, no value has."""
    return isinstance(value, getattr(_modules.get(module), name, ()))


def _from_numpy(value: Any) -> Any:
    """A NumPy scalar as Python's own, and anything else as it is."""
    if not _is_a(value, "numpy", "generic"):
        return value
    kind = value.dtype.kind
    if kind == "f":
        return float(str(value))  # A float32 of 0.1 means 0.1.
    if kind not in "mM":
        return value.item()
    if value.dtype.name.endswith(("[ns]", "[ps]", "[fs]", "[as]")):
        value = value.astype(f"{kind}8[us]")
    # A span of months, or a date past the year 9999, has no such form, and must not pass for a number.
    return value if isinstance(value.item(), int) else value.item()
