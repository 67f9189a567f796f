"""Runs the fixtures that every target shares."""

from __future__ import annotations

import importlib.util
import json
import os
import tempfile
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MODULE = Path(__file__).stem.removeprefix("test_")
ENTRIES: dict[str, str] = {}


def load_policy() -> Any:
    """Loads the module beside this file, wherever the tests are run from."""
    spec = importlib.util.spec_from_file_location(MODULE, HERE / f"{MODULE}.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_cases() -> list[dict[str, Any]]:
    with open(HERE.parent / "fixtures" / f"{MODULE.replace('_', '-')}.jsonl", encoding="utf-8") as lines:
        return [case for case in map(json.loads, lines) if "id" in case and "py" in case.get("targets", ["py"])]


def exact(value: object, folder: str | None = None) -> object:
    """A value in a form in which True is not 1, and the case's folder reads $FOLDER."""
    if isinstance(value, dict):
        return {key: exact(item, folder) for key, item in value.items()}
    if isinstance(value, list):
        return [exact(item, folder) for item in value]
    if isinstance(value, str):
        return value.replace(folder, "$FOLDER") if folder else value
    if type(value) is int and abs(value) >= 1e16:
        value = float(value)  # JSON spells such a float with no exponent.
    return (type(value).__name__, value)


class Fixtures(unittest.TestCase):
    maxDiff = None

    def test_fixtures(self) -> None:
        policy, cases = load_policy(), load_cases()
        self.assertTrue(cases, "the fixture file holds no cases")
        for case in cases:
            with self.subTest(case["id"]):
                if case.get("refused"):
                    self.assertRaises(policy.InputError, policy.evaluate, case["decision"], case["input"])
                elif "decision" in case:
                    self.assertEqual(exact(policy.evaluate(case["decision"], case["input"])), exact(case["expect"]))
                elif "expect" in case:
                    self.check_entry(getattr(policy, ENTRIES[case["entry"]]), case)

    def check_entry(self, entry: Any, case: dict[str, Any]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            for name, file in case["files"].items():
                path = Path(folder, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(file["text"].encode())
                os.utime(path, (file["modified"], file["modified"]))
            scene = {} if case.get("pure") else {"directory": folder, "now": case["now"]}
            result = entry(*case["arguments"], **scene)
            if isinstance(result, frozenset):
                self.assertEqual({exact(item, folder) for item in result}, set(case["expect"]))
            else:
                self.assertEqual(exact(result, folder), exact(case["expect"]))


if __name__ == "__main__":
    unittest.main()
