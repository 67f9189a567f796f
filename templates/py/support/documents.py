"""The files and the clock that entry points read."""

from __future__ import annotations

import os
from typing import Any

from .errors import _ABSENT, InputError
from .hints import _Reader
from .limits import _MAX_EPOCH, _MAX_FILE_BYTES, _MAX_NESTING
from .records import _IN_DOCUMENT


def _setting(variable: str) -> str:
    return os.environ.get(variable, "")


def _folder(directory: str | os.PathLike[str] | None, variable: str, default: str) -> str:
    return os.fspath(directory or "") or _setting(variable) or os.path.expanduser(default)


def _not_json(word: str) -> None:
    raise ValueError(f"{word} is not JSON")


def _loads(text: str) -> Any:
    import json

    # Every number is a double, however many digits it has.
    return json.loads(text, parse_int=float, parse_constant=_not_json)


def _clock(now: object, read: _Reader[int], name: str, variable: str) -> int:
    import time

    if now is not None:
        return read(now, name, None)
    if not _setting(variable):
        return read(time.time(), name, None)
    try:
        now = _loads(_setting(variable))
    except (ValueError, RecursionError):
        now = _setting(variable)
    return read(now, variable, None)


def _too_deep(data: bytes) -> bool:
    from itertools import accumulate

    if data.count(b"[") + data.count(b"{") <= _MAX_NESTING:
        return False
    unquoted = b"".join(data.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2])
    others = bytes(byte for byte in range(256) if byte not in b"[]{}")
    steps = unquoted.translate(bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff"), others)
    if steps.count(1) * 2 != len(steps):
        raise ValueError("the brackets do not pair up")
    return max(accumulate(memoryview(steps).cast("b"), initial=0)) > _MAX_NESTING


def _check_deep_syntax(text: str) -> None:
    """Parses a hundred levels at a time, since the parser's recursion would not reach the bottom."""
    from re import finditer

    layers: list[list[str]] = [[]]
    depth = start = 0
    for token in finditer(r'"[^"\\]*(?:\\.[^"\\]*)*"?|([\[{])|([\]}])', text):
        if token.lastindex == 1:
            depth += 1
            if depth % 100 == 0:
                layers[-1].append(text[start:token.start()] + " null ")
                layers.append([])
                start = token.start()
        elif token.lastindex == 2:
            if depth == 0:
                raise ValueError("a bracket closes nothing")
            if depth % 100 == 0:
                _loads("".join(layers.pop()) + text[start:token.end()])
                start = token.end()
            depth -= 1
    _loads("".join(layers[0]) + text[start:])


def _load(path: str) -> tuple[Any, int]:
    """A JSON file's content and its modification time in seconds. The content is _ABSENT if there is no file."""
    import stat

    try:
        # Opening a FIFO must not wait for a writer.
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as file:
            facts = os.fstat(file.fileno())
            if not stat.S_ISREG(facts.st_mode):
                raise OSError("no regular file")
            data = file.read() if facts.st_size <= _MAX_FILE_BYTES else None
    except (FileNotFoundError, NotADirectoryError):
        return _ABSENT, 0
    except (OSError, ValueError):
        raise InputError("cannot be read") from None
    if data is None:
        raise InputError(f"is larger than {_MAX_FILE_BYTES >> 20} MiB")
    try:
        text = data.decode("utf-8-sig")
        if not _too_deep(data):
            return _loads(text), facts.st_mtime_ns // 10**9
        _check_deep_syntax(text)
    except (ValueError, RecursionError):
        raise InputError("is not valid JSON") from None
    raise InputError(f"is nested deeper than {_MAX_NESTING} levels")


def _document(
    path: str, read: _Reader[Any], key: str | None = None, modified: str | None = None, within: list[str] | None = None
) -> tuple[str, Any, str, str]:
    """The state, value, path and problem of a file, or of its entry under `key`.

    With `within`, the file is read whole, but those maps in it keep only that entry.
    """
    try:
        content, modified_at = _load(path)
        if within:
            for name in within:
                if isinstance(content, dict) and isinstance(content.get(name), dict):
                    content[name] = {key: content[name][key]} if key in content[name] else {}
            key = None
        if key is not None and content is not _ABSENT:
            if not isinstance(content, dict):
                raise InputError("must be an object")
            content = content.get(key, _ABSENT)
        if content is _ABSENT:
            return "missing", None, path, ""
        if modified is not None and isinstance(content, dict) and content.get(modified) is None:
            content[modified] = min(max(modified_at, 0), _MAX_EPOCH)
        return "ok", read(content, key, _IN_DOCUMENT), path, ""
    except InputError as error:
        return "invalid", None, path, str(error)
