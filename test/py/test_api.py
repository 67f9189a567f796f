"""The generated modules as Python programs use them. They are imported from PYTHONPATH."""

import dataclasses
import enum
import itertools
import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
import unittest
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import MappingProxyType, SimpleNamespace
from typing import Optional
from unittest import mock

import every_kind
from spend_cap import InputError, breached, cap_reset_at, capped_windows, describe_caps, evaluate, spend_cap_status


@dataclasses.dataclass
class AccountSnapshot:
    primary_used_pct: Optional[float] = None
    secondary_used_pct: Optional[float] = None
    primary_reset_at: Optional[float] = None
    secondary_reset_at: Optional[float] = None
    slug: str = "zync2"


class Predicate(unittest.TestCase):
    def test_inversion_a_cap_of_10_stops_at_90_used_and_not_at_88_or_10(self):
        capped = [capped_windows(AccountSnapshot(secondary_used_pct=used), {"7d": 10}) for used in (88, 90, 10)]
        self.assertEqual(capped, [set(), {"7d"}, set()])

    def test_boundaries_by_what_remains(self):
        for name, snapshot, caps, windows, description in [
            ("remaining is the cap", (75, None), {"5h": 25}, {"5h"}, "capped(5h=25% left <= 25%)"),
            ("remaining is one more", (74, None), {"5h": 25}, set(), ""),
            ("nothing remains", (None, 100), {"7d": 1}, {"7d"}, "capped(7d=0% left <= 1%)"),
            ("no such window", (None, 5), {"5h": 100}, set(), ""),
            ("no cap on the window", (100, 5), {"7d": 10}, set(), ""),
            ("both", (80, 92), {"7d": 10, "5h": 25}, {"5h", "7d"}, "capped(5h=20% left <= 25%, 7d=8% left <= 10%)"),
        ]:
            with self.subTest(name):
                found = capped_windows(AccountSnapshot(*snapshot), caps)
                self.assertEqual((type(found), found), (frozenset, windows))
                self.assertEqual(describe_caps(AccountSnapshot(*snapshot), caps), description)

    def test_reset_is_the_earliest_of_the_given_windows_and_truncated(self):
        snapshot = AccountSnapshot(99, 99, 1786026185.9999, 1786365653.0)
        self.assertEqual(cap_reset_at(snapshot, frozenset({"5h", "7d"})), "2026-08-06T14:23:05Z")
        self.assertEqual(cap_reset_at(snapshot, (key for key in ["7d"])), "2026-08-10T12:40:53Z")
        self.assertIsNone(cap_reset_at(snapshot, []))
        self.assertIsNone(cap_reset_at(AccountSnapshot(99, 99, None, 5.0), ["5h"]))


class Inputs(unittest.TestCase):
    def assertRefused(self, message, function, *arguments):
        with self.assertRaises(InputError) as caught:
            function(*arguments)
        self.assertIsInstance(caught.exception, ValueError)
        self.assertRegex(str(pickle.loads(pickle.dumps(caught.exception))), message)

    def test_any_real_number_is_a_number(self):
        Percent = enum.IntEnum("Percent", {"NINETY": 90})
        for used in (90, 90.0, Decimal("89.9999995"), Fraction(180, 2), Percent.NINETY):
            self.assertIs(breached({"used_pct": used, "cap_pct": Decimal("10.0")}), True)
        self.assertIs(breached({"used_pct": Decimal("89.9999985"), "cap_pct": 10}), False)

    def test_nothing_else_is(self):
        for used in (True, "90", float("nan"), float("inf"), Decimal("sNaN"), 10**5000, -1, 1j, [90]):
            self.assertRefused("^used_pct must be a number", breached, {"used_pct": used, "cap_pct": 10})

    def test_a_record_is_a_mapping_or_has_attributes(self):
        fields = {"secondary_used_pct": 90}
        for snapshot in (fields, MappingProxyType(fields), SimpleNamespace(**fields), namedtuple("S", fields)(90)):
            self.assertEqual(capped_windows(snapshot, MappingProxyType({"7d": 10})), {"7d"})
        self.assertEqual(every_kind.echo({"odd": SimpleNamespace(**{"Monthly Income": 5})})["Monthly Income"], 5)

    def test_a_method_is_no_field(self):
        class Snapshot(namedtuple("Fields", "primary_used_pct")):
            def secondary_used_pct(self):
                return 99

        self.assertEqual(capped_windows(Snapshot(90), {"5h": 10, "7d": 10}), {"5h"})

    def test_an_object_with_none_of_the_fields_is_no_record(self):
        for snapshot in (None, "text", [], object(), Path("."), SimpleNamespace(used=90)):
            self.assertRefused("^snapshot must be an object$", capped_windows, snapshot, {"7d": 10})
        self.assertRefused(r"^caps\.7 is not allowed$", capped_windows, {}, {7: 10, "x": 1})
        self.assertRefused("^must be an object$", breached, None)

    def test_a_list_is_any_iterable_but_text_or_a_mapping(self):
        for keys in ("7d", b"7d", {"7d": 1}, None, itertools.repeat("7d")):
            self.assertRefused("^window_keys must be a list", cap_reset_at, {}, keys)

    def test_an_enum_member_is_its_text(self):
        Kind = enum.Enum("Kind", {"QUOTE": "it's"}, type=str)
        self.assertIs(type(every_kind.import_({"class": Kind.QUOTE}).type), str)

    def test_trailing_arguments_may_be_left_out(self):
        result = every_kind.pass_through({"Monthly Income": 1}, range(2))
        self.assertEqual((result.numbers, result.b, result.n), ([0, 1], None, 3))

    def test_evaluate_takes_the_policys_own_names(self):
        self.assertEqual(every_kind.evaluate("max", {}), every_kind.max_({}))
        self.assertRefused("no decision is named 'nope'", evaluate, "nope", {})


