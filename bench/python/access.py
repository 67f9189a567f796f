"""`allow` of examples/access, by hand. It checks the text formats, as the rule leans on them."""

import re
from typing import Any

UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
IPV4 = re.compile(r"(?:(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])(?:\.(?!$)|$)){4}")
ORDERS = re.compile(r"/users/([^/]+)/orders")


def allow(inputs: dict[str, Any]) -> bool:
    user, path, ip = inputs["user"], inputs["path"], inputs["ip"]
    if not (UUID.fullmatch(user["id"]) and IPV4.fullmatch(ip) and path.startswith("/")):
        raise ValueError("a malformed request")
    if "/.." in path:
        return False
    if "admin" in user["roles"] and path.startswith("/admin/"):
        first, second, _, _ = ip.split(".")
        return bool(first == "10" and 20 <= int(second) <= 23)
    orders = ORDERS.fullmatch(path) if inputs["method"] == "GET" else None
    return bool(orders and orders[1] == user["id"])
