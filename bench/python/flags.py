"""`new checkout` of examples/flags, by hand, on the standard library alone."""

import re
import struct

NUMBER = "(0|[1-9][0-9]*)"
VERSION = re.compile(rf"{NUMBER}\.{NUMBER}\.{NUMBER}(-[0-9A-Za-z.-]+)?(?:\+[0-9A-Za-z.-]+)?")


def murmur3(data: bytes) -> int:
    state, count = 0, len(data) // 4
    for word in struct.unpack_from(f"<{count}I", data):
        word = word * 0xCC9E2D51 & 0xFFFFFFFF
        state ^= (word << 15 | word >> 17) * 0x1B873593 & 0xFFFFFFFF
        state = ((state << 13 | state >> 19) * 5 + 0xE6546B64) & 0xFFFFFFFF
    word = int.from_bytes(data[count * 4:], "little") * 0xCC9E2D51 & 0xFFFFFFFF
    state ^= (word << 15 | word >> 17) * 0x1B873593 & 0xFFFFFFFF ^ len(data)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        state = (state ^ state >> shift) * factor & 0xFFFFFFFF
    return state ^ state >> 16


def new_checkout(inputs: dict[str, str]) -> bool:
    version = VERSION.fullmatch(inputs["app_version"])
    if not version:
        raise ValueError("a malformed version")
    major, minor, patch, candidate = version.groups()
    if (int(major), int(minor), int(patch), not candidate) < (2, 9, 0, True):
        return False
    return murmur3(f"new-checkout:{inputs['user_id']}".encode()) % 100 < 25