class Results(unittest.TestCase):
    def test_a_whole_number_is_an_int(self):
        self.assertEqual([repr(every_kind.rounded_tiny({"tiny": tiny})) for tiny in (2.0, 0.1, -0.0)], ["2", "0.1", "0"])

    def test_a_record_is_a_dict_with_attributes(self):
        result = every_kind.echo({"odd": {"Monthly Income": 1.5}})
        self.assertEqual((result.items_, result["items"], result.self), (["x"], ["x"], 4))
        self.assertEqual(json.loads(json.dumps(result)), dict(result.items()))

    def test_changing_a_result_changes_no_later_one(self):
        every_kind.echo({"odd": {"Monthly Income": 1}}).items_.append("y")
        self.assertEqual(every_kind.echo({"odd": {"Monthly Income": 1}}).items_, ["x"])


class Surroundings(unittest.TestCase):
    def setUp(self):
        home = tempfile.TemporaryDirectory()
        self.addCleanup(home.cleanup)
        self.folder = Path(home.name, ".systray-ai")
        self.folder.mkdir()
        self.now = int(time.time())
        (self.folder / "routing_rules.json").write_text('{"account_caps": {"a": {"7d": 10}}}')
        reading = {"secondary_used_pct": 90, "secondary_reset_at": 4102444800, "checked_at": self.now}
        (self.folder / "health_cache.json").write_text(json.dumps({"a": reading}))
        environment = mock.patch.dict(os.environ, HOME=home.name, SPEND_CAP_DIR="", SPEND_CAP_NOW="")
        environment.start()
        self.addCleanup(environment.stop)

    def test_defaults_are_the_home_folder_and_the_system_clock(self):
        result = spend_cap_status("a")
        self.assertEqual((result.status, result.windows, result.reset_at), ("capped", ["7d"], "2100-01-01T00:00:00Z"))

    def test_variables_are_read_on_every_call_and_arguments_win(self):
        os.environ["SPEND_CAP_NOW"] = f"{self.now + 901}.0"
        self.assertEqual(spend_cap_status("a").status, "stale")
        os.environ["SPEND_CAP_DIR"] = str(self.folder / "elsewhere")
        self.assertEqual(spend_cap_status("a").status, "no-caps")
        self.assertEqual(spend_cap_status("a", self.folder, self.now).status, "capped")
        self.assertEqual(spend_cap_status("a", directory=str(self.folder), now=0).status, "stale")

    def test_a_bad_clock_variable_is_named(self):
        for text in ("soon", "NaN", "1_000", "-1", "null", '"1"'):
            os.environ["SPEND_CAP_NOW"] = text
            self.assertRaisesRegex(InputError, "^SPEND_CAP_NOW must be a number", spend_cap_status, "a")

    def test_importing_loads_no_heavy_module(self):
        code = "import spend_cap, sys; print({'json', 'typing', 're', 'decimal', 'pathlib'} & set(sys.modules))"
        self.assertEqual(subprocess.check_output([sys.executable, "-S", "-c", code], text=True), "set()\n")
