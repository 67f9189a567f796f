"""`verdict` of examples/loan, by hand. Money is in `Decimal`, as the policy asks for 34 digits."""

from decimal import Context, Decimal, setcontext
from typing import Any

setcontext(Context(prec=34))
CENT, EASY, STRETCHED = Decimal("0.01"), Decimal("0.28"), Decimal("0.36")
BEST_SHORT, BEST_LONG, GOOD, OTHER = (Decimal(rate) / 12 for rate in ("0.0549", "0.0625", "0.09", "0.12"))
BANDS = [
    (100_000, 16_960, Decimal("0.24")),
    (48_000, 5520, Decimal("0.22")),
    (12_000, 1200, Decimal("0.12")),
    (0, 0, Decimal("0.10")),
]


def verdict(inputs: dict[str, Any]) -> str:
    amount, income = Decimal(str(inputs["amount"])), Decimal(str(inputs["income"]))
    months, score = inputs["months"], inputs["score"]
    if score >= 740:
        rate = BEST_SHORT if months <= 60 else BEST_LONG
    else:
        rate = GOOD if score >= 660 else OTHER
    payment = (amount * rate / (1 - (1 + rate) ** -months)).quantize(CENT)
    for start, base, part in BANDS:
        if income > start:
            share = payment / ((income - base - (income - start) * part) / 12)
            return "approve" if share <= EASY else "review" if share <= STRETCHED else "decline"
    return "decline"
