"""`quote` of examples/shipping, by hand, in cents and grams."""

from datetime import date, timedelta
from typing import Any

TRANSIT = {"home": timedelta(2), "europe": timedelta(5), "world": timedelta(12)}
EXPRESS = timedelta(1)


def quote(inputs: dict[str, Any]) -> dict[str, object]:
    zone, express = inputs["zone"], inputs.get("express", False)
    value = grams = 0
    tags: set[str] = set()
    for item in inputs["items"]:
        value += round(item["euros"] * 100)
        grams += round(item["kilos"] * 1000)
        tags.update(item.get("tags", ()))
    if zone == "home":
        cents = 0 if value >= 5000 else 450 if grams <= 2000 else 690
    elif zone == "europe":
        cents = 1200 + round(max(0, grams - 5000) * 0.085)
    else:
        cents = 2500 + round(grams * 0.24)
    if express:
        cents += 900
    if "fragile" in tags:
        cents += 250
    if "battery" in tags and zone != "home":
        cents += 700
    arrives_on = date.fromisoformat(inputs["ordered_on"]) + (EXPRESS if express else TRANSIT[zone])
    return {"euros": cents / 100, "arrives_on": arrives_on.isoformat()}
