from __future__ import annotations

from .hints import _T


def _code_points(text: str) -> list[int]:
    return [*text.encode()] if text.isascii() else [*map(ord, text)]


def _from_code_points(points: list[int]) -> str:
    return "".join(map(chr, points))


def _up_to(count: int) -> list[int]:
    return list(range(count))


def _to_map(keys: list[str], items: list[_T]) -> dict[str, _T]:
    entries = dict(zip(keys, items))
    return {key: entries[key] for key in sorted(entries)}


def _scrambled(block: int) -> int:
    block = block * 0xCC9E2D51 & 0xFFFFFFFF
    return (block << 15 | block >> 17) * 0x1B873593 & 0xFFFFFFFF


def _murmur3(text: str) -> int:
    """The 32-bit MurmurHash3 of the UTF-8, with seed 0."""
    data = text.encode("utf-8", "surrogatepass")
    whole = len(data) & ~3
    mix = 0
    for at in range(0, whole, 4):
        mix ^= _scrambled(data[at] | data[at + 1] << 8 | data[at + 2] << 16 | data[at + 3] << 24)
        mix = ((mix << 13 | mix >> 19) * 5 + 0xE6546B64) & 0xFFFFFFFF
    mix ^= _scrambled(int.from_bytes(data[whole:], "little")) ^ len(data)
    mix = (mix ^ mix >> 16) * 0x85EBCA6B & 0xFFFFFFFF
    mix = (mix ^ mix >> 13) * 0xC2B2AE35 & 0xFFFFFFFF
    return mix ^ mix >> 16


def _json_text(text: str) -> str:
    import json

    # Lone surrogates become escapes.
    return json.dumps(text, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()
