"""`total` of examples/cart, by hand, in cents. It checks the text formats alone."""

import re
from typing import Any

SKU = re.compile(r"[A-Z0-9-]+")


def total(inputs: dict[str, Any]) -> float:
    subtotal = off = 0
    prices = []
    for item in inputs["items"]:
        if not SKU.fullmatch(item["sku"]):
            raise ValueError("a malformed SKU")
        price, quantity = round(item["price"] * 100), item["quantity"]
        prices.append(price)
        subtotal += price * quantity
        if item["category"] == "books" and quantity >= 3:
            off += round(price * quantity * 0.15)
        elif quantity >= 10:
            off += round(price * quantity * 0.1)
    if len(prices) >= 3:
        off += min(prices)
    if inputs.get("coupon", "").strip().upper() == "WELCOME10" and subtotal >= 5000:
        off += round(subtotal * 0.1)
    return max(0, subtotal - off) / 100
