"""For mypy --strict alone. It reports an `ignore` that hides no error, so each marks a call that it has to refuse."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

import claims
from typing_extensions import assert_type

claims.verdict({"kind": "fire", "amount": 100, "prior_claims": 3})
claims.verdict({"kind": "fire", "amount": 100, "prior_claim": 3})  # type: ignore
claims.verdict({"kind": "flood", "amount": 100})  # type: ignore
claims.verdict({"kind": "fire"})  # type: ignore
claims.invoice({"lines": [{"price": 1, "sise": 2}]})  # type: ignore
claims.year({"Policy Year": 2})
claims.year({"Policy year": 2})  # type: ignore
claims.due({"filed": date(2027, 1, 1)})
claims.due({"filed": timedelta(1)})  # type: ignore

assert_type(claims.verdict({"kind": "fire", "amount": 1.5}), Literal["review", "approve"])
assert_type(claims.payout({"amount": 1.5}), float)
assert_type(claims.payout({"amount": 1}), float)
assert_type(claims.payout({"amount": Decimal(1), "excess": 5}), Decimal)
assert_type(claims.invoice({"lines": [{"price": 1.5}]}).total, float)
assert_type(claims.invoice({"lines": [claims.Line(price=Decimal(1))]}).total, Decimal)
assert_type(claims.invoice(claims.InvoiceInput[Decimal](lines=[]), number=Decimal).total, Decimal)
assert_type(claims.band({"score": Decimal(1)}), int)


@dataclass
class Line:
    price: float


def takes_more_than_it_uses(inputs: claims.Inputs[Decimal]) -> Decimal:
    claims.invoice({"lines": [Line(1.5)]})
    return claims.payout(inputs) + claims.invoice(inputs, number=Decimal).total
