"""Python's own classes as inputs. The modules are imported from PYTHONPATH."""

import dataclasses
import decimal
import random
import unittest
import warnings
from collections import defaultdict
from datetime import date, datetime, timedelta, timezone
from datetime import time as clock
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import claims
import every_kind
from claims import InputError, SpellingWarning


class Decimals(unittest.TestCase):
    def test_a_decimal_is_read_exactly(self):
        # Each of these has the same nearest double as a number that gives another answer.
        self.assertEqual(claims.verdict({"kind": "theft", "amount": Decimal("500.00500000000000000001")}), "review")
        self.assertEqual(claims.verdict({"kind": "theft", "amount": Decimal("500.005")}), "approve")
        self.assertEqual([claims.band({"score": Decimal(text)}) for text in ("0.1", "0.10000000000000000001")], [1, 2])
        self.assertRaises(InputError, claims.payout, {"amount": 1, "excess": Decimal("0.10000000000000000001")})
        self.assertEqual(str(claims.third({"reserve": Decimal("3" * 30 + ".03")})), "1" * 30 + ".01")

    def test_a_long_decimal_is_rounded_once(self):
        for given, held in [("0.125" + "0" * 40 + "1", "0.13"), ("1" * 34 + ".499", "1" * 34), ("1e-999999999", "0")]:
            self.assertEqual(claims.funds({"fund": Decimal(given)}), held)

    def test_rounding_agrees_with_the_decimal_module(self):
        draw = random.Random(1)
        for _ in range(2000):
            given = Decimal(draw.randrange(10**7)).scaleb(-draw.randint(1, 5))
            rounded = given.quantize(Decimal("0.01"), decimal.ROUND_HALF_EVEN)
            self.assertEqual(repr(claims.payout({"amount": given, "excess": None})), repr(rounded))
            self.assertEqual(claims.payout({"amount": float(given), "excess": None}), float(rounded))

    def test_one_decimal_anywhere_makes_each_fraction_one(self):
        self.assertEqual(repr(claims.payout({"amount": 100.1, "excess": Decimal("0.1")})), "Decimal('100.00')")
        lines = ({"price": price, "size": 3} for price in (0.1, Decimal("0.2")))
        self.assertEqual(repr(claims.invoice({"lines": lines})), "{'total': Decimal('0.90'), 'lines': 2}")
        self.assertEqual(repr(claims.third({"reserve": Decimal(1)})), f"Decimal('0.{'3' * 34}')")
        self.assertEqual(repr(claims.third({"reserve": Decimal("3E+2")})), "Decimal('100')")
        self.assertIs(type(every_kind.pass_through({"Monthly Income": Decimal("1.5")}, []).odd["Monthly Income"]), Decimal)

    def test_other_numbers_give_a_float_whatever_came_before(self):
        claims.payout({"amount": Decimal(60)})
        self.assertEqual([repr(claims.payout({"amount": given})) for given in (60.5, Fraction(121, 2), 60)], ["10.5", "10.5", "10"])

    def test_the_class_may_be_asked_for(self):
        self.assertEqual(repr(claims.invoice({"lines": []}, number=Decimal).total), "Decimal('4.50')")
        self.assertEqual(repr(claims.payout({"amount": Decimal("60.5")}, number=float)), "10.5")

    def test_the_callers_context_has_no_effect(self):
        with decimal.localcontext(decimal.Context(prec=2, traps=[decimal.Inexact, decimal.FloatOperation])):
            self.assertEqual(str(claims.payout({"amount": Decimal("1234.567")})), "1184.57")
            self.assertEqual(str(claims.third({"reserve": Decimal("3703.5")})), "1234.5")
            self.assertEqual(claims.band({"score": Decimal("0.123")}), 2)

    def test_extreme_exponents_take_no_time(self):
        self.assertEqual([claims.payout({"amount": Decimal(text)}) for text in ("1e-999999999", "0e999999999")], [-50, -50])
        self.assertEqual(claims.third({"reserve": Decimal("1e-999999999")}), 0)
        for text in ("1e999999999", "NaN", "sNaN", "-Infinity"):
            for name in ("payout", "third", "band"):
                self.assertRaises(InputError, claims.evaluate, name, dict.fromkeys(["amount", "reserve", "score"], Decimal(text)))


