# The limits that helpers share with the interpreter. generator/targets/py/library.ts gives them their values.

_WIDE_DIGITS: int
_WIDE_PLACES: int
_WIDE_MAGNITUDE: int
_POWER_DIGITS: int
_POWER_REACH: int
_MAX_COUNT: int
_TOO_LARGE: str
_MAX_DURATION_MS: int
_MAX_MONTHS: int
_MAX_EPOCH: int
_MAX_NESTING: int
_MAX_FILE_BYTES: int
