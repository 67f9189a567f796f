"""Answers a JSON line with a JSON line: adapter.py MODULE decide|enter|call FUNCTION."""

from __future__ import annotations

import importlib.util
import json
import sys
import warnings
from typing import Any

path, mode, name = sys.argv[1:]
spec = importlib.util.spec_from_file_location("policy", path)
assert spec and spec.loader
policy = importlib.util.module_from_spec(spec)
spec.loader.exec_module(policy)
function = getattr(policy, name)
warnings.simplefilter("ignore", policy.SpellingWarning)


def refuse(word: str) -> None:
    raise ValueError(word)


decode = json.JSONDecoder(parse_int=float, parse_constant=refuse).decode
encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=sorted).encode


def answer(line: bytes) -> str:
    try:
        given: Any = decode(line.decode())
    except (ValueError, RecursionError):
        return encode({"error": "is not valid JSON"})
    try:
        if mode == "decide":
            return '{"value":' + encode(function(given)) + "}"
        scene = {"directory": given["folder"], "now": given["now"]} if mode == "enter" else {}
        return encode({"value": function(*given["arguments"], **scene)})
    except policy.InputError as error:
        return encode({"error": str(error)})


# All the lines that have arrived are answered in one write, so a caller may stream them or wait for each.
pending = bytearray()
while chunk := sys.stdin.buffer.read1(1 << 16):  # type: ignore[attr-defined]
    pending += chunk
    if b"\n" in chunk:
        *lines, pending = pending.split(b"\n")
        print("\n".join(map(answer, lines)), flush=True)
if pending:
    print(answer(pending))
