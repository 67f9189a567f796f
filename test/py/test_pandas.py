"""pandas rows and NumPy scalars as inputs. The module is imported from PYTHONPATH."""

import io
import unittest
from decimal import Decimal

import claims
import numpy as np
import pandas as pd
from claims import InputError, SpellingWarning

SHEET = """amount,excess,prior_claims,urgent,filed,closed,customer
100.10,0.1,3,True,2027-01-31,2027-02-01,Ada
200,,,,2027-02-01,,
"""
SUMMARIES = [
    {"filed": "2027-01-31", "closed": "2027-02-01", "urgent": True, "prior": 3, "payout": 100},
    {"filed": "2027-02-01", "closed": None, "urgent": False, "prior": 0, "payout": 200},
]


def sheet(**options):
    return pd.read_csv(io.StringIO(SHEET), **options)


def each_way(decision, frame):
    return [
        [decision(row) for _, row in frame.iterrows()],
        [decision(row) for row in frame.itertuples()],
        list(frame.apply(decision, axis=1)),
    ]


class Rows(unittest.TestCase):
    def test_each_kind_of_row_of_each_kind_of_frame(self):
        dated = sheet(parse_dates=["filed", "closed"])
        for frame in (sheet(), dated, dated.convert_dtypes()):
            self.assertEqual(each_way(claims.summary, frame), [SUMMARIES] * 3)

    def test_a_row_of_one_type(self):
        self.assertEqual(each_way(claims.year, pd.DataFrame({"policy_year": [2], "amount": [0.5]})), [[2]] * 3)
        self.assertEqual(each_way(claims.due, pd.DataFrame({"filed": pd.to_datetime(["2027-01-31"])})), [["2027-03-02"]] * 3)
        self.assertEqual(each_way(claims.waiting, pd.DataFrame({"wait": [pd.Timedelta("90min")]})), [["PT1H30M"]] * 3)

    def test_a_column_of_decimals_gives_decimals(self):
        frame = sheet(converters={"amount": Decimal})
        self.assertEqual(repr(each_way(claims.payout, frame)), repr([[Decimal("100.00"), Decimal("200.00")]] * 3))

    def test_an_empty_cell_is_no_required_value(self):
        for empty in (np.nan, pd.NA, pd.NaT, None):
            self.assertRaisesRegex(InputError, "^amount is required$", claims.payout, pd.Series({"amount": empty, "a": "b"}))

    def test_outside_a_row_it_is_refused(self):
        for empty in (np.nan, pd.NA, pd.NaT, np.datetime64("NaT")):
            self.assertRaisesRegex(InputError, "^excess must be", claims.payout, {"amount": 1, "excess": empty})
            self.assertRaisesRegex(InputError, "^filed must be", claims.due, {"filed": empty})
            self.assertRaisesRegex(InputError, "^seen must be", claims.last_seen, {"seen": empty})
            self.assertRaisesRegex(InputError, "^kind must be", claims.verdict, {"amount": 1, "kind": empty})

    def test_a_series_own_attribute_is_no_field(self):
        self.assertEqual(claims.invoice({"lines": [pd.Series({"price": 2, "note": "a"})]}).total, 2)

    def test_a_frame_is_a_list_of_rows_and_a_cell_may_be_a_list(self):
        self.assertEqual(claims.invoice({"lines": pd.DataFrame({"price": [2.5, 1], "size": [2, None]})}).total, 6)
        self.assertEqual(claims.invoice(pd.Series({"lines": np.array([{"price": 1}, {"price": 2}])})).total, 3)

    def test_a_column_that_itertuples_renames_is_not_lost(self):
        frame = pd.DataFrame({"Policy Year": [7]})
        self.assertEqual(claims.year(frame.iloc[0]), 7)
        self.assertRaisesRegex(InputError, "^Policy Year loses its name.* policy_year$", claims.year, next(frame.itertuples()))

    def test_a_column_is_no_row(self):
        frame = pd.DataFrame({"Policy Year": [7, 8]})
        self.assertRaisesRegex(InputError, "^must be a row .* axis=1$", frame.apply, claims.year)

    def test_a_doubled_or_misspelt_column_is_named(self):
        self.assertRaisesRegex(InputError, "^amount is in more", claims.payout, pd.Series([1, 2], ["amount", "amount"]))
        self.assertWarnsRegex(SpellingWarning, "'Excess'", claims.payout, pd.Series({"amount": 1, "Excess": 2}))


class Scalars(unittest.TestCase):
    def test_numpy_scalars(self):
        inputs = {"amount": np.float64(100.1), "excess": np.float32(0.1), "prior_claims": np.int8(3), "urgent": np.bool_(True)}
        dates = {"filed": np.datetime64("2027-01-31"), "closed": np.datetime64("2027-02-01", "ns")}
        self.assertEqual(repr(claims.summary({**inputs, **dates})), repr(SUMMARIES[0]))
        self.assertEqual(claims.verdict({"kind": np.str_("fire"), "amount": np.uint64(1)}), "approve")
        self.assertEqual(claims.waiting({"wait": np.timedelta64(1500, "ms")}), "PT1.500S")

    def test_no_other_scalar_passes_for_a_number(self):
        for amount in (np.bool_(True), np.timedelta64(1, "ns"), np.timedelta64(1, "M"), np.complex64(1), np.array([1.0])):
            self.assertRaisesRegex(InputError, "^amount must be", claims.payout, {"amount": amount})

    def test_a_timestamp(self):
        at = pd.Timestamp("2027-07-01 09:00:00.123456789", tz="Europe/Berlin")
        self.assertEqual(claims.moment({"at": at}), {"at": "2027-07-01T09:00:00.123+02:00", "zone": "Europe/Berlin"})
        self.assertEqual(claims.last_seen({"seen": at}), "2027-07-01T07:00:00.123Z")