class Times(unittest.TestCase):
    def test_a_date_is_a_date_or_a_midnight(self):
        for filed in (date(2027, 1, 31), datetime(2027, 1, 31), datetime(2027, 1, 31, tzinfo=ZoneInfo("Asia/Tokyo"))):
            self.assertEqual(claims.due({"filed": filed}), "2027-03-02")
        for filed in (datetime(2027, 1, 31, 0, 0, 1), datetime(2027, 1, 31, microsecond=1), clock(0), timedelta(1), "2027-W05-1", 20270131):
            self.assertRaisesRegex(InputError, "^filed must be a date", claims.due, {"filed": filed})

    def test_a_datetime_keeps_its_offset_and_zone(self):
        repeated = datetime(2027, 11, 7, 1, 30, 0, 999_999, ZoneInfo("America/New_York"))
        for at, text, zone in [
            (repeated, "2027-11-07T01:30:00.999-04:00", "America/New_York"),
            (repeated.replace(fold=1), "2027-11-07T01:30:00.999-05:00", "America/New_York"),
            (datetime(2027, 1, 1, tzinfo=timezone.utc), "2027-01-01T00:00:00Z", None),
        ]:
            self.assertEqual(claims.moment({"at": at}), {"at": text, "zone": zone})
        self.assertRaises(InputError, claims.moment, {"at": date(2027, 1, 1)})

    def test_a_naive_datetime_is_not_read_in_the_machines_zone(self):
        self.assertNotEqual(datetime.now().astimezone().utcoffset(), timedelta(), "set TZ to a zone other than UTC")
        self.assertEqual(claims.moment({"at": datetime(2027, 1, 1, 9)}).at, "2027-01-01T09:00:00")
        self.assertRaisesRegex(InputError, "^seen must be", claims.last_seen, {"seen": datetime(2027, 1, 1, 9)})

    def test_epoch_seconds_may_be_a_datetime_with_an_offset(self):
        seen = datetime(2027, 1, 1, 9, 0, 0, 1999, ZoneInfo("Asia/Tokyo"))
        self.assertEqual(claims.last_seen({"seen": seen}), "2027-01-01T00:00:00.001Z")
        self.assertEqual(claims.last_seen({"seen": datetime.max.replace(tzinfo=timezone.utc)}), "9999-12-31T23:59:59.999Z")
        self.assertEqual(every_kind.read_note("k", "/nonexistent", seen).now, 1798761600.001)

    def test_a_time(self):
        self.assertEqual(claims.opening({"opens": clock(9, 30)}), "09:30:00")
        self.assertEqual(claims.opening({"opens": clock(9, 30, tzinfo=timezone(timedelta(hours=-8)))}), "09:30:00-08:00")
        self.assertRaises(InputError, claims.opening, {"opens": clock(9, tzinfo=ZoneInfo("Europe/Berlin"))})

    def test_a_timedelta(self):
        spans = [timedelta(days=1, hours=2), timedelta(microseconds=-1_500_999), timedelta()]
        self.assertEqual([claims.waiting({"wait": span}) for span in spans], ["P1DT2H", "-PT1.500S", "PT0S"])
        for span in (timedelta.max, timedelta.min):
            self.assertRaises(InputError, claims.waiting, {"wait": span})


class Keys(unittest.TestCase):
    """Warnings are errors here, so each call that is not expected to warn shows that it does not."""

    CLAIM = {"kind": "fire", "amount": 100}

    def test_a_misspelt_optional_key_warns_at_the_call(self):
        for key in ("prior_claim", "priorClaims", "Prior Claims", "piror_claims"):
            with self.assertWarnsRegex(SpellingWarning, f"'{key}' is ignored.*'prior_claims'") as caught:
                self.assertEqual(claims.verdict({**self.CLAIM, key: 5}), "approve")
            self.assertEqual(caught.filename, __file__)

    def test_so_does_one_in_a_record_or_an_object(self):
        self.assertWarnsRegex(SpellingWarning, "'sizes'", claims.invoice, {"lines": [{"price": 1, "sizes": 2}]})
        claim = dataclasses.make_dataclass("Claim", ["kind", "amount", "prior_claim"])("fire", 100, 5)
        self.assertWarnsRegex(SpellingWarning, "'prior_claim'", claims.verdict, claim)

    def test_other_keys_are_extra(self):
        extra = {"urgent": "unused", "customer": "Ada", 7: None, "prior_claims": 3, "prior_claim": 1}
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertEqual(claims.verdict({**self.CLAIM, **extra}), "review")

    def test_no_field_takes_the_attribute_that_is_anothers_own_name(self):
        prices = claims.prices(dataclasses.make_dataclass("Prices", ["unit_price"])(7))
        self.assertEqual((prices, prices.unit_price), ({"unitPrice": 1, "unit_price": 7}, 7))

    def test_a_defaultdict_invents_no_input(self):
        self.assertRaisesRegex(InputError, "^amount is required$", claims.verdict, defaultdict(int, kind="fire"))

    def test_a_callers_own_key_error_stays_one(self):
        self.assertRaises(KeyError, claims.invoice, {"lines": ({}["price"] for _ in "a")})
        self.assertRaisesRegex(InputError, r"^lines\.1\.price is required$", claims.invoice, {"lines": [{"price": 1}, {}]})

    def test_the_types_can_be_named_at_run_time(self):
        inputs: claims.InvoiceInput[Decimal] = claims.InvoiceInput[Decimal](lines=[claims.Line(price=Decimal(2))])
        self.assertIsInstance(claims.invoice(inputs), claims.InvoiceResult)
        self.assertEqual([name for name in claims.__all__ if not hasattr(claims, name)], [])
