"""`deploy` of examples/freeze, by hand."""

from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

HOLIDAYS = {date(2027, 1, 1), date(2027, 3, 26), date(2027, 7, 5)}
NEW_YORK = ZoneInfo("America/New_York")
FREEZE_FROM, FREEZE_TO = datetime(2027, 12, 17, 17, tzinfo=NEW_YORK), datetime(2028, 1, 3, 9, tzinfo=NEW_YORK)


def deploy(inputs: dict[str, Any]) -> dict[str, object]:
    at = datetime.fromisoformat(inputs["at"].replace("Z", "+00:00"))
    if inputs["env"] == "staging":
        return {"allowed": True, "reason": "staging is never frozen"}
    if inputs.get("hotfix"):
        return {"allowed": True, "reason": "a hotfix may always go"}
    if FREEZE_FROM <= at < FREEZE_TO:
        return {"allowed": False, "reason": "year-end freeze"}
    local = at.astimezone(ZoneInfo(inputs.get("team_zone", "America/New_York")))
    if local.date() in HOLIDAYS:
        return {"allowed": False, "reason": "holiday"}
    weekday = local.isoweekday()
    if weekday > 5 or (weekday == 5 and local.hour >= 12):
        return {"allowed": False, "reason": "weekend"}
    if 9 <= local.hour < 16:
        return {"allowed": True, "reason": "the team is at work"}
    return {"allowed": False, "reason": "out of hours"}
